"""File formats: each one becomes a stream of flat, unchecked records."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .files import StrPath, format_suffix, open_bytes, read_text

Record = dict[str, Any]
Located = tuple[str, Record]  # a record's place in its file, for errors, and the record

_COLUMNS = ("id", "title", "question", "context", "answer", "answers", "answer_start")
_DELIMITERS = ",;\t"
_LONGEST_CELL = 2**31 - 1  # the most that csv accepts on every platform
_NOT_SPACE = re.compile(r"\S")
# Numbers keep their spelling, so that the answer 1.50 is still found in its passage. NaN is how pandas writes a gap.
_JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


def read_records(path: StrPath) -> Iterator[Located]:
    """The records of a file in the format that its suffix names, with lower-case field names."""
    suffix = format_suffix(path)
    if suffix in (".json", ".jsonl", ".ndjson"):
        return _json_records(path)
    if suffix in (".csv", ".tsv", ".txt"):
        return _table_records(path)
    if suffix == ".parquet":
        return _parquet_records(path)
    raise ValueError(
        f"{path}: the name does not tell the format. Give a .json, .jsonl, .csv, .tsv or .parquet file "
        "(save a spreadsheet as CSV UTF-8)."
    )


def numbered_records(items: Iterable[Any], source: StrPath) -> Iterator[Located]:
    """Records that have no line of their own, placed by their row number."""
    for number, item in enumerate(items, 1):
        place = f"{source}, row {number}"
        yield place, _record(item, place)


def json_values(path: StrPath) -> list[tuple[int, Any]]:
    """Each top-level value with its line: one for JSON, many for JSON Lines, which `datasets` also names `.json`."""
    text = read_text(path)
    values = []
    line, start, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = _JSON.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise ValueError(f"{path}, line {error.lineno}, column {error.colno}: not JSON ({error.msg}).") from None
        except RecursionError:
            raise ValueError(
                f"{path}, line {line}: the JSON is nested too deeply to be questions or answers."
            ) from None
        values.append((line, value))
    return values


def _json_records(path: StrPath) -> Iterator[Located]:
    for line, value in json_values(path):
        if isinstance(value, dict) and isinstance(value.get("data"), list) and "question" not in value:
            value = value["data"]
        if not isinstance(value, list):
            place = f"{path}, line {line}"
            yield place, _record(value, place)
        elif value and isinstance(value[0], dict) and "paragraphs" in value[0]:
            yield from numbered_records(_nested_questions(value, path), path)
        else:
            yield from numbered_records(value, path)


def _nested_questions(articles: list[Any], path: StrPath) -> Iterator[Record]:
    for number, article in enumerate(articles, 1):
        try:
            for paragraph in article["paragraphs"]:
                passage = {"title": article.get("title"), "context": paragraph["context"]}
                for question in paragraph["qas"]:
                    yield question | passage
        except (KeyError, TypeError):
            raise ValueError(
                f"{path}, article {number}: not SQuAD's layout, in which an article has a list of 'paragraphs', "
                "each with a 'context' and a list of 'qas'."
            ) from None


def _parquet_records(path: StrPath) -> Iterator[Located]:
    import pyarrow
    import pyarrow.parquet

    with open_bytes(path) as file:
        content = pyarrow.BufferReader(file.read())
    try:
        table = pyarrow.parquet.ParquetFile(content).read()
    except (pyarrow.ArrowException, OSError) as error:
        raise ValueError(f"{path}: not a whole Parquet file ({error}). Download or copy it again.") from None
    return numbered_records(table.to_pylist(), path)


def _table_records(path: StrPath) -> Iterator[Located]:
    lines = io.StringIO(read_text(path), newline="").readlines()
    csv.field_size_limit(_LONGEST_CELL)
    skipped, delimiter, header = _find_header(lines, path)
    for name in _COLUMNS:
        if header.count(name) > 1:
            raise ValueError(f"{path}, line {skipped}: more than one column is named {name!r}. Keep or name just one.")
    spaced = f"{delimiter} " in lines[skipped - 1]  # otherwise a cell's first space is text, which offsets count
    reader = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=spaced, strict=True)
    place = f"{path}, line {skipped + 1}"
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise ValueError(
                    f"{place}: {len(cells)} cells, but the header has {len(header)}. "
                    f"Put double quotes around text that contains {delimiter!r}."
                )
            yield place, dict(zip(header, cells + [""] * len(header), strict=False))
            place = f"{path}, line {skipped + reader.line_num + 1}"
    except csv.Error as error:
        raise ValueError(
            f"{place}: unbalanced quotes ({error}). Put the whole cell in double quotes, and double those inside it."
        ) from None


def _find_header(lines: list[str], path: StrPath) -> tuple[int, str, list[str]]:
    """The first line that names the needed columns: its number, its delimiter and its names."""
    for number, line in enumerate(lines, 1):
        for delimiter in _DELIMITERS:
            header = [
                _field_name(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            ]
            if "question" in header and "context" in header:
                return number, delimiter, header
    first = next((line.strip() for line in lines if line.strip()), "")
    raise ValueError(
        f"{path}: no header row with the columns 'question' and 'context', separated by commas, semicolons or tabs. "
        + (f"The file starts with {first[:80]!r}." if first else "The file is empty.")
    )


def _record(item: Any, place: str) -> Record:
    if not isinstance(item, Mapping):
        raise ValueError(f"{place}: expected an object with a 'question' and a 'context', but found {item!r:.60}.")
    return {_field_name(name): value for name, value in item.items()}


def _field_name(name: str) -> str:
    return name.strip().lower().replace(" ", "_")
