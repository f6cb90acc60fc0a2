"""An optional first stage: the generator learns to ask as the people behind some sets of rows did."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import Trainer, TrainingArguments

from ..atomic import atomic_folder
from ..data.files import StrPath
from ..data.rows import Row
from ..loading import load_generator
from ..training.settings.arguments import uses_cpu
from .generator import MAX_PROMPT_TOKENS, MAX_QUESTION_TOKENS
from .passages import by_set_name, excerpt_spans, training_rows, words_of
from .prompts import UNANSWERABLE, prompt
from .writing import GENERATOR

EPOCHS, BATCH_SIZE, LEARNING_RATE = 2.0, 256, 1e-3


def tune_generator(
    files: Iterable[StrPath],
    output: StrPath,
    *,
    generator: str = GENERATOR,
    epochs: float = EPOCHS,
    batch_size: int = BATCH_SIZE,
    device: str = "cpu",
) -> dict[str, int]:
    """Tune `generator` on the questions in `files`, and save it to `output`. Returns each style's count of rows.

    Each file is a style, and all unanswerable rows are one more. The rows that training holds out are not used.

    >>> tune_generator(["train-v2.0.json"], "runs/generator", device="cuda")  # doctest: +SKIP
    """
    on_cpu, sets = uses_cpu(device), by_set_name(files).items()
    lessons = [(name if row.answers else UNANSWERABLE, row) for name, file in sets for row in training_rows(file)]
    random.Random(0).shuffle(lessons)
    styles = dict(Counter(style for style, _ in lessons))
    if styles.keys() <= {UNANSWERABLE}:
        raise ValueError("The files hold no answerable row to learn from.")
    with atomic_folder(output) as staged, TemporaryDirectory() as scratch:
        model, tokenizer = load_generator(generator)
        model.config.question_styles = styles
        arguments = TrainingArguments(
            scratch,
            num_train_epochs=epochs,
            per_device_train_batch_size=batch_size,
            learning_rate=LEARNING_RATE,
            warmup_steps=0.05,
            use_cpu=on_cpu,
            bf16=not on_cpu,
            dataloader_num_workers=0 if on_cpu else 4,
            remove_unused_columns=False,
            logging_steps=0.1,
            save_strategy="no",
        )
        Trainer(model, arguments, _Collator(tokenizer), lessons).train()  # type: ignore[arg-type]
        model.save_pretrained(staged)
        tokenizer.save_pretrained(staged)
    return styles


class _Collator:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer

    def __call__(self, lessons: Sequence[tuple[str, Row]]) -> dict[str, torch.Tensor]:
        prompts = [prompt(row.context, *excerpt_of(row), style) for style, row in lessons]
        ids = self._encode(prompts, MAX_PROMPT_TOKENS, -1)
        labels = self._encode([row.question.strip() for _, row in lessons], MAX_QUESTION_TOKENS, -100)
        return {"input_ids": ids.clamp_min(0), "attention_mask": (ids >= 0).long(), "labels": labels}

    def _encode(self, texts: list[str], limit: int, padding: int) -> torch.Tensor:
        rows = self.tokenizer(texts, truncation=True, max_length=limit)["input_ids"]
        return pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=padding)


def excerpt_of(row: Row) -> tuple[int, int]:
    """The sentence in which the answer starts or, without one, that which shares most words with the question."""
    spans = excerpt_spans(row.context)
    if row.answers:
        return next((span for span in spans if row.answers[0].start < span[1]), spans[-1])
    asked = words_of(row.question)
    return max(spans, key=lambda span: sum(map(len, asked & words_of(row.context[slice(*span)]))))
