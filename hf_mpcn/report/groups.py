"""The ways to sort questions into groups: by type, by length and by reading grade."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache

from ..data.rows import Row
from ..search.sentences import SENTENCE_BREAK

Group = tuple[int, str]  # its place in a table, and its name

# Among them are the nine of Jin and Ma's table 3.
QUESTION_TYPES = (
    *("what is", "what was", "what has", "what year", "what (other)", "which", "who", "when", "where", "why"),
    *("how many", "how much", "how long", "how did", "how (other)", "other"),
)
_QUESTION_WORD = re.compile(r"\b(what|which|who|when|where|why|how)(?:(?<=who)(?:m|se))?\b\s*(\w*)")


def question_type(question: str) -> str:
    """The first question word, wherever it stands, with the next word if the two are a type of their own."""
    found = _QUESTION_WORD.search(question.lower())
    if not found:
        return "other"
    word, following = found.groups()
    return next(name for name in (f"{word} {following}", word, f"{word} (other)") if name in QUESTION_TYPES)


def word_count(text: str) -> int:
    """Words between spaces, so that every model's report has the same groups."""
    return len(text.split())


@lru_cache(maxsize=1)  # a passage's questions follow one another
def reading_grade(text: str) -> float:
    """The Coleman-Liau index, a US school grade. It counts letters, so it needs no dictionary of syllables."""
    letters, sentences = sum(map(str.isalnum, text)), len(SENTENCE_BREAK.findall(text.strip())) + 1
    return (5.88 * letters - 29.6 * sentences) / word_count(text) - 15.8


def band(value: int, starts: Sequence[int]) -> Group:
    """The range that holds `value`, given where each range but the lowest starts."""
    place = bisect_right(starts, value)
    if place == len(starts):
        return place, f"{starts[-1]}+"
    high = starts[place] - 1
    if place == 0:
        return place, f"up to {high}" if high > 1 else "1"
    return place, str(high) if starts[place - 1] == high else f"{starts[place - 1]}-{high}"


def _by_type(row: Row) -> Group:
    name = question_type(row.question)
    return QUESTION_TYPES.index(name), name


def _by_answer_length(row: Row) -> Group:
    return band(word_count(row.answers[0].text), (2, 3, 4, 5, 7, 11)) if row.answers else (-1, "no answer")


GROUPINGS: dict[str, Callable[[Row], Group]] = {
    "question_type": _by_type,
    "passage_length": lambda row: band(word_count(row.context), (50, 100, 150, 200, 300, 500, 1000)),
    "question_length": lambda row: band(word_count(row.question), (5, 10, 15, 20)),
    "answer_length": _by_answer_length,
    "reading_grade": lambda row: band(round(reading_grade(row.context)), (8, 10, 12, 14, 16)),
}
