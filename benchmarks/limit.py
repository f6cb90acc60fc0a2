"""The machine's matrix-multiply rates, which answering and training are measured against."""

import functools
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from onnx import TensorProto

from hf_mpcn.readers.cpu_cores import usable_cores
from hf_mpcn.runtime.graph import INT32, Graph

from .measure import on_rows, print_table, race, repeated
from .peers import open_session
from .setting import Setting, ask_all

ROUNDS = 25


@functools.cache
def gigaflops(setting: Setting) -> dict[str, float]:
    """The rate of torch's BLAS and of oneDNN, which runs the LSTMs. On some CPUs they differ by a factor of two."""
    size = setting.size(1024, 128)
    left, right = torch.randn(4 * size, size), torch.randn(size, size)
    return _rates(
        size,
        {
            "torch.mm": lambda: left @ right,
            "oneDNN": lambda: torch.ops.mkldnn._linear_pointwise(left, right, None, "none", [], ""),
        },
    )


def run(setting: Setting) -> None:
    int8, reached = _int8_rate(setting.size(1024, 128)), _bundled_rate(setting)
    rows = [(f"{name}, float32", rate, "") for name, rate in gigaflops(setting).items()]
    rows += [("ONNX Runtime, int8", int8, ""), ("`bundled` in our pipeline", reached, f"{reached / int8:.1%}")]
    note = (
        f"A product of 4096×1024 by 1024×1024, {ROUNDS} rounds. The reader answers many questions, text in and answers "
        "out, and is counted two operations for each weight outside its word vectors and each passage token it reads."
    )
    print_table("Matrix-multiply rates", note, ["Product", "Billion operations/s", "Share of the int8 rate"], rows)


def _int8_rate(size: int) -> float:
    graph, rng = Graph(), np.random.default_rng(0)
    product = graph.input("left", TensorProto.UINT8).MatMulInteger(rng.integers(-64, 64, (size, size), np.int8))
    model = graph.model(product=(product, INT32, ["rows", size]))
    session, left = (
        open_session(model.SerializeToString(), usable_cores()),
        rng.integers(0, 255, (4 * size, size), np.uint8),
    )
    return _rates(size, {"int8": partial(session.run, None, {"left": left})})["int8"]


def _bundled_rate(setting: Setting) -> float:
    reader, pick = setting.reader("bundled"), partial(setting.distinct, count=setting.size(500, 8))
    examples = reader.preprocess([(row.question, row.context) for row in pick(0)])
    tokens = sum(len(window.tokens) for example in examples for window in example.windows) / len(examples)
    sample = race({"bundled": on_rows(partial(ask_all, reader), pick)}, setting.rounds)["bundled"]
    return 2 * reader.model.num_parameters(exclude_embeddings=True) * tokens * sample.rate / 1e9


def _rates(size: int, products: dict[str, Callable[[], object]]) -> dict[str, float]:
    contestants = {name: repeated(multiply, 2 * 4 * size**3 / 1e9) for name, multiply in products.items()}
    return {name: sample.rate for name, sample in race(contestants, ROUNDS).items()}
