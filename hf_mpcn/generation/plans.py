"""What to ask of the generator for a passage: on which excerpts, in which style, and with which first words."""

import math
import random
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .passages import Passage, excerpt_spans
from .prompts import UNANSWERABLE

_NUMBER = r"\b(?:\d+|two|three|four|five|six|seven|eight|nine|ten|hundred|thousand|million|billion)\b"
_PRONOUN = r"(?:It|Th(?:is|at|ese|ey)|S?[Hh]e)\b"
_NAME = r"(?<=[a-z,] )[A-Z][a-z]+"
_ADVICE = (
    r"\b[Yy]ou (?:can|must|need|should|may|have to)\b|^To [a-z]+ "
    r"|(?:^|[.,] )(?i:use|run|choose|click|select|open|set|add|press|type|enter|try|ask|call|create|make sure) "
)
# An opening, what an excerpt needs to answer it, and its weight when the excerpt has that.
OPENINGS = (
    ("What", r"", 4),
    ("What are", r"\b(?:are|includ\w+|such as)\b", 1.5),
    ("What kind of", r"", 0.5),
    ("What does", r"", 1),
    ("What do", r"", 0.5),
    ("Which", r"", 1),
    ("How", r"\b(?:by \w+ing|through|using|via)\b", 2),
    ("What did", r"\b(?:\w{3,}ed|said|was|were)\b", 1),
    ("What happens", r"\b(?:[Ii]f|[Ww]hen|[Aa]fter|[Oo]nce)\b", 2),
    ("What should I", _ADVICE, 1.5),
    ("How do I", _ADVICE, 6),
    ("How can I", _ADVICE, 2),
    ("Where can I", r"\b(?:see|visit|available|found|find|located)\b", 1),
    ("Who", rf"{_NAME}|\b(?:people|who|\w{{4,}}(?:ers|ists|ants|ors))\b", 2),
    ("When", r"\b(?:1\d{3}|20\d\d|\w+day|[Aa]fter|[Bb]efore|[Dd]uring|[Uu]ntil|when)\b", 3),
    ("Where", r"\b(?:in|at|from|near|on) (?:the )?[A-Z]", 3),
    ("Why", r"\b(?:[Bb]ecause|so that|due to|in order|[Ss]ince|reason|to (?:avoid|prevent|ensure|help))\b", 5),
    ("How many", _NUMBER, 2),
    ("How much", r"[$£€%]|\bpercent\b", 4),
    ("How long", rf"{_NUMBER}[ -](?:second|minute|hour|day|week|month|year)", 5),
)
UNSUITED_WEIGHT = 0.1  # now and then an excerpt gets an opening that it cannot answer, which makes a near miss
EXCERPT_WORDS = 12  # a shorter sentence says too little to a generator that is not shown its neighbours
MOST_TURNS = 6  # questions on one excerpt
# A tuned generator's questions: near misses, then those with a given opening, then those in their passage's own style.
NEAR_MISS_SHARE, OPENED_SHARE, OWN_STYLE_SHARE = 0.2, 0.25, 0.6


class Plan(NamedTuple):
    start: int
    end: int
    opening: str
    near_miss: bool  # the question should have no answer
    style: str | None = None


def plans(passage: Passage, count: int, styles: Mapping[str, int], rng: random.Random) -> Iterator[Plan]:
    """Every excerpt has a turn before any has two. `styles` are the generator's, if it was tuned."""
    text = passage.text
    excerpts = excerpt_spans(text) if styles else _standing_alone(text)
    rng.shuffle(excerpts)
    answerable = {style: math.sqrt(rows) for style, rows in styles.items() if style != UNANSWERABLE}
    for start, end in (excerpts * MOST_TURNS)[:count]:
        if not styles:
            yield Plan(start, end, *_opening(text[start:end], rng))
        elif UNANSWERABLE in styles and rng.random() < NEAR_MISS_SHARE:
            yield Plan(start, end, "", True, UNANSWERABLE)
        elif rng.random() < OPENED_SHARE:
            yield Plan(start, end, *_opening(text[start:end], rng), max(answerable, key=answerable.__getitem__))
        elif passage.source in answerable and rng.random() < OWN_STYLE_SHARE:
            yield Plan(start, end, "", False, passage.source)
        else:
            yield Plan(start, end, "", False, *rng.choices(list(answerable), list(answerable.values())))


def _opening(excerpt: str, rng: random.Random) -> tuple[str, bool]:
    """First words for a question, and whether the excerpt lacks what they ask for."""
    choices = [(opening, not re.search(cue, excerpt)) for opening, cue, _ in OPENINGS]
    weights = [UNSUITED_WEIGHT if lacks else weight for (_, lacks), (*_, weight) in zip(choices, OPENINGS, strict=True)]
    return rng.choices(choices, weights)[0]


def _standing_alone(text: str) -> list[tuple[int, int]]:
    """The excerpts, each with a neighbour if it is short or begins with a pronoun."""
    spans, excerpts = excerpt_spans(text), []
    for number, (start, end) in enumerate(spans):
        if len(text[start:end].split()) < EXCERPT_WORDS or re.match(_PRONOUN, text[start:end]):
            start, end = (spans[number - 1][0], end) if number else (start, spans[:2][-1][1])
        excerpts.append((start, end))
    return list(dict.fromkeys(excerpts))
