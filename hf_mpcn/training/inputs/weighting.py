"""How often a file's windows come up in an epoch."""

import math
import random
from typing import Any

import torch
from transformers import TrainerCallback, TrainerState, TrainingArguments

from .features import Feature


class WeightedFeatures(torch.utils.data.Dataset[Feature], TrainerCallback):
    """Each epoch takes `weight` times as many features as there are, going on from where the last one stopped."""

    def __init__(self, features: list[Feature], weight: float, seed: int) -> None:
        self.count = math.ceil(weight * len(features))
        self.varies = bool(self.count % len(features))
        self.features = random.Random(seed).sample(features, len(features)) if self.varies else features
        self.epoch = torch.tensor(0).share_memory_()  # so that loader processes see it change

    def on_epoch_begin(self, args: TrainingArguments, state: TrainerState, *_: Any, **given: Any) -> None:
        self.epoch.fill_(int(state.epoch or 0))

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> Feature:
        return self.features[(int(self.epoch) * self.count + index) % len(self.features)]
