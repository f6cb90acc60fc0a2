"""Read the passages that match a question, and gather the evidence for each: the model's and the search's."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..readers.model_traits import can_abstain
from ..readers.pipeline_spans import Prediction, SpanOptions, log_sum_exp, span_answers, stitch_windows
from ..readers.pipeline_windows import Example
from .index import terms_of
from .passages import SECTION_NUMBER
from .query import Match, Question
from .sentences import sentence_around

# More of each speaks for an answer. Match describes those from `bm25` to `phrases`.
EVIDENCE = (
    "odds",  # log odds of an answer in the passage against none, on this model's own scale
    "answerable",  # the log of the model's probability of that
    "span",  # the best span's probability among the passage's spans
    "sentence",  # the share of the question that its sentence or the title holds
    "bm25",
    "covered",
    "titled",
    "missing",
    "missing_name",
    "unknown_name",
    "phrases",
)
_NUMBERED = re.compile(rf"^({SECTION_NUMBER}\.? )[A-Z][a-z][^\r\n]*", re.MULTILINE)
_QUESTION = re.compile(r"^(?:Q: )?(?:Wh|How|Can|Do|Is|Are|Should)[^.\r\n]{5,160}\?(?=\s)", re.MULTILINE)


class Span(NamedTuple):
    start: int  # in the passage
    end: int
    sentence: tuple[str, str, str]  # before, the span and after, without markup
    share: float  # its probability over that of the passage's best span


class Candidate(NamedTuple):
    match: Match
    spans: list[Span]  # best first
    evidence: tuple[float, ...]


def read_matches(
    answerer: Any, question: Question, matches: Sequence[Match], is_markdown: Sequence[bool], keywords: dict[str, Any]
) -> list[Candidate]:
    """Each passage that has any span, with its `top_k` best."""
    windowing, batching, decoding = answerer.settings(keywords)
    options = SpanOptions.for_model(answerer.config, **decoding)
    shown = [_shown(match, markdown) for match, markdown in zip(matches, is_markdown, strict=True)]
    examples = answerer.preprocess([(question.spelt_as_in(text), text) for text, _ in shown], **windowing)
    documents = stitch_windows(examples, answerer.forward(examples, **batching)["logits"])
    candidates = []
    for match, (text, places), example, logits in zip(matches, shown, examples, documents, strict=True):
        if not example.windows:
            continue
        _mask_questions(example, logits)
        totals = log_sum_exp(logits[:, 1:])
        odds = totals[:, 0] - (logits[:, 0] if can_abstain(answerer.config) else 0)
        answerable = -float(np.logaddexp(0, -odds).sum()) if can_abstain(answerer.config) else 0.0
        found = sorted(span_answers(example, logits - totals, options), key=lambda span: -span["score"])
        if spans := [_span(one, found[0], text, places) for one in found[: options.top_k]]:
            near = question.share([*terms_of("".join(spans[0].sentence)), *match.title_terms])
            searched = (getattr(match, name) for name in EVIDENCE[4:])
            candidates.append(Candidate(match, spans, (odds.sum(), answerable, found[0]["score"], near, *searched)))
    return candidates


def _mask_questions(example: Example, logits: np.ndarray) -> None:
    """The question above an answer is no answer, however well it matches the one asked."""
    for found in _QUESTION.finditer(example.context):
        first, after = example.offsets[:, 1].searchsorted(found.span(), "right")
        if after < len(example.offsets):
            logits[:, 1 + first : 1 + after] = -np.inf


def _span(found: Prediction, best: Prediction, text: str, places: Sequence[int]) -> Span:
    before, after = sentence_around(text, found["start"], found["end"])
    share = found["score"] / best["score"] if best["score"] else 1.0
    return Span(places[found["start"]], places[found["end"] - 1] + 1, (before, found["answer"], after), share)


def _shown(match: Match, is_markdown: bool) -> tuple[str, Sequence[int]]:
    """What the model reads, and where each character lies in the passage. A heading's number would distract it."""
    text = match.text
    places: Sequence[int] = range(len(text))
    if is_markdown and re.search(r"[*_`#<>\[~]|[-=]{3}", text):
        from .loader_markdown import without_markup

        text, places = without_markup(text)
    for found in reversed(list(_NUMBERED.finditer(text))):
        if found[0].strip() in match.place.title:
            start, end = found.span(1)
            text, places = text[:start] + text[end:], [*places[:start], *places[end:]]
    return text, places
