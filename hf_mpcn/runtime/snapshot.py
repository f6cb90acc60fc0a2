"""What a graph was made from, so that it never answers for a model that has changed since."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from xxhash import xxh3_128_digest

_SIMPLE = (bool, int, float, str, type(None))


class ChangedModelError(Exception):
    """The model is no longer the one in the snapshot."""


class Snapshot:
    """A model's modules, their settings and hooks, its config, and a digest of every tensor.

    Torch's version counters miss an edit through `.data` or numpy, so each check reads all the weights. The table of
    word vectors, which is most of them, is spared: graphs read it where it lies.
    """

    def __init__(self, model: Any) -> None:
        self.model = model
        self._settings = [(vars(owner), _copy(vars(owner))) for owner in (model.config, *model.modules())]
        self._tensors = [*model.parameters(), *model.buffers()]
        self._layout = self._find_layout()
        self._memory: list[Any] = []
        self.digests: list[bytes] = []

    def add_weights(self, table: Tensor) -> None:
        """Watch the values too, of all tensors but `table`. They must be on the CPU."""
        self._table, self._table_address = table, table.data_ptr()
        self._memory = [_memory(tensor) for tensor in self._tensors if tensor is not table]
        self.digests = list(map(xxh3_128_digest, self._memory))

    def check_table(self) -> None:
        """Before a graph runs. `share_memory()`, which multiprocessing calls, frees the memory that it would read."""
        if self._table.data_ptr() != self._table_address:
            raise ChangedModelError

    def check(self) -> None:
        try:
            same = all(now == then for now, then in self._settings)
        except (RuntimeError, ValueError):  # another tensor took one's place, and `==` gave no single truth
            same = False
        if not same or self._find_layout() != self._layout or list(map(xxh3_128_digest, self._memory)) != self.digests:
            raise ChangedModelError

    def _find_layout(self) -> list[Any]:
        places = ((tensor.data_ptr(), tensor.dtype, tensor.shape, tensor.stride()) for tensor in self._tensors)
        return [type(self.model).forward, *places]


def obstacle(model: Any) -> str | None:
    """Why no graph can stand for this model, if none can."""
    for name, module in model.named_modules():
        hooks = [*module._forward_pre_hooks.values(), *module._forward_hooks.values()]
        # transformers' own hooks only record what a caller asks to see.
        if any(not getattr(hook, "__module__", "").startswith("transformers.") for hook in hooks):
            return f"{name or 'it'} has a forward hook"
        for key, value in vars(module).items():
            if callable(value) and hasattr(type(module), key):
                return f"its {f'{name}.{key}'.lstrip('.')} was replaced"
    for tensor in (*model.parameters(), *model.buffers()):
        if tensor.device.type != "cpu":
            return f"it is on {tensor.device}, and ONNX Runtime is used on the CPU only"
        if tensor.is_floating_point() and tensor.dtype != torch.float32:
            return f"it has {tensor.dtype} weights, and was not loaded with dtype='float32'"
    return None


def outline(model: nn.Module) -> list[Any]:
    """A model's layers, their settings and their tensors' shapes, in a form that is the same in any process."""
    layers = [
        (name, type(module).__module__, type(module).__name__, _public_settings(module) if name else None)
        for name, module in model.named_modules()
    ]
    return [*layers, *((name, tuple(tensor.shape)) for name, tensor in model.state_dict().items())]


def _public_settings(module: nn.Module) -> dict[str, Any]:
    hidden = ("training", "name_or_path")
    return {key: _plain(value) for key, value in vars(module).items() if key[0] != "_" and key not in hidden}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value if isinstance(value, _SIMPLE) else getattr(value, "__qualname__", type(value).__name__)


def _copy(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value.copy() if isinstance(value, dict | list) else value for key, value in settings.items()}


def _memory(tensor: Tensor) -> np.ndarray:
    """The bytes that a tensor lies in, whatever its strides."""
    span = sum((size - 1) * stride for size, stride in zip(tensor.shape, tensor.stride(), strict=True)) + 1
    return tensor.detach().as_strided([span if tensor.numel() else 0], [1]).view(torch.uint8).numpy()
