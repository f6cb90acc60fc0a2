"""Export a reader, and count how often examples/answer_onnx.py gives the pipeline's answer.

python -m benchmarks.onnx_agreement dev-v1.1.json --model runs/mpcn
"""

import argparse
import sys
import tempfile
from pathlib import Path

from examples.answer_onnx import Reader
from hf_mpcn import BUNDLED_READER
from hf_mpcn.data.rows import Row, read_rows
from hf_mpcn.export import export_onnx

from .setting import columns, load_pipeline

TARGET = 0.999


def agreement(model: str, rows: list[Row]) -> float:
    """The share of rows with the same span. One that the example refuses counts against it."""
    with tempfile.TemporaryDirectory() as scratch:
        export_onnx(model, Path(scratch) / "onnx")
        example = Reader(Path(scratch) / "onnx")
    pipeline = load_pipeline(model)
    abstains = pipeline.model.config.no_answer
    gaps = []
    for row, expected in zip(rows, pipeline(*columns(rows), handle_impossible_answer=abstains), strict=True):
        try:
            found = example(row.question, row.context, abstains)
        except ValueError as error:
            print(f"{row.id}: refused. {error}")
            continue
        if (found["start"], found["end"]) == (expected["start"], expected["end"]):
            gaps.append(abs(found["score"] - expected["score"]))
        else:
            print(f"{row.id}: ONNX gives {found}, the pipeline {expected}")
    share = len(gaps) / len(rows)
    print(f"Same answer: {len(gaps):,} of {len(rows):,} ({share:.3%}). Largest score gap: {max(gaps, default=0):.1e}.")
    return share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="questions and contexts, in any format that hf-mpcn reads")
    parser.add_argument("--model", default=BUNDLED_READER, help="a reader's folder or name; default: the bundled one")
    parser.add_argument("--limit", type=int, help="answer only the first rows")
    args = parser.parse_args()
    if args.limit is not None and args.limit < 1:
        parser.error("--limit must be 1 or more.")
    try:
        share = agreement(args.model, read_rows(args.data, require_answers=False)[: args.limit])
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")
    if share < TARGET:
        sys.exit(f"error: fewer than {TARGET:.1%} of the answers agree.")


if __name__ == "__main__":
    main()
