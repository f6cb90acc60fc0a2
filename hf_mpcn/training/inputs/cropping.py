"""Short passages for the early epochs. A question teaches most near its answer, and there it costs half as much."""

import dataclasses
import random
from typing import Any

import numpy as np
import torch
from torch.utils.data import ConcatDataset
from transformers import TrainerCallback, TrainerState, TrainingArguments

from .features import Feature
from .packing import ANSWER, PASSAGE, TOTAL
from .weighting import WeightedFeatures

WHOLE = -1


class CroppedFeatures(torch.utils.data.Dataset[Feature], TrainerCallback):
    """A part of the Trainer's `train_dataset`, and a callback. Each epoch in the first `share` draws new crops."""

    def __init__(self, files: list[WeightedFeatures], share: float, length: int, seed: int) -> None:
        self.files, self.features = files, ConcatDataset[Feature](files)
        self.share, self.length, self.seed = share, length, seed
        self.epoch = torch.tensor(WHOLE).share_memory_()  # so that loader processes see it change

    def on_epoch_begin(self, args: TrainingArguments, state: TrainerState, *_: Any, **given: Any) -> None:
        epoch = int(state.epoch or 0)
        for file in self.files:
            file.epoch.fill_(epoch)
        # Rounded down, so that any share below 1 ends on whole passages, and a run of one epoch has no others.
        self.epoch.fill_(epoch if epoch + 1 <= self.share * state.num_train_epochs else WHOLE)

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, index: int) -> Feature:
        if (epoch := int(self.epoch)) == WHOLE:
            return self.features[index]
        return crop(self.features[index], self.length, random.Random(f"{self.seed} {epoch} {index}"))

    def lengths(self) -> np.ndarray:
        """Those of this epoch's features, without making any."""
        sizes = np.concatenate([file.sizes() for file in self.files]).T
        is_cropped = (sizes[ANSWER] <= self.length) & (int(self.epoch) != WHOLE)
        return sizes[TOTAL] - is_cropped * np.maximum(sizes[PASSAGE] - self.length, 0)


def crop(feature: Feature, length: int, rng: random.Random) -> Feature:
    """`length` passage tokens, with the answer at least a quarter of that from each cut where there is room."""
    window = feature["input_ids"]
    first, last = feature["start_positions"] - window.position, feature["end_positions"] - window.position
    spare = len(window.tokens) - length
    if spare <= 0 or last - first >= length:
        return feature
    if first < 0:  # it has no answer
        cut, shift = rng.randint(0, spare), 0
    else:
        margin = min(length // 4, (length - 1 - last + first) // 2)
        cut = shift = min(max(rng.randint(last + 1 + margin - length, first - margin), 0), spare)
    kept = slice(cut, cut + length)
    return {
        "input_ids": dataclasses.replace(window, tokens=window.tokens[kept], first=window.first + cut),
        "start_positions": feature["start_positions"] - shift,
        "end_positions": feature["end_positions"] - shift,
        **({"teacher_logits": feature["teacher_logits"][:, kept]} if "teacher_logits" in feature else {}),
    }
