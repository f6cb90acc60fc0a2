"""A reader and its span decoder as one ONNX graph, traced from the model's own code."""

import math
import os
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from .atomic import atomic_folder
from .extras import require_extra
from .loading import load_reader
from .readers.layers import MASKED
from .readers.modeling_reader import ReaderForQuestionAnswering, pair_layout
from .readers.pipeline_spans import SpanOptions
from .readers.pipeline_tokens import composing_backend
from .readers.pipeline_windows import WindowEncoder

OPSET = 17
INPUTS = ("input_ids", "attention_mask", "token_type_ids")
OUTPUTS = ("first", "last", "probability", "no_answer")


def export_onnx(model: str | os.PathLike[str], output: str | os.PathLike[str]) -> None:
    """Write a reader, given by its folder or Hub name, to the new folder `output`: model.onnx and tokenizer.json."""
    require_extra("onnx", "onnx")
    with atomic_folder(output) as folder:
        reader, tokenizer = load_reader(model, dtype=torch.float32)
        encoder = WindowEncoder(reader.config, tokenizer)
        examples = encoder.encode(["Who?", "Who is it?"], ["It is a b.", "It is."])
        inputs = encoder.collate([example.windows[0] for example in examples])
        _trace(
            SpanFinder(reader.requires_grad_(False)),
            tuple(torch.from_numpy(inputs[name]) for name in INPUTS),
            folder / "model.onnx",
        )
        _describe(folder / "model.onnx", reader.config.piece_len)
        composing_backend(tokenizer).save(str(folder / "tokenizer.json"), pretty=False)


class SpanFinder(nn.Module):
    """From encoded pairs to each row's best spans, as many as the pipeline sums, and its no-answer probability."""

    def __init__(self, reader: ReaderForQuestionAnswering) -> None:
        super().__init__()
        self.reader, self.options = reader, SpanOptions.for_model(reader.config)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> tuple[Tensor, ...]:
        second = token_type_ids != 0
        logits = self._read_in_pieces(input_ids, attention_mask != 0, second)
        scores = logits.log_softmax(-1).masked_fill(logits == MASKED, -math.inf)  # (batch, 2, position)
        start, end = scores.masked_fill(~second[:, None], -math.inf).unbind(1)
        sums, first, last = best_spans(start, end, self.options.max_answer_len, self.options.candidates)
        no_answer = scores.exp().masked_fill(second[:, None], 0).sum(-1).prod(1)  # [CLS] is all that is left
        return first, last, sums.exp(), no_answer

    def _read_in_pieces(self, input_ids: Tensor, real: Tensor, second: Tensor) -> Tensor:
        """(batch, 2, position) logits: `WindowEncoder`'s cuts and `stitch_windows`, in operators that a graph holds."""
        size, overlap = self.reader.config.piece_len, self.reader.config.piece_overlap
        step = size - overlap
        cls, head, length = pair_layout(real, second)  # each (batch, 1)
        count = (length - overlap - 1).clamp_min(0) // step + 1
        numbers = torch.arange(count.max())  # type: ignore[call-overload]
        rows, pieces = (numbers < count).nonzero().unbind(1)

        skipped = step * pieces[:, None]  # (all pieces, 1)
        width = head[rows] + (length[rows] - skipped).clamp_max(size) + 1  # the last id stands in for [SEP]
        columns = torch.arange(width.max())  # type: ignore[call-overload]
        kept, in_passage = columns < width, columns >= head[rows]
        ids = input_ids[rows[:, None], (cls[rows] + columns + skipped * in_passage) * kept]
        logits = self.reader.read(ids, kept, in_passage, with_attentions=False)[0].mT  # (all pieces, column, 2)

        earlier = count.cumsum(0) - count  # the pieces of the rows above
        column = torch.arange(input_ids.shape[1]) - cls  # (batch, position)
        in_passage = (column >= head) & (column < head + length)
        piece = ((column - head - overlap // 2).clamp_min(0) // step).minimum(count - 1)
        stitched = logits[earlier + piece, (column - step * piece) * in_passage]
        nulls = logits[:, 0][earlier + numbers.minimum(count - 1)]  # (batch, piece, 2)
        null = nulls.gather(1, nulls.sum(2, keepdim=True).argmin(1, keepdim=True).expand(-1, 1, 2))
        return null.where(column[:, :, None] == 0, stitched.masked_fill(~in_passage[:, :, None], MASKED)).mT


def best_spans(start: Tensor, end: Tensor, max_answer_len: int, count: int = 1) -> tuple[Tensor, Tensor, Tensor]:
    """The `count` spans with the highest `start[first] + end[last]`, best first, in time linear in the length.

    `start` and `end` are (batch, tokens), and -inf where no answer may lie. Returns the sums, first tokens and last
    tokens, each (batch, count). A row with too few spans ends in sums of -inf. Traces with dynamic batch and length.
    """
    start = pad(start, (0, count), value=-math.inf)
    end = pad(end, (0, count + max_answer_len - 1), value=-math.inf)
    best_end = _sliding_max(end, max_answer_len)  # (batch, tokens + count)
    # The best `count` spans all begin at one of the `count` tokens whose own best span is best.
    firsts = (start + best_end).topk(count).indices  # (batch, count)
    lasts = (firsts[:, :, None] + torch.arange(max_answer_len, device=end.device)).flatten(1)
    firsts = firsts[:, :, None].expand(-1, -1, max_answer_len).flatten(1)  # (batch, count * max_answer_len)
    sums, chosen = (start.gather(1, firsts) + end.gather(1, lasts)).topk(count)
    return sums, firsts.gather(1, chosen), lasts.gather(1, chosen)


def _sliding_max(values: Tensor, width: int) -> Tensor:
    """The maximum of every run of `width` columns, by doubling. torch.export would fix the length of a max_pool1d."""
    covered = 1
    while covered < width:
        step = min(covered, width - covered)
        values = torch.maximum(values[:, :-step], values[:, step:])
        covered += step
    return values


def _trace(graph: nn.Module, inputs: tuple[Tensor, ...], path: Path) -> None:
    """With the TorchScript exporter, which keeps an LSTM's length dynamic and turns a scripted loop into a Loop."""
    axes = {name: {0: "batch", 1: "length"} for name in INPUTS} | {name: {0: "batch"} for name in OUTPUTS}
    operators: dict[str, Callable[..., Any]] = {"aten::mT": _transpose_matrices, "aten::unbind": _unbind}
    with warnings.catch_warnings(action="ignore"), ExitStack() as cleanup:  # it warns of every Python `if` on a shape
        for name, translate in operators.items():
            torch.onnx.register_custom_op_symbolic(name, translate, OPSET)
            cleanup.callback(torch.onnx.unregister_custom_op_symbolic, name, OPSET)
        torch.onnx.export(
            graph.eval(),
            inputs,
            str(path),
            input_names=INPUTS,
            output_names=OUTPUTS,
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,
        )


def _transpose_matrices(graph: Any, matrices: Any) -> Any:
    """The exporter lacks `Tensor.mT`. The readers use it on tensors of three axes only."""
    return graph.op("Transpose", matrices, perm_i=[0, 2, 1])


def _unbind(graph: Any, tensor: Any, dim: Any, _outputs: int | None = None) -> Any:
    """The exporter's own `unbind` passes a split size, with which ONNX infers one axis too many."""
    axis = int(dim.node().t("value"))
    if _outputs is None:
        return graph.op("SplitToSequence", tensor, axis_i=axis, keepdims_i=0)
    places = [graph.op("Constant", value_t=torch.tensor(place)) for place in range(_outputs)]
    return [graph.op("Gather", tensor, place, axis_i=axis) for place in places]


def _describe(path: Path, piece_len: int) -> None:
    """Record the longest passage that the graph reads in one piece."""
    import onnx

    graph = onnx.load(path, load_external_data=False)  # past 2 GB, the weights are in files beside it
    onnx.helper.set_model_props(graph, {"piece_len": str(piece_len)})
    onnx.save(graph, path)
