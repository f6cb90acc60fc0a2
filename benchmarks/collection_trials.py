"""Collections made of a data set's own paragraphs, with and without each question's, for fitting and for scoring."""

import hashlib
import random
from collections import defaultdict
from collections.abc import Iterable, MutableMapping, Sequence
from typing import Any

import numpy as np

from hf_mpcn.data.rows import Row
from hf_mpcn.scoring import score_answer

Articles = dict[str, list[str]]  # each title's paragraphs, in order


def article_of(row: Row) -> str:
    """Rows without a title are an article for each paragraph."""
    return row.title or row.context


def articles_of(rows: Iterable[Row]) -> Articles:
    articles: Articles = defaultdict(list)
    for article, context in dict.fromkeys((article_of(row), row.context) for row in rows):
        articles[article].append(context)
    return dict(articles)


def as_texts(articles: Articles, titled: bool) -> list[str]:
    """Each article as one text under its title, or else each paragraph as a text by itself."""
    if not titled:
        return [paragraph for paragraphs in articles.values() for paragraph in paragraphs]
    return [
        "\n\n".join([title.replace("_", " ")] * (title not in paragraphs) + paragraphs)
        for title, paragraphs in articles.items()
    ]


def halves(articles: Articles) -> tuple[Articles, Articles]:
    titles = random.Random(0).sample(sorted(articles), len(articles))
    return {title: articles[title] for title in titles[::2]}, {title: articles[title] for title in titles[1::2]}


def evenly(rows: Sequence[Row], count: int) -> list[Row]:
    return [rows[index * len(rows) // count] for index in range(count)] if count < len(rows) else list(rows)


def marks(answer: str, row: Row) -> tuple[float, float]:
    """Exact match and F1, from 0 to 1."""
    return score_answer(answer, [gold.text for gold in row.answers])


def remember_logits(answerer: Any, cache: MutableMapping[str, np.ndarray]) -> None:
    """Make `answerer` read no window that `cache` has. One cache serves one model."""
    read = answerer.read

    def read_new(windows: list[Any], **batching: Any) -> list[np.ndarray]:
        keys = [hashlib.md5(window.head.tobytes() + window.tokens.tobytes()).hexdigest() for window in windows]
        if new := {key: window for key, window in zip(keys, windows, strict=True) if key not in cache}:
            cache.update(zip(new, read(list(new.values()), **batching), strict=True))
        return [cache[key] for key in keys]

    answerer.read = read_new
