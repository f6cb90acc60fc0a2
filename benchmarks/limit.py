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
    image = left.view(1, -1, 64, size).permute(0, 3, 1, 2)  # channels last, so that nothing is copied
    products: dict[str, Callable[[], object]] = {
        "torch.mm": lambda: left @ right,
        "oneDNN": lambda: torch.mkldnn_convolution(image, right[:, :, None, None], None, (0, 0), (1, 1), (1, 1), 1),
    }
    work = 2 * left.numel() * size / 1e9
    contestants = {name: repeated(product, work) for name, product in products.items()}
    return {name: sample.rate for name, sample in race(contestants, ROUNDS).items()}


def run(setting: Setting) -> None:
    note = f"A float32 product of 4096×1024 by 1024×1024, {ROUNDS} rounds. oneDNN computes it as a 1×1 convolution."
    print_table("The limit", note, ["Library", "GFLOP/s"], gigaflops(setting).items())
