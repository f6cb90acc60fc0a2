"""The passages that search returns for a question: those that a reader of a collection must learn to refuse."""

from collections.abc import Iterable

from ..search.index import PassageIndex, Source, terms_of
from ..search.passages import Place
from ..search.query import STOP_WORDS

FOUND = 5


class Neighbours:
    def __init__(self, passages: Iterable[str]) -> None:
        self._index = PassageIndex()
        self._index.update(
            Source(key, len(text), [(text, Place(key, 0, "", 1, []))]) for key, text in enumerate(passages)
        )

    def __call__(self, question: str) -> list[str]:
        terms = terms_of(" ".join(word for word in question.split() if word.lower() not in STOP_WORDS))
        return [passage.text for passage in self._index.search(terms, FOUND)]
