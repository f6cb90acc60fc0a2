"""What the pipeline and the answerer without torch share: the back ends' names, the default, and the assistant."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from ..readers.pipeline_core import QuestionAnswerer
from ..readers.pipeline_inputs import Pair
from ..readers.pipeline_windows import Example
from ..registration import BUNDLED_READER

BUNDLED = Path(BUNDLED_READER)
WEIGHTS = "model.safetensors"
TORCH, ONNX, INT8 = BACKENDS = ("torch", "onnx", "onnx-int8")


def check_backend(backend: str | None) -> None:
    if backend is not None and backend not in BACKENDS:
        raise ValueError(f"backend is {backend!r}, but must be {TORCH!r}, {ONNX!r} or {INT8!r}.")


def has_bundled_weights(weights: Mapping[str, np.ndarray]) -> bool:
    """Only these are known to lose nothing as int8. A fine-tuned copy has their config, and may have their path."""
    with safe_open(BUNDLED / WEIGHTS, "numpy") as bundled:
        names = sorted(weights, key=lambda name: weights[name].size)
        return set(names) == set(bundled.keys()) and all(
            np.array_equal(weights[name], bundled.get_tensor(name)) for name in names
        )


class AssistedAnswerer(QuestionAnswerer):
    """An answerer that may have a small reader pick the sentences which it reads."""

    assistant: Any = None

    def add_assistant(self, assistant_model: Any) -> None:
        """`assistant_model` is a reader's folder or Hub id, another answerer, or None."""
        if assistant_model is not None:
            from .assistant import Assistant

            self.assistant = Assistant(assistant_model)

    def preprocess(self, input_: Sequence[Pair], **windowing: Any) -> list[Example]:
        def encode(pairs: Sequence[Pair]) -> list[Example]:
            return QuestionAnswerer.preprocess(self, pairs, **windowing)

        return encode(input_) if self.assistant is None else self.assistant.preprocess(input_, encode)
