"""The report's numbers, as plain functions of rows and answers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import fmean, median
from typing import Any, NamedTuple

from ..data.rows import GoldAnswer, Row
from ..readers.pipeline_spans import Prediction
from ..scoring import score_answer, score_rows
from .groups import GROUPINGS, Group, word_count

MARGIN = 240  # characters of a passage that are shown on each side of a marked span


class Outcome(NamedTuple):
    """A question, the model's answer, and how right that is from 0 to 1."""

    row: Row
    answer: Prediction
    exact_match: float
    f1: float


class Segment(NamedTuple):
    """A stretch of a passage, and the spans that cover it."""

    text: str
    gold: bool
    predicted: bool


def judge(row: Row, answer: Prediction) -> Outcome:
    return Outcome(row, answer, *score_answer(answer["answer"], [gold.text for gold in row.answers]))


def summarize(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Every number of the report, ready for JSON. Scores are in percent."""
    lengths = word_counts([outcome.row for outcome in outcomes])
    return {
        **_scores(outcomes),
        "boundaries": boundary_accuracy(outcomes),
        "lengths": {name: _statistics(counts) for name, counts in lengths.items() if counts},
        **{f"by_{name}": scores_by(outcomes, grouping) for name, grouping in GROUPINGS.items()},
    }


def scores_by(outcomes: Sequence[Outcome], grouping: Callable[[Row], Group]) -> dict[str, dict[str, float]]:
    """`exact_match`, `f1` and `total` of each group that has a question."""
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[grouping(outcome.row)].append(outcome)
    scores = {name: _scores(groups[place, name]) for place, name in sorted(groups)}
    return {name: {key: group[key] for key in ("exact_match", "f1", "total")} for name, group in scores.items()}


def boundary_accuracy(outcomes: Sequence[Outcome]) -> dict[str, float] | None:
    """How often, where the passage holds an answer, the `start`, the `end` or `both` are those of a gold answer."""
    hits = [_boundary_hits(outcome) for outcome in outcomes if any(gold.start >= 0 for gold in outcome.row.answers)]
    if not hits:
        return None
    start, end, both = (100 * fmean(column) for column in zip(*hits, strict=True))
    return {"start": start, "end": end, "both": both, "total": len(hits)}


def word_counts(rows: Sequence[Row]) -> dict[str, list[int]]:
    """The lengths of the distinct passages, of the questions, and of each question's first gold answer."""
    return {
        "passage": [word_count(context) for context in dict.fromkeys(row.context for row in rows)],
        "question": [word_count(row.question) for row in rows],
        "answer": [word_count(row.answers[0].text) for row in rows if row.answers],
    }


def worst_errors(outcomes: Sequence[Outcome], count: int = 10) -> list[Outcome]:
    """The lowest in F1, and among equals those that the model was surest of."""
    errors = [outcome for outcome in outcomes if not outcome.exact_match]
    return sorted(errors, key=lambda outcome: (outcome.f1, -outcome.answer["score"]))[:count]


def closest_gold(outcome: Outcome) -> GoldAnswer | None:
    """The gold answer that gave the outcome its F1."""
    predicted = outcome.answer["answer"]
    return max(outcome.row.answers, key=lambda gold: score_answer(predicted, [gold.text]), default=None)


def marked_passage(outcome: Outcome) -> list[Segment]:
    """The passage, cut wherever the gold or the predicted span begins or ends. Long unmarked text is shortened."""
    context, gold = outcome.row.context, closest_gold(outcome)
    right = range(gold.start, gold.start + len(gold.text)) if gold and gold.start >= 0 else range(0)
    predicted = range(outcome.answer["start"], outcome.answer["end"])
    segments = []
    for start, end in pairwise(sorted({0, right.start, right.stop, predicted.start, predicted.stop, len(context)})):
        text = context[start:end]
        if start not in right and start not in predicted:
            text = _shortened(text, keep_head=start > 0, keep_tail=end < len(context))
        segments.append(Segment(text, start in right, start in predicted))
    return segments


def _shortened(text: str, keep_head: bool, keep_tail: bool) -> str:
    if len(text) <= 2 * MARGIN:
        return text
    head = text[:MARGIN].rsplit(" ", 1)[0] if keep_head or not keep_tail else ""
    tail = text[-MARGIN:].split(" ", 1)[-1] if keep_tail else ""
    return f"{head} […] {tail}"


def _boundary_hits(outcome: Outcome) -> tuple[bool, bool, bool]:
    if not outcome.answer["answer"]:  # an abstention's offset of 0 points at nothing
        return False, False, False
    start, end = outcome.answer["start"], outcome.answer["end"]
    located = [gold for gold in outcome.row.answers if gold.start >= 0]
    hits = [(gold.start == start, gold.start + len(gold.text) == end) for gold in located]
    return any(hit[0] for hit in hits), any(hit[1] for hit in hits), any(map(all, hits))


def _scores(outcomes: Sequence[Outcome]) -> dict[str, float]:
    return score_rows([outcome.row for outcome in outcomes], [outcome.answer["answer"] for outcome in outcomes])


def _statistics(counts: Sequence[int]) -> dict[str, float]:
    return {"total": len(counts), "mean": fmean(counts), "median": median(counts), "max": max(counts)}
