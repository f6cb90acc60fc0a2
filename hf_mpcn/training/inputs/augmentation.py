"""Harder training rows, made from the training articles alone."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...data.rows import GoldAnswer, Row

MOST_NEIGHBOURS = 5
MOST_HOLDERS = 200  # a word in more passages says little, and would make rows without titles take quadratic time
PLAIN_JOINTS, LAYOUT_JOINTS = ("\n",), ("\n\n", "\n", " ")  # between passages, for a reader that sees breaks or not
WIDTHS = (40, 100)
WRAPPED_ROWS = 0.5  # of a wrapped passage's. The rest show that the breaks change nothing.
_WORD = re.compile(r"\w+")


def augment(
    rows: list[Row],
    joined_share: float,
    mismatched_share: float,
    seed: int,
    hard: bool = False,
    joints: Sequence[str] = PLAIN_JOINTS,
) -> list[Row]:
    """Set some passages among their neighbours, and ask some questions again of a passage that lacks the answer."""
    places: dict[str, dict[str, int]] = defaultdict(dict)
    for row in rows:
        places[row.title].setdefault(row.context, len(places[row.title]))
    articles = {title: _Article(list(passages)) for title, passages in places.items()}
    rng = random.Random(seed)
    kept, added = [], []
    for row in rows:
        article, place = articles[row.title], places[row.title][row.context]
        # A neighbour might answer a question that its own passage does not.
        is_joined = row.answers and rng.random() < joined_share
        kept.append(_joined(row, article.passages, place, joints, rng) if is_joined else row)
        if row.answers and rng.random() < mismatched_share:
            other = article.likeliest(row) if hard else rng.randrange(len(article.passages))
            if not any(answer.text.lower() in article.lowered[other] for answer in row.answers):
                added.append(Row(f"{row.id}-mismatched", row.title, row.question, article.passages[other], ()))
    return kept + added


def wrap_some(rows: list[Row], share: float, seed: int) -> list[Row]:
    """Hard-wrap a share of the passages that have no line break. Spaces become breaks, so every offset stays."""
    if not share:
        return rows
    rng = random.Random(f"{seed} wrapping")
    passages = (passage for passage in dict.fromkeys(row.context for row in rows) if len(passage.splitlines()) == 1)
    wrapped = {passage: _wrap(passage, rng.randint(*WIDTHS)) for passage in passages if rng.random() < share}
    return [
        _on_wrapped(row, wrapped[row.context]) if row.context in wrapped and rng.random() < WRAPPED_ROWS else row
        for row in rows
    ]


class _Article:
    def __init__(self, passages: list[str]) -> None:
        self.passages = passages

    @cached_property
    def lowered(self) -> list[str]:
        return [passage.lower() for passage in self.passages]

    @cached_property
    def holders(self) -> dict[str, list[int]]:
        """The passages that hold each word."""
        holders = defaultdict(list)
        for place, passage in enumerate(self.lowered):
            for word in set(_WORD.findall(passage)):
                holders[word].append(place)
        return holders

    def likeliest(self, row: Row) -> int:
        """The passage without the answer that shares most words with the question, the rare ones counting more."""
        if len(self.passages) == 1:
            return 0
        places, weights = list[int](), list[float]()
        for word in sorted(set(_WORD.findall(row.question.lower()))):
            if 0 < len(holders := self.holders.get(word, [])) <= MOST_HOLDERS:
                places += holders
                weights += [math.log(len(self.passages) / len(holders))] * len(holders)
        sharing = np.array(places, np.intp)
        scores, answer = np.bincount(sharing, weights), row.answers[0].text.lower()
        left = np.full(len(scores), -1.0)
        left[sharing] = scores[sharing]
        while places and left[best := int(left.argmax())] >= 0:
            if answer not in self.lowered[best]:
                return best
            left[best] = -1
        return 0


def _joined(row: Row, article: list[str], place: int, joints: Sequence[str], rng: random.Random) -> Row:
    neighbours = rng.randint(1, MOST_NEIGHBOURS)
    first = max(0, place - rng.randint(0, neighbours))
    joint = rng.choice(joints) if len(joints) > 1 else joints[0]
    shift = sum(len(passage) + len(joint) for passage in article[first:place])
    answers = tuple(GoldAnswer(answer.text, answer.start + shift) for answer in row.answers)
    return row._replace(context=joint.join(article[first : first + neighbours + 1]), answers=answers)


def _wrap(passage: str, width: int) -> str:
    """Only a lone space breaks, so no blank line arises. A word longer than the width overruns it."""
    return re.sub(rf"(?=.{{{width + 1}}})(.{{0,{width - 1}}}\S) (?=\S)", "\\1\n", passage)


def _on_wrapped(row: Row, passage: str) -> Row:
    answers = tuple(GoldAnswer(passage[start : start + len(text)], start) for text, start in row.answers)
    return row._replace(context=passage, answers=answers)
