"""Training on all of a CPU's cores."""

import contextlib
import ctypes
import functools
import os
import platform
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..layers import dropout_generator
from ..modeling_reader import ReaderForQuestionAnswering
from ..workers import core_count, run_on_cores

FEWEST_ROWS = 4  # a smaller share of a batch is not worth a core
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_MAX = -1, -2, -4


def use_cores(threads: int | None = None) -> None:
    """Give torch `threads`, or this process's share of the cores, though `accelerate launch` asks for one thread."""
    asked = os.environ.get("OMP_NUM_THREADS", "1")
    share = int(asked) if asked.isdigit() and int(asked) > 1 else _cores() // int(os.getenv("LOCAL_WORLD_SIZE", "1"))
    torch.set_num_threads(threads or max(1, share))
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16384")  # an epoch's shapes overflow the usual 1,024
    if platform.libc_ver()[0] == "glibc":  # by default it returns large blocks, and each step faults them in again
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        mallopt(_M_TOP_PAD, 1 << 27)  # more than a worker's heap holds, so that none is returned
        mallopt(_M_MMAP_MAX, 0)


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):  # a container's quota, if there is one
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return cores


def share_batches(model: ReaderForQuestionAnswering) -> None:
    """Have each core read some rows of every CPU batch, forward and backward. The gradients are the whole batch's.

    The matrices of these readers are too small for torch's own threads, which split each product.
    """
    model.read = functools.partial(_read_in_shares, model)  # type: ignore[method-assign]


def _read_in_shares(model: ReaderForQuestionAnswering, *batch: Tensor, with_attentions: bool) -> Any:
    read = functools.partial(type(model).read, model, with_attentions=with_attentions)
    count = min(core_count(), len(batch[0]) // FEWEST_ROWS)
    if count < 2 or with_attentions or batch[0].device.type != "cpu":
        return read(*batch)
    seeds = torch.randint(1 << 62, (count,)).tolist() if model.training else [0] * count

    def read_share(index: int) -> Tensor:
        dropout_generator.set(torch.Generator().manual_seed(seeds[index]))  # threads would race for the global one
        return read(*(tensor.tensor_split(count)[index] for tensor in batch))[0]

    shares = run_on_cores(read_share, range(count))
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    return _Join.apply(shares, *weights), None


class _Join(torch.autograd.Function):
    """Concatenates the shares' logits, and runs their backward passes side by side."""

    @staticmethod
    def forward(ctx: Any, shares: list[Tensor], *weights: Tensor) -> Tensor:
        ctx.shares, ctx.weights = shares, weights
        return torch.cat(ctx.shares)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        pairs = list(zip(ctx.shares, gradient.tensor_split(len(ctx.shares)), strict=True))
        gradients = run_on_cores(lambda pair: torch.autograd.grad(pair[0], ctx.weights, pair[1]), pairs)
        return None, *(functools.reduce(torch.add, parts) for parts in zip(*gradients, strict=True))
