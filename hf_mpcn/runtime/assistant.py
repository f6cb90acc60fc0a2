"""A small reader finds the few sentences of a long text that matter, and a transformer reads only those."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..readers.pipeline_inputs import Pair
from ..readers.pipeline_spans import log_sum_exp, stitch_windows
from ..readers.pipeline_windows import Example, batches_by_length
from ..search.passages import trimmed
from ..search.sentences import SENTENCE_BREAK

SENTENCES = 5  # each is read with the one before it
LONGEST_SENTENCE = 64  # tokens; text without full stops is cut into runs of this many
GROUP_TOKENS = 1_000_000  # the helper's logits are freed this often
SURELY_LONG = 200_000  # characters; spares tokenizing a text only to learn that it needs several windows


class Assistant:
    """What `assistant_model=` makes. That is a reader's folder or Hub id, or a pipeline that is loaded already."""

    def __init__(self, assistant_model: Any) -> None:
        if isinstance(assistant_model, str | os.PathLike):
            from ..predicting import load_answerer

            assistant_model = load_answerer(os.fspath(assistant_model))
        if not callable(getattr(assistant_model, "settings", None)):
            raise TypeError(
                "assistant_model must be a reader's folder, its Hub id or its pipeline, not a "
                f"{type(assistant_model).__name__}. Pass hf_mpcn.BUNDLED_READER."
            )
        self.helper = assistant_model

    def preprocess(self, pairs: Sequence[Pair], encode: Callable[[Sequence[Pair]], list[Example]]) -> list[Example]:
        """The large model's examples, which `encode` makes.

        Those on a text of several windows hold only excerpts, while their offsets point into the whole text.
        """
        short = [place for place, (_, text) in enumerate(pairs) if len(text) < SURELY_LONG]
        whole = encode([pairs[place] for place in short])
        examples = {place: example for place, example in zip(short, whole, strict=True) if len(example.windows) <= 1}
        if long := [place for place in range(len(pairs)) if place not in examples]:
            picked = dict(zip(long, self._pick([pairs[place] for place in long]), strict=True))
            excerpts = [(pairs[place][0], " ".join(pairs[place][1][a:b] for a, b in picked[place])) for place in long]
            for place, example in zip(long, encode(excerpts), strict=True):
                examples[place] = _in_context(example, pairs[place][1], picked[place])
        return [examples[place] for place in range(len(pairs))]

    def _pick(self, pairs: Sequence[Pair]) -> list[list[tuple[int, int]]]:
        """For each pair, the characters of the runs of sentences to read, in order."""
        examples = self.helper.preprocess(pairs)
        distinct = {example.context: example for example in examples if example.windows}
        sentences = {context: _sentence_starts(example) for context, example in distinct.items()}
        picked: list[list[tuple[int, int]]] = [[] for _ in pairs]
        for batch in batches_by_length([len(example.offsets) for example in examples], GROUP_TOKENS):
            group = [examples[place] for place in batch]
            documents = stitch_windows(group, self.helper.forward(group)["logits"])
            for place, example, logits in zip(batch, group, documents, strict=True):
                if example.windows:
                    picked[place] = _likeliest_runs(example, logits[:, 1:], sentences[example.context])
        return picked


def _sentence_starts(example: Example) -> np.ndarray:
    """Each sentence's first token."""
    breaks = [found.end() for found in SENTENCE_BREAK.finditer(example.context)]
    tokens = len(example.offsets)
    starts = np.unique([0, *example.offsets[:, 1].searchsorted(breaks, "right").tolist(), tokens]).tolist()
    cut = []
    for first, after in pairwise(starts):
        parts = -(-(after - first) // LONGEST_SENTENCE)
        cut += [first + (after - first) * part // parts for part in range(parts)]
    return np.array(cut)


def _likeliest_runs(example: Example, logits: np.ndarray, starts: np.ndarray) -> list[tuple[int, int]]:
    mass = np.add.reduceat(np.exp(logits - log_sum_exp(logits)).sum(axis=0), starts)
    best = (-mass).argsort(kind="stable")[:SENTENCES]
    chosen = np.zeros(len(starts), np.int8)
    chosen[best] = chosen[np.maximum(best - 1, 0)] = 1
    edges = np.append(starts, len(example.offsets))[np.flatnonzero(np.diff(chosen, prepend=0, append=0))]
    runs = zip(example.offsets[edges[::2], 0].tolist(), example.offsets[edges[1::2] - 1, 1].tolist(), strict=True)
    return [span for run in runs for span in trimmed(example.context, *run)]  # a line break can be a token


def _in_context(excerpt: Example, context: str, runs: list[tuple[int, int]]) -> Example:
    """The example on `runs` joined by spaces, as one on `context`. A space stands for the start of the run after it."""
    if not excerpt.windows:
        return replace(excerpt, context=context)
    places = np.concatenate([np.r_[start, start:end] for start, end in runs])[1:]
    starts, ends = excerpt.offsets.T
    offsets = np.stack([places.take(starts, mode="clip"), places.take(ends - 1, mode="clip") + 1], axis=1)
    breaks = offsets[:, 1].searchsorted([start for start, _ in runs[1:]], "right").tolist()
    return replace(excerpt, context=context, offsets=offsets, breaks=breaks)
