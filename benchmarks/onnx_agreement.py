"""Score each back end on a data file, and count how often it gives torch's answer. A reader is exported too.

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
from hf_mpcn.predicting import load_pipeline
from hf_mpcn.readers.model_traits import can_abstain, is_reader
from hf_mpcn.readers.pipeline_spans import Prediction
from hf_mpcn.runtime.backends import BACKENDS, INT8, TORCH
from hf_mpcn.scoring import score_rows

from .measure import print_table
from .setting import columns

EXAMPLE = "answer_onnx.py"
LEAST_AGREEMENT = 0.999  # of float32 with torch


def answer(model: str, way: str, rows: list[Row], abstain: bool) -> list[Prediction]:
    if way != EXAMPLE:
        return load_pipeline(model, device="cpu", backend=way)(*columns(rows), handle_impossible_answer=abstain)
    with tempfile.TemporaryDirectory() as scratch:
        export_onnx(model, Path(scratch) / "onnx")
        example = Reader(Path(scratch) / "onnx")
    return [example(row.question, row.context, abstain) for row in rows]


def compare(model: str, rows: list[Row], ways: list[str]) -> float:
    """Print the table, and return the lowest share of torch's spans that a float32 graph gave."""
    config = load_pipeline(model, backend=TORCH).config
    abstain = can_abstain(config) and not all(row.answers for row in rows)
    ways = [TORCH, *(way for way in ways if way != TORCH and (way != EXAMPLE or is_reader(config)))]
    found = {way: answer(model, way, rows, abstain) for way in ways}
    table, shares = [], {}
    for way, answers in found.items():
        pairs = zip(answers, found[TORCH], strict=True)
        same = [abs(a["score"] - b["score"]) for a, b in pairs if (a["start"], a["end"]) == (b["start"], b["end"])]
        scores, shares[way] = score_rows(rows, [each["answer"] for each in answers]), len(same) / len(rows)
        figures = (f"{scores['exact_match']:.2f}", f"{scores['f1']:.2f}", f"{shares[way]:.2%}")
        table.append((way, *figures, f"{max(same, default=0):.1e}"))
    header = ["Back end", "EM", "F1", "Same span as torch", "Largest score gap among those"]
    print_table("Back ends", f"{len(rows):,} questions.", header, table)
    return min(share for way, share in shares.items() if way != INT8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="labelled rows, in any format that hf-mpcn reads")
    parser.add_argument("--model", default=BUNDLED_READER, help="a model's folder or name; default: the bundled reader")
    parser.add_argument("--only", nargs="+", choices=[*BACKENDS[1:], EXAMPLE], default=[*BACKENDS[1:], EXAMPLE])
    parser.add_argument("--every", type=int, default=1, help="answer only every nth row")
    parser.add_argument("--limit", type=int, help="answer only the first rows")
    args = parser.parse_args()
    if args.every < 1 or (args.limit is not None and args.limit < 1):
        parser.error("--every and --limit must be 1 or more.")
    try:
        share = compare(args.model, read_rows(args.data)[:: args.every][: args.limit], args.only)
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")
    if share < LEAST_AGREEMENT:
        sys.exit(f"error: a float32 graph gives torch's span on fewer than {LEAST_AGREEMENT:.1%} of the rows.")


if __name__ == "__main__":
    main()
