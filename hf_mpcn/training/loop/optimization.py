"""The optimiser and the schedule that `TrainingArguments` has no flag for."""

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
        on_cpu = all(weight.device.type == "cpu" for weight in matrices)
        for weight in matrices:
            if not self.state[weight]:  # AdamW looks for a step in any state that it loads
                self.state[weight] = {"momentum": torch.zeros_like(weight), "step": torch.zeros(())}

        def move(weight: Tensor) -> None:
            assert weight.grad is not None
            momentum = self.state[weight]["momentum"].lerp_(weight.grad, 0.05)
            direction = _orthogonalise(weight.grad.lerp_(momentum, 0.95))
            size = 0.2 * math.sqrt(max(weight.shape))  # that of a typical Adam step, so one rate serves both
            weight.mul_(1 - group["lr"] * group["weight_decay"]).add_(direction, alpha=-group["lr"] * size)
            weight.grad = None  # which AdamW skips

        run_on_cores(move, matrices) if on_cpu else list(map(move, matrices))
        super().step()


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Push all singular values towards 1 with five Newton-Schulz steps."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T).T
    matrix = matrix / matrix.norm().clamp_min(1e-12)
    if matrix.is_cpu and torch.cpu.get_capabilities().get("avx512_bf16"):
        matrix = matrix.bfloat16()
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
