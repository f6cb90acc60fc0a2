"""From rows to what the Trainer batches: windows, labelled with the answer's first and last token."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from transformers import PreTrainedTokenizerBase

from ..configuration_reader import ReaderConfig
from ..data.rows import Answer, Row
from ..layers import MASKED
from ..windows import Example, Window, WindowEncoder
from .teacher import SoftLabel

logger = logging.getLogger(__name__)

Feature = dict[str, Any]
IGNORED = -100


class Features:
    """Makes a reader's features with the pipeline's own windows, and is their data collator."""

    def __init__(self, config: ReaderConfig, tokenizer: PreTrainedTokenizerBase) -> None:
        self.config = config
        self.encoder = WindowEncoder(config, tokenizer)

    def __call__(self, features: Sequence[Feature]) -> dict[str, torch.Tensor]:
        batch = self.encoder.collate([feature["input_ids"] for feature in features])
        for name in ("start_positions", "end_positions"):
            batch[name] = torch.tensor([feature[name] for feature in features])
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
    ) -> list[Feature]:
        """The windows that have something to teach, from the rows within the caps. The log counts the rest."""
        options = {"max_question_len": max_question_len + (not cut_long_questions)} if max_question_len else {}
        features, counts = [], Counter[str]()
        for row, example in zip(rows, self.encode(rows, **options), strict=True):
            if max_passage_len and len(example.offsets) > max_passage_len:
                counts["passage"] += 1
            elif max_question_len and example.windows and example.windows[0].position - 2 > max_question_len:
                counts["question"] += 1
            elif usable := [feature for feature in labelled(row, example) if self._teaches(feature)]:
                features += usable
                if soft_labels and row.id in soft_labels:
                    _add_logits(usable, soft_labels[row.id].on_tokens(example.offsets, row.answers[0].start))
                counts["widened"] += bool(row.answers) and not _is_exact(row.answers[0], example)
            else:
                counts["unusable"] += 1
        logger.info(
            "Training rows dropped: %d for a long passage, %d for a long question, %d with no token span for the "
            "answer. Inexact answers widened to whole tokens: %d.",
            *(counts[name] for name in ("passage", "question", "unusable", "widened")),
        )
        if rows and not features:
            raise ValueError(
                f"None of the {len(rows)} training rows is usable: {counts['passage']} pass --max_train_passage_len, "
                f"{counts['question']} pass --max_train_question_len, and {counts['unusable']} have no answer token."
            )
        return features

    def _teaches(self, feature: Feature) -> bool:
        return feature["start_positions"] >= (0 if self.config.no_answer else 1)


def token_span(answer: Answer, example: Example) -> tuple[int, int]:
    """The first and last of the fewest tokens that cover the answer. The first is the larger if none does."""
    first = example.offsets[:, 1].searchsorted(answer.start, "right")
    last = example.offsets[:, 0].searchsorted(answer.start + len(answer.text)) - 1
    return int(first), int(last)


def labelled(row: Row, example: Example) -> list[Feature]:
    """A feature for each window. One without the row's first answer points at [CLS]."""
    span = token_span(row.answers[0], example) if row.answers else None
    features = []
    for window in example.windows:
        start, end = _positions(span, window) if span else (0, 0)
        # The window stands in for its ids until it is collated. The Trainer groups by its length.
        features.append({"input_ids": window, "start_positions": start, "end_positions": end})
    return features


def _add_logits(features: list[Feature], logits: np.ndarray) -> None:
    for feature in features:
        if feature["start_positions"] > 0:  # in any other window, the teacher's best guess is wrong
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
    return (0, 0) if elsewhere else (IGNORED, IGNORED)


def _is_exact(answer: Answer, example: Example) -> bool:
    first, last = token_span(answer, example)
    return example.context[example.offsets[first, 0] : example.offsets[last, 1]] == answer.text.strip()
