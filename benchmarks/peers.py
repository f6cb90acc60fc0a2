"""Small transformers as someone who wants speed runs them: bare int8 graphs, on rows already tokenized.

Each has its published shape and random weights, which take the same time. Its graph is made of the fused operators
that ONNX Runtime's transformer optimizer and dynamic quantization give a BERT.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import torch

from hf_mpcn.readers.cpu_cores import usable_cores
from hf_mpcn.runtime.graph import FLOAT, INT64, ONNX_RUNTIME, Graph, Value
from hf_mpcn.runtime.graph_layers import quantize

from .measure import Sample, timed

WORDS, POSITIONS, HEADS = 28_996, 512, 12
BATCH_SIZES = (1, 2, 4)


class Shape(NamedTuple):
    layers: int
    width: int
    inner: int
    f1: float  # on SQuAD 1.1 dev, as published for float32


SHAPES = {
    "TinyBERT-4": Shape(4, 312, 1200, 82.1),
    "MiniLM-L6": Shape(6, 384, 1536, 88.0),
    "DistilBERT": Shape(6, 768, 3072, 87.1),
}


class Plan(NamedTuple):
    batch_size: int
    threads: int  # that share each operator; the other cores take other batches

    def __str__(self) -> str:
        return f"batches of {self.batch_size}, {self.threads} {'thread' if self.threads == 1 else 'threads'} each"


class Peer:
    """A model without a tokenizer or a decoder. `forward` has a function of a batch's ids for each thread count."""

    def __init__(self, forward: dict[int, Callable[[np.ndarray], object]]) -> None:
        self.forward = forward

    @classmethod
    def int8(cls, shape: Shape) -> "Peer":
        graph = _bert(shape)
        sessions = {threads: open_session(graph, threads) for threads in {1, usable_cores()}}
        return cls({threads: partial(_run, session) for threads, session in sessions.items()})

    @classmethod
    def on_torch(cls, model: Any) -> "Peer":
        return cls({usable_cores(): torch.inference_mode()(lambda ids: model(torch.from_numpy(ids)))})

    def best_plan(self, lengths: Sequence[int], many: bool) -> Plan:
        """For one question at a time, only the threads can vary."""
        plans = [Plan(*each) for each in product(BATCH_SIZES if many else [1], self.forward)]
        for plan in plans:
            self.time(lengths[: plan.batch_size], plan, many)  # warms up
        return min(plans, key=lambda plan: self.time(lengths, plan, many).seconds)

    def time(self, lengths: Sequence[int], plan: Plan, many: bool) -> Sample:
        """Rows of these lengths. A batch is as long as its mean row, as if sorting had left no padding."""
        groups = [lengths[first : first + plan.batch_size] for first in range(0, len(lengths), plan.batch_size)]
        rng = np.random.default_rng(0)
        batches = [rng.integers(WORDS, size=(len(rows), min(sum(rows) // len(rows), POSITIONS))) for rows in groups]
        workers = usable_cores() // plan.threads if many else 1
        with ThreadPoolExecutor(workers) as pool:
            spread: Any = pool.map if workers > 1 else map
            return timed(lambda: list(spread(self.forward[plan.threads], batches)), len(lengths))


def _run(session: Any, ids: np.ndarray) -> Any:
    return session.run(None, {"ids": ids})


def open_session(graph: bytes, threads: int) -> Any:
    """With the default options, but its threads stop spinning after a run. They would slow the next contestant."""
    import onnxruntime  # after hf_mpcn.runtime, which turns its telemetry off

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _bert(shape: Shape) -> bytes:
    graph, rng, width = Graph(), np.random.default_rng(0), shape.width

    def random(*size: int) -> np.ndarray:
        return 0.03 * rng.standard_normal(size, np.float32)

    def weights(inputs: int, outputs: int) -> tuple[np.ndarray, np.ndarray]:
        return quantize(random(inputs, outputs), (-2, -1))

    def dense(states: Value, inputs: int, outputs: int) -> Value:
        return states.DynamicQuantizeMatMul(*weights(inputs, outputs), domain=ONNX_RUNTIME)

    def add_and_norm(states: Value, skip: Value) -> Value:
        return states.SkipLayerNormalization(skip, 1 + random(width), random(width), random(width), domain=ONNX_RUNTIME)

    ids = graph.input("ids", INT64, ["batch", "length"])
    positions = graph.constant(random(POSITIONS, width))[: ids.Shape(start=1)]
    states = (graph.constant(random(WORDS, width))[ids] + positions).LayerNormalization(1 + random(width))
    for _ in range(shape.layers):
        rounded, scale, zero = states.DynamicQuantizeLinear(outputs=3)
        matrix, matrix_scale = weights(width, 3 * width)
        inputs = (matrix, random(3 * width), scale, matrix_scale, None, zero)
        attended = rounded.QAttention(*inputs, num_heads=HEADS, domain=ONNX_RUNTIME)
        states = add_and_norm(dense(attended, width, width), states)
        inner = dense(states, width, shape.inner).BiasGelu(random(shape.inner), domain=ONNX_RUNTIME)
        states = add_and_norm(dense(inner, shape.inner, width), states)
    return graph.model(logits=(states @ random(width, 2), FLOAT, ["batch", "length", 2])).SerializeToString()
