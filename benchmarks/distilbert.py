"""The baseline: DistilBERT bare, as int8 on ONNX Runtime, in our pipeline and in that of transformers 5.2.0.

Many questions also go to tinyroberta, a more accurate model of the same cost.
"""

import logging
import random
import warnings
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from statistics import mean
from typing import Any

import onnxruntime
import torch

from hf_mpcn.data.rows import Row

from .measure import Contestant, Sample, on_rows, timed
from .old_pipeline import OldPipeline
from .pipeline_accuracy import DISTILBERT, TINYROBERTA
from .setting import Setting, ask_all, columns, load_pipeline

BARE, INT8 = "DistilBERT, bare", "DistilBERT, bare, int8 on ONNX Runtime"
OURS, OLD = "DistilBERT in our pipeline", "DistilBERT in the 5.2.0 pipeline"
ROBERTA = "tinyroberta in our pipeline"
BATCH_SIZES = (1, 4, 8, 16)

Batch = dict[str, torch.Tensor]


class DistilBERT:
    def __init__(self, setting: Setting, old: OldPipeline | None) -> None:
        self.setting, self.pipeline = setting, load_pipeline(DISTILBERT)
        self.run_length = setting.size(max(BATCH_SIZES), 1)
        rows = setting.dev[:: setting.size(2, 200)]
        lengths = map(len, self.pipeline.tokenizer(*columns(rows), verbose=False)["input_ids"])
        self.by_length = sorted(zip(lengths, rows, strict=True))
        session = _int8_session(self.pipeline.model, self._batch(rows[:2]), setting.scratch)
        self.forms: dict[str, Callable[[list[Row], int], Sample]] = {
            BARE: partial(self._bare, lambda batch: self.pipeline.model(**batch)),
            INT8: partial(self._bare, lambda batch: session.run(None, {name: batch[name].numpy() for name in batch})),
        }
        if old:
            self.forms[OLD] = lambda rows, size: old(*columns(_shuffled(rows)), size)

    @cached_property
    def batch_sizes(self) -> dict[str, int]:
        return {name: self._best_batch_size(name) for name in self.forms}

    def many(self) -> dict[str, Contestant]:
        rows = partial(self._typical_rows, groups=3, each=self.run_length)
        contestants = {name: self._contestant(name, rows, size) for name, size in self.batch_sizes.items()}
        pipelines = {OURS: self.pipeline, ROBERTA: load_pipeline(TINYROBERTA)}
        return contestants | {
            name: on_rows(partial(ask_all, pipeline), lambda turn: _shuffled(rows(turn)))
            for name, pipeline in pipelines.items()
        }

    def one(self) -> dict[str, Contestant]:
        rows = partial(self._typical_rows, groups=self.setting.size(8, 1), each=1)
        contestants = {name: self._contestant(name, rows, 1) for name in self.forms}
        ours = on_rows(lambda rows: [self.pipeline(row.question, row.context) for row in rows], rows)
        return contestants | {OURS: ours}

    def _contestant(self, name: str, rows: Callable[[int], list[Row]], batch_size: int) -> Contestant:
        return lambda turn: self.forms[name](rows(turn), batch_size)

    def _typical_rows(self, turn: int, groups: int, each: int) -> list[Row]:
        """Runs of rows from about the mean length of each of some length groups, shortest first.

        A small sample then has the mean length of all dev, and pads as little as all dev does once sorted.
        """
        rows, size = [], len(self.by_length) // groups
        for first in range(0, groups * size, size):
            group = self.by_length[first : first + size]
            typical = mean(length for length, _ in group)
            start = sum(length < typical for length, _ in group) + (turn - 2) * each
            rows += [row for _, row in group[start : start + each]]
        return rows

    def _best_batch_size(self, name: str) -> int:
        """The 5.2.0 pipeline does not sort, so it chooses on rows of mixed length."""
        shape = (self.run_length, 1) if name == OLD else (1, self.run_length)
        rows = self._typical_rows(-1, *shape)
        self.forms[name](rows[:2], 1)  # warms up
        sizes = [size for size in BATCH_SIZES if size <= len(rows)]
        return min(sizes, key=lambda size: self.forms[name](rows, size).seconds)

    def _bare(self, forward: Callable[[Batch], object], rows: list[Row], size: int) -> Sample:
        batches = [self._batch(rows[first : first + size]) for first in range(0, len(rows), size)]
        with torch.inference_mode():
            return timed(lambda: list(map(forward, batches)), len(rows))

    def _batch(self, rows: list[Row]) -> Batch:
        encoded = self.pipeline.tokenizer(*columns(rows), padding=True, return_tensors="pt")
        return {name: encoded[name] for name in ("input_ids", "attention_mask")}


def _shuffled(rows: list[Row]) -> list[Row]:
    return random.Random(0).sample(rows, len(rows))


class _Logits(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> Any:
        # A mask of four axes is used as it is. transformers' own mask code does not trace.
        return self.model(input_ids=input_ids, attention_mask=attention_mask[:, None, None, :] != 0).to_tuple()


def _int8_session(model: torch.nn.Module, batch: Batch, scratch: Path) -> Any:
    """ONNX Runtime's dynamic quantisation, with its default settings."""
    from onnxruntime.quantization import quantize_dynamic

    full, small = scratch / "distilbert.onnx", scratch / "distilbert-int8.onnx"
    axes = {name: {0: "batch", 1: "length"} for name in batch}
    with warnings.catch_warnings(action="ignore"):
        inputs, names = tuple(batch.values()), list(batch)
        torch.onnx.export(_Logits(model).eval(), inputs, str(full), input_names=names, dynamic_axes=axes, dynamo=False)
    logging.disable(logging.WARNING)
    quantize_dynamic(full, small)
    logging.disable(logging.NOTSET)
    return onnxruntime.InferenceSession(small, providers=["CPUExecutionProvider"])
