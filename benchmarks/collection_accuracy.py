"""Score a collection of all of a data set's paragraphs: its F1, its refusals, and what its scores mean.

python -m benchmarks.collection_accuracy dev-v1.1.json --every 5
"""

import argparse
import random
import re
import shelve
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from hf_mpcn import BUNDLED_READER
from hf_mpcn.data.rows import Row, read_rows
from hf_mpcn.predicting import load_answerer
from hf_mpcn.search.calibration import Calibration
from hf_mpcn.search.collection import Collection
from hf_mpcn.search.query import STOP_WORDS

from .collection_trials import article_of, articles_of, as_texts, halves, marks, remember_logits
from .measure import print_table


def as_keywords(question: str) -> str:
    return " ".join(word for word in re.findall(r"\w+", question.lower()) if word not in STOP_WORDS) or question


def with_typo(question: str) -> str:
    """Two neighbouring letters of the longest word, swapped."""
    word = max(re.findall(r"[^\W\d]+", question), key=len)
    cut = random.Random(question).randrange(max(len(word) - 1, 1))
    return question.replace(word, word[:cut] + word[cut : cut + 2][::-1] + word[cut + 2 :], 1)


def ask(qa: Any, rows: list[Row], texts: Collection, change: Callable[[str], str] = str) -> np.ndarray:
    """Each row's score, exact match, F1, and whether the answer is from its own paragraph's text."""
    table = []
    for row in rows:
        [found] = qa.rank(change(row.question), texts)
        own = row.context in texts.text(found["document"])
        table.append((found["score"], *marks(found["answer"], row), own))
    return np.array(table)


def print_calibration(title: str, table: np.ndarray) -> None:
    fifths, lines = np.minimum(table[:, 0] * 5, 4).astype(int), []
    for fifth in np.unique(fifths):
        score, exact, f1 = table[fifths == fifth, :3].T
        means = (f"{column.mean():.2f}" for column in (score, exact, f1, f1 >= 0.5))
        lines.append((f"{fifth / 5:g} to {(fifth + 1) / 5:g}", len(score), *means))
    header = ["Score", "Questions", "Mean score", "Exact match", "F1", "F1 of 0.5 or more"]
    print_table(title, "", header, lines)


def measure(qa: Any, rows: list[Row], every: int, untidy: bool) -> None:
    articles, rows = articles_of(rows), rows[::every]
    alone = qa([{"question": row.question, "context": row.context} for row in rows])
    paragraphs, kept = Collection(as_texts(articles, False)), halves(articles)[0]
    whole = ask(qa, rows, paragraphs)
    half = ask(qa, rows, Collection(as_texts(kept, False)))
    answered = np.array([not Calibration.for_model(qa.config).abstains(score) for score in half[:, 0]])
    present = np.array([article_of(row) in kept for row in rows])
    figures = {
        "F1 on the question's own paragraph": np.mean(
            [marks(a["answer"], r)[1] for a, r in zip(alone, rows, strict=True)]
        ),
        "F1 on the collection": whole[:, 2].mean(),
        "Half of the articles left out: answers questions on the rest, %": answered[present].mean(),
        "and refuses the others, %": 1 - answered[~present].mean(),
    }
    lines = [(name, f"{100 * value:.1f}") for name, value in figures.items()]
    print_table("A collection", f"{len(rows):,} questions; {paragraphs}.", ["Measure", "Result"], lines)
    print_calibration("Scores on the whole collection", whole)
    print_calibration("Scores with half of the articles left out", half)
    if untidy:
        tables = {
            "As they are": whole[::5],
            "With a typo": ask(qa, rows[::5], paragraphs, with_typo),
            "As keywords": ask(qa, rows[::5], paragraphs, as_keywords),
            "Of whole articles under their titles": ask(qa, rows[::5], Collection(as_texts(articles, True))),
        }
        shares = [(name, *(100 * table[:, [2, 3]].mean(axis=0))) for name, table in tables.items()]
        print_table("Questions", f"{len(rows[::5])} of them.", ["", "F1", "From the right text, %"], shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="answerable rows")
    parser.add_argument("--model", help="default: the bundled reader")
    parser.add_argument("--assist", action="store_true", help="with the bundled reader as assistant")
    parser.add_argument("--every", type=int, default=1, help="ask every Nth question")
    parser.add_argument("--untidy", action="store_true", help="also whole articles, typos and keyword queries")
    parser.add_argument("--cache", help="a file that keeps the logits for the next run")
    args = parser.parse_args()
    qa = load_answerer(args.model, **({"assistant_model": BUNDLED_READER} if args.assist else {}))
    with ExitStack() as stack:
        remember_logits(qa, stack.enter_context(shelve.open(args.cache)) if args.cache else {})
        measure(qa, read_rows(args.data), args.every, args.untidy)


if __name__ == "__main__":
    main()
