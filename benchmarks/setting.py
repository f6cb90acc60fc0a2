"""What the sections share: the data, the readers and a scratch folder. Each is made when first needed."""

import argparse
import random
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from hf_mpcn import BUNDLED_READER, from_glove
from hf_mpcn.data.rows import Row, read_rows
from hf_mpcn.data.vectors import read_vectors
from hf_mpcn.export import export_onnx
from hf_mpcn.predicting import load_pipeline
from hf_mpcn.runtime.pipeline import QuestionAnsweringPipeline
from hf_mpcn.training import recipe_config

from .measure import ROOT

PAPERS = ("mpcn-paper", "match-lstm-paper")
READERS = (*PAPERS, "mpcn", "match-lstm", "bundled")


class Setting:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.quick: bool = args.quick
        self.old: Path | None = args.old
        self.bundled = Path(BUNDLED_READER)
        self.data: Path = args.data.resolve()
        self.scratch = scratch
        self.rounds = self.size(3, 1)
        self.max_words = 2000 if self.quick else None
        self.dev_file = find_file(self.data, "squad/dev-v1.1.json*")
        self.train_file = self.dev_file if self.quick else find_file(self.data, "squad/train-v1.1.json*")
        self.vectors = find_file(self.data, "glove/*100d*")
        self._readers: dict[str, QuestionAnsweringPipeline] = {}

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    @cached_property
    def dev(self) -> list[Row]:
        return read_rows(self.dev_file)

    @cached_property
    def train(self) -> list[Row]:
        return read_rows(self.train_file)

    @cached_property
    def paragraphs(self) -> list[list[Row]]:
        """The dev rows of each passage."""
        rows: dict[str, list[Row]] = {}
        for row in self.dev:
            rows.setdefault(row.context, []).append(row)
        return list(rows.values())

    def shared(self, turn: int) -> list[Row]:
        """Every question on every 16th passage, in dev order. Each round has other passages."""
        return [row for rows in self.paragraphs[turn :: self.size(16, 700)] for row in rows]

    def distinct(self, turn: int, count: int) -> list[Row]:
        """One question on each of `count` passages, evenly spaced by length, so that any sample is typical of dev.

        Four rounds of up to 500 share none.
        """
        rows = sorted((rows[-1] for rows in self.paragraphs), key=lambda row: len(row.context))
        picked = [rows[(2 * place + 1) * len(rows) // (2 * count) + turn % 4 - 2] for place in range(count)]
        return random.Random(0).sample(picked, count)

    def reader(self, name: str) -> QuestionAnsweringPipeline:
        """The bundled reader, or a recipe's with untrained weights, which take the same time."""
        if name not in self._readers:
            self._readers[name] = load_pipeline() if name == "bundled" else self.untrained(name, self.vectors)
        return self._readers[name]

    def untrained(self, recipe_name: str, vectors: Path) -> QuestionAnsweringPipeline:
        config = recipe_config(recipe_name)
        return QuestionAnsweringPipeline(*from_glove(config, vectors, max_words=self.max_words), device="cpu")

    def saved(self, name: str) -> Path:
        if name == "bundled":
            return self.bundled
        if not (folder := self.scratch / name).exists():
            self.reader(name).save_pretrained(folder)
        return folder

    def exported(self, name: str) -> Path:
        if not (folder := self.scratch / f"{name}-onnx").exists():
            export_onnx(self.saved(name), folder, int8=name == "bundled")
        return folder

    @cached_property
    def vectors_300d(self) -> Path:
        """The most frequent 20,000 words, with random numbers."""
        words = read_vectors(self.vectors, self.size(20_000, 500)).words
        numbers = np.random.default_rng(0).normal(0, 0.4, (500, 300))
        texts = [" ".join(f"{number:.5f}" for number in row) for row in numbers]
        path = self.scratch / "synthetic-300d.txt"
        path.write_text("".join(f"{word} {texts[index % 500]}\n" for index, word in enumerate(words)), encoding="utf-8")
        return path


def find_file(data: Path, pattern: str) -> Path:
    """The largest match, since notes may lie beside the data."""
    if not (paths := list(data.glob(pattern))):
        raise FileNotFoundError(f"{data} holds no {pattern}. Add it, or give another --data.")
    return max(paths, key=lambda path: path.stat().st_size)


def card_folder(name: str) -> Path:
    return Path(BUNDLED_READER) if name == "bundled" else ROOT / "model_cards" / name


def columns(rows: Sequence[Row]) -> tuple[list[str], list[str]]:
    return [row.question for row in rows], [row.context for row in rows]


def ask_all(reader: QuestionAnsweringPipeline, rows: Sequence[Row]) -> Any:
    return reader(*columns(rows))
