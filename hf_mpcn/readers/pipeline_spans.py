"""From logits to answers: the one span decoder behind the pipeline, Trainer evaluation and the ONNX graph."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from .pipeline_windows import Example, batches_by_length

Prediction = dict[str, Any]  # score, start, end, answer
DECODER_BUDGET = 400_000  # a batch's tokens times its candidates, which bounds the decoder's memory


@dataclass(frozen=True, slots=True)
class SpanOptions:
    max_answer_len: int = 15
    top_k: int = 1
    handle_impossible_answer: bool = False
    align_to_words: bool = True

    @classmethod
    def for_model(cls, config: Any, **overrides: Any) -> "SpanOptions":
        """Our readers' configs give the longest answer. Where they set no cap, it is one piece."""
        if hasattr(config, "piece_len"):
            overrides.setdefault("max_answer_len", config.max_answer_len or config.piece_len)
        return cls(**overrides)

    @property
    def candidates(self) -> int:
        """How many token spans add their scores to the answers. transformers 5.2 counted this many."""
        return 2 * self.top_k + 10 if self.align_to_words else self.top_k


def best_spans(start: Tensor, end: Tensor, max_answer_len: int, count: int = 1) -> tuple[Tensor, Tensor, Tensor]:
    """The `count` spans with the highest `start[first] + end[last]`, best first, in time linear in the length.

    `start` and `end` are (batch, tokens), and -inf where no answer may lie. Returns the sums, first tokens and last
    tokens, each (batch, count). A row with too few spans ends in sums of -inf. Traces with dynamic batch and length.
    """
    start = pad(start, (0, count), value=-math.inf)
    end = pad(end, (0, count + max_answer_len - 1), value=-math.inf)
    best_end = _sliding_max(end, max_answer_len)  # (batch, tokens + count)
    # The best `count` spans all begin at one of the `count` tokens whose own best span is best.
    firsts = (start + best_end).topk(count).indices  # (batch, count)
    lasts = (firsts[:, :, None] + torch.arange(max_answer_len, device=end.device)).flatten(1)
    firsts = firsts[:, :, None].expand(-1, -1, max_answer_len).flatten(1)  # (batch, count * max_answer_len)
    sums, chosen = (start.gather(1, firsts) + end.gather(1, lasts)).topk(count)
    return sums, firsts.gather(1, chosen), lasts.gather(1, chosen)


def find_answers(
    examples: Sequence[Example], logits: Iterable[np.ndarray], options: SpanOptions
) -> list[list[Prediction]]:
    """Each example's best answers, `top_k` at most, with probabilities normalised over its whole passage.

    `logits` has one (2, positions) array of start and end logits for each window of each example, in that order.
    Padding on the right is ignored.
    """
    documents = stitch_windows(examples, logits)
    for document in documents:
        document -= _log_sum_exp(document)
    found = _span_answers(examples, documents, options)
    return [_best(answers, document[:, 0], options) for answers, document in zip(found, documents, strict=True)]


def rank_answers(examples: Sequence[Example], logits: Iterable[np.ndarray], options: SpanOptions) -> list[Prediction]:
    """The best answers to one question over several passages, read as one text, each with its `document` index."""
    documents = stitch_windows(examples, logits)
    no_answer = _least([document[:, 0] for document in documents if document.shape[1] > 1])
    total = _log_sum_exp(np.concatenate([no_answer[:, None], *(document[:, 1:] for document in documents)], axis=1))
    found = _span_answers(examples, [document - total for document in documents], options)
    answers = [answer | {"document": index} for index, answers in enumerate(found) for answer in answers]
    return [
        answer | {"document": answer.get("document")} for answer in _best(answers, no_answer - total[:, 0], options)
    ]


def stitch_windows(examples: Sequence[Example], logits: Iterable[np.ndarray]) -> list[np.ndarray]:
    """For each example, (2, 1 + tokens): the no-answer logits, then each token's from where it has most context."""
    remaining = iter(logits)
    return [_stitch(example, remaining) for example in examples]


def empty_answer(score: float = 0.0) -> Prediction:
    return {"score": score, "start": 0, "end": 0, "answer": ""}


def _sliding_max(values: Tensor, width: int) -> Tensor:
    """The maximum of every run of `width` columns, by doubling. torch.export would fix the length of a max_pool1d."""
    covered = 1
    while covered < width:
        step = min(covered, width - covered)
        values = torch.maximum(values[:, :-step], values[:, step:])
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
        if window.no_answer is not None:
            no_answers.append(scores[:, window.no_answer])
    document[:, 0] = _least(no_answers)
    return document


def _least(no_answers: Sequence[np.ndarray]) -> np.ndarray:
    """A text has no answer only if none of its parts has one, so the lowest (start, end) pair speaks for it."""
    return min(no_answers, key=lambda pair: sum(pair.tolist())) if no_answers else np.full(2, -np.inf)


def _log_sum_exp(logits: np.ndarray) -> np.ndarray:
    """(2, positions) to (2, 1)."""
    peak = logits.max(axis=1, keepdims=True)
    if math.isfinite(peak.sum()):
        return peak + np.log(np.exp(logits - peak).sum(axis=1, keepdims=True))
    if logits.shape[1] == 1:  # a passage without tokens
        return np.zeros((2, 1))
    raise ValueError("The model returned NaN or infinite logits. Check its weights, or run it in float32.")


def _span_answers(
    examples: Sequence[Example], documents: list[np.ndarray], options: SpanOptions
) -> list[list[Prediction]]:
    """Each example's distinct spans, unsorted. `documents` holds their (2, 1 + tokens) log probabilities."""
    found: list[list[Prediction]] = [[] for _ in examples]
    pending = [index for index, example in enumerate(examples) if example.windows]
    count = options.candidates
    while pending:
        short = []  # rows whose candidates widen to fewer than top_k different answers
        for batch in batches_by_length([documents[index].shape[1] for index in pending], DECODER_BUDGET // count):
            rows = [pending[place] for place in batch]
            decoded = _decode_batch([documents[index][:, 1:] for index in rows], options.max_answer_len, count)
            for index, (scores, firsts, lasts) in zip(rows, decoded, strict=True):
                found[index] = _merge(examples[index], scores, firsts, lasts, options)
                if len(found[index]) < options.top_k and len(scores) == count:
                    short.append(index)
        pending, count = short, 4 * count
    return found


def _decode_batch(passages: list[np.ndarray], max_answer_len: int, count: int) -> Iterator[tuple[np.ndarray, ...]]:
    """The probabilities, first tokens and last tokens of each passage's best spans, `count` at most."""
    length = max(passage.shape[1] for passage in passages)
    padded = np.full((2, len(passages), length), -np.inf)
    for row, passage in enumerate(passages):
        padded[:, row, : passage.shape[1]] = passage
    width = min(max_answer_len, length)
    spans = best_spans(torch.from_numpy(padded[0]), torch.from_numpy(padded[1]), width, min(count, length * width))
    sums, firsts, lasts = (tensor.numpy() for tensor in spans)
    scores = np.exp(sums)
    for row, real in enumerate(np.isfinite(sums).sum(axis=1).tolist()):
        yield scores[row, :real], firsts[row, :real], lasts[row, :real]


def _merge(
    example: Example, scores: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, options: SpanOptions
) -> list[Prediction]:
    """Token spans that cover the same characters are one answer, with the sum of their probabilities."""
    if options.align_to_words:
        words = example.words
        firsts, lasts = words.searchsorted(words[firsts]), words.searchsorted(words[lasts], "right") - 1
    spans = zip(example.offsets[firsts, 0].tolist(), example.offsets[lasts, 1].tolist(), strict=True)
    totals: dict[tuple[int, int], float] = {}
    answers: dict[tuple[int, int], Prediction] = {}
    for rank, (score, (start, end)) in enumerate(zip(scores.tolist(), spans, strict=True)):
        if len(answers) >= options.top_k and rank >= options.candidates:
            break
        total = totals[start, end] = min(totals.get((start, end), 0.0) + score, 1.0)
        # Some tokenizers keep whitespace. Of the spans that differ only in that, the best stands for all.
        trimmed = example.context[start:end].lstrip()
        start, text = end - len(trimmed), trimmed.rstrip()
        end = start + len(text)
        if text and ((start, end) not in answers or answers[start, end]["score"] < total):
            answers[start, end] = {"score": total, "start": start, "end": end, "answer": text}
    return list(answers.values())


def _best(answers: list[Prediction], no_answer: np.ndarray, options: SpanOptions) -> list[Prediction]:
    if options.handle_impossible_answer and (score := math.exp(no_answer.sum())) > 0:
        answers = [*answers, empty_answer(score)]
    return sorted(answers, key=lambda answer: answer["score"], reverse=True)[: options.top_k]
