"""A record's gold answers, and where they stand in the passage."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from .records import Record

_NO_OFFSET = ("", "-1", "na", "n/a", "nan", "none", "null")
_INSIDE_WORD = re.compile(r"(?<=\w)\w|(?<=\d)[.,]\d|(?<=\d[.,])\d")  # 3.5 and 1,200 are one word each


class GoldAnswer(NamedTuple):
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


def locate(text: str, start: int | None, context: str) -> GoldAnswer:
    """The occurrence nearest to `start`. With no `start`, the first whole-word one, or else the first."""
    if start is not None and context.startswith(text, start):
        return GoldAnswer(text, start)
    found = list(_occurrences(text, context)) or list(_look_alikes(text, context))
    if not found:
        raise ValueError(f"the answer {text!r:.80} is not in its 'context'. Copy it from there, letter for letter.")
    if start is None:
        return min(found, key=lambda answer: _cuts_a_word(answer, context))
    return min(found, key=lambda answer: abs(answer.start - start))


def as_text(value: Any, field: str) -> str:
    """A field's value as text. A number is text too, and a gap is empty."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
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
    text = str(value).strip().lower().removesuffix(".0")
    if text in _NO_OFFSET:
        return None
    with suppress(ValueError):
        if (number := float(text)) >= 0 and number.is_integer():
            return int(number)
    raise ValueError(f"'answer_start' is {value!r:.60}. Give a count of characters from 0, or leave it empty.")


def _occurrences(text: str, context: str) -> Iterator[GoldAnswer]:
    at = context.find(text)
    while at >= 0:
        yield GoldAnswer(text, at)
        at = context.find(text, at + 1)


def _look_alikes(text: str, context: str) -> Iterator[GoldAnswer]:
    """Occurrences that differ only where nobody can see it: in the kind of space, or in how accents are stored."""
    spellings = (unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text), text)
    pattern = "|".join(r"\s+".join(map(re.escape, spelling.split())) for spelling in spellings)
    return (GoldAnswer(found[0], found.start()) for found in re.finditer(pattern, context))


def _cuts_a_word(answer: GoldAnswer, context: str) -> bool:
    return any(_INSIDE_WORD.match(context, at) for at in (answer.start, answer.start + len(answer.text)))
