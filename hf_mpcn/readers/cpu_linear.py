"""Dense layers on oneDNN. Torch gives float32 products to MKL, which runs at half the speed on AMD processors."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

AVAILABLE = torch.backends.mkl.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")
USE_ONEDNN = AVAILABLE and "AMD" in getattr(torch.cpu, "get_capabilities", dict[str, str])().get("cpu_name", "")
_WORTHWHILE = 8_000_000  # multiplications; a smaller product takes less time than preparing oneDNN does


def product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    """`left @ right + bias`, for a matrix `right`."""
    plain = torch.jit.is_tracing() or torch.compiler.is_compiling() or torch.is_autocast_enabled("cpu")
    suited = USE_ONEDNN and not plain and left.is_cpu and left.dtype == right.dtype == torch.float32
    if suited and left.numel() * right.shape[1] >= _WORTHWHILE:
        return _Product.apply(left.reshape(-1, len(right)), right, bias).view(*left.shape[:-1], -1)
    return nn.functional.linear(left, right.T, bias)


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return product(input, self.weight.T, self.bias)


class FastDenseLayers(TorchFunctionMode):
    """Within this block, on this thread, any model's plain dense layers use `product`. The model is not changed."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is nn.functional.linear and not kwargs and type(args[1]) is nn.Parameter and args[1].ndim == 2:
            return product(args[0], args[1].T, *args[2:])
        return func(*args, **kwargs or {})


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, left: Tensor, right: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(left, right)
        if not (right.is_contiguous() or right.T.is_contiguous()):  # any other layout takes a very slow path
            right = right.contiguous()
        return torch.ops.mkldnn._linear_pointwise(left.contiguous(), right.T, bias, "none", [], "")

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (left, right), (for_left, for_right, for_bias) = ctx.saved_tensors, ctx.needs_input_grad
        return (
            product(gradient, right.T) if for_left else None,
            product(left.T, gradient) if for_right else None,
            gradient.sum(0) if for_bias else None,
        )
