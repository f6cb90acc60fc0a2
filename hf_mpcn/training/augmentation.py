"""Harder training rows, made from the training articles alone."""

import random
from collections import defaultdict

from ..data.rows import Answer, Row

MOST_NEIGHBOURS = 5


def augment(rows: list[Row], joined_share: float, mismatched_share: float, seed: int) -> list[Row]:
    """Set some passages among their neighbours, and ask some questions again of a passage that lacks the answer."""
    articles: dict[str, dict[str, int]] = defaultdict(dict)
    for row in rows:
        articles[row.title].setdefault(row.context, len(articles[row.title]))
    passages = {title: list(places) for title, places in articles.items()}
    chance = random.Random(seed)
    kept, added = [], []
    for row in rows:
        article, place = passages[row.title], articles[row.title][row.context]
        # A neighbour might answer a question that its own passage does not.
        kept.append(_joined(row, article, place, chance) if row.answers and chance.random() < joined_share else row)
        if row.answers and chance.random() < mismatched_share:
            other = chance.choice(article)
            if not any(answer.text.lower() in other.lower() for answer in row.answers):
                added.append(row._replace(id=f"{row.id}-mismatched", context=other, answers=()))
    return kept + added


def _joined(row: Row, article: list[str], place: int, chance: random.Random) -> Row:
    neighbours = chance.randint(1, MOST_NEIGHBOURS)
    first = max(0, place - chance.randint(0, neighbours))
    shift = sum(len(passage) + 1 for passage in article[first:place])
    answers = tuple(Answer(answer.text, answer.start + shift) for answer in row.answers)
    return row._replace(context="\n".join(article[first : first + neighbours + 1]), answers=answers)
