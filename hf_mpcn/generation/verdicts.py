"""What a teacher makes of a question: its best span, how surely it refuses, and the soft label for a row."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..readers.model_traits import can_abstain
from ..readers.pipeline_spans import SpanOptions, log_sum_exp, span_answers, stitch_windows
from ..readers.pipeline_windows import Example
from .rows import Span

MAX_ANSWER_TOKENS = 60  # room for the steps that answer a how-do-I
PLACES, LOGIT_RANGE = 8, 10  # a soft label holds the best places of each side, as far as they are this near the best
LOGIT_STEP = 0.25  # a file of few different numbers is small


class Verdict(NamedTuple):
    span: Span | None  # the best, if it had to answer
    refusal: float  # the probability of no answer
    soft_label: dict[str, list[Any]]  # the `teacher_` columns


class Judge:
    def __init__(self, answerer: Any) -> None:
        if not can_abstain(answerer.config):
            raise ValueError("The teacher cannot abstain. Choose one that was trained with unanswerable questions.")
        self.answerer = answerer
        self.options = SpanOptions.for_model(answerer.config, max_answer_len=MAX_ANSWER_TOKENS)

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """One for each question and context."""
        examples = self.answerer.preprocess(pairs)
        documents = stitch_windows(examples, self.answerer.forward(examples)["logits"])
        return list(map(self._verdict, examples, documents))

    def _verdict(self, example: Example, document: np.ndarray) -> Verdict:
        document -= log_sum_exp(document)
        answers = span_answers(example, document, self.options)
        if not answers:
            return Verdict(None, 1.0, {})
        best = max(answers, key=lambda answer: answer["score"])
        return Verdict((best["start"], best["end"]), float(np.exp(document[:, 0]).mean()), _soft(example, document))


def _soft(example: Example, document: np.ndarray) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {}
    for side, logits in zip(("start", "end"), document[:, 1:], strict=True):
        tokens = (-logits).argsort()[:PLACES]
        found: dict[int, float] = {}
        for (start, end), logit in zip(example.offsets[tokens].tolist(), logits[tokens].tolist(), strict=True):
            if (token := example.context[start:end]).strip():  # some tokenizers keep whitespace
                found.setdefault(end - len(token.lstrip()) if side == "start" else start + len(token.rstrip()), logit)
        best = max(found.values(), default=0)
        near = {place: logit - best for place, logit in found.items() if logit >= best - LOGIT_RANGE}
        columns[f"teacher_{side}s"] = list(near)
        columns[f"teacher_{side}_logits"] = [round(logit / LOGIT_STEP) * LOGIT_STEP for logit in near.values()]
    return columns if all(columns.values()) else {}
