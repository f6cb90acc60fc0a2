"""A teacher's start and end logits for the training rows, computed once and kept in a cache."""

import hashlib
import json
import logging
import sqlite3
import zlib
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import numpy as np
import torch
from huggingface_hub import cached_assets_path
from tqdm import tqdm
from transformers import TrainingArguments

from ...data.rows import Row
from ...loading import load_checkpoint
from ...readers.model_traits import is_reader
from ...readers.pipeline_spans import stitch_windows
from ...readers.pipeline_windows import Example
from ...readers.tokenization_glove import plain_backend
from ...runtime.pipeline import QuestionAnsweringPipeline
from .soft_labels import SoftLabel

logger = logging.getLogger(__name__)

ROWS_A_COMMIT = 1024  # a killed run loses no more than these
CPU_BACKEND = "onnx-int8"  # for a transformer


class Teacher:
    def __init__(self, source: str, device: torch.device) -> None:
        model, tokenizer = load_checkpoint(source)
        self.digest = _digest(model, tokenizer)
        self.cache = cached_assets_path("hf_mpcn", "teachers", self.digest) / "logits.sqlite"
        model = model.float() if device.type == "cpu" else model.to(device)  # under DDP the pipeline moves none
        backend = CPU_BACKEND if device.type == "cpu" and not is_reader(model.config) else None
        try:
            self.pipeline = QuestionAnsweringPipeline(model, tokenizer, device=device, backend=backend)
        except ValueError:  # not every architecture can be exported
            self.pipeline = QuestionAnsweringPipeline(model, tokenizer, device=device, backend="torch")

    def label_together(self, rows: Sequence[Row], args: TrainingArguments) -> dict[str, SoftLabel]:
        """By row id, with the work shared by all processes. Not every teacher can abstain, so blank rows get none."""
        rows = [row for row in rows if row.answers and not row.soft_label]
        if args.world_size > 1:
            self.label(rows[args.process_index :: args.world_size])
            args.distributed_state.wait_for_everyone()  # type: ignore[union-attr]
        return self.label(rows)

    def label(self, rows: Sequence[Row]) -> dict[str, SoftLabel]:
        examples = self.pipeline.preprocess([(row.question, row.context) for row in rows])
        keys = [hashlib.sha256(json.dumps([row.question, row.context]).encode()).digest() for row in rows]
        logits = self._logits(dict(zip(keys, examples, strict=True)))
        return {
            row.id: SoftLabel(example.offsets - row.answers[0].start, logits[key])
            for row, example, key in zip(rows, examples, keys, strict=True)
        }

    def _logits(self, examples: dict[bytes, Example]) -> dict[bytes, np.ndarray]:
        try:
            with closing(sqlite3.connect(self.cache, timeout=600)) as cache:
                cache.execute("CREATE TABLE IF NOT EXISTS logits (row BLOB PRIMARY KEY, float16 BLOB)")
                sizes = {key: 4 * len(example.offsets) for key, example in examples.items()}  # tokens may have changed
                found = {
                    key: data for key, data in cache.execute("SELECT * FROM logits") if len(data) == sizes.get(key)
                }
                missing = [key for key in examples if key not in found]
                logger.info("Teacher: %d rows to label, and %d in %s.", len(missing), len(found), self.cache)
                missing.sort(key=lambda key: sum(map(len, examples[key].windows)))  # so batches need no padding
                with tqdm(desc="Labelling", total=len(missing), unit=" rows", disable=not missing) as progress:
                    for first in range(0, len(missing), ROWS_A_COMMIT):
                        keys = missing[first : first + ROWS_A_COMMIT]
                        new = dict(zip(keys, self._read([examples[key] for key in keys]), strict=True))
                        with cache:
                            cache.executemany("INSERT OR REPLACE INTO logits VALUES (?, ?)", new.items())
                        found |= new
                        progress.update(len(keys))
        except sqlite3.Error as error:
            way_out = "Run again" if isinstance(error, sqlite3.OperationalError) else "Delete it"
            raise OSError(f"{self.cache}: {error}. {way_out}, or set HF_ASSETS_CACHE to another folder.") from error
        return {key: np.frombuffer(data, "<f2").reshape(2, len(data) // 4) for key, data in found.items()}

    def _read(self, examples: list[Example]) -> list[bytes]:
        documents = stitch_windows(examples, self.pipeline.forward(examples)["logits"])
        if not all(np.isfinite(document[:, 1:]).all() for document in documents):
            raise ValueError("--teacher gave NaN or infinite logits. Check its weights.")
        return [document[:, 1:].astype("<f2").tobytes() for document in documents]


def stored_digest(rows: Sequence[Row]) -> str | None:
    """What the labels that rows bring with them are known by, if there are any."""
    labels = [row.soft_label for row in rows if row.soft_label]
    return f"{zlib.crc32(b''.join(labels)):08x}" if labels else None


def _digest(model: Any, tokenizer: Any) -> str:
    """A teacher is known by its weights and words, so a retrained one in the same folder starts a new cache."""
    plain_backend(tokenizer)  # refuses one that gives no offsets
    digest = hashlib.sha256(tokenizer.backend_tokenizer.to_str().encode())
    if is_reader(model.config):  # our readers' fields change the logits of the same weights
        digest.update(json.dumps([getattr(model.config, name) for name in model.config.field_types()]).encode())
    for tensor in model.state_dict().values():
        digest.update(tensor.reshape(-1).view(torch.uint8).numpy())
    return digest.hexdigest()[:16]
