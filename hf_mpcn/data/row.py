"""A checked row, as every format is read."""

from typing import NamedTuple


class GoldAnswer(NamedTuple):
    """A gold answer: `context[start : start + len(text)] == text`. One that is only scored may have `start` -1."""

    text: str
    start: int


class Row(NamedTuple):
    """One question about one passage. With no answers, it is unanswerable."""

    id: str
    title: str
    question: str
    context: str
    answers: tuple[GoldAnswer, ...]
    soft_label: bytes | None = None  # its teacher columns, as soft_labels.py packs them
