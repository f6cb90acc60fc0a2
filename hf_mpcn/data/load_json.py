"""Records from JSON and JSON Lines, flat or in the layouts of SQuAD, MRQA and Label Studio."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from .cells import Spelt
from .columns import Record
from .files import StrPath, check_decoded, format_suffix, open_text

_NOT_SPACE = re.compile(r"\S")
_JSON = json.JSONDecoder(parse_float=Spelt, parse_constant=lambda _: None)  # NaN is how pandas writes a gap
_LAYOUT = (
    "not SQuAD's layout, in which an article has a list of 'paragraphs', each with a 'context' and a list of 'qas'."
)

Found = tuple[dict[str, Any], str]  # a row's cells and its fault


def json_records(path: StrPath, encoding: str | None) -> Iterator[Record]:
    number = 0
    for line, value, fault in _values(path, encoding):
        if isinstance(value, dict) and isinstance(value.get("data"), list) and "question" not in value:
            value = value["data"]
        for cells, reason in [({}, fault)] if fault else _rows(value):
            number += 1
            yield Record(f"row {number}" if isinstance(value, list) else f"line {line}", cells, reason)


def json_values(text: str, first_line: int = 1) -> list[tuple[int, Any]]:
    """Each top-level value with its line. An error starts with the line."""
    values = []
    line, start, end = first_line, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = _JSON.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise ValueError(
                f"line {first_line + error.lineno - 1}: not JSON at column {error.colno} ({error.msg})."
            ) from None
        except (RecursionError, ValueError):
            raise ValueError(f"line {line}: the JSON is nested too deeply, or has too long a number.") from None
        values.append((line, value))
    return values


def _values(path: StrPath, encoding: str | None) -> Iterator[tuple[int, Any, str]]:
    """Line by line if the first line is whole, whatever the suffix: `datasets` names JSON Lines `.json` too."""
    with open_text(path, encoding) as file:
        started = False
        for number, line in enumerate(file, 1):
            check_decoded(line, f"{path}, line {number}", encoding)
            try:
                values = json_values(line.rstrip("\r\n"), number)
            except ValueError as error:
                if started or not (format_suffix(path) == ".json" or line.rstrip().endswith(("{", "["))):
                    started = True
                    yield number, None, f"{str(error).partition(': ')[2]} It starts with {line.strip()[:60]!r}."
                    continue
                values = _document(path, encoding, chain([line], file), number)
            started = started or bool(values)
            yield from ((at, value, "") for at, value in values)


def _document(path: StrPath, encoding: str | None, lines: Iterator[str], first_line: int) -> list[tuple[int, Any]]:
    text = []
    for number, line in enumerate(lines, first_line):
        check_decoded(line, f"{path}, line {number}", encoding)
        text.append(line)
    try:
        return json_values("".join(text), first_line)
    except ValueError as error:
        raise ValueError(f"{path}, {error}") from None


def _rows(value: Any) -> Iterator[Found]:
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict):
            yield {}, f"expected an object with a 'question' and a 'context', but found {item!r:.60}."
        elif "question" in item:
            yield item, ""
        elif "paragraphs" in item or "qas" in item:
            yield from _article_rows(item)
        elif isinstance(item.get("data"), dict):
            yield _label_studio_row(item), ""
        elif list(item) != ["header"]:  # MRQA's first line
            yield item, ""


def _article_rows(article: dict[str, Any]) -> Iterator[Found]:
    """An article's questions, or those of one bare paragraph, as simpletransformers and MRQA list them."""
    paragraphs = article.get("paragraphs", [article])
    title = {"title": article["title"]} if "title" in article else {}
    for paragraph in paragraphs if isinstance(paragraphs, list) else [None]:
        paragraph = paragraph if isinstance(paragraph, dict) else {}
        questions = paragraph.get("qas")
        for question in questions if isinstance(questions, list) else [None]:
            if isinstance(question, dict) and "context" in paragraph:
                row_id = {"id": question.get("id", question.get("qid"))}
                yield row_id | title | question | {"context": paragraph["context"]}, ""
            else:
                yield title, _LAYOUT


def _label_studio_row(task: dict[str, Any]) -> dict[str, Any]:
    """A task that nobody has labelled gets no answers, which is not the same as an empty list of them."""
    row = ({"id": task["id"]} if "id" in task else {}) | task["data"]
    if "context" not in row and "text" in row:
        row["context"] = row["text"]
    done = [one for one in _objects(task.get("annotations")) if not one.get("was_cancelled")]
    values = _objects([result.get("value") for one in done for result in _objects(one.get("result"))])
    return row | {"answers": [value for value in values if "text" in value]} if done else row


def _objects(items: Any) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
