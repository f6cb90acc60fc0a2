"""How often a file's windows come up in an epoch."""

import math
import random
from typing import Any

import numpy as np
import torch
from torch.utils.data import ConcatDataset

from .features import Feature
from .packing import PackedFeatures

MOST_SAMPLED = 100_000  # `random` takes a second to shuffle a million


class WeightedFeatures(torch.utils.data.Dataset[Feature]):
    """Each epoch takes `weight` times as many features as there are, going on from where the last one stopped."""

    def __init__(self, parts: list[PackedFeatures], weight: float, seed: int) -> None:
        self.features = ConcatDataset[Feature](parts)
        self.count = math.ceil(weight * len(self.features))
        self.varies = bool(self.count % len(self.features))
        self.order = _shuffled(len(self.features), seed) if self.varies else np.arange(len(self.features))
        self._sizes = np.concatenate([part.sizes for part in parts])[self.order]
        self.epoch = torch.tensor(0).share_memory_()  # so that loader processes see it change

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> Feature:
        return self.features[int(self.order[self._place(index)])]

    def sizes(self) -> np.ndarray:
        """Those of this epoch's features, as `PackedFeatures` has them."""
        return self._sizes.take(self._place(np.arange(self.count)), axis=0)

    def _place(self, index: Any) -> Any:
        return (int(self.epoch) * self.count + index) % len(self.order)


def _shuffled(count: int, seed: int) -> np.ndarray:
    if count > MOST_SAMPLED:
        return np.random.default_rng(seed).permutation(count)
    return np.array(random.Random(seed).sample(range(count), count))
