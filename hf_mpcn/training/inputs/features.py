"""From rows to what the Trainer batches: windows, labelled with the answer's first and last token."""

import dataclasses
import logging
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import PreTrainedTokenizerBase

from ...data.rows import GoldAnswer, Row
from ...readers.layers import MASKED
from ...readers.model_traits import can_abstain, is_reader
from ...readers.pipeline_windows import Example, Window, WindowEncoder
from ..distillation.soft_labels import SoftLabel, StoredLabel, Tokens

logger = logging.getLogger(__name__)

Feature = dict[str, Any]
Span = tuple[int, int]  # the first token and the last
NO_ANSWER, IGNORED = -1, -100  # a feature's positions, where it has no span
_BEYOND = 1 << 30  # every model's loss skips a position past the end
LONGEST_ANSWER = 2048  # tokens; a window of its own for more would fill the memory


class Tally(NamedTuple):
    """What became of some training rows."""

    counts: Counter[str]
    unusable: list[str]  # the ids of answerable rows

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        total = cls(Counter(), [])
        for tally in tallies:
            total.counts.update(tally.counts)
            total.unusable.extend(tally.unusable)
        return total

    def report(self) -> None:
        counts = self.counts
        for row_id in self.unusable[:5]:
            logger.warning("Row %s is left out: no window can hold its answer, or it has no token.", row_id)
        logger.info(
            "Training rows dropped: %d for a long passage, %d for a long question, %d with no token span for the "
            "answer. Inexact answers widened to whole tokens: %d.",
            *(counts[name] for name in ("passage", "question", "unusable", "widened")),
        )
        if counts["rows"] and not counts["windows"]:
            raise ValueError(
                f"None of the {counts['rows']} training rows is usable: {counts['passage']} exceed "
                f"--max_train_passage_len, {counts['question']} exceed --max_train_question_len, and "
                f"{counts['unusable']} have no answer token."
            )


class Features:
    """Makes a model's features with the pipeline's own windows, and is their data collator."""

    def __init__(self, config: Any, tokenizer: PreTrainedTokenizerBase) -> None:
        self.config = config
        self.encoder = WindowEncoder(config, tokenizer)
        self.has_breaks: bool = is_reader(config) and config.line_breaks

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

    def for_training(self, rows: Sequence[Row], *caps: Any, **options: Any) -> list[Feature]:
        """The windows that have something to teach, from the rows within `tallied`'s caps. The log counts the rest."""
        features, tally = self.tallied(rows, *caps, **options)
        tally.report()
        return features

    def tallied(
        self,
        rows: Sequence[Row],
        max_passage_len: int | None = None,
        max_question_len: int | None = None,
        cut_long_questions: bool = False,
        soft_labels: Mapping[str, SoftLabel] | None = None,
        max_empty_windows: int | None = 1,
    ) -> tuple[list[Feature], Tally]:
        """The training windows, with a teacher's logits from the row itself or else from `soft_labels`, by its id."""
        options = (
            {"max_question_len": max_question_len + (not cut_long_questions), "keep_start": True}
            if max_question_len
            else {}
        )
        features, counts, unusable = list[Feature](), Counter(rows=len(rows)), []
        most_empty = max_empty_windows if can_abstain(self.config) else 0
        passages: dict[str, Tokens] = {}
        for row, example in zip(rows, self.encode(rows, **options), strict=True):
            span = token_span(row.answers[0], example) if row.answers else None
            if max_passage_len and len(example.offsets) > max_passage_len:
                counts["passage"] += 1
            elif max_question_len and example.windows and self._question_len(example) > max_question_len:
                counts["question"] += 1
            elif usable := self._training_windows(row, span, example, most_empty):
                features += usable
                if not span:
                    continue
                counts["widened"] += not _is_exact(row.answers[0], span, example)
                if label := StoredLabel(row.soft_label) if row.soft_label else (soft_labels or {}).get(row.id):
                    if row.context not in passages:
                        passages[row.context] = Tokens(row.context, example.offsets, self.has_breaks)
                    _add_logits(usable, passages[row.context].logits(label, row.answers[0].start))
            else:
                counts["unusable"] += 1
                unusable += [row.id] if row.answers else []
        counts["windows"] = len(features)
        return features, Tally(counts, unusable)

    def _question_len(self, example: Example) -> int:
        window = example.windows[0]
        return len(window) - len(window.tokens) - sum(special.shape[1] for special in self.encoder.specials)

    def _training_windows(self, row: Row, span: Span | None, example: Example, most: int | None) -> list[Feature]:
        """The windows with the answer, and a few without. All of a long text's would teach a reader to abstain."""
        features = [_feature(window, span) for window in example.windows]
        if len(features) == 1 and features[0]["start_positions"] >= 0:
            return features
        if span and not any(feature["start_positions"] >= 0 for feature in features):
            first, last = span
            room = len(example.windows[0].tokens) if self.encoder.max_seq_len and example.windows else LONGEST_ANSWER
            if not 0 <= last - first < room:
                return []
            margin = min(self.encoder.overlap, room - (last + 1 - first)) // 2
            features.append(_feature(_around(first, last, example, margin), (first, last)))
        empty = [place for place, feature in enumerate(features) if feature["start_positions"] == NO_ANSWER]
        kept = set(random.Random(row.id).sample(empty, most) if most is not None and len(empty) > most else empty)
        return [feature for place, feature in enumerate(features) if feature["start_positions"] >= 0 or place in kept]


def token_span(answer: GoldAnswer, example: Example) -> Span:
    """The first and last of the fewest tokens that cover the answer. The first is the larger if none does."""
    first = example.offsets[:, 1].searchsorted(answer.start, "right")
    last = example.offsets[:, 0].searchsorted(answer.start + len(answer.text)) - 1
    return int(first), int(last)


def labelled(row: Row, example: Example) -> list[Feature]:
    """A feature for each window. One without the row's first answer is labelled as having none."""
    span = token_span(row.answers[0], example) if row.answers else None
    return [_feature(window, span) for window in example.windows]


def _feature(window: Window, span: Span | None) -> Feature:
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


def _positions(span: Span, window: Window) -> tuple[int, int]:
    first, last = span[0] - window.first, span[1] - window.first
    if 0 <= first <= last < len(window.tokens):
        return window.position + first, window.position + last
    elsewhere = first <= last and (last < 0 or first >= len(window.tokens))
    return (NO_ANSWER, NO_ANSWER) if elsewhere else (IGNORED, IGNORED)


def _is_exact(answer: GoldAnswer, span: Span, example: Example) -> bool:
    first, last = span
    return example.context[example.offsets[first, 0] : example.offsets[last, 1]].strip() == answer.text.strip()
