"""A question as search terms, with its typos mended, and how well a passage matches it."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from .index import Passage, PassageIndex, terms_of
from .passages import Place
from .sentences import SENTENCE_BREAK

MOST_WORDS = 128  # from the end of a question, where people put what they ask
MOST_TYPOS = 3
MENDED = 0.8  # what a match with a mended word counts for
PRIOR_PASSAGES = 200  # are added to a collection's own, so that a small one does not find every word common
K1, B, USUAL_TERMS = 0.9, 0.4, 120  # BM25's

_WORD = re.compile(r"[^\W_]+")
_MENDABLE = re.compile("[a-z]{4,24}|[A-Z][a-z]{4,23}")  # a short name or a code is one slip from many others
STOP_WORDS = frozenset(
    """a about an and any are as at be been being but by can could did do does for from had has have he her his how i if
    in into is it its many me much must my of on or our please s shall she should so some t tell than that the their
    them there these they this those to us was we were what when where which who whom whose why will with would you
    your""".split()  # noqa: SIM905
)


class Match(NamedTuple):
    """A passage, at the place whose title suits the question best. Shares are of the question's terms, by rarity."""

    text: str
    place: Place
    title_terms: frozenset[str]  # those of the question
    bm25: float  # where the rarest term weighs 1
    covered: float  # the share that the passage or its title holds
    titled: float  # the share that only its title holds
    missing: float  # minus the weight of the rarest term that neither holds
    missing_name: float  # the same, of the words with a capital or a digit
    unknown_name: float  # -1 if no passage at all holds one of those
    phrases: float  # the share of the question's pairs of words that the passage has side by side too


class Question:
    """`is_word` tells a word that the collection lacks from a typo: Gambia is not to be mended into Zambia."""

    def __init__(self, text: str, index: PassageIndex, is_word: Callable[[str], bool]) -> None:
        self.text = text
        text = unicodedata.normalize("NFKC", text[-20 * MOST_WORDS :].strip())
        words = [word for word in _WORD.findall(text)[-MOST_WORDS:] if terms_of(word)]
        shouted = text.isupper()  # otherwise WHO and IT are names
        telling = [w for w in words if w.lower() not in STOP_WORDS or (len(w) > 1 and w.isupper() and not shouted)]
        self.typos: dict[str, str] = {}  # the word as it was typed, by the term that it was taken for
        terms, tries = [], MOST_TYPOS
        for word in telling or words:
            term = terms_of(word)[0]
            if tries and _MENDABLE.fullmatch(word) and not index.frequency(term) and not is_word(word):
                tries -= 1
                if mended := _nearest_term(word.lower(), index):
                    term, self.typos[mended] = mended, word
            terms.append(term)
        named = _names(text)
        self._names = {term for word, term in zip(telling or words, terms, strict=True) if word in named}
        self._unknown_name = not all(map(index.frequency, self._names))
        passages = index.size + PRIOR_PASSAGES
        self.weights = {term: math.log(passages / (index.frequency(term) + 0.5), 2 * passages) for term in terms}
        self._total = sum(self.weights.values()) or 1.0
        self._found = {term: weight * (MENDED if term in self.typos else 1) for term, weight in self.weights.items()}
        self._pairs = set(pairwise(terms_of(" ".join(words))))

    def match(self, passage: Passage) -> Match:
        terms = terms_of(passage.text)
        counts = Counter(term for term in terms if term in self._found)
        places = {place.title: place for place in reversed(passage.places)}  # the first place under each title
        titles = dict.fromkeys(place.title for place in passage.places)
        in_title = {title: frozenset(self._found.keys() & terms_of(title)) for title in titles}
        title = max(in_title, key=lambda title: (self.share(in_title[title] - counts.keys()), len(in_title[title])))
        only_titled = in_title[title] - counts.keys()
        counts.update(only_titled)
        saturation = K1 * (1 - B + B * len(terms) / USUAL_TERMS)
        return Match(
            passage.text,
            places[title],
            in_title[title],
            bm25=sum(self._found[term] * count * (K1 + 1) / (count + saturation) for term, count in counts.items()),
            covered=self.share(counts),
            titled=self.share(only_titled),
            missing=-max((weight for term, weight in self.weights.items() if term not in counts), default=0.0),
            missing_name=-max((self.weights[term] for term in self._names if term not in counts), default=0.0),
            unknown_name=-float(self._unknown_name),
            phrases=len(self._pairs.intersection(pairwise(terms))) / max(len(self._pairs), 1),
        )

    def share(self, terms: Iterable[str]) -> float:
        held = set(terms)
        return sum(weight for term, weight in self._found.items() if term in held) / self._total

    def spelt_as_in(self, passage: str) -> str:
        """The question with each typo replaced by the passage's own word, if it has that."""
        text, typos = self.text, dict(self.typos)
        for word in _WORD.findall(passage) if typos else ():
            if typo := typos.pop("".join(terms_of(word)), None):
                text = re.sub(rf"\b{typo}\b", word, text)
        return text


def _names(question: str) -> set[str]:
    """The words with a capital or a digit in the last sentence, since a greeting has names of its own."""
    words = _WORD.findall(SENTENCE_BREAK.split(question)[-1])[1:]
    plain = {word for word in words if word.isalpha() and word.islower()}
    return set(words) - plain if plain else set()


def _nearest_term(word: str, index: PassageIndex) -> str | None:
    """The commonest term that one slip of the fingers turns into `word`. Stems will not do: a typo upsets them."""
    edits = []
    for cut in range(len(word) + 1):
        left, right = word[:cut], word[cut:]
        edits += [left + right[1:], left + right[1:2] + right[:1] + right[2:]]
        edits += [left + letter + rest for letter in ascii_lowercase for rest in (right, right[1:])]
    terms = sorted(set(terms_of(" ".join(edits))) - STOP_WORDS)
    count, term = max(((index.frequency(term), term) for term in terms), default=(0, ""))
    return term if count else None
