"""Score a reader beyond plain F1: in long text, on the wrong paragraph, on untidy questions, and by its own score.

python -m benchmarks.reader_accuracy dev-v1.1.json
python -m benchmarks.reader_accuracy train-v1.1.json --held_out --model runs/bundled
"""

import argparse
import random
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

from hf_mpcn import QuestionAnsweringPipeline
from hf_mpcn.data.rows import Row, read_rows
from hf_mpcn.predicting import answer_rows, load_pipeline
from hf_mpcn.readers.pipeline_spans import Prediction
from hf_mpcn.scoring import score_rows
from hf_mpcn.training import RunArguments, hold_out

from .measure import print_table

Articles = dict[str, list[str]]  # each title's paragraphs, in order
GREETING = (  # 70 of the bundled reader's tokens
    "Hello everyone, and good morning to you all. I hope that your week is going well so far. I am new here, and I "
    "have been reading through this page for some time, but I could not find what I was looking for. Sorry if this has "
    "been asked before, and thank you very much in advance for any help with it. "
)
SCORE_BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


def articles_of(rows: list[Row]) -> Articles:
    articles: Articles = defaultdict(list)
    for title, context in dict.fromkeys((row.title, row.context) for row in rows):
        articles[title].append(context)
    return articles


def among_ten(row: Row, articles: Articles) -> Row:
    """The row with its paragraph inside a run of ten from its article."""
    paragraphs = articles[row.title]
    first = max(0, min(paragraphs.index(row.context) // 10 * 10, len(paragraphs) - 10))
    return row._replace(context="\n\n".join(paragraphs[first : first + 10]))


def swapped(rows: list[Row], articles: Articles, count: int = 1) -> list[Row]:
    """Each row with `count` random paragraphs of its article that hold none of its answers, where there are so many."""
    rng, found = random.Random(0), []
    for row in rows:
        answers = [answer.text.lower() for answer in row.answers]
        others = [text for text in articles[row.title] if not any(answer in text.lower() for answer in answers)]
        if len(others) >= count:
            found.append(row._replace(context="\n\n".join(rng.sample(others, count))))
    return found


def figures(rows: list[Row], answers: list[Prediction]) -> dict[str, float]:
    return score_rows(rows, [answer["answer"] for answer in answers])


def print_hard_cases(reader: QuestionAnsweringPipeline, rows: list[Row], articles: Articles, alone: float) -> None:
    def f1(changed: list[Row]) -> float:
        return figures(changed, answer_rows(reader, changed))["f1"]

    def abstained(asked: list[Row]) -> float:
        return 100 * float(np.mean([not answer["answer"] for answer in answer_rows(reader, asked, abstain=True)]))

    untidy = f1([row._replace(question=row.question.lower().rstrip("? ")) for row in rows])
    greeted = f1([row._replace(question=GREETING + row.question) for row in rows])
    lost = alone - f1([among_ten(row, articles) for row in rows])
    wrong, right = abstained(swapped(rows, articles)), 100 - abstained(rows)
    table = [
        ("F1, the paragraph alone", alone),
        ("F1, the question in lower case and without its mark", untidy),
        ("F1, the question after a greeting of 70 tokens", greeted),
        ("F1 lost among ten paragraphs of the article", lost),
        ("Abstains on another paragraph of the article, %", wrong),
        ("Still answers on the right paragraph, %", right),
        ("Abstains on ten other paragraphs, every fifth question, %", abstained(swapped(rows[::5], articles, 10))),
    ]
    print_table("Hard cases", f"{len(rows):,} questions.", ["Measure", "Result"], table)


def print_calibration(rows: list[Row], answers: list[Prediction]) -> None:
    scores = np.array([answer["score"] for answer in answers])
    bands, table = np.digitize(scores, SCORE_BANDS[1:-1]), []
    for band, (low, high) in enumerate(pairwise(SCORE_BANDS)):
        if len(places := np.flatnonzero(bands == band)):
            found = figures([rows[place] for place in places], [answers[place] for place in places])
            table.append((f"{low} to {high}", len(places), scores[places].mean(), found["exact_match"], found["f1"]))
    header = ["Score", "Questions", "Mean score", "Exact match", "F1"]
    print_table("Calibration", "The paragraph alone.", header, table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="answerable rows, with their articles' titles")
    parser.add_argument("--model", help="default: the bundled reader")
    parser.add_argument("--held_out", action="store_true", help="only the articles that run_squad.py holds out")
    parser.add_argument("--every", type=int, default=1, help="ask every Nth question")
    args = parser.parse_args()
    rows = read_rows(args.data)
    rows = hold_out(rows, RunArguments.held_out_share)[1] if args.held_out else rows
    reader, articles, rows = load_pipeline(args.model), articles_of(rows), rows[:: args.every]
    answers = answer_rows(reader, rows)
    print_hard_cases(reader, rows, articles, figures(rows, answers)["f1"])
    print_calibration(rows, answers)


if __name__ == "__main__":
    main()
