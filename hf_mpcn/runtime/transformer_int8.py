"""Turn an exported transformer's dense layers into int8."""

from collections.abc import Mapping

import numpy as np
import onnx
from onnx import helper, numpy_helper

from .graph import ONNX_RUNTIME
from .graph_layers import quantize
from .sessions import Session

NARROWEST = 64  # a narrower layer, such as the one that gives the logits, gains nothing from int8


def quantize_products(model: onnx.ModelProto, probe: Mapping[str, np.ndarray]) -> onnx.ModelProto:
    """A model in which each product with a wide matrix of weights is int8. `probe` is any input of `model`."""
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    wide = {name: tensor.dims for name, tensor in weights.items() if len(tensor.dims) == 2}
    wide = {name: shape for name, shape in wide.items() if min(shape) >= NARROWEST}
    products = [node for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in wide]
    # The input of a layer that narrows is sparse, and has no lasting outliers.
    states = [node.input[0] for node in products if wide[node.input[1]][0] <= wide[node.input[1]][1]]
    factors = _smoothing_factors(model, list(dict.fromkeys(states)), probe)

    def constant(name: str, array: np.ndarray) -> str:
        weights[name] = numpy_helper.from_array(array, name)
        return name

    nodes = []
    for node in model.graph.node:
        if node.op_type != "MatMul" or node.input[1] not in wide:
            nodes.append(node)
            continue
        (source, name), output = node.input, node.output[0]
        matrix = numpy_helper.to_array(weights[name])
        if source in factors:
            if (divisors := f"{source}.divisors") not in weights:
                nodes.append(
                    helper.make_node("Mul", [source, constant(divisors, 1 / factors[source])], [f"{source}.even"])
                )
            source, matrix = f"{source}.even", matrix * factors[source][:, None]
        rounded, scales = quantize(matrix)
        inputs = [source, constant(f"{output}.int8", rounded), constant(f"{output}.scales", scales)]
        nodes.append(helper.make_node("DynamicQuantizeMatMul", inputs, [output], domain=ONNX_RUNTIME))
    replaced = wide.keys() - {name for node in nodes for name in node.input}
    kept = [tensor for name, tensor in weights.items() if name not in replaced]
    result = helper.make_model(
        helper.make_graph(nodes, model.graph.name, model.graph.input, model.graph.output, kept),
        opset_imports=[*model.opset_import, helper.make_opsetid(ONNX_RUNTIME, 1)],
        ir_version=model.ir_version,
        functions=model.functions,
    )
    result.metadata_props.extend(model.metadata_props)
    return result


def _smoothing_factors(
    model: onnx.ModelProto, names: list[str], probe: Mapping[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """For each of these tensors, how much of each channel's size to move into the weights, as SmoothQuant does.

    Whatever the text, a few of a transformer's channels are some twenty times the rest, and would set the scale of all.
    """
    if not names:
        return {}
    model.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    session = Session(model.SerializeToString(), probe["table"])
    del model.graph.output[-len(names) :]
    peaks = (np.abs(values).reshape(-1, values.shape[-1]).max(0) for values in session.open(1).run(names, dict(probe)))
    factors = (np.sqrt(np.maximum(peak / (np.median(peak) or np.inf), 1)) for peak in peaks)
    return dict(zip(names, (each.astype(np.float32) for each in factors), strict=True))
