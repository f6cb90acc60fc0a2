"""Dense layers and LSTMs for a graph, in float32 or int8. A text is (tokens, width), with no batch and no padding."""

from collections.abc import Mapping, Sequence

import numpy as np

from .graph import ONNX_RUNTIME, Value, concat

# Without VNNI, x86 adds two products of a weight and an input (up to 255) in 16 bits. Up to this, the sum always fits.
INT8_LIMIT = 64
_ONNX_GATES = [0, 3, 1, 2]  # input, output, forget and candidate, by their places in torch


def quantize(matrix: np.ndarray, axes: tuple[int, ...] = (-2,)) -> tuple[np.ndarray, np.ndarray]:
    """(..., inputs, outputs) weights as int8, and their scales. Weights along `axes` share one."""
    scales = np.maximum(np.abs(matrix).max(axes, keepdims=True), np.float32(1e-12)) / INT8_LIMIT
    return np.rint(matrix / scales).astype(np.int8), scales.squeeze(axes)


class Layers:
    """Applies a reader's modules, by their names in its weights. With `int8`, each call scales its own inputs."""

    def __init__(self, weights: Mapping[str, np.ndarray], int8: bool) -> None:
        for name, weight in weights.items():  # an LSTM or a rounding would hide them
            if not np.isfinite(weight).all():
                raise ValueError(f"The reader's {name} has NaN or infinite numbers. Check its weights.")
        self.weights, self.int8 = weights, int8

    def linear(self, name: str, *parts: Value, exact: bool = False) -> Value:
        """An `nn.Linear` on the concatenation of `parts`. An `exact` one stays in float32."""
        return self.product(concat(parts), self.weights[f"{name}.weight"].T, self.weights.get(f"{name}.bias"), exact)

    def product(self, inputs: Value, matrix: np.ndarray, bias: np.ndarray | None = None, exact: bool = False) -> Value:
        if self.int8 and not exact:
            return inputs.DynamicQuantizeMatMul(*quantize(matrix), None, bias, domain=ONNX_RUNTIME)
        return inputs @ matrix if bias is None else inputs.Gemm(matrix, bias)

    def lstm(self, name: str, *parts: Value) -> Value:
        """A `MaskedLSTM` or a `BottleneckLSTM` on the concatenation of `parts`."""
        if f"{name}.projection.weight" in self.weights:
            return self.lstm(f"{name}.lstm", self.linear(f"{name}.projection", *parts))
        ends = ["l0", "l0_reverse"] if f"{name}.weight_hh_l0_reverse" in self.weights else ["l0"]
        inward, recurrent = (self._gates([f"{name}.weight_{kind}_{end}" for end in ends]) for kind in ("ih", "hh"))
        inward, bias = inward[..., :-1], inward[..., -1]  # the bias is the weight of a last input
        bias = np.concatenate([bias, np.zeros_like(bias)], -1)
        size, inputs = recurrent.shape[-1], concat(parts).Unsqueeze([1])
        options = {"hidden_size": size, "direction": "bidirectional" if len(ends) == 2 else "forward"}
        if self.int8:
            inward, inward_scales = quantize(inward.mT)
            recurrent, recurrent_scales = quantize(recurrent.mT, (-2, -1))  # a scale for each gate slows every step
            zeros = np.zeros_like(inward_scales, np.int8)  # ONNX Runtime 1.23 reads this many zero points for both
            scales, unused = (inward_scales, zeros, recurrent_scales, zeros), [None] * 4
            states = inputs.DynamicQuantizeLSTM(
                inward, recurrent, bias, *unused, *scales, domain=ONNX_RUNTIME, **options
            )
        else:
            states = inputs.LSTM(inward, recurrent, bias, **options)
        return states.Reshape([-1, len(ends) * size])

    def _gates(self, names: Sequence[str]) -> np.ndarray:
        """(directions, 4 * hidden, inputs), with the gates in ONNX's order."""
        stacked = np.stack([self.weights[name] for name in names])
        return stacked.reshape(len(names), 4, -1, stacked.shape[-1])[:, _ONNX_GATES].reshape(stacked.shape)


def norm(squared_norm: Value) -> Value:
    """Above 0 even for a zero vector, whose cosine with anything is then 0."""
    return squared_norm.Clip(1e-12).Sqrt()


def lengths(vectors: Value) -> Value:
    """Each vector's norm, (tokens, 1)."""
    return norm((vectors * vectors).ReduceSum([1]))


def attend(scores: Value, values: Value) -> Value:
    return scores.Softmax() @ values
