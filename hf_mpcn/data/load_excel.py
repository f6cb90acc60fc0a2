"""Records from the sheet of an Excel workbook that has the questions. `book.xlsx/Name` chooses one."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import column_index_from_string

from .cells import EXCEL_ROWS, CellError, Formatted, is_blank
from .columns import HEADER_ROWS, Columns, Record, cells_under, listed
from .files import StrPath, check_zip, open_seekable

_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_")  # how a workbook spells what XML cannot
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')


def excel_records(path: Path, sheet_name: str | None, columns: Columns) -> Iterator[Record]:
    with ExitStack() as stack:

        @cache
        def workbook(data_only: bool) -> Any:
            file = stack.enter_context(open_seekable(path))
            with _explained(path):
                check_zip(file, path)
                book = openpyxl.load_workbook(file, read_only=True, data_only=data_only, keep_links=False)
            return stack.enter_context(closing(book))

        title, header_row, header = _find_header(workbook(False), path, sheet_name, columns)
        with _explained(path):
            merges = _Merges(workbook(False)[title])
        # A workbook opens with its formulas or with their results, so a formula needs a second reading.
        results = cache(lambda: enumerate(_rows(workbook(True)[title], path), 1))
        for number, row in islice(enumerate(_rows(workbook(False)[title], path), 1), header_row, None):
            if any(cell.data_type == "f" for cell in row):
                saved = next(cells for at, cells in results() if at == number)
                row = [cell if _is_unsaved(result) else result for cell, result in zip(row, saved, strict=True)]
            values = merges.fill(number, list(map(_value, row)))
            if values:
                yield Record(f"row {number}", cells_under(header, values, None))


class _Merges:
    """Cells that are merged over several rows, such as one passage beside its questions. The first holds the value."""

    def __init__(self, sheet: Any) -> None:
        self.starts: dict[int, list[tuple[int, int]]] = defaultdict(list)  # row: each column and its last row
        self.open: dict[int, tuple[int, Any]] = {}  # column: the last row and the value
        # They are listed after the rows, and openpyxl tells of them only if it holds the whole sheet.
        with sheet._get_source() as source:
            text = b""
            while block := source.read(1 << 20):
                text = text[-100:] + block
                for letters, first, last in _MERGED.findall(text):
                    self.starts[int(first)].append((column_index_from_string(letters.decode()) - 1, int(last)))

    def fill(self, number: int, values: list[Any]) -> list[Any]:
        self.open = {column: merge for column, merge in self.open.items() if merge[0] >= number}
        for column, last in self.starts.pop(number, ()):
            if column < len(values):
                self.open[column] = last, values[column]
        if self.open and not all(map(is_blank, values)):
            values += [None] * (max(self.open) + 1 - len(values))
            for column, (_, value) in self.open.items():
                values[column] = value
        return values


def _find_header(book: Any, path: Path, name: str | None, columns: Columns) -> tuple[str, int, list[str]]:
    sheets = [sheet for sheet in book.worksheets if (sheet.title == name if name else sheet.sheet_state == "visible")]
    if not sheets:
        raise ValueError(f"{path} has no sheet {name!r}, only {listed(book.sheetnames)}.")
    found: list[tuple[str, int, list[str]]] = []
    widest: list[str] = []
    for sheet in sheets:
        for number, row in enumerate(islice(_rows(sheet, path), HEADER_ROWS), 1):
            names = ["" if cell.value is None else _unescaped(str(cell.value)) for cell in row]
            while names and not names[-1]:
                names.pop()
            widest = max(widest, names, key=len) if number <= 10 else widest
            if columns.is_header(names):
                found.append((sheet.title, number, names))
                break
    if not found:
        raise columns.no_header(path, f"It has a row with {listed(widest)}." if widest else "The workbook is empty.")
    title, number, names = found[0]
    if len(found) > 1:
        titles = listed(title for title, *_ in found)
        raise ValueError(f"{path} has questions on the sheets {titles}. Choose one, as in {path / title}")
    return title, number, columns.header(names, f"{path}, row {number}")


def _rows(sheet: Any, path: Path) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the sheet short
    rows = sheet.iter_rows()
    for _ in range(0, EXCEL_ROWS + 100, 100):
        with _explained(path):
            chunk = list(islice(rows, 100))
        if not chunk:
            return
        yield from chunk
    raise ValueError(f"{path} has more than the {EXCEL_ROWS:,} rows of an Excel sheet. Save the table as CSV.")


def _is_unsaved(result: Any) -> bool:
    """Whether a formula has no result, as when a program wrote the file. Its own text then stands for it."""
    return result.value is None and result.data_type == "n"


def _value(cell: Any) -> Any:
    if cell.value is None:
        return None
    if cell.data_type == "e":
        return CellError(cell.value)
    if cell.data_type in ("s", "f"):
        return _unescaped(str(getattr(cell.value, "text", cell.value)))
    if cell.data_type == "b" or cell.number_format in ("General", "@"):
        return cell.value
    return Formatted(cell.value, cell.number_format)


def _unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)


@contextmanager
def _explained(path: StrPath) -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which we do not read
        try:
            yield
        except Exception as error:  # a damaged workbook surfaces as the zip's, the XML parser's or any other type
            if isinstance(error, MemoryError) or str(error).startswith(str(path)):
                raise
            raise ValueError(
                f"{path}: not a whole Excel workbook, or one with a password ({error!s:.80}). Save it again as .xlsx."
            ) from None
