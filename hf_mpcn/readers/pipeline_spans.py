"""From logits to answers: the one span decoder, behind every back end and the Trainer's evaluation."""

import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from .model_traits import is_reader
from .pipeline_edges import Edges
from .pipeline_windows import Example

Prediction = dict[str, Any]  # score, start, end, answer
MOST_SPANS = 50_000_000  # that the search for one passage's best spans may compare, at 8 bytes each


@dataclass(frozen=True, slots=True)
class SpanOptions:
    max_answer_len: int = 15
    top_k: int = 1
    handle_impossible_answer: bool = False
    align_to_words: bool = True
    no_answer_shift: float = 0.0
    within_paragraph: bool = False  # with `align_to_words`, a blank line ends every answer

    @classmethod
    def for_model(cls, config: Any, **overrides: Any) -> "SpanOptions":
        """Fine-tuning records in a config how long its answers were, and whether any held a blank line."""
        reader = is_reader(config)
        own: dict[str, Any] = {
            "max_answer_len": getattr(config, "max_answer_len", None) or (config.piece_len if reader else 15),
            # Our readers learn from answers that stay in one paragraph, and may not even see its end.
            "within_paragraph": reader and not getattr(config, "answers_span_paragraphs", False),
        }
        return cls(**own | overrides)

    @property
    def candidates(self) -> int:
        """How many token spans add their scores to the answers. transformers 5.2 counted this many."""
        return 2 * self.top_k + 10 if self.align_to_words else self.top_k


def find_answers(
    examples: Sequence[Example], logits: Iterable[np.ndarray], options: SpanOptions
) -> list[list[Prediction]]:
    """Each example's best answers, `top_k` at most, with probabilities normalised over its whole passage.

    `logits` has one (2, positions) array of start and end logits for each window of each example, in that order.
    Padding on the right is ignored.
    """
    found = []
    for example, document in zip(examples, stitch_windows(examples, logits), strict=True):
        document[:, 0] += options.no_answer_shift
        document -= log_sum_exp(document[:, int(_first_token_abstains(example)) :])
        found.append(_best(span_answers(example, document, options), document[:, 0], options))
    return found


def rank_answers(examples: Sequence[Example], logits: Iterable[np.ndarray], options: SpanOptions) -> list[Prediction]:
    """The best answers to one question over several passages, read as one text, each with its `document` index."""
    documents = stitch_windows(examples, logits)
    no_answer = _least([document[:, 0] for document in documents if document.shape[1] > 1]) + options.no_answer_shift
    _mask_copies(examples, documents)
    total = log_sum_exp(np.concatenate([no_answer[:, None], *(document[:, 1:] for document in documents)], axis=1))
    answers = [
        answer | {"document": index}
        for index, (example, document) in enumerate(zip(examples, documents, strict=True))
        for answer in span_answers(example, document - total, options)
    ]
    return [
        answer | {"document": answer.get("document")} for answer in _best(answers, no_answer - total[:, 0], options)
    ]


def stitch_windows(examples: Sequence[Example], logits: Iterable[np.ndarray]) -> list[np.ndarray]:
    """For each example, (2, 1 + tokens): the no-answer logits, then each token's from where it has most context."""
    remaining = iter(logits)
    return [_stitch(example, remaining) for example in examples]


def span_answers(example: Example, document: np.ndarray, options: SpanOptions) -> list[Prediction]:
    """An example's distinct spans, unsorted, from the log probabilities of its stitched `document`."""
    if not example.windows:
        return []
    stops = [*example.breaks, *(example.paragraphs if options.within_paragraph and options.align_to_words else ())]
    count = options.candidates
    while True:  # the candidates may widen to fewer than top_k different answers
        spans = best_spans(document[0, 1:], document[1, 1:], options.max_answer_len, count, stops)
        answers = _merge(example, *spans, options)
        if len(answers) >= options.top_k or len(spans[0]) < count:
            return answers
        count *= 4


def best_spans(
    start: np.ndarray, end: np.ndarray, max_answer_len: int, count: int = 1, stops: Sequence[int] = ()
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The `count` spans with the highest `start[first] + end[last]`, best first, in time linear in the length.

    `start` and `end` are (tokens,), and -inf where no answer may lie. No span runs on into a token in `stops`.
    Returns the sums, first tokens and last tokens, of fewer spans if there are no more.
    """
    length = len(start)
    width = min(max_answer_len, length)
    if min(count, length) * width > MOST_SPANS:
        raise ValueError(f"Over {MOST_SPANS:,} spans would be compared. Lower top_k or max_answer_len.")
    blocks = np.bincount(stops, minlength=length + 1).cumsum()[:length] if len(stops) else None
    # The best `count` spans all begin at one of the `count` tokens whose own best span is best.
    firsts = _largest(start + _sliding_max(end, width, blocks), count)
    lasts = firsts[:, None] + np.arange(width)
    allowed = lasts < (length if blocks is None else blocks.searchsorted(blocks[firsts], "right")[:, None])
    sums = np.where(allowed, start[firsts, None] + end.take(lasts, mode="clip"), -np.inf).ravel()
    chosen = _largest(sums, count)
    chosen = chosen[sums[chosen] > -np.inf]
    return sums[chosen], firsts[chosen // width], lasts.ravel()[chosen]


def log_sum_exp(logits: np.ndarray) -> np.ndarray:
    """(2, positions) to (2, 1)."""
    peak = logits.max(axis=1, keepdims=True)
    if math.isfinite(peak.sum()):
        return peak + np.log(np.exp(logits - peak).sum(axis=1, keepdims=True))
    if logits.shape[1] == 1:  # a passage without tokens
        return np.zeros((2, 1))
    raise ValueError("The model returned NaN or infinite logits. Check its weights, or run it in float32.")


def empty_answer(score: float = 0.0) -> Prediction:
    return {"score": score, "start": 0, "end": 0, "answer": ""}


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` largest values, largest first."""
    places = np.sort(values.argpartition(-count)[-count:]) if count < len(values) else np.arange(len(values))
    return places[(-values[places]).argsort(kind="stable")]


def _sliding_max(values: np.ndarray, width: int, blocks: np.ndarray | None) -> np.ndarray:
    """The maximum of the `width` values from each place on, as far as they share its block, by doubling."""
    values, covered = values.copy(), 1
    while covered < width:
        step = min(covered, width - covered)
        ahead = values[step:] if blocks is None else np.where(blocks[step:] == blocks[:-step], values[step:], -np.inf)
        values[:-step] = np.maximum(values[:-step], ahead)
        covered += step
    return values


def _stitch(example: Example, logits: Iterator[np.ndarray]) -> np.ndarray:
    windows = example.windows
    document = np.empty((2, 1 + len(example.offsets)))
    middles = [(left.first + len(left.tokens) + right.first) // 2 for left, right in pairwise(windows)]
    no_answers = []
    for window, (low, high) in zip(windows, pairwise([0, *middles, len(example.offsets)]), strict=False):
        scores = next(logits)[:, : len(window)]
        shift = window.position - window.first
        document[:, 1 + low : 1 + high] = scores[:, shift + low : shift + high]
        no_answers.append(scores[:, window.no_answer])
    document[:, 0] = _least(no_answers)
    return document


def _least(no_answers: Sequence[np.ndarray]) -> np.ndarray:
    """A text has no answer only if none of its parts has one, so the lowest (start, end) pair speaks for it."""
    return min(no_answers, key=lambda pair: sum(pair.tolist())) if no_answers else np.full(2, -np.inf)


def _first_token_abstains(example: Example) -> bool:
    """With the passage first and no special token before it, one position stands for that token and for no answer."""
    return bool(example.windows) and example.windows[0].position == example.windows[0].no_answer == 0


def _mask_copies(examples: Sequence[Example], documents: list[np.ndarray]) -> None:
    """Of the paragraphs that have the same words, only the likeliest keeps its logits. They would share its score."""
    likeliest: dict[str, np.ndarray] = {}
    for example, document in zip(examples, documents, strict=True):
        for first, after in pairwise(sorted({0, *example.paragraphs, len(example.offsets)})):
            words = " ".join(example.context[example.offsets[first, 0] : example.offsets[after - 1, 1]].split())
            logits = document[:, 1 + first : 1 + after]
            if (rival := likeliest.setdefault(words, logits)) is not logits:
                if logits.max(axis=1).sum() > rival.max(axis=1).sum():
                    likeliest[words], logits = logits, rival
                logits[:] = -np.inf


def _merge(
    example: Example, sums: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, options: SpanOptions
) -> list[Prediction]:
    """Token spans that come to the same characters are one answer, with the sum of their probabilities."""
    text, edges = example.context, Edges(example.context)
    reserved = options.handle_impossible_answer and _first_token_abstains(example)
    totals: dict[tuple[int, int], float] = {}
    spans = zip(sums.tolist(), example.offsets[firsts].tolist(), example.offsets[lasts].tolist(), strict=True)
    for rank, (log_score, (start, first_end), (last_start, end)) in enumerate(spans):
        if len(totals) >= options.top_k and rank >= options.candidates:
            break
        trimmed = text[start:end].lstrip()  # some tokenizers keep whitespace
        start, end = end - len(trimmed), end - len(trimmed) + len(trimmed.rstrip())
        if start == end or (reserved and lasts[rank] == 0):
            continue
        if options.align_to_words:
            start, end = edges.widen(*edges.peel(start, end, first_end, last_start))
        while end < len(text) and unicodedata.combining(text[end]):  # tokenizers leave it out of their offsets
            end += 1
        totals[start, end] = min(totals.get((start, end), 0.0) + math.exp(log_score), 1.0)
    return [
        {"score": score, "start": start, "end": end, "answer": text[start:end]}
        for (start, end), score in totals.items()
    ]


def _best(answers: list[Prediction], no_answer: np.ndarray, options: SpanOptions) -> list[Prediction]:
    if options.handle_impossible_answer and (score := math.exp(min(no_answer.sum(), 0))) > 0:
        answers = [*answers, empty_answer(score)]
    return sorted(answers, key=lambda answer: answer["score"], reverse=True)[: options.top_k]
