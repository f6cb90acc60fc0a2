"""The machine's float32 matrix-multiply rate, which training is measured against."""

import functools
from collections.abc import Callable

import torch

from .measure import print_table, race, repeated
from .setting import Setting

ROUNDS = 25


@functools.cache
def gigaflops(setting: Setting) -> dict[str, float]:
    """The rate of torch's BLAS and of oneDNN, which runs the LSTMs. On some CPUs they differ by a factor of two."""
    size = setting.size(1024, 128)
    left, right = torch.randn(4 * size, size), torch.randn(size, size)
    products: dict[str, Callable[[], object]] = {
        "torch.mm": lambda: left @ right,
        "oneDNN": lambda: torch.ops.mkldnn._linear_pointwise(left, right, None, "none", [], ""),
    }
    work = 2 * left.numel() * size / 1e9
    contestants = {name: repeated(multiply, work) for name, multiply in products.items()}
    return {name: sample.rate for name, sample in race(contestants, ROUNDS).items()}


def run(setting: Setting) -> None:
    note = f"A float32 product of 4096×1024 by 1024×1024, {ROUNDS} rounds."
    print_table("The limit", note, ["Library", "GFLOP/s"], gigaflops(setting).items())
