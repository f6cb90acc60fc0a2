"""Features as a few flat arrays. Millions of objects would be slow to send between processes, and to collect."""

from collections.abc import Sequence

import numpy as np
import torch

from ...readers.pipeline_windows import Window
from .features import Feature

TOTAL, PASSAGE, ANSWER = range(3)  # the columns of `sizes`


class PackedFeatures(torch.utils.data.Dataset[Feature]):
    """Gives back the features that it was made from. `sizes` has each one's length, its passage's and its answer's."""

    def __init__(self, features: Sequence[Feature]) -> None:
        windows = [feature["input_ids"] for feature in features]
        self.ids, parts = _pooled([part for window in windows for part in (window.head, window.tokens, window.tail)])
        self.logits, self.repeats, runs = _runs([feature.get("teacher_logits") for feature in features])
        numbers = [
            (window.first, window.no_answer, feature["start_positions"], feature["end_positions"])
            for window, feature in zip(windows, features, strict=True)
        ]
        self.table = np.hstack([parts.reshape(-1, 6), runs, np.array(numbers)]).astype(np.int32)
        head, passage, tail = np.diff(parts).reshape(-1, 3).T
        answer = self.table[:, -1] - self.table[:, -2] + 1
        self.sizes = np.stack([(head + tail) // 2 + passage, passage, answer], 1).astype(np.int32)

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, index: int) -> Feature:
        *spans, first, no_answer, start, end = self.table[index].tolist()
        head, tokens, tail, runs = map(slice, spans[::2], spans[1::2])
        window = Window(
            self.ids[head].reshape(2, -1), self.ids[tokens], self.ids[tail].reshape(2, -1), first, no_answer
        )
        feature = {"input_ids": window, "start_positions": start, "end_positions": end}
        if runs.start < runs.stop:
            feature["teacher_logits"] = self.logits[runs].repeat(self.repeats[runs]).reshape(2, -1)
        return feature


def _pooled(arrays: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The arrays end to end, a shared one once, and where each starts and stops: (arrays, 2)."""
    _, firsts, places = np.unique(np.fromiter(map(id, arrays), np.uint64), return_index=True, return_inverse=True)
    distinct = [arrays[first] for first in firsts.tolist()]
    return _narrow(np.concatenate(distinct, axis=None)), _spans([array.size for array in distinct])[places]


def _runs(arrays: list[np.ndarray | None]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Runs of equal logits, which most of a stored label is: their values, their lengths, and each array's runs."""
    spans = _spans([0 if array is None else array.size for array in arrays])
    flat = np.concatenate([np.empty(0, np.float16), *(array for array in arrays if array is not None)], axis=None)
    bits = flat.view(f"u{flat.itemsize}")  # numpy compares half floats slowly
    is_first = np.ones(len(flat) + 1, bool)
    is_first[1:-1] = bits[1:] != bits[:-1]
    is_first[spans[:, 0]] = True
    firsts = np.flatnonzero(is_first)
    return flat[firsts[:-1]], _narrow(np.diff(firsts)), firsts.searchsorted(spans)


def _spans(sizes: list[int]) -> np.ndarray:
    stops = np.cumsum(sizes)
    return np.stack([stops - sizes, stops], 1)


def _narrow(counts: np.ndarray) -> np.ndarray:
    return counts.astype(np.uint16 if counts.max(initial=0) < 1 << 16 else np.int32)
