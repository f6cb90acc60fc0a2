"""How-do-I questions from sentences that give an instruction, since a small generator writes few good ones."""

import re
from collections.abc import Iterator

from .passages import sentence_spans
from .rows import Span

_NO_TASK = r"(?!(?:be|date|me|my|our|your|his|her|their|its|an?|the|this|that|some|all|do (?:so|this|that))\b)"
_NO_STEP = r"(?!(?:we|I|the|an?|it|this|they|see|or|and|such|with|which|\w+ the following)\b)"
_TASK = rf"{_NO_TASK}(?P<task>[a-z]+ [^,.:;]{{3,100}}?)"
_PATTERNS = (
    re.compile(rf"(?:To|In order to|If you (?:want|need) to) {_TASK}, {_NO_STEP}(?P<steps>[a-z].{{10,300}})\."),
    re.compile(rf"You can (?:also )?{_TASK} (?P<steps>by [a-z]+ing .{{3,300}})\."),
)
_FIRST_PERSON = {"you are": "I am", "you're": "I'm", "you": "I", "your": "my", "yourself": "myself"}


def instructions(text: str) -> Iterator[tuple[str, Span]]:
    """For `To reset the lamp, hold the switch down.`: `How do I reset the lamp?` and the span of the steps."""
    unwrapped = re.sub(r"\s", " ", text)
    for start, end in sentence_spans(text):
        for pattern in _PATTERNS:
            if found := pattern.fullmatch(unwrapped, start, end):
                task = re.sub(rf"\b(?:{'|'.join(_FIRST_PERSON)})\b", lambda you: _FIRST_PERSON[you[0]], found["task"])
                yield f"How do I {' '.join(task.split())}?", found.span("steps")
