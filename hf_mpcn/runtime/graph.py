"""Write an ONNX graph as if it were array code: `(x @ weight).Softmax()` adds a constant and two nodes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

OPSET, IR_VERSION = 17, 8
LARGEST_FILE = 2_000_000_000  # bytes of weights; an ONNX file holds 2 GiB
ONNX_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
FLOAT, INT32, INT64, BOOL = TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64, TensorProto.BOOL
_END = np.iinfo(np.int64).max


class Value:
    """A tensor in a graph. Every ONNX operator is a method of it, with the operator's own name."""

    __array_ufunc__ = None  # so that `array * value` comes here

    def __init__(self, graph: "Graph", name: str) -> None:
        self.graph, self.name = graph, name

    def __getattr__(self, operator: str) -> Callable[..., Any]:
        if not operator[0].isupper():
            raise AttributeError(operator)
        return partial(self.graph.node, operator, self)

    def __add__(self, other: Any) -> "Value":
        return self.Add(other)

    def __sub__(self, other: Any) -> "Value":
        return self.Sub(other)

    def __mul__(self, other: Any) -> "Value":
        return self.Mul(other)

    def __truediv__(self, other: Any) -> "Value":
        return self.Div(other)

    def __matmul__(self, other: Any) -> "Value":
        return self.MatMul(other)

    def __getitem__(self, index: Any) -> "Value":
        """Along the first axis: a slice, whose bounds are numbers or values of shape (1,), or any indexes."""
        if not isinstance(index, slice):
            return self.Gather(index)
        bounds = (index.start or 0, _END if index.stop is None else index.stop)
        return self.Slice(*(bound if isinstance(bound, Value) else [bound] for bound in bounds), [0])

    @property
    def T(self) -> "Value":
        return self.Transpose(perm=[1, 0])

    @property
    def length(self) -> "Value":
        """The size of the first axis, with shape (1,)."""
        return self.Shape(end=1)


class Graph:
    """Collects nodes and constants. Python's floats become float32, and its whole numbers int64."""

    def __init__(self) -> None:
        self._numbers = count()
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._domains = {"": OPSET}

    def input(self, name: str, kind: int, shape: Sequence[int | str] | None = None) -> Value:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return Value(self, name)

    def constant(self, data: Any) -> Value:
        if isinstance(data, Value):
            return data
        if not isinstance(data, onnx.TensorProto):
            array = np.asarray(data)
            data = numpy_helper.from_array(array.astype(np.float32) if array.dtype == np.float64 else array)
        data.name = self._name("constant")
        self._constants.append(data)
        return Value(self, data.name)

    def node(self, operator: str, *inputs: Any, outputs: int = 1, domain: str = "", **attributes: Any) -> Any:
        """The operator's output, or a list of several. None leaves out an optional input."""
        self._domains.setdefault(domain, 1)
        sources = ["" if each is None else self.constant(each).name for each in inputs]
        names = [self._name(operator) for _ in range(outputs)]
        self._nodes.append(helper.make_node(operator, sources, names, names[0], domain=domain, **attributes))
        return Value(self, names[0]) if outputs == 1 else [Value(self, name) for name in names]

    def for_each(self, times: Value, body: Callable[[Value], Sequence[Value]], kinds: Sequence[int]) -> Any:
        """The results of `body(0)`, `body(1)` and so on, which have the types `kinds`, stacked."""

        def turn(number: Value, going: Value) -> list[Value]:
            return [going.Identity(), *body(number)]

        subgraph = self._subgraph(turn, [INT64, BOOL], [BOOL, *kinds], shape=[])
        return self.node("Loop", times.Squeeze(), True, outputs=len(kinds), body=subgraph)

    def scan(self, step: Callable[..., Sequence[Value]], states: Sequence[Any], sequence: Value) -> Value:
        """`step(*states, item)` gives the next states and a result, for each item. Returns the results, stacked."""
        kinds = [FLOAT] * (len(states) + 1)
        subgraph = self._subgraph(step, kinds, kinds)
        return self.node("Scan", *states, sequence, outputs=len(kinds), body=subgraph, num_scan_inputs=1)[-1]

    def model(self, **outputs: tuple[Value, int, Sequence[int | str]]) -> onnx.ModelProto:
        """The finished model. Each output is given as its value, type and shape."""
        self._nodes += [helper.make_node("Identity", [value.name], [name]) for name, (value, _, _) in outputs.items()]
        described = [helper.make_tensor_value_info(name, kind, shape) for name, (_, kind, shape) in outputs.items()]
        return helper.make_model(
            helper.make_graph(self._nodes, "reader", self._inputs, described, self._constants),
            opset_imports=[helper.make_opsetid(*entry) for entry in self._domains.items()],
            ir_version=IR_VERSION,
            producer_name="hf_mpcn",
        )

    def _subgraph(
        self,
        body: Callable[..., Sequence[Value]],
        inputs: Sequence[int],
        outputs: Sequence[int],
        shape: Sequence[int] | None = None,
    ) -> onnx.GraphProto:
        with self._inner_scope():
            results = body(*(self.input(self._name("input"), kind, shape) for kind in inputs))
            pairs = zip(results, outputs, strict=True)
            described = [helper.make_tensor_value_info(value.name, kind, None) for value, kind in pairs]
            return helper.make_graph(self._nodes, self._name("body"), self._inputs, described, self._constants)

    @contextmanager
    def _inner_scope(self) -> Iterator[None]:
        outer = self._inputs, self._nodes, self._constants
        self._inputs, self._nodes, self._constants = [], [], []
        yield
        self._inputs, self._nodes, self._constants = outer

    def _name(self, kind: str) -> str:
        return f"{kind}_{next(self._numbers)}"


def concat(parts: Sequence[Any], axis: int = -1) -> Value:
    graph = next(part.graph for part in parts if isinstance(part, Value))
    return graph.node("Concat", *parts, axis=axis) if len(parts) > 1 else parts[0]
