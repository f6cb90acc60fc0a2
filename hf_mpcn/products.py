"""Dense layers on oneDNN. Torch gives float32 products to MKL, which runs at half the speed on AMD processors."""

from typing import Any

import torch
from torch import Tensor, nn

_AVAILABLE = torch.backends.mkl.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")
_WORTHWHILE = 8_000_000  # multiplications; a smaller product takes less time than preparing oneDNN does


def product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    """`left @ right + bias`, for a matrix `right`."""
    plain = torch.jit.is_tracing() or torch.compiler.is_compiling() or torch.is_autocast_enabled("cpu")
    suited = _AVAILABLE and not plain and left.is_cpu and left.dtype == right.dtype == torch.float32
    if suited and left.numel() * right.shape[1] >= _WORTHWHILE:
        return _Product.apply(left.flatten(0, -2), right, bias).unflatten(0, left.shape[:-1])
    return nn.functional.linear(left, right.T, bias)


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return product(input, self.weight.T, self.bias)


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
