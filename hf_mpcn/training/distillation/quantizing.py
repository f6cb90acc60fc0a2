"""Run a teacher in the lowest precision that the processor has instructions for."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

NARROWEST = 64  # a narrower layer, such as the one that gives the logits, gains nothing


def quantize(model: PreTrainedModel) -> None:
    """In place: dense layers to int8 and the rest to bfloat16. Either is slower than float32 where it is emulated."""
    if not torch.cpu.get_capabilities().get("avx512_vnni"):
        return
    model.float()  # float16 cannot hold the sums
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is nn.Linear and min(child.weight.shape) >= NARROWEST:
                setattr(parent, name, Int8Linear(child))
    if torch.cpu.get_capabilities().get("avx512_bf16"):
        model.bfloat16().set_attn_implementation("eager")  # the fused one misses oneDNN, and is slower


class Int8Linear(nn.Module):
    """Each token has a scale of its own, so its result does not depend on the rest of its batch."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = layer.weight  # some models look at its dtype
        self.rounded, scales = _round_rows(layer.weight.detach())
        self.scales = nn.Parameter(scales[:, 0])
        self.bias = nn.Parameter(torch.zeros_like(self.scales)) if layer.bias is None else layer.bias

    def forward(self, input: Tensor) -> Tensor:
        rounded, scales = _round_rows(input.reshape(-1, input.shape[-1]))
        output = torch._int_mm(rounded, self.rounded.T).to(self.scales.dtype).mul_(scales)
        return torch.addcmul(self.bias, output, self.scales, out=output).view(*input.shape[:-1], -1)


def _round_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scales = matrix.abs().amax(1, keepdim=True).clamp_min(1e-12) / 126  # not 127, which bfloat16 might round past
    return (matrix / scales).round_().to(torch.int8), scales
