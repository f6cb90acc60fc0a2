"""Call someone else's model as a pure function: the same inputs give the same logits, on any thread, every time."""

import copy
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

_RANDOM = {torch.rand, torch.randn, torch.randint, torch.randperm, torch.bernoulli, torch.multinomial, torch.normal}


def call_isolated(model: nn.Module, inputs: dict[str, torch.Tensor]) -> Any:
    """`model(**inputs)`, though BigBird swaps its own layers as it runs, and Reformer draws random numbers."""
    with _SeededDraws():
        return _twin(model, {})(**inputs)


def _twin(module: Any, configs: dict[int, Any]) -> Any:
    """A copy of a module's structure and settings that shares its tensors."""
    if module is None or not isinstance(module._modules, dict):  # a scripted module has none
        return module
    state = {name: value.copy() if isinstance(value, dict) else value for name, value in vars(module).items()}
    state["_modules"] = {name: _twin(child, configs) for name, child in module._modules.items()}
    if (config := state.get("config")) is not None:
        if id(config) not in configs:
            configs[id(config)] = copy.copy(config)
        state["config"] = configs[id(config)]
    twin = object.__new__(type(module))
    vars(twin).update(state)
    return twin


class _SeededDraws(TorchFunctionMode):
    """Gives this thread's random functions a generator of their own. Seeding torch's would disturb other threads."""

    def __init__(self) -> None:
        super().__init__()
        self.generators: dict[Any, torch.Generator] = {}

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func in _RANDOM and kwargs.get("generator") is None:
            device = kwargs.get("device") or getattr(args[0] if args else None, "device", "cpu")
            if device not in self.generators:
                self.generators[device] = torch.Generator(device).manual_seed(0)
            kwargs = kwargs | {"generator": self.generators[device]}
        return func(*args, **kwargs)
