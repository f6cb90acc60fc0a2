"""From rows to what the Trainer batches: windows, labelled with the answer's first and last token."""

import dataclasses
import logging
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from transformers import PreTrainedTokenizerBase

from ...data.rows import GoldAnswer, Row
from ...readers.layers import MASKED
from ...readers.model_traits import can_abstain
from ...readers.pipeline_windows import Example, Window, WindowEncoder
from ..distillation.teacher import SoftLabel

logger = logging.getLogger(__name__)

Feature = dict[str, Any]
NO_ANSWER, IGNORED = -1, -100  # a feature's positions, where it has no span
_BEYOND = 1 << 30  # every model's loss skips a position past the end
LONGEST_ANSWER = 2048  # tokens; a window of its own for more would fill the memory


class Features:
    """Makes a model's features with the pipeline's own windows, and is their data collator."""

    def __init__(self, config: Any, tokenizer: PreTrainedTokenizerBase) -> None:
        self.config = config
        self.encoder = WindowEncoder(config, tokenizer)

    def __call__(self, features: Sequence[Feature]) -> dict[str, torch.Tensor]:
        arrays = self.encoder.collate([feature["input_ids"] for feature in features])
        batch = {name: torch.from_numpy(array) for name, array in arrays.items()}
        for name in ("start_positions", "end_positions"):
            batch[name] = torch.tensor([_label(feature[name], feature["input_ids"]) for feature in features])
        if any("is_rehearsal" in feature for feature in features):
            batch["is_rehearsal"] = torch.tensor(["is_rehearsal" in feature for feature in features])
        if any("teacher_logits" in feature for feature in features):
            batch["teacher_logits"] = _padded_logits(features, batch["input_ids"].shape[1])
        return batch

    def encode(self, rows: Sequence[Row], **options: Any) -> list[Example]:
        return self.encoder.encode([row.question for row in rows], [row.context for row in rows], **options)

    def for_training(
        self,
        rows: Sequence[Row],
        max_passage_len: int | None = None,
        max_question_len: int | None = None,
        cut_long_questions: bool = False,
        soft_labels: Mapping[str, SoftLabel] | None = None,
        max_empty_windows: int | None = 1,
    ) -> list[Feature]:
        """The windows that have something to teach, from the rows within the caps. The log counts the rest."""
        options = (
            {"max_question_len": max_question_len + (not cut_long_questions), "keep_start": True}
            if max_question_len
            else {}
        )
        features, counts = [], Counter[str]()
        for row, example in zip(rows, self.encode(rows, **options), strict=True):
            if max_passage_len and len(example.offsets) > max_passage_len:
                counts["passage"] += 1
            elif max_question_len and example.windows and self._question_len(example) > max_question_len:
                counts["question"] += 1
            elif usable := self._training_windows(row, example, max_empty_windows):
                features += usable
                if soft_labels and row.id in soft_labels:
                    _add_logits(usable, soft_labels[row.id].on_tokens(example.offsets, row.answers[0].start))
                counts["widened"] += bool(row.answers) and not _is_exact(row.answers[0], example)
            else:
                counts["unusable"] += 1
                if row.answers and counts["unusable"] <= 5:
                    logger.warning("Row %s is left out: no window can hold its answer, or it has no token.", row.id)
        logger.info(
            "Training rows dropped: %d for a long passage, %d for a long question, %d with no token span for the "
            "answer. Inexact answers widened to whole tokens: %d.",
            *(counts[name] for name in ("passage", "question", "unusable", "widened")),
        )
        if rows and not features:
            raise ValueError(
                f"None of the {len(rows)} training rows is usable: {counts['passage']} exceed --max_train_passage_len, "
                f"{counts['question']} exceed --max_train_question_len, and {counts['unusable']} have no answer token."
            )
        return features

    def _question_len(self, example: Example) -> int:
        window = example.windows[0]
        return len(window) - len(window.tokens) - sum(special.shape[1] for special in self.encoder.specials)

    def _training_windows(self, row: Row, example: Example, max_empty_windows: int | None) -> list[Feature]:
        """The windows with the answer, and a few without. All of a long text's would teach a reader to abstain."""
        features = labelled(row, example)
        if row.answers and not any(feature["start_positions"] >= 0 for feature in features):
            first, last = token_span(row.answers[0], example)
            room = len(example.windows[0].tokens) if self.encoder.max_seq_len and example.windows else LONGEST_ANSWER
            if not 0 <= last - first < room:
                return []
            margin = min(self.encoder.overlap, room - (last + 1 - first)) // 2
            features.append(_feature(_around(first, last, example, margin), (first, last)))
        empty = [place for place, feature in enumerate(features) if feature["start_positions"] == NO_ANSWER]
        most = max_empty_windows if can_abstain(self.config) else 0
        kept = set(random.Random(row.id).sample(empty, most) if most is not None and len(empty) > most else empty)
        return [feature for place, feature in enumerate(features) if feature["start_positions"] >= 0 or place in kept]


def token_span(answer: GoldAnswer, example: Example) -> tuple[int, int]:
    """The first and last of the fewest tokens that cover the answer. The first is the larger if none does."""
    first = example.offsets[:, 1].searchsorted(answer.start, "right")
    last = example.offsets[:, 0].searchsorted(answer.start + len(answer.text)) - 1
    return int(first), int(last)


def labelled(row: Row, example: Example) -> list[Feature]:
    """A feature for each window. One without the row's first answer is labelled as having none."""
    span = token_span(row.answers[0], example) if row.answers else None
    return [_feature(window, span) for window in example.windows]


def _feature(window: Window, span: tuple[int, int] | None) -> Feature:
    start, end = _positions(span, window) if span else (NO_ANSWER, NO_ANSWER)
    # The window stands in for its ids until it is collated. The Trainer groups by its length.
    return {"input_ids": window, "start_positions": start, "end_positions": end}


def _label(position: int, window: Window) -> int:
    return {NO_ANSWER: window.no_answer % len(window), IGNORED: _BEYOND}.get(position, position)


def _around(first: int, last: int, example: Example, margin: int) -> Window:
    """A window of its own for an answer that every other one cuts."""
    ids = np.empty(len(example.offsets), np.int32)
    for window in example.windows:
        ids[window.first : window.first + len(window.tokens)] = window.tokens
    begin = max(first - margin, 0)
    return dataclasses.replace(example.windows[0], tokens=ids[begin : last + 1 + margin], first=begin)


def _add_logits(features: list[Feature], logits: np.ndarray) -> None:
    for feature in features:
        if feature["start_positions"] >= 0:  # in any other window, the teacher's best guess is wrong
            window = feature["input_ids"]
            feature["teacher_logits"] = logits[:, window.first : window.first + len(window.tokens)]


def _padded_logits(features: Sequence[Feature], length: int) -> torch.Tensor:
    """(batch, 2, position), and MASKED wherever the teacher gave no score."""
    padded = np.full((len(features), 2, length), MASKED, np.float32)
    for row, feature in zip(padded, features, strict=True):
        if "teacher_logits" in feature:
            window = feature["input_ids"]
            row[:, window.position : window.position + len(window.tokens)] = feature["teacher_logits"]
    return torch.from_numpy(padded)


def _positions(span: tuple[int, int], window: Window) -> tuple[int, int]:
    first, last = span[0] - window.first, span[1] - window.first
    if 0 <= first <= last < len(window.tokens):
        return window.position + first, window.position + last
    elsewhere = first <= last and (last < 0 or first >= len(window.tokens))
    return (NO_ANSWER, NO_ANSWER) if elsewhere else (IGNORED, IGNORED)


def _is_exact(answer: GoldAnswer, example: Example) -> bool:
    first, last = token_span(answer, example)
    return example.context[example.offsets[first, 0] : example.offsets[last, 1]].strip() == answer.text.strip()
