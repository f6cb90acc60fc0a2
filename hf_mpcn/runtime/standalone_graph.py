"""The graph that `hf-mpcn export` writes: a reader's graph of one window, inside the pipeline's other steps.

It restates `WindowEncoder.windows`, `stitch_windows` and `best_spans`, and the tests hold the two equal.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper

from ..readers.pipeline_spans import SpanOptions
from .graph import FLOAT, INT32, INT64, LARGEST_FILE, Graph, Value, concat
from .reader_graph import TABLE, ReaderGraph, Tokens, reader_graph

INPUTS = ("input_ids", "attention_mask", "token_type_ids")
OUTPUTS = {"first": INT64, "last": INT64, "probability": FLOAT, "no_answer": FLOAT}


def write_standalone(config: Any, weights: Mapping[str, np.ndarray], int8: bool, path: Path) -> None:
    """From encoded pairs to each row's best spans, as many as the pipeline sums, and its no-answer probability."""
    graph, reader, options = Graph(), reader_graph(config, weights, int8), SpanOptions.for_model(config)
    input_ids, attention_mask, token_type_ids = (graph.input(name, INT64, ["batch", "length"]) for name in INPUTS)
    table = graph.constant(_stored(weights[TABLE], path))

    def answer(row: Value) -> list[Value]:
        places = attention_mask[row].NonZero().Reshape([-1])
        ids, types = input_ids[row][places].Cast(to=INT32), token_type_ids[row][places]
        head = types.Equal(0).Cast(to=INT64).ReduceSum()  # [CLS] question [SEP]
        scores = _read_in_windows(reader, table, ids[head:-1], ids[1 : head - 1]).LogSoftmax().T
        blocks = _runs(types[head:-1] if options.within_paragraph else types[head:-1] * 0)
        start, end = scores[1:].Split(axis=1, outputs=2)
        sums, first, last = _best_spans(start, end, blocks, options)
        return [places[head:][first], places[head:][last], sums.Exp(), scores[0].ReduceSum(keepdims=0).Exp()]

    results = graph.for_each(input_ids.length, answer, list(OUTPUTS.values()))
    shapes: list[Any] = [["batch", options.candidates]] * 3 + [["batch"]]
    model = graph.model(**dict(zip(OUTPUTS, zip(results, OUTPUTS.values(), shapes, strict=True), strict=True)))
    helper.set_model_props(model, {"piece_len": str(config.piece_len)})
    onnx.save(model, path)


def _stored(table: np.ndarray, path: Path) -> Any:
    """The table as float16 if that loses nothing, and in a file beside `path` if it is too large to go inside."""
    with np.errstate(over="ignore"):
        half = table.astype(np.float16)
    table = half if np.array_equal(half, table) else table
    if table.nbytes <= LARGEST_FILE:
        return table
    table.tofile(beside := path.with_suffix(".onnx.data"))
    kind = helper.np_dtype_to_tensor_dtype(table.dtype)
    tensor = TensorProto(dims=table.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value=beside.name)
    return tensor


def _read_in_windows(reader: ReaderGraph, table: Value, passage: Value, question: Value) -> Value:
    """(2, 1 + passage) logits: the lowest no-answer pair, then each token's from where it has most context."""
    size, overlap = reader.config.piece_len, reader.config.piece_overlap
    step, width = size - overlap, passage.length.Min(size)
    count = (passage.length - overlap - 1).Max(0) / step + 1

    def read(number: Value) -> list[Value]:
        first = number * [step]
        texts = (passage[first : first + size], question)
        logits = reader.read(*(Tokens(ids, table[ids].Cast(to=FLOAT)) for ids in texts)).T
        return [logits.Pad(concat([[0, 0], width + 1 - logits.length, [0]]))]

    windows = passage.graph.for_each(count, read, [FLOAT])  # (count, 1 + width, 2)
    nulls, tokens = windows.Gather(0, axis=1), _count_to(passage.length)
    window = ((tokens - overlap // 2).Max(0) / step).Min(count - 1)
    stitched = windows.Reshape([-1, 2])[window * (width + 1 - step) + tokens + 1]
    return concat([nulls[nulls.ReduceSum([1], keepdims=0).ArgMin()], stitched], 0).T


def _runs(types: Value) -> Value:
    """Each token's run of equal types, numbered from 0."""
    changes = concat([types[:1], types[:-1]]).Equal(types).Not()
    return changes.Cast(to=INT64).CumSum(0)


def _best_spans(start: Value, end: Value, blocks: Value, options: SpanOptions) -> tuple[Value, Value, Value]:
    """The best spans that lie in one block: their sums, first and last tokens. Fillers have a sum of -inf."""
    count, longest, final = options.candidates, options.max_answer_len, blocks.length - 1
    start, end, tokens = start.Reshape([-1]), end.Reshape([-1]), _count_to(blocks.length)

    def reach(values: Value, firsts: Value, distance: Any) -> Value:
        lasts = (firsts + distance).Min(final)
        allowed = (firsts + distance).Equal(lasts).And(blocks[firsts].Equal(blocks[lasts]))
        return allowed.Where(values[lasts], -np.inf)

    best_end, covered = end, 1
    while covered < longest:
        step = min(covered, longest - covered)
        best_end, covered = best_end.Max(reach(best_end, tokens, step)), covered + step
    firsts = (start + best_end).TopK(blocks.length.Min(count), outputs=2)[1]
    sums = start[firsts.Unsqueeze([1])] + reach(end, firsts.Unsqueeze([1]), np.arange(longest))
    sums, chosen = sums.Reshape([-1]).Pad([0, count], -np.inf).TopK([count], outputs=2)
    first = firsts[(chosen / longest).Min(firsts.length - 1)]
    return sums, first, (first + chosen.Mod(longest)).Min(final)


def _count_to(length: Value) -> Value:
    return length.graph.node("Range", 0, length.Squeeze(), 1)
