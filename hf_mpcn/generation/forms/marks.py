"""A value is written between marks, so that its place is known wherever a layout puts it. Marks may nest."""

import re

from ..rows import Span

_MARK = re.compile("\x01([^\x02]*)\x02|\x03")


def mark(key: str, value: str) -> str:
    return f"\x01{key}\x02{value}\x03"


def plain(marked: str) -> str:
    return _MARK.sub("", marked)


def unmark(marked: str) -> tuple[str, dict[str, Span]]:
    """The plain text, and the first span of each marked value in it."""
    text, *rest = _MARK.split(marked)
    spans: dict[str, Span] = {}
    opened: list[tuple[str, int]] = []
    for key, after in zip(rest[::2], rest[1::2], strict=True):
        if key is None:
            key, start = opened.pop()
            spans.setdefault(key, (start, len(text)))
        else:
            opened.append((key, len(text)))
        text += after
    return text, spans
