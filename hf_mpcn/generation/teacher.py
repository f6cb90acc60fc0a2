"""Which questions become rows: those on which the teacher agrees with what the generator meant."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .instructions import instructions
from .passages import MIN_WORDS, sentence_spans, words_of
from .rows import Span, make_row
from .verdicts import Verdict

SURE_REFUSAL = 0.1  # below this, an answer counts even where the generator did not mean it
MOVED_SHARE = 0.2  # of the answered questions are asked again where their answer is not
SHORTENED_SHARE = 0.25  # of those, on their own passage without the answer

_OF_THE_TEXT = re.compile(r"(?i)\bthe (?:passage|text|article|following)\b")
_STUTTER = re.compile(r"(?i)\b(\w+(?: \w+){0,2}) (?:and|or|of) \1\b")
_NO_SOFT_LABEL: Mapping[str, Any] = {}

Record = Mapping[str, Any]  # a passage or one of its questions, as the first stage wrote it
Search = Callable[[str], list[str]]  # the passages that match a question, best first
Judge = Callable[[list[tuple[str, str]]], list[Verdict]]


class Case(NamedTuple):
    """A question on a context, and then the teacher's verdict on it."""

    place: int  # of the passage that the question was written on
    draft: Record
    context: str
    origin: str = ""
    span: Span | None = None
    refusal: float = 0.0
    soft_label: Record = _NO_SOFT_LABEL


class Teacher:
    def __init__(self, judge: Judge, search: Search, min_refusal: float) -> None:
        self.judge, self.search, self.min_refusal = judge, search, min_refusal

    def rows(self, records: Sequence[Record], name: str) -> Iterator[dict[str, Any]]:
        """The rows of one shard. `name` starts their ids and seeds their styles."""
        rng = random.Random(name)
        cases = self._ask(
            Case(place, draft, record["text"])
            for place, record in enumerate(records)
            for draft in _sensible(record["questions"])
        )
        answered = [case._replace(origin="answered") for case in cases if self._answers(case)]
        answered += self._instructions(records)
        # A teacher also refuses answerable questions on text that is strange to it, so its word alone is not enough.
        near_misses = [case._replace(origin="refused") for case in cases if case.draft["near_miss"]]
        # A good question on a passage without its answer: only the passage tells it from the answerable row.
        moved = self._ask(filter(None, (self._moved(case, rng) for case in answered if rng.random() < MOVED_SHARE)))
        refused = [
            case._replace(span=None, soft_label=_NO_SOFT_LABEL)
            for case in near_misses + moved
            if case.refusal >= self.min_refusal
        ]
        for number, case in enumerate(sorted(answered + refused, key=lambda case: case.place)):
            record, question = records[case.place], case.draft["question"]
            notes = {"source": record["source"], "origin": case.origin, **case.soft_label}
            yield make_row(f"{name}-{number}", record["title"], case.context, question, case.span, rng, **notes)

    def _instructions(self, records: Sequence[Record]) -> list[Case]:
        """The teacher need only point into the steps. The answer is all of them, where it would give a few words."""
        cases = [
            Case(place, {"question": question}, record["text"], "instruction", steps)
            for place, record in enumerate(records)
            for question, steps in instructions(record["text"])
        ]
        return [
            case
            for case, verdict in zip(cases, self._ask(cases), strict=True)
            if case.span and verdict.span and verdict.refusal < self.min_refusal and _overlap(case.span, verdict.span)
        ]

    def _moved(self, case: Case, rng: random.Random) -> Case | None:
        """The question on its own passage without the answer, or on the best other passage that search finds."""
        if rng.random() < SHORTENED_SHARE and (shortened := _without_answer(case)):
            return shortened
        answer = case.context[slice(*case.span or (0, 0))].lower()
        others = (text for text in self.search(case.draft["question"]) if answer not in text.lower())
        return next((case._replace(context=text, origin="searched") for text in others), None)

    def _ask(self, cases: Iterable[Case]) -> list[Case]:
        cases = list(cases)
        verdicts = self.judge([(case.draft["question"], case.context) for case in cases])
        return [case._replace(**verdict._asdict()) for case, verdict in zip(cases, verdicts, strict=True)]

    def _answers(self, case: Case) -> bool:
        """The answer must be sure, or else where it was meant to be. And it must say more than the question."""
        if not case.span or case.refusal >= self.min_refusal:
            return False
        news = words_of(case.context[slice(*case.span)]) - words_of(case.draft["question"]) - {"a", "an", "the"}
        is_meant = not case.draft["near_miss"] and _overlap(case.span, (case.draft["start"], case.draft["end"]))
        return bool(news) and (is_meant or case.refusal < SURE_REFUSAL)


def _sensible(drafts: Sequence[Record]) -> list[Record]:
    """The different questions that are worth the teacher's time."""
    different: dict[frozenset[str], Record] = {}
    for draft in drafts:
        question = draft["question"]
        if len(question.split()) >= 3 and not (_OF_THE_TEXT.search(question) or _STUTTER.search(question)):
            different.setdefault(frozenset(words_of(question) - {"what", "which"}), draft)
    return list(different.values())


def _without_answer(case: Case) -> Case | None:
    """The case without the sentences that hold its answer, if enough is left."""
    text = case.context
    holding = [sentence for sentence in sentence_spans(text) if case.span and _overlap(sentence, case.span)]
    rest = (text[: holding[0][0]] + text[holding[-1][1] :].lstrip()).strip()
    return case._replace(context=rest, origin="answer removed") if len(rest.split()) >= MIN_WORDS else None


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
