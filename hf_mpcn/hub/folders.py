"""The files of a checkpoint's folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

WEIGHTS, CONFIG, CARD = "model.safetensors", "config.json", "README.md"
STATE, RECORD = "trainer_state.json", "run.json"
TRAIN_RESULTS, EVAL_RESULTS = "train_results.json", "eval_results.json"


def read_json(path: Path) -> dict[str, Any]:
    """The file's JSON object, which is empty if there is no such file."""
    try:
        content = json.loads(path.read_bytes()) if path.exists() else {}
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict):
        raise ValueError(f"{path}: not a JSON object. It is cut short or damaged: copy it again.")
    return content


def write_json(path: Path, content: dict[str, Any]) -> None:
    path.write_text(json.dumps(content, indent=2) + "\n")


@contextmanager
def writing(output: str | Path) -> Iterator[None]:
    """Turn a failed save into one line. safetensors and tokenizers raise types of their own for a full disk."""
    try:
        yield
    except Exception as error:
        reason = " ".join(str(getattr(error, "strerror", None) or error).split()).rstrip(".")
        raise OSError(f"Cannot write {output}: {reason}.") from error


def copy_records(source: Path, target: Path) -> None:
    """Copy what describes a reader: its card, its run's record, log and results. Predictions quote the data."""
    if (source / CARD).exists():
        (target / CARD).write_bytes((source / CARD).read_bytes())
    for name in (RECORD, STATE, TRAIN_RESULTS, EVAL_RESULTS):
        if content := read_json(source / name):
            local_paths = {"best_model_checkpoint": None} if name == STATE else {}
            write_json(target / name, content | local_paths)
