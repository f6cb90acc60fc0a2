"""Score models on SQuAD, on other kinds of text and question, and on everyday documents.

python -m benchmarks.domains --data DATA --model bundled distilbert/distilbert-base-cased-distilled-squad
python -m benchmarks.domains --data DATA --model runs/bundled --held_out --no_answer_shift 0 -1 -2

With --held_out no dev file is read, so settings may be chosen by the figures.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from hf_mpcn.data.rows import Row
from hf_mpcn.predicting import load_pipeline
from hf_mpcn.readers.model_traits import can_abstain
from hf_mpcn.readers.pipeline_core import QuestionAnswerer
from hf_mpcn.runtime.backends import BACKENDS
from hf_mpcn.scoring import score_rows

from .domain_sets import MORE, Sets, load_sets
from .measure import print_table
from .pipeline_accuracy import DISTILBERT

CHUNK = 512  # questions read at a time
DEV_NOTE = "The dev files, and the `test` half of the everyday documents"
HELD_OUT_NOTE = "The rows that training holds out of each train file, and the `tune` half of the everyday documents"
LABELS_NOTE = "The everyday documents were written for this project, and are model-labelled."

Decoding = dict[str, Any]  # the pipeline's keywords that act after the model has read


def _f1(rows: list[Row], answers: list[str]) -> float:
    return score_rows(rows, answers)["f1"]


def _exact(rows: list[Row], answers: list[str]) -> float:
    return score_rows(rows, answers)["exact_match"]


def _answered(rows: list[Row], answers: list[str]) -> float:
    return 100 * sum(map(bool, answers)) / len(rows)


class Measure(NamedTuple):
    label: str
    set_name: str
    score: Callable[[list[Row], list[str]], float] = _f1
    abstaining: bool = False
    answerable: bool | None = None  # only the rows of this kind

    def places(self, rows: list[Row]) -> list[int]:
        return [place for place, row in enumerate(rows) if self.answerable in (None, bool(row.answers))]


MEASURES = (
    Measure("SQuAD 1.1, F1", "squad"),
    Measure("SQuAD 2.0, abstaining, F1", "squad2", abstaining=True),
    Measure("SQuAD 2.0, answerable, F1", "squad2", abstaining=True, answerable=True),
    Measure("SQuAD 2.0, unanswerable, % refused", "squad2", _exact, abstaining=True, answerable=False),
    *(Measure(f"`{name}`, F1", name) for name in MORE),
    Measure("Fields of invoices, e-mails and tickets, exact", "fields", _exact),
    Measure("Fields, abstaining, exact", "fields", _exact, abstaining=True),
    Measure("Absent fields, % refused", "absent fields", _exact, abstaining=True),
    Measure("Forum posts, F1", "posts"),
    Measure("Product reviews, F1", "reviews"),
    Measure("Answerable posts, % not refused", "posts", _answered, abstaining=True),
    Measure("How-do-I questions, F1", "manuals"),
    Measure("Templated forms in layouts never trained on, exact", "templates", _exact),
)


def answer_each_way(answerer: QuestionAnswerer, rows: list[Row], decodings: Sequence[Decoding]) -> list[list[str]]:
    """The rows' answers under each decoding, for the cost of reading them once."""
    windowing, batching, _ = answerer.settings({})
    answers: list[list[str]] = [[] for _ in decodings]
    for first in range(0, len(rows), CHUNK):
        pairs = [(row.question, row.context) for row in rows[first : first + CHUNK]]
        outputs = answerer.forward(answerer.preprocess(pairs, **windowing), **batching)
        for found, decoding in zip(answers, decodings, strict=True):
            found += [answer["answer"] for answer in answerer.postprocess(outputs, **decoding)]
    return answers


def score_model(
    answerer: QuestionAnswerer, sets: Sets, decodings: Sequence[Decoding], abstains: bool
) -> list[dict[Measure, float]]:
    """A column of figures for each decoding."""
    columns: list[dict[Measure, float]] = [{} for _ in decodings]
    for name, rows in tqdm(sets.items(), "Answering", unit=" sets", disable=None):
        measures = [each for each in MEASURES if each.set_name == name and (abstains or not each.abstaining)]
        ways = list(product({measure.abstaining for measure in measures}, range(len(decodings))))
        keywords = [decodings[column] | {"handle_impossible_answer": abstaining} for abstaining, column in ways]
        answers = dict(zip(ways, answer_each_way(answerer, rows if ways else [], keywords), strict=True))
        for measure, column in product(measures, range(len(decodings))):
            if places := measure.places(rows):
                found = answers[measure.abstaining, column]
                columns[column][measure] = measure.score([rows[at] for at in places], [found[at] for at in places])
    return columns


def main(arguments: Sequence[str] | None = None) -> None:
    args = _arguments(arguments)
    sets = load_sets(args.data, args.held_out, args.every)
    given = {name: values for name in ("no_answer_shift", "max_answer_len") if (values := getattr(args, name))}
    decodings = [dict(zip(given, values, strict=True)) for values in product(*given.values())]
    header, columns = ["Measure", "Questions"], []
    for model in args.model:
        answerer = load_pipeline(None if model == "bundled" else model, device=args.device, backend=args.backend)
        for decoding in decodings:
            answerer.settings(decoding)  # refuses a bad value
            header.append(", ".join([model, answerer.backend, *(f"{key} {value}" for key, value in decoding.items())]))
        abstains = can_abstain(answerer.config) and model not in args.cannot_abstain
        columns += score_model(answerer, sets, decodings, abstains)
    table = [
        (measure.label, f"{len(measure.places(rows)):,}", *(column.get(measure, "") for column in columns))
        for measure in MEASURES
        if (rows := sets.get(measure.set_name))
    ]
    note = f"{HELD_OUT_NOTE if args.held_out else DEV_NOTE}. {LABELS_NOTE}"
    print_table("Kinds of text", note, header, table)


def _arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    add("--data", type=Path, required=True, help="a folder with squad/ and more/")
    add("--model", **several, help="folders, Hub ids, or the default, `bundled`: a column each")
    add("--backend", choices=BACKENDS)
    add("--device")
    add("--every", type=int, default=1, help="ask every Nth question, but all of those on everyday documents")
    add("--held_out", action="store_true", help="the rows that training holds out, in place of the dev files")
    add("--no_answer_shift", type=float, **several, help="a column each")
    add("--max_answer_len", type=int, **several, help="a column each")
    untaught = "transformers that never learnt to, which no config tells. DistilBERT is known to be one"
    add("--cannot_abstain", metavar="MODEL", default=[DISTILBERT], **several, help=untaught)
    args = parser.parse_args(arguments)
    if args.every < 1:
        parser.error(f"--every is {args.every}, but must be 1 or more.")
    args.model = args.model or ["bundled"]
    return args


if __name__ == "__main__":
    try:
        main()
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")
