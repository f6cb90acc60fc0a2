"""A record's gold answers, and where they stand in the passage."""

import ast
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from .cells import as_text, is_blank, unformatted
from .columns import ANSWER_FIELDS, RESULT_COLUMNS, listed
from .load_json import json_values
from .row import GoldAnswer

_NO_OFFSET = ("", "-1", "na", "n/a", "nan", "none", "null")
_INSIDE_WORD = re.compile(r"(?<=\w)\w|(?<=\d)[.,]\d|(?<=\d[.,])\d")  # 3.5 and 1,200 are one word each
_OVERRULING = ("is_impossible", "detected_answers", "answers.text", "answer")
_LONGEST_PRINT = 20_000
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
# Outside its strings, how numpy's print of a value differs from Python's: array(...), its dtype, and no commas
_NUMPY_PRINT = re.compile(rf"({_QUOTED})(\s+(?=['\"]))?|(\}})(\s+(?=\{{))|\barray(?=\()|,\s*dtype=[^)]*", re.DOTALL)


def gold_answers(fields: Mapping[str, Any], context: str, need_spans: bool) -> tuple[tuple[GoldAnswer, ...], int]:
    """A record's answers, and how many were not at their stated offsets. Scoring needs their texts alone."""
    if type(stated := fields.get("answers")) is dict and fields.keys().isdisjoint(_OVERRULING):
        exact = exact_answers(stated.get("text"), stated.get("answer_start"), context)
        if exact is not None:
            return exact, 0
    golds, moved = [], 0
    for value, offset in _stated(fields, context, need_spans):
        text = as_text(value, "answer")
        if not text.strip():
            continue
        start = _as_offset(offset, need_spans)
        start = None if start is None else start + len(text) - len(text.lstrip())
        gold = locate(text.strip(), start, context)
        if gold is None and need_spans:
            raise ValueError(f"the answer {text!r:.80} is not in its 'context'. Copy it from there, letter for letter.")
        golds.append(gold or GoldAnswer(text.strip(), -1))
        moved += start not in (None, golds[-1].start)
    return tuple(golds), moved


def exact_answers(texts: Any, starts: Any, context: str) -> tuple[GoldAnswer, ...] | None:
    """The Hub's two lists as answers, or None unless each stands at its offset. Most rows need no more than this."""
    if type(texts) is not list or type(starts) is not list or len(texts) != len(starts):
        return None
    golds = []
    for text, start in zip(texts, starts):  # noqa: B905
        is_plain = type(text) is str and type(start) is int and start >= 0 and text and text == text.strip()
        if not (is_plain and context.startswith(text, start)):
            return None
        golds.append(GoldAnswer(text, start))
    return tuple(golds)


def is_labelled(fields: Mapping[str, Any]) -> bool:
    """Whether a record states its answers, or that it has none. Label Studio names only who found none."""
    return not fields.keys().isdisjoint(ANSWER_FIELDS) or "annotator" in fields or _is_impossible(fields)


def holds_results(fields: Mapping[str, Any]) -> bool:
    """Whether `predict` wrote this record, with the model's answer as its 'answer'."""
    return "predicted_answer" not in fields and all(map(fields.__contains__, RESULT_COLUMNS))


def locate(text: str, start: int | None, context: str) -> GoldAnswer | None:
    """The occurrence nearest to `start`. With no `start`, the first whole-word one, or else the first."""
    if start is not None and context.startswith(text, start):
        return GoldAnswer(text, start)
    found = list(_occurrences(text, context)) or list(_look_alikes(text, context))
    if start is None:
        return min(found, key=lambda answer: _cuts_a_word(answer, context), default=None)
    return min(found, key=lambda answer: abs(answer.start - start), default=None)


def _stated(fields: Mapping[str, Any], context: str, need_spans: bool) -> list[tuple[Any, Any]]:
    """Each answer's text and offset, unchecked, from whichever fields hold them."""
    if _is_impossible(fields):
        return []
    if need_spans and fields.get("detected_answers"):  # MRQA, whose 'answers' need not be in the passage
        try:
            spans = [answer["char_spans"][0] for answer in fields["detected_answers"]]
            return [(context[first : last + 1], first) for first, last in spans]
        except (LookupError, TypeError, ValueError):
            raise ValueError("each of 'detected_answers' needs 'char_spans', as in [[23, 30]].") from None
    names = [name for name in ("answers", "answers.text", "answer") if name in fields]
    if len(names) > 1 and holds_results(fields):  # that 'answer' is a model's
        names.pop()
    offsets = fields.get("answers.answer_start", fields.get("answer_start"))
    if isinstance(offsets, str) and offsets.startswith("["):
        offsets = offsets.strip("[]").replace(",", " ").split()
    stated = (_pairs(_unpacked(fields[name], context), offsets) for name in names)
    return next((pairs for pairs in stated if not all(is_blank(text) for text, _ in pairs)), [])


def _is_impossible(fields: Mapping[str, Any]) -> bool:
    return str(fields.get("is_impossible")).strip().lower() in ("true", "yes", "1", "1.0")


def _unpacked(value: Any, context: str) -> Any:
    """The list or object that a cell spells out, as Label Studio, pandas and `datasets` write one into CSV."""
    if not isinstance(value, str) or not value.startswith(("[", "{")) or value in context:
        return value
    with suppress(ValueError):
        if len(parsed := json_values(value)) == 1 and _holds_answers(parsed[0][1]):
            return parsed[0][1]
    if len(value) > _LONGEST_PRINT:
        return value
    source = _NUMPY_PRINT.sub(lambda found: (found[1] or found[3] or "") + "," * bool(found[2] or found[4]), value)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if _holds_answers(literal := ast.literal_eval(source)):
            return literal
    return value


def _holds_answers(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, str) or (isinstance(item, dict) and "text" in item) for item in value)
    return isinstance(value, dict) and "text" in value


def _pairs(answers: Any, offsets: Any, depth: int = 0) -> list[tuple[Any, Any]]:
    """(text, offset) pairs from the official list of objects, the Hub's object of lists, or bare texts."""
    if depth > 4 or not isinstance(answers, dict | list):
        return [(answers, offsets[0] if isinstance(offsets, list) and len(offsets) == 1 else offsets)]
    if isinstance(answers, dict):
        if "text" not in answers:
            raise ValueError(f"an answer has no 'text' among its fields ({listed(map(str, answers))}).")
        return _pairs(answers["text"], answers.get("answer_start", answers.get("start")), depth + 1)
    offsets = offsets if isinstance(offsets, list) else [offsets] * len(answers)
    if offsets and len(offsets) != len(answers):
        raise ValueError(f"{len(answers)} answers, but {len(offsets)} in 'answer_start'. Give one each, or none.")
    return [pair for each in zip_longest(answers, offsets) for pair in _pairs(*each, depth + 1)]


def _as_offset(value: Any, needed: bool) -> int | None:
    text = str(unformatted(value)).strip().lower().removesuffix(".0")
    if text in _NO_OFFSET:
        return None
    with suppress(ValueError):
        if (number := float(text)) >= 0 and number.is_integer():
            return int(number)
    if not needed:
        return None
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
