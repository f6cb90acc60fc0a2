"""Anyone's transformer on ONNX Runtime: exported by torch once, checked against it, and cached by its weights."""

import copy
import functools
import io
import logging
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
import transformers
from huggingface_hub import cached_assets_path
from onnx import helper
from torch import Tensor, nn
from xxhash import xxh3_128_hexdigest

from ..atomic import atomic_file
from ..readers.cpu_threads import run_on_cores
from ..readers.pipeline_windows import Window, WindowEncoder
from .graph import LARGEST_FILE
from .sessions import Session
from .snapshot import Snapshot, outline
from .transformer_int8 import quantize_products

logger = logging.getLogger(__name__)

RECIPE = 2  # part of the cache's keys: raise it whenever the same model would give another graph
KEPT_GRAPHS = 8  # in the cache; those that were used last


class TransformerSession(Session):
    large_operators = True

    def __init__(self, graph: bytes, table: np.ndarray, encoder: WindowEncoder) -> None:
        super().__init__(graph, table)
        self.encoder = encoder
        self.longest = int(self.open(1).get_modelmeta().custom_metadata_map["longest"])

    def read_window(self, window: Window, threads: int = 1) -> np.ndarray:
        try:
            if len(window) <= self.longest:
                return self.run(_inputs(self.encoder, window), threads)
            reason = f"it holds for {self.longest} at most"
        except MemoryError:
            raise
        except Exception as error:  # ONNX Runtime's errors share no other class
            reason = _first_line(error)
        raise ValueError(
            f"The model's graph failed on {len(window)} tokens ({reason}). Lower max_seq_len, or use backend='torch'."
        )


def open_transformer(snapshot: Snapshot, encoder: WindowEncoder, int8: bool) -> Session:
    """A session for the snapshot's model, whose weights it adds to the snapshot."""
    model = snapshot.model
    with _refusing(model):
        table = model.get_input_embeddings().weight
    snapshot.add_weights(table)
    vectors = table.detach().numpy()
    config = {name: value for name, value in model.config.to_dict().items() if name != "_name_or_path"}
    versions = (RECIPE, torch.__version__, transformers.__version__)
    key = repr([versions, int8, encoder.uses_types, sorted(config.items()), outline(model), snapshot.digests])
    name = f"{xxh3_128_hexdigest(key.encode())}.onnx"
    with _export_lock(os.getpid()):
        with suppress(Exception):  # it is not in the cache, or is damaged
            return TransformerSession(_fetch(name), vectors, encoder)
        logger.warning("Exporting %s for ONNX Runtime. Later runs reuse the graph.", type(model).__name__)
        with _refusing(model):
            graph = export_transformer(model, encoder)
            if int8:
                probe = _inputs(encoder, _probes(encoder, len(vectors))[-1])
                graph = quantize_products(graph, probe | {"table": vectors})
        serialized = graph.SerializeToString()
        with suppress(OSError):  # a read-only cache only costs the next process an export
            _store(name, serialized)
    return TransformerSession(serialized, vectors, encoder)


class _OneWindow(nn.Module):
    """A model's (2, positions) logits for one row without padding, with its table of word vectors as an input."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        shared = {id(tensor): tensor for tensor in (*model.parameters(), *model.buffers())}
        self.model = copy.deepcopy(model, shared)  # some models change themselves as they run
        table = model.get_input_embeddings().weight
        self.table_name = next(name for name, tensor in model.named_parameters() if tensor is table)

    def forward(self, table: Tensor, input_ids: Tensor, token_type_ids: Tensor | None = None) -> Tensor:
        inputs = {"input_ids": input_ids, "return_dict": True}
        if token_type_ids is not None:
            inputs["token_type_ids"] = token_type_ids
        output = torch.func.functional_call(self.model, {self.table_name: table}, (), inputs)
        return torch.cat([output.start_logits, output.end_logits])


def export_transformer(model: Any, encoder: WindowEncoder) -> onnx.ModelProto:
    """The float32 graph. A model's code may branch on the length, so it is tried on others than the traced one."""
    table = model.get_input_embeddings().weight.detach()
    if sum(tensor.nbytes for tensor in model.parameters()) - table.nbytes > LARGEST_FILE:
        raise ValueError("its weights exceed the 2 GB that an ONNX file holds")
    windows = _probes(encoder, len(table))
    inputs = [{name: torch.from_numpy(ids) for name, ids in _inputs(encoder, window).items()} for window in windows]

    def on_torch(row: dict[str, Tensor]) -> np.ndarray:
        return _OneWindow(model).eval()(table, **row).numpy()

    with _quietly(), torch.inference_mode(False), torch.no_grad():
        program: Any = torch.onnx.export(
            _OneWindow(model).eval(),
            (table, *inputs[0].values()),
            input_names=["table", *inputs[0]],
            output_names=["logits"],
            dynamic_shapes=({}, *[{1: torch.export.Dim.DYNAMIC}] * len(inputs[0])),
            verbose=False,
        )
        expected = run_on_cores(on_torch, inputs)
    graph = program.model_proto
    longest = min([sys.maxsize, *(limits.upper for limits in program.exported_program.range_constraints.values())])
    helper.set_model_props(graph, {"longest": str(longest)})
    session = TransformerSession(graph.SerializeToString(), table.numpy(), encoder)
    for window, logits in zip(windows, expected, strict=True):
        if not np.allclose(session.read_window(window), logits, rtol=1e-3, atol=1e-3 * np.abs(logits).max()):
            raise ValueError(f"its graph gives other logits than torch on {len(window)} tokens")
    return graph


def _probes(encoder: WindowEncoder, words: int) -> list[Window]:
    """Windows of random tokens: a short one, the shortest and the longest."""
    room = (encoder.max_seq_len or 0) - sum(special.shape[1] for special in encoder.specials) - 2
    ids = np.random.default_rng(0).integers(min(words, encoder.backend.get_vocab_size()), size=room + 2)
    sizes = (min(room, 23), 1, room)
    return [encoder.windows(ids[:2].tolist(), ids[2 : 2 + size], encoder.max_seq_len, 0)[0] for size in sizes]


def _inputs(encoder: WindowEncoder, window: Window) -> dict[str, np.ndarray]:
    return {name: ids for name, ids in encoder.collate([window]).items() if name != "attention_mask"}


def _fetch(name: str) -> bytes:
    path = _cache() / name
    graph = path.read_bytes()
    with suppress(OSError):
        os.utime(path)
    return graph


def _store(name: str, graph: bytes) -> None:
    with atomic_file(_cache() / name) as temporary:
        temporary.write_bytes(graph)
    for path in sorted(_cache().glob("*.onnx"), key=lambda path: path.stat().st_mtime)[:-KEPT_GRAPHS]:
        path.unlink()


def _cache() -> Path:
    return cached_assets_path("hf_mpcn", "graphs")


@functools.cache
def _export_lock(_process: int) -> threading.Lock:
    """Torch exports one model at a time. A forked child gets a lock of its own, since it may be born with one held."""
    return threading.Lock()


@contextmanager
def _refusing(model: Any) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # each architecture fails in its own way
        raise ValueError(
            f"{type(model).__name__} cannot run on ONNX Runtime ({_first_line(error.__cause__ or error)}). "
            "Use backend='torch'."
        ) from error


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter tells of optional libraries that it lacks, and prints the whole graph when it fails."""
    disabled = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(disabled)


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
