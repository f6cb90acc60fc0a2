"""Rows that keep a model as it was, away from the rows that it is taught.

Trained on answered rows alone, a model forgets how to abstain, and it drifts on other kinds of question. So it is also
asked questions that nobody labelled, of the user's own passages, and must give its base model's logits for them.
"""

import random
from collections.abc import Sequence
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
OPENINGS = ("What", "What is the", "What did", "Who", "When", "Where", "Which", "Why", "How many")
PASSAGE_CHARACTERS = 1000  # about one window
QUESTION_WORDS = 16  # a made-up question takes half of this many neighbouring words


class Rehearsal(torch.utils.data.Dataset[Feature], TrainerCallback):
    """A part of the Trainer's `train_dataset`, and one of its callbacks. Each epoch has `count` new questions."""

    def __init__(self, rows: Sequence[Row], features: Features, count: int, seed: int) -> None:
        self.rows, self.encoder, self.count, self.seed = rows, features.encoder, count, seed
        self.epoch = torch.tensor(0).share_memory_()  # so that loader processes see it change
        self.labelled = {(row.question, row.context.strip()) for row in rows}

    def on_epoch_begin(self, args: TrainingArguments, state: TrainerState, *_: Any, **given: Any) -> None:
        self.epoch.fill_(int(state.epoch or 0))

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> Feature:
        rng = random.Random(f"{self.seed} {index}")  # the passage stays, since batches are grouped by its length
        context = rng.choice(self.rows).context.strip()
        first = rng.randint(0, max(0, len(context) - PASSAGE_CHARACTERS))
        passage = context[first : first + PASSAGE_CHARACTERS]
        question = self._question(passage, context, random.Random(f"{self.seed} {index} {int(self.epoch)}"))
        (example,) = self.encoder.encode([question], [passage])
        windows = example.windows or self.encoder.encode([question], [question])[0].windows
        return {"input_ids": windows[0], "start_positions": IGNORED, "end_positions": IGNORED, "is_rehearsal": True}

    def _question(self, passage: str, context: str, rng: random.Random) -> str:
        """One time in four it is about the passage. Otherwise it is about another, so there is likely no answer."""
        other, draw = rng.choice(self.rows), rng.random()
        if draw < 0.25:
            return _made_up(passage.split(), rng)
        if other.context.strip() == context:
            backend = self.encoder.backend
            words = [backend.id_to_token(rng.randrange(backend.get_vocab_size())) or "" for _ in range(QUESTION_WORDS)]
            return _made_up(words, rng)
        if draw < 0.75 and (other.question, context) not in self.labelled:
            return other.question
        first = rng.randint(0, max(0, len(other.context) - PASSAGE_CHARACTERS))
        return _made_up(other.context[first : first + PASSAGE_CHARACTERS].split(), rng)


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


def _made_up(words: list[str], rng: random.Random) -> str:
    first = rng.randint(-QUESTION_WORDS // 2, max(0, len(words) - QUESTION_WORDS // 2))
    near = words[max(0, first) : first + QUESTION_WORDS]
    return f"{rng.choice(OPENINGS)} {' '.join(word for word in near if rng.random() < 0.5)}?"
