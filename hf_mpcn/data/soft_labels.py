"""A teacher's best few places for an answer's start and end, as a row stores them."""

import math
import struct
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from .cells import is_blank
from .load_json import json_values

# A label is packed as 4-byte numbers: the count of starts, where the row's answer began, then these columns in order.
COLUMNS = ("teacher_starts", "teacher_ends", "teacher_start_logits", "teacher_end_logits")
HEADER = 2
LOWEST_LOGIT = -3e38  # about the lowest float32


def soft_label(fields: Mapping[str, Any], context: str, answer_start: int) -> bytes | None:
    """An answerable record's label, packed, or a `ValueError` that says what is wrong with it."""
    if fields.keys().isdisjoint(COLUMNS):
        return None
    starts, ends, start_logits, end_logits = lists = [_numbers(fields.get(name), name) for name in COLUMNS]
    if not any(lists):
        return None
    for side, offsets, logits in ((0, starts, start_logits), (1, ends, end_logits)):
        name, logits_name, last = COLUMNS[side], COLUMNS[2 + side], len(context) - 1 + side
        if not offsets or len(offsets) != len(logits):
            raise ValueError(
                f"{len(offsets)} in {name!r}, and {len(logits)} in {logits_name!r}. Give one logit for each offset, "
                "on both sides, or leave all four teacher columns empty."
            )
        if set(map(type, offsets)) != {int} or min(offsets) < side or max(offsets) > last:
            raise ValueError(f"{name!r} is {offsets!r:.60}. Give whole offsets into 'context', {side} to {last}.")
        if not _are_relative(logits):
            raise ValueError(f"{logits_name!r} is {logits!r:.60}. Give finite logits less the best, so 0 or below.")
    count = len(starts) + len(ends)
    numbers = len(starts), answer_start, *starts, *ends, *start_logits, *end_logits
    return struct.pack(f"={HEADER + count}i{count}f", *numbers)


def _numbers(value: Any, name: str) -> list[Any]:
    if isinstance(value, list):
        return value
    if is_blank(value):
        return []
    if isinstance(value, str):  # a spreadsheet's cell
        with suppress(ValueError):
            ((_, parsed),) = json_values(value)
            if isinstance(parsed, list):
                return parsed
    raise ValueError(f"{name!r} must be a list of numbers, but is {value!r:.60}.")


def _are_relative(logits: list[Any]) -> bool:
    try:
        return min(logits) >= LOWEST_LOGIT and max(logits) <= 0 and not math.isnan(sum(logits))
    except TypeError:
        return False
