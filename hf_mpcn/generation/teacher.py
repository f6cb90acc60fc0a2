"""Which questions become rows: those that a teacher confidently answers, and those that it confidently refuses."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ..readers.model_traits import can_abstain
from .instructions import instructions
from .passages import MIN_WORDS, sentence_spans
from .rows import Span, make_row

MAX_ANSWER_TOKENS = 60  # room for the steps that answer a how-do-I
SPANS = 5  # the best of these and those that overlap it are one answer, with uncertain edges
MIN_LIKELIHOOD = -1.2  # the generator's mean log probability, below which a question is seldom sense
MIN_REFUSED_LIKELIHOOD = -0.9  # stricter, since the teacher refuses nonsense too

_OF_THE_TEXT = re.compile(r"(?i)\bthe (?:narrator|author|writer|speaker|passage|text|article|following)\b")
_STUTTER = re.compile(r"(?i)\b(\w+(?: \w+){0,2}) (?:and|or|of) \1\b")

Record = Mapping[str, Any]  # a passage or one of its questions, as the first stage wrote it
Search = Callable[[str], list[str]]  # the passages that match a question, best first


class Case(NamedTuple):
    """A question on a context, and then the teacher's verdict on it."""

    place: int  # of the passage that the question was written on
    draft: Record
    context: str
    origin: str = ""
    span: Span | None = None  # None for a refusal
    score: float = 0.0


class Teacher:
    def __init__(self, answerer: Any, search: Search, min_answer_score: float, min_refusal_score: float) -> None:
        if not can_abstain(answerer.config):
            raise ValueError("The teacher cannot abstain. Choose one that was trained with unanswerable questions.")
        self.answerer, self.search = answerer, search
        self.min_answer_score, self.min_refusal_score = min_answer_score, min_refusal_score

    def rows(self, records: Sequence[Record], name: str) -> Iterator[dict[str, Any]]:
        """The rows of one shard. `name` starts their ids and seeds their styles."""
        rng = random.Random(name)
        cases = self._ask(
            Case(place, draft, record["text"])
            for place, record in enumerate(records)
            for draft in _sensible(record["questions"])
        )
        answered = [case._replace(origin="answered") for case in cases if self._answers(case)]
        answered = sorted([*self._instructions(records), *answered], key=lambda case: case.place)
        likely = [
            case._replace(origin="refused") for case in cases if case.draft["likelihood"] >= MIN_REFUSED_LIKELIHOOD
        ]
        refused = _one_a_passage(filter(self._refuses, likely))
        # A good question on a passage without its answer: only the passage tells it from the answerable row.
        moved = self._ask(filter(None, (self._moved(case, rng) for case in _one_a_passage(answered))))
        kept = sorted([*answered, *refused, *filter(self._refuses, moved)], key=lambda case: case.place)
        for number, (place, draft, context, origin, span, score) in enumerate(kept):
            notes = {"source": records[place]["source"], "origin": origin, "teacher_score": round(score, 3)}
            yield make_row(f"{name}-{number}", records[place]["title"], context, draft["question"], span, rng, **notes)

    def _instructions(self, records: Sequence[Record]) -> list[Case]:
        """The teacher need only point into the steps. The answer is all of them, where it would give a few words."""
        cases = [
            Case(place, {"question": question}, record["text"], "instruction", steps)
            for place, record in enumerate(records)
            for question, steps in instructions(record["text"])
        ]
        return [
            case._replace(score=verdict.score)
            for case, verdict in zip(cases, self._ask(cases), strict=True)
            if case.span and verdict.span and _overlap(case.span, verdict.span)
        ]

    def _moved(self, case: Case, rng: random.Random) -> Case | None:
        """The question on its own passage without the answer, or on the best other passage that search finds."""
        if rng.random() < 0.5 and (shortened := _without_answer(case)):
            return shortened
        answer = case.context[slice(*case.span or (0, 0))].lower()
        others = (text for text in self.search(case.draft["question"]) if answer not in text.lower())
        return next((case._replace(context=text, origin="searched") for text in others), None)

    def _ask(self, cases: Iterable[Case]) -> list[Case]:
        cases = list(cases)
        inputs = [{"question": case.draft["question"], "context": case.context} for case in cases]
        results = self.answerer(inputs, top_k=SPANS, handle_impossible_answer=True, max_answer_len=MAX_ANSWER_TOKENS)
        return [_with_verdict(case, answers) for case, answers in zip(cases, results, strict=True)]

    def _answers(self, case: Case) -> bool:
        """The answer must lie in the sentences that the question was written on, and say something that it does not."""
        if not case.span or case.score < self.min_answer_score:
            return False
        news = _words(case.context[slice(*case.span)]) - _words(case.draft["question"]) - {"a", "an", "the"}
        return bool(news) and _overlap(case.span, (case.draft["start"], case.draft["end"]))

    def _refuses(self, case: Case) -> bool:
        return not case.span and case.score >= self.min_refusal_score


def _with_verdict(case: Case, answers: Sequence[Record]) -> Case:
    best = answers[0]
    if not best["answer"]:
        return case._replace(span=None, score=best["score"])
    span = best["start"], best["end"]
    scores = [answer["score"] for answer in answers if _overlap(span, (answer["start"], answer["end"]))]
    return case._replace(span=span, score=sum(scores))


def _one_a_passage(cases: Iterable[Case]) -> list[Case]:
    return [next(group) for _, group in groupby(cases, lambda case: case.place)]


def _sensible(drafts: Sequence[Record]) -> list[Record]:
    """The different questions that are worth the teacher's time, the likeliest first."""
    different: dict[frozenset[str], Record] = {}
    for draft in sorted(drafts, key=lambda draft: -draft["likelihood"]):
        question = draft["question"]
        whole = question.endswith("?") and len(question.split()) >= 3
        if (
            whole
            and draft["likelihood"] >= MIN_LIKELIHOOD
            and not (_OF_THE_TEXT.search(question) or _STUTTER.search(question))
        ):
            different.setdefault(frozenset(_words(question) - {"what", "which"}), draft)
    return list(different.values())


def _without_answer(case: Case) -> Case | None:
    """The case without the sentences that hold its answer, if enough is left."""
    text = case.context
    holding = [sentence for sentence in sentence_spans(text) if case.span and _overlap(sentence, case.span)]
    rest = (text[: holding[0][0]] + text[holding[-1][1] :].lstrip()).strip()
    return case._replace(context=rest, origin="answer removed") if len(rest.split()) >= MIN_WORDS else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
