"""Rows that keep a model as it was, away from the rows that it is taught.

Trained on answered rows alone, a model forgets how to abstain, and it drifts on other kinds of question. So it is also
asked questions that nobody labelled, of the user's own passages and of those in prose.txt, and must give its base
model's logits for them.
"""

import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import TrainerCallback, TrainerState, TrainingArguments

from ...data.rows import Row
from ...readers.layers import MASKED
from ..distillation.loss import Distillation
from ..inputs.features import IGNORED, Feature, Features
from ..internals import Forward

LOSS = Distillation(weight=1.5, temperature=2.0)
PROSE = Path(__file__).with_name("prose.txt")  # a passage on one line, its questions on the next, then a blank
PROSE_SHARE = 0.5
SWAPPED_SHARE = 0.2  # of its longer words, for random ones, so that a few passages stand for many
OPENINGS = ("What", "What is the", "What did", "Who", "When", "Where", "Which", "Why", "How many")
PASSAGE_CHARACTERS = 1000  # about one window
QUESTION_WORDS = 16  # a made-up question takes half of this many neighbouring words
_LONG_WORD = re.compile(r"\w{5,}")


class Rehearsal(torch.utils.data.Dataset[Feature], TrainerCallback):
    """A part of the Trainer's `train_dataset`, and one of its callbacks. Each epoch has `count` new questions."""

    def __init__(self, rows: Sequence[Row], features: Features, count: int, seed: int) -> None:
        self.rows, self.encoder, self.count, self.seed = rows, features.encoder, count, seed
        self.epoch = torch.tensor(0).share_memory_()  # so that loader processes see it change
        self.labelled = {(row.question, row.context) for row in rows} if count else set()
        blocks = (block.splitlines() for block in PROSE.read_text("utf-8").split("\n\n"))
        self.prose = [(passage, re.split(r"(?<=\?) ", questions)) for passage, questions in blocks]
        tokens = (token.lstrip("Ġ▁") for token in self.encoder.backend.get_vocab()) if count else ()
        self.words = sorted(token for token in tokens if token.isalpha()) or ["a"]

    def on_epoch_begin(self, args: TrainingArguments, state: TrainerState, *_: Any, **given: Any) -> None:
        self.epoch.fill_(int(state.epoch or 0))

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> Feature:
        fixed = random.Random(f"{self.seed} {index}")  # the passage stays, since batches are grouped by its length
        rng = random.Random(f"{self.seed} {index} {int(self.epoch)}")
        if fixed.random() < PROSE_SHARE:
            question, passage = self._on_prose(*fixed.choice(self.prose), rng)
        else:
            question, passage = self._on_row(fixed.choice(self.rows).context, rng)
        (example,) = self.encoder.encode([question], [passage])
        windows = example.windows or self.encoder.encode([question], [question])[0].windows
        return {"input_ids": windows[0], "start_positions": IGNORED, "end_positions": IGNORED, "is_rehearsal": True}

    def lengths(self) -> list[int]:
        return [len(self[index]["input_ids"]) for index in range(self.count)]

    def _on_row(self, context: str, rng: random.Random) -> tuple[str, str]:
        """Another row's question, which likely has no answer here, or else one made of the passage's own words."""
        passage, other = _excerpt(context, rng), rng.choice(self.rows)
        if rng.random() < 0.2:
            return _made_up(passage, rng), passage
        if (other.question, context) in self.labelled:
            return rng.choice(rng.choice(self.prose)[1]), passage
        return other.question, passage

    def _on_prose(self, passage: str, questions: list[str], rng: random.Random) -> tuple[str, str]:
        draw = rng.random()
        if draw < 0.25:
            question = _made_up(passage, rng)
        else:
            question = rng.choice(questions if draw < 0.8 else rng.choice(self.prose)[1])
        words = dict.fromkeys(_LONG_WORD.findall(passage))
        swaps = {word: rng.choice(self.words) for word in words if rng.random() < SWAPPED_SHARE}
        question, passage = (
            _LONG_WORD.sub(lambda word: swaps.get(word[0], word[0]), text) for text in (question, passage)
        )
        return question, passage


def rehearse(forward: Forward, base: Any) -> Forward:
    """A `forward` that also takes a batch's `is_rehearsal`, and draws those rows' logits towards `base`'s."""

    def rehearsing(is_rehearsal: Tensor | None = None, **batch: Any) -> Any:
        output = forward(**batch)
        if is_rehearsal is None or not is_rehearsal.any():
            return output
        names = ("input_ids", "attention_mask", "token_type_ids")
        inputs = {name: batch[name][is_rehearsal] for name in names if name in batch}
        with torch.no_grad():
            known = base(**inputs, return_dict=True)
        logits = torch.stack([known.start_logits, known.end_logits], 1).float()
        logits = logits.masked_fill(inputs["attention_mask"][:, None] == 0, MASKED)
        loss = LOSS.loss(output.start_logits[is_rehearsal], output.end_logits[is_rehearsal], logits)
        # A transformer's own loss is a mean over the labelled rows, and so NaN where there are none.
        output.loss = loss * is_rehearsal.float().mean() + (0 if is_rehearsal.all() else output.loss)
        return output

    return rehearsing


def _excerpt(context: str, rng: random.Random) -> str:
    first = rng.randint(0, max(0, len(context) - PASSAGE_CHARACTERS))
    return context[first : first + PASSAGE_CHARACTERS]


def _made_up(passage: str, rng: random.Random) -> str:
    words = passage.split()
    first = rng.randint(-QUESTION_WORDS // 2, max(0, len(words) - QUESTION_WORDS // 2))
    near = words[max(0, first) : first + QUESTION_WORDS]
    return f"{rng.choice(OPENINGS)} {' '.join(word for word in near if rng.random() < 0.5)}?"
