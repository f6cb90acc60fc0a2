"""From the training rows to the Trainer's `train_dataset`."""

import logging
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from torch.utils.data import ConcatDataset
from transformers import TrainerCallback, TrainingArguments

from ...data.rows import Row
from ...readers.model_traits import is_reader
from ...readers.pipeline_spans import SpanOptions
from ...readers.pipeline_windows import BLANK_LINE
from ..distillation.teacher import Teacher, stored_digest
from ..fine_tuning.rehearsal import Rehearsal
from ..loop.callbacks import MeasureLengths
from ..settings.arguments import RunArguments
from ..settings.flag_rules import require
from .cropping import CroppedFeatures
from .features import Feature, Features
from .packing import ANSWER
from .preparation import prepare
from .splits import Splits
from .weighting import WeightedFeatures

logger = logging.getLogger(__name__)

ROWS_OF_SMALLEST_BATCH = 64


class TrainingSet(NamedTuple):
    dataset: ConcatDataset[Feature]
    lengths: Callable[[], list[int]]  # of this epoch's features
    callbacks: list[TrainerCallback]  # which renew it each epoch
    teacher: str | None  # the digest of the one whose logits it holds
    longest_answer: int  # in tokens


def training_set(run: RunArguments, args: TrainingArguments, splits: Splits, features: Features) -> TrainingSet:
    rows = splits.train
    stored = stored_digest(rows)
    need = "--teacher, or rows with a teacher's logits"
    require(run.teacher or stored, run.typed, "teacher_weight teacher_temperature", need)
    teacher = Teacher(run.teacher, args.device) if run.teacher else None
    labels = [teacher.label_together(file, args) if teacher else {} for file in splits.train_by_file]
    files = prepare(splits.train_by_file, labels, features, run, args.seed)
    longest = max(int(part.sizes[:, ANSWER].max()) for file in files for part in file)

    weights = list(zip(files, run.train_weights or [1] * len(files), strict=True))
    repeats = math.ceil(run.min_epoch_rows / sum(len(part) for file in files for part in file))
    weighted = [WeightedFeatures(file, weight * repeats, args.seed) for file, weight in weights]
    cropped = CroppedFeatures(weighted, run.cropped_share, run.crop_len, args.seed)
    rehearsal = Rehearsal(rows, features, math.ceil(run.rehearsal_share * len(cropped)), args.seed)

    def lengths() -> list[int]:
        return cropped.lengths().tolist() + rehearsal.lengths()

    callbacks: list[TrainerCallback] = [cropped, rehearsal]
    if run.cropped_share or any(file.varies for file in weighted):
        callbacks.append(MeasureLengths(lengths))
    dataset = ConcatDataset[Feature]([cropped, rehearsal])
    steps = math.ceil(len(dataset) / (args.train_batch_size * args.world_size * args.gradient_accumulation_steps))
    epochs = math.ceil(args.max_steps / steps if args.max_steps > 0 else args.num_train_epochs)
    require(run.cropped_share * epochs >= 1, run.typed, "cropped_share crop_len", "a share of one whole epoch or more")
    digest = " ".join(filter(None, [teacher.digest if teacher else None, stored]))
    return TrainingSet(dataset, lengths, callbacks, digest or None, longest)


def batch_size(run: RunArguments, args: TrainingArguments, rows: int) -> int:
    """Every step takes a model further from its base. So a larger table gets larger batches, and few more steps."""
    size = args.per_device_train_batch_size
    if not run.max_batch_size or "per_device_train_batch_size" in run.typed:
        return size
    return min(size * max(1, round(math.sqrt(rows / ROWS_OF_SMALLEST_BATCH))), run.max_batch_size)


def fit_answers(config: Any, rows: list[Row], longest: int, run: RunArguments) -> None:
    """With `--fit_answers`, lift the config's limits so that each training answer can be returned."""
    cap = SpanOptions.for_model(config).max_answer_len
    is_given = run.max_answer_len or "max_answer_len" in run.config_overrides
    if longest > cap and run.fit_answers and not is_given:
        config.max_answer_len = longest
    elif longest > cap:
        logger.info("The longest training answer has %d tokens, and `max_answer_len` is %d.", longest, cap)
    answers = (row.answers[0].text.strip() for row in rows if row.answers)
    if run.fit_answers and is_reader(config) and any(map(BLANK_LINE.search, answers)):
        config.answers_span_paragraphs = True
