"""Score the same transformer checkpoints in our pipeline and in the one that transformers 5.2.0 shipped.

pip install --target transformers-5.2.0 transformers==5.2.0
python -m benchmarks.pipeline_accuracy dev-v1.1.json dev-v2.0.json --old transformers-5.2.0
"""

import argparse
from pathlib import Path

from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from hf_mpcn import QuestionAnsweringPipeline
from hf_mpcn.data.rows import Row, read_rows

from .old_pipeline import old_pipeline
from .reader_accuracy import among_ten, articles_of, figures

DISTILBERT = "distilbert/distilbert-base-cased-distilled-squad"
TINYROBERTA = "deepset/tinyroberta-squad2"


def compare(name: str, model: str, rows: list[Row], old: Path) -> None:
    call: dict[str, object] = {
        "question": [row.question for row in rows],
        "context": [row.context for row in rows],
        "handle_impossible_answer": not all(row.answers for row in rows),
    }
    reader = AutoModelForQuestionAnswering.from_pretrained(model)
    ours = QuestionAnsweringPipeline(reader, AutoTokenizer.from_pretrained(model))(**call)
    with old_pipeline(old, model) as ask:
        theirs, _ = ask(**call)
    pairs = list(zip(ours, theirs, strict=True))
    same = [(a["score"], b["score"]) for a, b in pairs if (a["start"], a["end"]) == (b["start"], b["end"])]
    close = sum(abs(a - b) < 1e-4 for a, b in same)
    print(f"{name}: {len(rows)} questions, {len(same)} with the same span, {close} with the same score too")
    for label, answers in (("ours", ours), ("5.2.0", theirs)):
        found = figures(rows, answers)
        print(f"  {label:6}", ", ".join(f"{key} {value:.4g}" for key, value in found.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dev_v1", type=Path, help="the SQuAD 1.1 dev set")
    parser.add_argument("dev_v2", type=Path, help="the SQuAD 2.0 dev set")
    parser.add_argument("--old", type=Path, required=True, help="a folder, or a Python, with transformers 5.2.0")
    args = parser.parse_args()
    dev = read_rows(args.dev_v1)
    articles = articles_of(dev)
    compare("DistilBERT, among ten paragraphs", DISTILBERT, [among_ten(row, articles) for row in dev[::80]], args.old)
    compare("DistilBERT, paragraph alone", DISTILBERT, dev[::20], args.old)
    compare("tinyroberta, SQuAD 2.0", TINYROBERTA, read_rows(args.dev_v2)[::40], args.old)


if __name__ == "__main__":
    main()
