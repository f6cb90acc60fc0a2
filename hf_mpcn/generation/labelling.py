"""The last stage: each shard of questions becomes a shard of rows, and all those become one training file."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.json
import pyarrow.parquet

from ..atomic import atomic_file
from ..data.files import StrPath
from ..data.rows import read_rows
from ..predicting import load_answerer
from ..runtime.backends import INT8, TORCH
from .neighbours import Neighbours
from .passages import by_set_name
from .shards import PASSAGES, SETTINGS, claim, read_lines, shards, write_lines
from .teacher import Teacher
from .verdicts import Judge
from .workers import run_jobs

TEACHER = "deepset/tinyroberta-squad2"
MIN_REFUSAL = 0.85
TRAIN = "train.parquet"
ROWS_A_CALL = 8192

_PLACES, _LOGITS = pa.list_(pa.int32()), pa.list_(pa.float32())
SCHEMA = pa.schema(
    dict.fromkeys(("id", "title", "context", "question"), pa.string())
    | {"answers": pa.struct({"text": pa.list_(pa.string()), "answer_start": _PLACES})}
    | {"teacher_starts": _PLACES, "teacher_start_logits": _LOGITS}
    | {"teacher_ends": _PLACES, "teacher_end_logits": _LOGITS}
)
NOTES = ("style", "as_written", "source", "origin")


def label_questions(
    output: StrPath, *, teacher: str = TEACHER, min_refusal: float = MIN_REFUSAL, device: str = "cpu", workers: int = 1
) -> dict[str, int]:
    """Label the questions that `output` holds so far, and write all rows to `output/train.parquet`.

    `teacher` is an extractive checkpoint that has learnt to abstain. A rerun labels only the questions that are new.
    Returns how many rows there are of each origin.

    >>> label_questions("runs/handbook")  # doctest: +SKIP
    """
    questions, folder = Path(output) / "questions", Path(output) / "rows"
    written = shards(questions)
    if not written:
        raise FileNotFoundError(f"{output} holds no questions. Write them first, to the same output.")
    with claim(folder, read_lines(questions / SETTINGS)[0] | {"teacher": teacher, "min_refusal": min_refusal}):
        missing = [(shard, folder / shard.name) for shard in written if not (folder / shard.name).exists()]
        start = partial(_labeller, teacher, device, questions / PASSAGES, min_refusal)
        run_jobs(start, missing, workers, "Labelling", len(written))
        tables = [_read_shard(shard) for shard in shards(folder) if shard.stat().st_size]
        if not tables:
            raise ValueError(f"None of the questions in {output} became a row. Write more, or with another generator.")
        table = pa.concat_tables(tables)
        _write(table, Path(output) / TRAIN)
    return dict(Counter(table["origin"].to_pylist()))


def add_soft_labels(files: Iterable[StrPath], output: StrPath, *, teacher: str = TEACHER, device: str = "cpu") -> None:
    """Copy each file of rows to `output/NAME.parquet`, with the teacher's soft labels beside its own answers.

    >>> add_soft_labels(["train-v1.1.json"], "runs/labelled")  # doctest: +SKIP
    """
    copies = {Path(output) / f"{name}.parquet": file for name, file in by_set_name(files).items()}
    for copy, file in copies.items():
        if copy.resolve() == Path(file).resolve():
            raise ValueError(f"The copy of {file} would replace it, and lack its other columns. Choose another output.")
    sets = {copy: read_rows(file, skip_bad_rows=True) for copy, file in copies.items()}
    judge = _judge(teacher, device)
    for copy, rows in sets.items():
        records = []
        for first in range(0, len(rows), ROWS_A_CALL):
            part = rows[first : first + ROWS_A_CALL]
            verdicts = iter(judge([(row.question, row.context) for row in part if row.answers]))
            for row in part:
                answers = {"text": [each.text for each in row.answers]}
                record = row._asdict() | {"answers": answers | {"answer_start": [each.start for each in row.answers]}}
                records.append(record | (next(verdicts).soft_label if row.answers else {}))
        _write(pa.Table.from_pylist(records, SCHEMA), copy)


def _judge(teacher: str, device: str) -> Judge:
    """In int8 on the CPU, and in bfloat16 elsewhere."""
    answerer = load_answerer(teacher, device=device, backend=INT8 if device == "cpu" else TORCH)
    if device != "cpu":
        answerer.model.bfloat16()  # type: ignore[attr-defined]
    return Judge(answerer)


def _labeller(teacher: str, device: str, passages: Path, min_refusal: float) -> Callable[[tuple[Path, Path]], None]:
    labeller = Teacher(_judge(teacher, device), Neighbours(read_lines(passages)), min_refusal)
    return lambda job: write_lines(job[1], labeller.rows(read_lines(job[0]), f"generated-{job[0].stem}"))


def _read_shard(shard: Path) -> pa.Table:
    schema = pa.schema([*SCHEMA, *((note, pa.string()) for note in NOTES)])
    try:
        return pyarrow.json.read_json(shard, parse_options=pyarrow.json.ParseOptions(explicit_schema=schema))
    except pa.ArrowInvalid:  # its parser is the faster, but takes no row of more than a megabyte
        return pa.Table.from_pylist(read_lines(shard), schema)


def _write(table: pa.Table, path: Path) -> None:
    with atomic_file(path) as temporary:
        pyarrow.parquet.write_table(table, temporary, compression="zstd")
