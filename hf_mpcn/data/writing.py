"""Write rows as a table, one at a time, in the format that a suffix names. Text stays text."""

import csv
import json
import logging
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from .cells import EXCEL_CHARACTERS, EXCEL_COLUMNS, EXCEL_ROWS, CellError, Formatted, Spelt, unformatted

logger = logging.getLogger(__name__)

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet")

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

Rows = Iterable[list[Any]]


def write_csv(path: Path, header: Sequence[str], rows: Rows, delimiter: str) -> None:
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            map(cell_text, row) for row in chain([_originals(header)], rows)
        )


def write_json_lines(path: Path, header: Sequence[str], rows: Rows) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for row in rows:
            file.write(_json(dict(zip(header, map(_plain, row), strict=True))) + "\n")


def check_excel_size(rows: int, columns: int) -> None:
    if rows >= EXCEL_ROWS or columns > EXCEL_COLUMNS:
        raise ValueError(
            f"An Excel sheet holds {EXCEL_ROWS - 1:,} rows of {EXCEL_COLUMNS:,} columns, and this table has {rows:,} "
            f"of {columns:,}. Write .csv or .parquet."
        )


def write_excel(path: Path, header: Sequence[str], rows: Rows) -> None:
    """A row with more text in a cell than Excel holds says so in its last column."""
    import openpyxl
    from openpyxl.writer.excel import ExcelWriter

    book = openpyxl.Workbook(write_only=True)
    sheet, cut = book.create_sheet("Answers"), 0
    sheet.freeze_panes = "A2"
    try:
        for row in chain([_originals(header)], rows):
            values = list(map(_excel_value, row))
            if long := [name for name, value in zip(header, values, strict=True) if _is_too_long(value)]:
                note = f"{long[0]!r} is cut here to the {EXCEL_CHARACTERS:,} characters that an Excel cell holds."
                values[-1], cut = f"{values[-1] or ''} {note}".strip(), cut + 1
            sheet.append([_excel_cell(sheet, value) for value in values])
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:  # `book.save` would leave it open on a full disk
            ExcelWriter(book, archive).save()
    except BaseException:
        with suppress(Exception):  # left open, the sheet would print a traceback when it is collected
            sheet.close()
        raise
    if cut:
        logger.warning("Rows with more text than an Excel cell holds, cut and marked in %r: %d.", header[-1], cut)


def _originals(header: Sequence[str]) -> list[Any]:
    return [getattr(name, "original", name) for name in header]


def _plain(value: Any) -> Any:
    value = unformatted(value)
    return None if isinstance(value, float) and math.isnan(value) else value


def cell_text(value: Any) -> str:
    if isinstance(value := _plain(value), str):
        return value
    if isinstance(value, Spelt):
        return value.text
    if isinstance(value, list | dict):
        return _json(value)
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=cell_text)


def encodable(text: str) -> str:
    """JSON can spell half of a character, which no other format can."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def _excel_value(value: Any) -> Any:
    """The value itself where Excel keeps it exactly, and otherwise its text."""
    if isinstance(value, Formatted | CellError | bool | timedelta) or _plain(value) is None:
        return None if isinstance(value, float) else value
    if isinstance(value, int | float | Decimal) and -1e15 < value < 1e15:  # a longer id would end in zeros
        return value if not isinstance(value, Decimal) or Decimal(repr(float(value))) == value else str(value)
    if isinstance(value, date | time) and not getattr(value, "tzinfo", None) and getattr(value, "year", 1900) >= 1900:
        return value
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", encodable(cell_text(value)))


def _is_too_long(value: Any) -> bool:
    return isinstance(value, str) and len(value) > EXCEL_CHARACTERS


def _excel_cell(sheet: Any, value: Any) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, Formatted):
        cell = WriteOnlyCell(sheet, value.value)
        cell.number_format = value.number_format
    elif type(value) is str and value.startswith(("=", "#")):  # openpyxl would make it a formula or an error
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
    else:
        return None if value == "" else value
    return cell
