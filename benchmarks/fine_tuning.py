"""What `hf-mpcn train` gains with its default flags, and what the model keeps. docs/training.md has the table.

python -m benchmarks.fine_tuning DATA_FOLDER [--sets tweetqa forms] [--sizes 100 300] [--model M] [TRAINING FLAGS]

DATA_FOLDER holds squad/ and more/. With --tuning no dev file is read, so settings may be chosen by the figures.
"""

import argparse
import json
import random
import tempfile
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from hf_mpcn.cli import main as command
from hf_mpcn.data.rows import Row, read_rows
from hf_mpcn.predicting import load_pipeline
from hf_mpcn.scoring import score_rows
from hf_mpcn.training import hold_out

from .fine_tuning_forms import form_rows

HEADER = "Set | Rows | EM | F1 | Held-out F1 | Blend | SQuAD F1 | Abstains on a wrong paragraph"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["tweetqa", "nq-qed", "tydiqa", "forms"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 300, 1000])
    parser.add_argument("--questions", type=int, default=1500, help="the most of each file to score")
    parser.add_argument("--model")
    parser.add_argument("--tuning", action="store_true")
    options, flags = parser.parse_known_args()
    flags += ["--model", options.model] if options.model else []

    if options.tuning:
        squad = hold_out(read_rows(options.data / "squad/train-v1.1.json.xz"), 0.05)[1]
    else:
        squad = read_rows(options.data / "squad/dev-v1.1.json.xz")
    kept = _sample(squad, options.questions), _mismatched(squad, options.questions // 2)
    kept_before = _retention(options.model, *kept)
    print(f"| {HEADER} |\n|{'---|' * 8}\n| Before | | | | | | {kept_before} |", flush=True)
    for name in options.sets:
        train, test = _rows(options.data, name, options.tuning)
        test = _sample(test, options.questions)
        before = _scores(options.model, test)
        for size in options.sizes:
            with tempfile.TemporaryDirectory() as folder:
                model, report = _train(Path(folder), _sample(train, size), flags)
                after, retention = _scores(model, test), _retention(model, *kept)
            gains = " | ".join(f"{before[key]:.1f} → {after[key]:.1f}" for key in ("exact_match", "f1"))
            print(f"| `{name}` | {size:,} | {gains} | {report} | {retention} |", flush=True)


def _rows(data: Path, name: str, tuning: bool) -> tuple[list[Row], list[Row]]:
    if name == "forms":
        return form_rows(1000, seed=1), form_rows(600, seed=2 if tuning else 3)
    train = read_rows(data / f"more/{name}-train.jsonl.xz")
    return hold_out(train, 0.15) if tuning else (train, read_rows(data / f"more/{name}-dev.jsonl.xz"))


def _sample(rows: list[Row], count: int) -> list[Row]:
    """Passage by passage, as people label."""
    passages = list(dict.fromkeys(row.context for row in rows))
    random.Random(0).shuffle(passages)
    places = {passage: place for place, passage in enumerate(passages)}
    return sorted(rows, key=lambda row: places[row.context])[:count]


def _mismatched(rows: list[Row], count: int) -> list[Row]:
    """Questions, each on another paragraph of its article that lacks the answer."""
    rng, found = random.Random(0), []
    for row in rng.sample(rows, count):
        article = [other.context for other in rows if other.title == row.title]
        if others := [text for text in article if not any(gold.text.lower() in text.lower() for gold in row.answers)]:
            found.append(row._replace(context=rng.choice(others), answers=()))
    return found


def _train(folder: Path, rows: list[Row], flags: list[str]) -> tuple[str, str]:
    with (folder / "rows.jsonl").open("w") as file:
        for row in rows:
            answers = {
                "text": [gold.text for gold in row.answers],
                "answer_start": [gold.start for gold in row.answers],
            }
            print(json.dumps(row._asdict() | {"answers": answers}), file=file)
    with redirect_stdout(StringIO()):
        if command(["train", str(folder / "rows.jsonl"), "--output", str(folder / "run"), *flags]):
            raise SystemExit(1)
    tuning = json.loads((folder / "run/run.json").read_text())["fine_tuning"]
    held_out = f"{tuning['before']['f1']:.1f} → {tuning['after']['f1']:.1f} ({tuning['held_out']})"
    return str(folder / "run"), f"{held_out} | {tuning['blend']}"


def _scores(model: str | None, rows: list[Row], abstain: bool = False) -> dict[str, float]:
    inputs = [{"question": row.question, "context": row.context} for row in rows]
    answers = load_pipeline(model, backend="onnx")(inputs, handle_impossible_answer=abstain)
    return score_rows(rows, [answer["answer"] for answer in answers])


def _retention(model: str | None, squad: list[Row], mismatched: list[Row]) -> str:
    return f"{_scores(model, squad)['f1']:.1f} | {_scores(model, mismatched, abstain=True)['exact_match']:.1f}%"


if __name__ == "__main__":
    main()
