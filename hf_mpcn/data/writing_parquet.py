"""Write rows as Parquet, which needs each column's type before the first row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from .cells import unformatted
from .records import CSV_SUFFIXES, Table
from .writing import Rows, cell_text, encodable

_TEXT = pyarrow.string()
_GROUP_ROWS, _GROUP_BYTES = 10_000, 16_000_000  # a row group, which is held in memory, ends at either
_CHUNK_ROWS = 500
_MISFITS = (pyarrow.ArrowException, ValueError, TypeError, OverflowError)


def column_types(table: Table, names: Sequence[str]) -> list[Any]:
    """The type of each column: its own, or the one that all its values fit, or else text."""
    if table.suffix in CSV_SUFFIXES:
        return [_TEXT] * len(names)
    if (schema := table.arrow_schema()) is not None:
        return schema.types
    types = [pyarrow.null()] * len(names)
    for check in (_widened, _confirmed):  # a later float may not hold an earlier whole number
        for chunk in _chunks(table):
            columns = ([unformatted(record.cells.get(name)) for record in chunk] for name in names)
            types = [
                kind if kind == _TEXT else check(kind, values) for kind, values in zip(types, columns, strict=True)
            ]
    return types


def write_parquet(path: Path, header: Sequence[str], rows: Rows, types: Sequence[Any]) -> None:
    schema = pyarrow.schema(zip(header, types, strict=True))
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        group: list[Any] = []
        for chunk in _chunks(rows):
            group.append(pyarrow.record_batch(list(map(_array, zip(*chunk, strict=True), schema.types)), schema=schema))
            if len(group) * _CHUNK_ROWS >= _GROUP_ROWS or sum(batch.nbytes for batch in group) >= _GROUP_BYTES:
                writer.write_table(pyarrow.Table.from_batches(group))
                group = []
        if group:
            writer.write_table(pyarrow.Table.from_batches(group))


def _widened(kind: Any, values: list[Any]) -> Any:
    kinds = {
        float if isinstance(value, int | float) and not isinstance(value, bool) else type(value) for value in values
    }
    if len(kinds - {type(None)}) > 1:  # pyarrow would take a number for a date, or True for 1.0
        return _TEXT
    try:
        schemas = [pyarrow.schema({"": each}) for each in (kind, pyarrow.array(values).type)]
        return pyarrow.unify_schemas(schemas, promote_options="permissive").types[0]
    except _MISFITS:
        return _TEXT


def _confirmed(kind: Any, values: list[Any]) -> Any:
    try:
        pyarrow.array(values, kind)
    except _MISFITS:
        return _TEXT
    return _TEXT if "struct<>" in str(kind) else kind  # Parquet has no empty object


def _array(values: Sequence[Any], kind: Any) -> Any:
    if kind == _TEXT:
        return pyarrow.array([None if value is None else encodable(cell_text(value)) for value in values], kind)
    return pyarrow.array(list(map(unformatted, values)), kind)


def _chunks(items: Iterable[Any]) -> Iterator[list[Any]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, _CHUNK_ROWS)), [])
