"""The questions in everyday/: on invoices, e-mails, tickets, posts, reviews and manuals.

They were written for this project, apart from the templates that make training rows, and are model-labelled. Each file
has two halves: `tune` for choosing settings, and `test` for reporting. Never train on either.
"""

from pathlib import Path

import yaml

from hf_mpcn.data.rows import GoldAnswer, Row

FOLDER = Path(__file__).with_name("everyday")
FORMS = ("invoices", "emails", "tickets")


def everyday_rows(half: str, *kinds: str) -> list[Row]:
    """A document's `questions` map to an answer, or to a list of equally right ones. It cannot answer its `lacks`."""
    rows = []
    for kind in kinds:
        documents = yaml.load((FOLDER / f"{kind}.yaml").read_text(encoding="utf-8"), yaml.BaseLoader)[half]
        for number, document in enumerate(documents, 1):
            title, text = f"{kind}.yaml, {half} document {number}", document["text"].rstrip()
            questions = document["questions"] | ({document["lacks"]: []} if "lacks" in document else {})
            for question, answers in questions.items():
                place = f"{title}, {question!r}"
                texts = [answers] if isinstance(answers, str) else answers
                if absent := [answer for answer in texts if not answer or answer not in text]:
                    raise ValueError(f"{place}: the text lacks the answer {absent[0]!r}. Copy it exactly, in quotes.")
                golds = tuple(GoldAnswer(answer, text.index(answer)) for answer in texts)
                rows.append(Row(place, title, question, text, golds))
    return rows
