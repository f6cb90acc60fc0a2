"""Run each CPU batch as small parts, side by side. The loss and its gradients are the whole batch's.

These readers' matrices are too small for torch's threads, which split each product. A part also has less padding than
its batch, and is done with its backward pass before the next begins, so memory does not grow with the batch.
"""

import functools
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor
from transformers.modeling_outputs import QuestionAnsweringModelOutput

from ...readers.cpu_threads import core_count, cores_lent_to_workers, run_on_cores
from ...readers.layers import dropout_generator
from ...readers.model_traits import is_reader
from ..internals import Forward

PART_TOKENS = 10_000  # about 1 GB of activations; smaller parts are slower
FEWEST_ROWS = 4  # a smaller part is not worth a core


def parallelize_batches(forward: Forward, model: Any) -> Forward:
    """A `forward` that reads a reader's labelled CPU batches in parts. While it trains, it returns the loss alone."""
    if not is_reader(model.config):  # a transformer's matrices are large enough for torch's threads
        return forward
    return lambda **batch: _in_parts(forward, model, batch) if batch["input_ids"].is_cpu else forward(**batch)


def cores_for(model: Any) -> AbstractContextManager[None]:
    return cores_lent_to_workers() if is_reader(model.config) else nullcontext()


def _in_parts(forward: Forward, model: Any, batch: dict[str, Tensor]) -> Any:
    parts = _parts((batch["attention_mask"] * batch["token_type_ids"]).sum(1))
    weights = [weight for weight in model.parameters() if weight.requires_grad and torch.is_grad_enabled()]
    seeds = torch.randint(1 << 62, (len(parts),)).tolist() if model.training else [0] * len(parts)

    def read(index: int) -> tuple[Any, Tensor, tuple[Tensor, ...]]:
        seeded = dropout_generator.set(torch.Generator().manual_seed(seeds[index]))  # threads would race for torch's
        output = forward(**{name: tensor[parts[index]] for name, tensor in batch.items()}, return_dict=True)
        dropout_generator.reset(seeded)
        loss = output.loss * len(parts[index]) / len(batch["input_ids"])
        with torch.autocast("cpu", enabled=False):
            return output, loss.detach(), torch.autograd.grad(loss, weights) if weights else ()

    outputs, losses, gradients = zip(*run_on_cores(read, range(len(parts))), strict=True)
    loss: Any = sum(losses)
    if weights:
        totals = [functools.reduce(torch.add, each) for each in zip(*gradients, strict=True)]
        return QuestionAnsweringModelOutput(loss=_KnownGradients.apply(loss, totals, *weights))
    order = torch.cat(parts).argsort()
    logits: dict[str, Any] = {
        name: torch.cat([output[name] for output in outputs])[order] for name in ("start_logits", "end_logits")
    }
    return QuestionAnsweringModelOutput(loss=loss, **logits)


def _parts(lengths: Tensor) -> list[Tensor]:
    """Row numbers, longest passage first. Parts shrink by halves, since oneDNN compiles a kernel for each shape."""
    rows, parts = lengths.argsort(descending=True, stable=True), []
    share = max(FEWEST_ROWS, -(-len(rows) // core_count()))
    while len(rows):
        size, longest = share, int(lengths[rows[0]])
        while size > 1 and size * longest > PART_TOKENS:
            size //= 2
        parts.append(rows[:size])
        rows = rows[size:]
    return parts


class _KnownGradients(torch.autograd.Function):
    """Hands gradients that are already computed to `backward`, and so to accumulation and to other processes."""

    @staticmethod
    def forward(ctx: Any, loss: Tensor, gradients: list[Tensor], *weights: Tensor) -> Tensor:
        ctx.gradients = gradients
        return loss.clone()

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *(gradient * scale for gradient in ctx.gradients)
