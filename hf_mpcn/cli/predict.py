"""`hf-mpcn predict`: a file of questions in, their answers out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..atomic import atomic_file
from ..data.rows import Row, read_rows
from .options import Abstain, Data, Model, OutputFile, load_model
from .terminal import say_written


def predict(data: Data, output: OutputFile, model: Model = None, abstain: Abstain = False) -> None:
    """Write the answers to a file of questions as {id: answer} JSON."""
    from ..hub.folders import write_json
    from ..predicting import answer_rows

    check_apart(data, output)
    rows = read_rows(data, require_answers=False)
    with atomic_file(output) as temporary:
        write_json(temporary, by_id(rows, answer_rows(load_model(model), rows, abstain)))
    say_written(output)


def by_id(rows: Sequence[Row], answers: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    return {row.id: found["answer"] for row, found in zip(rows, answers, strict=True)}


def check_apart(used: Path, output: Path) -> None:
    holders = (used.resolve(), *used.resolve().parents)  # `used` may be a member of a zip
    if not output.is_dir() and output.resolve() in holders:
        raise ValueError(f"Writing {output} would overwrite {used}. Choose another output.")
