"""The optimiser and the schedule that `TrainingArguments` has no flag for."""

import functools
import math
from typing import Any

import torch
from torch import Tensor
from torch.optim.lr_scheduler import LambdaLR
from transformers import SchedulerType, Trainer

from ...readers.cpu_threads import run_on_cores
from ..internals import divide_loss_once


def set_optimizer(trainer: Trainer, muon: bool, epoch_decay: float) -> None:
    """Apply `--muon` and `--epoch_decay`. With neither, the Trainer makes its own optimiser and schedule."""
    args = trainer.args
    divide_loss_once(trainer)
    if muon:
        trainer.optimizer = Muon(
            trainer.model,  # type: ignore[arg-type]
            lr=args.learning_rate,
            betas=(args.adam_beta1, args.adam_beta2),
            eps=args.adam_epsilon,
            weight_decay=args.weight_decay,
        )
    if epoch_decay != 1 and args.lr_scheduler_type == SchedulerType.CONSTANT:
        steps = math.ceil(len(trainer.get_train_dataloader()) / args.gradient_accumulation_steps)
        trainer.lr_scheduler = LambdaLR(trainer.create_optimizer(), lambda step: epoch_decay ** (step // steps))


class Muon(torch.optim.AdamW):
    """AdamW, except that each weight matrix moves along its orthogonalised momentum (Jordan et al., 2024).

    `torch.optim.Muon` takes matrices only, and always multiplies in bfloat16, which many CPUs emulate slowly.
    """

    def __init__(self, model: torch.nn.Module, **options: Any) -> None:
        groups: list[dict[str, Any]] = [{"params": []}, {"params": [], "weight_decay": 0.0}]
        for name, weight in model.named_parameters():
            if weight.requires_grad:
                is_matrix = weight.ndim == 2 and min(weight.shape) > 2 and "embed" not in name
                groups[0 if is_matrix else 1]["params"].append(weight)
        super().__init__(groups, **options)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        group = self.param_groups[0]
        matrices = sorted((weight for weight in group["params"] if weight.grad is not None), key=lambda w: -w.numel())
        for weight in matrices:
            if not self.state[weight]:  # AdamW looks for a step in any state that it loads
                self.state[weight] = {"momentum": torch.zeros_like(weight), "step": torch.zeros(())}

        if _on_cpu(matrices):
            run_on_cores(lambda weight: self._move([weight]), matrices)
        else:  # a GPU's time goes on launching kernels, so matrices of one shape share theirs
            for kind in dict.fromkeys(map(_kind, matrices)):
                self._move([weight for weight in matrices if _kind(weight) == kind])
        super().step()

    def _move(self, weights: list[Tensor]) -> None:
        """One step for matrices of one shape. Nothing here waits for the device."""
        group, momenta = self.param_groups[0], [self.state[weight]["momentum"] for weight in weights]
        gradients = [weight.grad for weight in weights if weight.grad is not None]
        torch._foreach_lerp_(momenta, gradients, 0.05)
        torch._foreach_lerp_(gradients, momenta, 0.95)
        directions = _orthogonalise(torch.stack(gradients) if len(weights) > 1 else gradients[0])
        shape = weights[0].shape
        size = 0.2 * math.sqrt(max(shape))  # that of a typical Adam step, so one rate serves both
        torch._foreach_mul_(weights, 1 - group["lr"] * group["weight_decay"])
        directions = directions.to(weights[0].dtype).contiguous().view(-1, *shape)
        torch._foreach_add_(weights, directions.unbind(), alpha=-group["lr"] * size)
        for weight in weights:
            weight.grad = None  # which AdamW skips


def _on_cpu(weights: list[Tensor]) -> bool:
    return all(weight.is_cpu for weight in weights)


def _kind(weight: Tensor) -> tuple[object, ...]:
    return weight.shape, weight.dtype, weight.device


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Push all singular values of a matrix, or of each in a batch, towards 1 with five Newton-Schulz steps."""
    if matrix.shape[-2] > matrix.shape[-1]:
        return _orthogonalise(matrix.mT).mT
    matrix = matrix / matrix.norm(dim=(-2, -1), keepdim=True).clamp_min(1e-12)
    if _is_fast_in_bfloat16(matrix.device):
        matrix = matrix.bfloat16()
    add_product = torch.addmm if matrix.ndim == 2 else torch.baddbmm
    for _ in range(5):
        gram = matrix @ matrix.mT
        matrix = add_product(matrix, add_product(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix


@functools.cache
def _is_fast_in_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
