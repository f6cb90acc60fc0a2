"""`hf-mpcn predict`: a table of questions in, the same table with their answers out."""

from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..atomic import atomic_file
from ..data.answering import Pair, Result, answer_each
from ..data.columns import Record
from ..data.faults import Faults
from ..data.predictions import output_suffix, results_writer
from ..data.records import Table
from ..data.rows import place_of, question_and_context
from . import options
from .terminal import say_written, with_progress


def predict(
    data: options.Data,
    output: Annotated[
        Path, Option(metavar="F", help="A table (.csv, .tsv, .xlsx, .jsonl, .parquet), or .json for {id: answer}.")
    ],
    model: options.Model = None,
    abstain: options.Abstain = False,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    max_answer_len: options.MaxAnswerLen = None,
    no_answer_shift: options.NoAnswerShift = None,
    backend: options.Backend = None,
    device: options.Device = None,
) -> None:
    """Answer a table of questions, and write it again with the answers."""
    options.check_apart(data, output)
    with atomic_file(output) as temporary:
        suffix, table = output_suffix(output), Table(data, encoding, columns)
        names, total = _survey(table)
        write = results_writer(suffix, table, names, total)
        answerer = options.load_model(
            model, device=device, backend=backend, max_answer_len=max_answer_len, no_answer_shift=no_answer_shift
        )
        abstain, faults = options.may_abstain(answerer, abstain, no_answer_shift), Faults(table.name)
        with with_progress(_results(answerer, table, abstain, faults), total) as results:
            write(temporary, results)
        faults.refuse_all(total)
    faults.warn(total, "left out" if suffix == ".json" else "kept without an answer")
    say_written(output)


def _survey(table: Table) -> tuple[list[str], int]:
    """The table's columns and its count of rows. A fault of the whole file shows here, before any answer is lost."""
    names: dict[str, None] = {}
    total, faults = 0, Faults(table.name)
    for record in table:
        names.update(dict.fromkeys(record.cells))
        if faults.count == total and isinstance(reason := _pair(table, record), str):
            faults.add(record.place, reason)
        total += 1
    faults.refuse_all(total)
    return list(names), total


def _results(answerer: Any, table: Table, abstain: bool, faults: Faults) -> Iterator[tuple[Record, Result]]:
    asked, records = tee(table)
    results = answer_each(answerer, (_pair(table, record) for record in asked), abstain)
    for result, record in zip(results, records, strict=True):
        if isinstance(result, str):
            faults.add(place_of(record, table.columns.fields(record.cells)), result)
        yield record, result


def _pair(table: Table, record: Record) -> Pair | str:
    try:
        return question_and_context(record, table.columns.fields(record.cells))
    except ValueError as error:
        return str(error)
