"""Harder training rows, made from the training articles alone."""

import math
import random
import re
from collections import defaultdict

from ...data.rows import GoldAnswer, Row

MOST_NEIGHBOURS = 5
MOST_HOLDERS = 200  # a word in more passages says little, and would make rows without titles take quadratic time


def augment(rows: list[Row], joined_share: float, mismatched_share: float, seed: int, hard: bool = False) -> list[Row]:
    """Set some passages among their neighbours, and ask some questions again of a passage that lacks the answer."""
    articles: dict[str, dict[str, int]] = defaultdict(dict)
    for row in rows:
        articles[row.title].setdefault(row.context, len(articles[row.title]))
    passages = {title: list(places) for title, places in articles.items()}
    holders = {title: _holders(article) for title, article in passages.items() if hard}
    rng = random.Random(seed)
    kept, added = [], []
    for row in rows:
        article, place = passages[row.title], articles[row.title][row.context]
        # A neighbour might answer a question that its own passage does not.
        kept.append(_joined(row, article, place, rng) if row.answers and rng.random() < joined_share else row)
        if row.answers and rng.random() < mismatched_share:
            other = _likeliest(row, article, holders[row.title]) if hard else rng.choice(article)
            if not any(answer.text.lower() in other.lower() for answer in row.answers):
                added.append(row._replace(id=f"{row.id}-mismatched", context=other, answers=()))
    return kept + added


def _words(text: str) -> list[str]:
    return sorted(set(re.findall(r"\w+", text.lower())))


def _holders(article: list[str]) -> dict[str, list[int]]:
    """The passages that hold each word."""
    holders = defaultdict(list)
    for place, passage in enumerate(article):
        for word in _words(passage):
            holders[word].append(place)
    return holders


def _likeliest(row: Row, article: list[str], holders: dict[str, list[int]]) -> str:
    """The passage without the answer that shares most words with the question, the rare ones counting more."""
    scores: dict[int, float] = defaultdict(float)
    for word in _words(row.question):
        if len(places := holders.get(word, [])) <= MOST_HOLDERS:
            for place in places:
                scores[place] += math.log(len(article) / len(places))
    ranked = (article[place] for place in sorted(scores, key=lambda place: (-scores[place], place)))
    return next((passage for passage in ranked if row.answers[0].text.lower() not in passage.lower()), article[0])


def _joined(row: Row, article: list[str], place: int, rng: random.Random) -> Row:
    neighbours = rng.randint(1, MOST_NEIGHBOURS)
    first = max(0, place - rng.randint(0, neighbours))
    shift = sum(len(passage) + 1 for passage in article[first:place])
    answers = tuple(GoldAnswer(answer.text, answer.start + shift) for answer in row.answers)
    return row._replace(context="\n".join(article[first : first + neighbours + 1]), answers=answers)
