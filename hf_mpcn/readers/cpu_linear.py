"""Dense layers on oneDNN. Torch gives float32 products to MKL, which runs at half the speed on AMD processors."""

import functools
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

_CPU_NAME = getattr(torch.cpu, "get_capabilities", dict[str, str])().get("cpu_name", "")
USE_ONEDNN = torch.backends.mkl.is_available() and "AMD" in _CPU_NAME
_MIN_MULTIPLICATIONS = 8_000_000  # a smaller product takes less time than preparing oneDNN does


def fast_linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`torch.nn.functional.linear`, for a matrix `weight`."""
    plain = torch.compiler.is_compiling() or torch.is_autocast_enabled("cpu")
    suited = USE_ONEDNN and not plain and input.is_cpu and input.dtype == weight.dtype == torch.float32
    if suited and input.numel() * len(weight) >= _MIN_MULTIPLICATIONS and _onednn_works():
        return _OneDnnLinear.apply(input.reshape(-1, input.shape[-1]), weight, bias).view(*input.shape[:-1], -1)
    return nn.functional.linear(input, weight, bias)


@functools.cache
def _onednn_works() -> bool:
    """Torch offers the operator under a private name only, so a release may drop or change it."""
    input, weight, bias = torch.arange(12, dtype=torch.float32, device="cpu").view(3, 2, 2)
    try:
        return torch.equal(_OneDnnLinear.apply(input, weight, bias[0]), input @ weight.T + bias[0])
    except Exception:
        return False


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return fast_linear(input, self.weight, self.bias)


class FastDenseLayers(TorchFunctionMode):
    """Within this block, on this thread, any model's plain dense layers use `fast_linear`. The model is not changed."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is nn.functional.linear and not kwargs and type(args[1]) is nn.Parameter and args[1].ndim == 2:
            return fast_linear(*args)
        return func(*args, **kwargs or {})


class _OneDnnLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(input, weight)
        if not (weight.is_contiguous() or weight.T.is_contiguous()):  # any other layout takes a very slow path
            weight = weight.contiguous()
        return torch.ops.mkldnn._linear_pointwise(input.contiguous(), weight, bias, "none", [], "")

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (input, weight), (for_input, for_weight, for_bias) = ctx.saved_tensors, ctx.needs_input_grad
        return (
            fast_linear(gradient, weight.T) if for_input else None,
            fast_linear(gradient.T, input.T) if for_weight else None,
            gradient.sum(0) if for_bias else None,
        )
