"""From the training rows to the Trainer's `train_dataset`."""

import logging
import math
from typing import Any, NamedTuple

from torch.utils.data import ConcatDataset
from transformers import TrainerCallback, TrainingArguments

from ...data.rows import Row
from ...readers.model_traits import is_reader
from ...readers.pipeline_spans import SpanOptions
from ...readers.pipeline_windows import BLANK_LINE
from ..distillation.teacher import Teacher
from ..fine_tuning.rehearsal import Rehearsal
from ..loop.callbacks import MeasureLengths
from ..settings.arguments import RunArguments
from ..settings.flag_rules import require
from .augmentation import augment
from .cropping import CroppedFeatures
from .features import Feature, Features
from .splits import Splits
from .weighting import WeightedFeatures

logger = logging.getLogger(__name__)

ROWS_OF_SMALLEST_BATCH = 64


class TrainingSet(NamedTuple):
    dataset: ConcatDataset[Feature]
    callbacks: list[TrainerCallback]  # which renew it each epoch
    teacher: str | None  # the digest of the one whose logits it holds
    longest_answer: int  # in tokens


def training_set(run: RunArguments, args: TrainingArguments, splits: Splits, features: Features) -> TrainingSet:
    teacher = Teacher(run.teacher, args.device) if run.teacher else None
    caps = (run.max_train_passage_len, run.max_train_question_len, run.cut_long_questions)
    files = []
    for rows in splits.train_by_file:
        soft_labels = teacher.label_together(rows, args) if teacher else {}
        augmented = augment(rows, run.joined_share, run.mismatched_share, args.seed, run.hard_mismatches)
        files.append(features.for_training(augmented, *caps, soft_labels, run.max_empty_windows))
    longest = max(feature["end_positions"] - feature["start_positions"] + 1 for file in files for feature in file)

    weights = list(zip(files, run.train_weights or [1] * len(files), strict=True))
    repeats = math.ceil(run.min_epoch_rows / sum(map(len, files)))
    weighted = [WeightedFeatures(file, weight * repeats, args.seed) for file, weight in weights]
    cropped = CroppedFeatures(ConcatDataset(weighted), run.cropped_share, run.crop_len, args.seed)
    rehearsal = Rehearsal(splits.train, features, math.ceil(run.rehearsal_share * len(cropped)), args.seed)
    callbacks: list[TrainerCallback] = [*weighted, cropped, rehearsal]
    if run.cropped_share or any(file.varies for file in weighted):
        callbacks.append(MeasureLengths())
    dataset = ConcatDataset[Feature]([cropped, rehearsal])
    steps = math.ceil(len(dataset) / (args.train_batch_size * args.world_size * args.gradient_accumulation_steps))
    epochs = math.ceil(args.max_steps / steps if args.max_steps > 0 else args.num_train_epochs)
    require(run.cropped_share * epochs >= 1, run.typed, "cropped_share crop_len", "a share of one whole epoch or more")
    return TrainingSet(dataset, callbacks, teacher.digest if teacher else None, longest)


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
