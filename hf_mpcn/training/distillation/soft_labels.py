"""A teacher's logits, carried to the tokens of the model that learns from them."""

from typing import NamedTuple

import numpy as np

from ...data.soft_labels import HEADER
from ...readers.layers import MASKED

# The logit of the tokens that a stored label does not list. At temperature 2, 200 of them hold 2.5% at most.
HIGHEST_FLOOR, FLOOR_GAP = -18.0, 3.0
LOWEST = -1000.0  # as good as impossible, and still above MASKED


class SoftLabel(NamedTuple):
    """Characters count from the row's first answer, so a label still fits its passage when that is set among others."""

    offsets: np.ndarray  # (teacher tokens, 2)
    logits: np.ndarray  # (2, teacher tokens)

    def on_tokens(self, offsets: np.ndarray, answer_start: int) -> np.ndarray:
        """(2, tokens) logits for another tokenizer's `offsets`. Where several teacher tokens meet, the best counts."""
        starts, ends = (self.offsets + answer_start).T
        places = offsets[:, 1].searchsorted(starts, "right"), offsets[:, 0].searchsorted(ends) - 1
        covers = places[0] <= places[1]  # a token of whitespace does not
        logits = np.full((2, len(offsets)), MASKED, np.float32)
        for side in range(2):
            np.maximum.at(logits[side], places[side][covers], self.logits[side, covers].astype(np.float32))
        return logits.astype(np.float16)


class StoredLabel(NamedTuple):
    """A row's own label, which lists only the teacher's best few places."""

    packed: bytes

    def on_tokens(self, offsets: np.ndarray, answer_start: int) -> np.ndarray:
        """As `SoftLabel` gives them, with a floor for every token that is not listed."""
        view = memoryview(self.packed)
        numbers = view.cast("i")
        count, ends = (len(numbers) - HEADER) // 2, numbers[0]  # `ends` is where the ends begin
        characters = np.frombuffer(view, np.int32, count, 4 * HEADER) + (answer_start - numbers[1])
        listed = view.cast("f")[HEADER + count :].tolist()
        sides = (
            (offsets[:, 1].searchsorted(characters[:ends], "right"), listed[:ends]),
            (offsets[:, 0].searchsorted(characters[ends:]) - 1, listed[ends:]),
        )
        logits = np.empty((2, len(offsets) + 1), np.float16)  # a place before or after all tokens lands in the last
        for side, (places, values) in zip(logits, sides, strict=True):
            side.fill(max(min(min(values) - FLOOR_GAP, max(values) + HIGHEST_FLOOR), LOWEST))
            for value, place in sorted(zip(values, places.tolist(), strict=True)):  # the best is written last
                side[place] = value if value > LOWEST else LOWEST
        return logits[:, :-1]


class Tokens:
    """A passage's tokens. With `has_breaks`, some may stand for whitespace, where no answer starts or ends."""

    def __init__(self, context: str, offsets: np.ndarray, has_breaks: bool) -> None:
        self.count, self.offsets, self.words = len(offsets), offsets, None
        if has_breaks:
            words = [place for place, (start, end) in enumerate(offsets.tolist()) if context[start:end].strip()]
            if 0 < len(words) < len(offsets):
                self.words, self.offsets = np.array(words), offsets[words]

    def logits(self, label: SoftLabel | StoredLabel, answer_start: int) -> np.ndarray:
        """(2, tokens). A teacher's token may begin with a space, yet its logit belongs to the word."""
        on_words = label.on_tokens(self.offsets, answer_start)
        if self.words is None:
            return on_words
        scores = on_words.astype(np.float32)
        logits = np.empty((2, self.count), np.float16)
        logits[:] = np.where(scores == MASKED, scores.max(), scores).min(1, keepdims=True)
        logits[:, self.words] = on_words
        return logits
