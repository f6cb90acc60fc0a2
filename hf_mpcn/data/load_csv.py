"""Records from text that commas, semicolons or tabs divide. Rows are numbered as a spreadsheet shows them."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from .columns import HEADER_ROWS, Columns, Record, cells_under
from .files import StrPath, check_decoded, open_text

_DELIMITERS = ",;\t"
_LONGEST_CELL = 2**31 - 1  # the most that csv accepts on every platform
_REQUOTE = "Put the whole cell in double quotes, and double those inside it."


def csv_records(path: StrPath, encoding: str | None, columns: Columns) -> Iterator[Record]:
    csv.field_size_limit(_LONGEST_CELL)
    with open_text(path, encoding) as file:
        header_row, delimiter, header, spaced = _find_header(file, path, encoding, columns)
        question = header.index(columns.fields(dict(zip(header, header, strict=True)))["question"])
        rows = _Rows(file, delimiter, len(header), spaced, question)
        for number, (text, values, fault) in enumerate(rows, header_row + 1):
            check_decoded(text, f"{path}, row {number}", encoding)
            if not fault and any(value.strip() for value in values[len(header) :]):
                fault = (
                    f"{len(values)} cells, but the header has {len(header)}. "
                    f"Put double quotes around text that contains {delimiter!r}."
                )
            yield Record(f"row {number}", cells_under(header, values, ""), fault)


class _Rows:
    """Each row's text, cells and fault. A stray quote costs its own line, and not those that it swallows."""

    def __init__(self, lines: Iterator[str], delimiter: str, width: int, spaced: bool, question: int) -> None:
        self.lines, self.delimiter, self.width, self.spaced, self.question = lines, delimiter, width, spaced, question
        self.again: deque[str] = deque()  # swallowed lines, to be read afresh
        self.taken: list[str] = []

    def __iter__(self) -> Iterator[tuple[str, list[str], str]]:
        reader, astray = self._reader(), False
        while True:
            self.taken = []
            try:
                values, fault = next(reader), ""
            except StopIteration:
                return
            except csv.Error as error:
                values, fault = [], f"unbalanced quotes ({error}). {_REQUOTE}"
            in_doubt = False
            if not fault and len(self.taken) > 1 and all(self._is_row(line) for line in self.taken if line.strip()):
                fault = f"a quote opens a cell here, and swallows the rows below. {_REQUOTE}"
                in_doubt = not all(self._asks(line) for line in self.taken if line.strip())
            if fault:
                self.again.extendleft(reversed(self.taken[1:]))
                del self.taken[1:]
                reader, values = self._reader(), self._split(self.taken[0])
                if self.delimiter == "\t" and len(values) == self.width and not in_doubt:
                    fault = ""  # most programs quote nothing between tabs, so the quote is text
                astray = bool(fault)
            elif astray and len(values) < self.width:
                fault = f"seems to be the rest of a cell with unbalanced quotes. {_REQUOTE}"
            else:
                astray = False
            yield "".join(self.taken), values, fault

    def _reader(self) -> Iterator[list[str]]:
        return csv.reader(self._feed(), delimiter=self.delimiter, skipinitialspace=self.spaced, strict=True)

    def _feed(self) -> Iterator[str]:
        # Only the last swallowed line may open a cell of several lines again, so no line is read more than thrice.
        while not (self.taken and self.again) and (
            line := self.again.popleft() if self.again else next(self.lines, "")
        ):
            self.taken.append(line)
            yield line

    def _split(self, line: str) -> list[str]:
        return line.rstrip("\r\n").split(self.delimiter)

    def _is_row(self, line: str) -> bool:
        """Whether a line inside quotes is a whole row by itself. Prose has commas, so those prove too little."""
        is_full = len(self._split(line)) == self.width
        return (is_full or self._asks(line)) if self.delimiter == "\t" else (is_full and self._asks(line))

    def _asks(self, line: str) -> bool:
        values = self._split(line)
        return len(values) > max(self.question, 1) and values[self.question].rstrip().endswith("?")


def _find_header(
    lines: Iterator[str], path: StrPath, encoding: str | None, columns: Columns
) -> tuple[int, str, list[str], bool]:
    """The first row that names the needed columns: its number, delimiter and names, and whether spaces pad them."""
    first = ""
    for number, line in enumerate(islice(lines, HEADER_ROWS), 1):
        check_decoded(line, f"{path}, row {number}", encoding)
        first = first or line.strip()
        for delimiter in _DELIMITERS:
            if not columns.is_header(_names([line], delimiter)):
                continue
            names = _names(chain([line], lines), delimiter)  # a quoted name may go on in the next line
            header, bare = columns.header(names, f"{path}, row {number}"), "".join(line.split('"')[::2])
            return number, delimiter, header, f"{delimiter} " in bare  # else a cell's first space is text
    found = f"The file starts with {first[:120]!r}." if first else "The file is empty."
    if "\0" in first:
        found = "It holds NUL bytes: if it is UTF-16 text, give --encoding utf-16-le."
    raise columns.no_header(path, found)


def _names(lines: Iterable[str], delimiter: str) -> list[str]:
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [])
