"""A record's gold answers, and where they stand in the passage."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .records import Record

_INSIDE_WORD = re.compile(r"(?<=\w)\w|(?<=\d)[.,]\d|(?<=\d[.,])\d")  # 3.5 and 1,200 are one word each


class Answer(NamedTuple):
    """A gold answer: `context[start : start + len(text)] == text`."""

    text: str
    start: int


def stated_answers(record: Record) -> list[tuple[str, int | None]]:
    """Each answer's text, without outer spaces, and its offset if the record gives one."""
    field = next((name for name in ("answers", "answer") if name in record), None)
    if field is None:
        raise ValueError(
            f"no 'answer' or 'answers' among its fields ({', '.join(record)}). "
            "Add one, left empty if the question is unanswerable."
        )
    stated = []
    for value, offset in _pairs(record[field], record.get("answer_start")):
        text = as_text(value, field)
        if text.strip():
            start = _as_offset(offset)
            stated.append((text.strip(), None if start is None else start + len(text) - len(text.lstrip())))
    return stated


def locate(text: str, start: int | None, context: str) -> Answer:
    """The occurrence nearest to `start`. With no `start`, the first whole-word one, or else the first."""
    if start is not None and context.startswith(text, start):
        return Answer(text, start)
    starts = list(_occurrences(text, context))
    if not starts:
        raise ValueError(f"the answer {text!r:.80} is not in its 'context'. Copy it from there, letter for letter.")
    if start is None:
        return Answer(text, min(starts, key=lambda at: _cuts_word(context, at) or _cuts_word(context, at + len(text))))
    return Answer(text, min(starts, key=lambda at: abs(at - start)))


def as_text(value: Any, field: str) -> str:
    """A field's value as text. A number is text too, and a gap is empty."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if type(value) in (int, float):
        return str(value).removesuffix(".0")  # a column of whole numbers with a gap is stored as floats
    raise ValueError(f"{field!r} must be text, but is {value!r:.60}.")


def _pairs(answers: Any, offsets: Any) -> list[tuple[Any, Any]]:
    """(text, offset) pairs from the official list of objects, the Hub's object of lists, or bare texts."""
    if isinstance(answers, dict):
        if "text" not in answers:
            raise ValueError(f"an answer has no 'text' among its fields ({', '.join(answers)}).")
        return _pairs(answers["text"], answers.get("answer_start"))
    if not isinstance(answers, list):
        return [(answers, offsets)]
    offsets = offsets if isinstance(offsets, list) else [offsets] * len(answers)
    if offsets and len(offsets) != len(answers):
        raise ValueError(f"{len(answers)} answers, but {len(offsets)} in 'answer_start'. Give one each, or none.")
    return [pair for at, answer in enumerate(answers) for pair in _pairs(answer, offsets[at] if offsets else None)]


def _as_offset(value: Any) -> int | None:
    text = str(value).strip().removesuffix(".0")
    if text.isdecimal():
        return int(text)
    if value is None or text in ("", "-1"):
        return None
    raise ValueError(f"'answer_start' is {value!r:.60}. Give a count of characters from 0, or leave it empty.")


def _occurrences(text: str, context: str) -> Iterator[int]:
    at = context.find(text)
    while at >= 0:
        yield at
        at = context.find(text, at + 1)


def _cuts_word(context: str, at: int) -> bool:
    return _INSIDE_WORD.match(context, at) is not None
