"""A file of any format as a stream of records. Its suffix chooses the loader."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .cells import is_blank
from .columns import ColumnNames, Columns, Record, listed
from .files import StrPath, check_encoding, check_packing, format_suffix
from .load_csv import csv_records
from .load_json import json_records

JSON_SUFFIXES, CSV_SUFFIXES, EXCEL_SUFFIXES = (
    (".json", ".jsonl", ".ndjson"),
    (".csv", ".tsv", ".txt"),
    (".xlsx", ".xlsm"),
)


class Table:
    """A file of questions, which can be read again and again without being held in memory.

    Args:
        path: A file, a member of a zip, a sheet as in `book.xlsx/Sheet`, or a folder that `save_to_disk` wrote.
        encoding: That of a text file with no byte-order mark. The default is UTF-8.
        columns: The columns that hold fields under other names, as `"context=Body"` or `{"context": "Body"}`.
    """

    def __init__(self, path: StrPath, encoding: str | None = None, columns: ColumnNames = None) -> None:
        self.name, self.path, self.sheet = str(path), Path(path), None
        if format_suffix(self.path.parent) in EXCEL_SUFFIXES and self.path.parent.is_file():
            self.path, self.sheet = self.path.parent, self.path.name
        self.suffix = "" if self.path.is_dir() else format_suffix(self.path)
        self.encoding, self.columns = check_encoding(encoding), Columns(columns)
        if not self.path.is_dir() and self.suffix not in (*JSON_SUFFIXES, *CSV_SUFFIXES, *EXCEL_SUFFIXES, ".parquet"):
            raise ValueError(
                f"{path}: the name does not tell a format that can be read. Give a .csv, .tsv, .xlsx, .json, .jsonl or "
                ".parquet file (save another spreadsheet as .xlsx), or a member of a zip, as in all.zip/dev.json."
            )
        if encoding is not None and self.suffix not in (*JSON_SUFFIXES, *CSV_SUFFIXES):
            raise ValueError(f"{path} is not a text file, and states its own encoding. Leave out --encoding.")
        if self.path.is_fifo():
            raise ValueError(f"{path} is a pipe, which can be read only once. Save what it gives as a file.")
        check_packing(self.path)

    def __iter__(self) -> Iterator[Record]:
        """Every row that is not empty."""
        return self.records()

    def records(self, as_rows: bool = False) -> Iterator[Record]:
        """With `as_rows`, a record may hold a row that is fit for training, and no cells."""
        return filled(self._records(as_rows), self.name, self.columns)

    def arrow_schema(self) -> Any:
        """The columns' types, if the format has any."""
        from .load_arrow import parquet_schema, saved_dataset

        if self.path.is_dir():
            return saved_dataset(self.path).data.schema
        return parquet_schema(self.path) if self.suffix == ".parquet" else None

    def _records(self, as_rows: bool) -> Iterator[Record]:
        if self.suffix in JSON_SUFFIXES:
            return json_records(self.name, self.encoding)
        if self.suffix in CSV_SUFFIXES:
            return csv_records(self.name, self.encoding, self.columns)
        if self.suffix in EXCEL_SUFFIXES:
            from .load_excel import excel_records

            return excel_records(self.path, self.sheet, self.columns)
        from .load_arrow import dataset_records, parquet_records, saved_dataset

        if self.suffix == ".parquet":
            return parquet_records(self.name, self.columns, as_rows)
        return dataset_records(saved_dataset(self.path), self.name, self.columns)


def filled(records: Iterator[Record], source: str, columns: Columns) -> Iterator[Record]:
    """The records that hold anything. There must be one, and some record must have each column that the user named."""
    last = None
    for record in records:
        if record.row or record.fault or not all(map(is_blank, record.cells.values())):
            if columns.unseen:
                columns.fields(record.cells)
            yield (last := record)
    if last is None:
        raise ValueError(f"{source}: no rows. At least one 'question' with its 'context' is needed.")
    if columns.unseen:
        name = columns.given[min(columns.unseen)]
        raise ValueError(f"{source}: --columns names {name!r}, but the columns are {listed(last.cells)}.")
