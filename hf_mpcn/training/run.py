"""A training run, from its flags to its saved model."""

import logging
import sys
from collections.abc import Sequence
from typing import Any

from transformers import Trainer, TrainingArguments, set_seed

from ..data.rows import Row
from ..hub.folders import EVAL_RESULTS
from ..readers.cpu_threads import cores_lent_to_workers
from .distillation.loss import Distillation
from .distillation.teacher import Teacher
from .failures import EXPECTED, explained_failures
from .inputs.augmentation import augment
from .inputs.cropping import CroppedFeatures
from .inputs.features import Features
from .inputs.splits import load_splits
from .internals import wrap_forward
from .loop.callbacks import SaveEachEvaluation, SeedBatchOrder, StopOnNaN, plan_evaluations
from .loop.cores import leave_process_group, use_cores
from .loop.evaluation import Evaluation
from .loop.optimization import set_optimizer
from .loop.parallel_batches import parallelize_batches
from .output.folder import PREDICTIONS, OutputFolder
from .output.record import describe_run
from .output.resuming import identity
from .settings.arguments import RunArguments, parse_arguments
from .settings.flag_rules import require
from .settings.starting_model import shift_no_answer, starting_model


def main(flags: Sequence[str] | None = None) -> None:
    """Run examples/run_squad.py with these flags, or the command line's. A mistake exits with one line.

    >>> main(["--train_file", "mine.csv", "--recipe", "match-lstm", "--output_dir", "runs/mine"])
    """
    try:
        run, args = parse_arguments(flags)
        logging.basicConfig(format="%(message)s")
        logging.getLogger("hf_mpcn").setLevel(logging.INFO if args.should_log else logging.ERROR)
        train_and_score(run, args)
        leave_process_group()
    except EXPECTED as error:
        sys.exit(f"error: {' '.join(str(error).split())}")


def train_and_score(run: RunArguments, args: TrainingArguments) -> None:
    use_cores(run.num_threads)
    output = OutputFolder(run, args)
    with explained_failures(output.path), output.claim():
        set_seed(args.seed)
        splits = load_splits(run, args)
        model, tokenizer = starting_model(run, args.do_train)
        features = Features(model.config, tokenizer)
        if args.do_train:
            dataset, teacher = _training_set(run, args, splits.train, features)
            record = describe_run(run, args, splits) | {"identity": identity(run, args, model, splits, teacher)}
            args.output_dir, checkpoint = output.start(record)
            trainer = _trainer(run, args, model, tokenizer, Evaluation(splits.held_out, features), dataset)
            set_optimizer(trainer, run.muon, run.epoch_decay)
            with cores_lent_to_workers():
                results = trainer.train(resume_from_checkpoint=checkpoint).metrics
            shift_no_answer(model, run.no_answer_shift)
            scores = _score(trainer, Evaluation(splits.validation, features, run.version_2_with_negative))
            output.finish_training(trainer, record | {"resumed": bool(checkpoint)}, results, scores)
        else:
            shift_no_answer(model, run.no_answer_shift)
            may_abstain = run.version_2_with_negative or bool(run.no_answer_shift)
            validation = Evaluation(splits.validation, features, may_abstain)
            output.finish_scoring(_score(_trainer(run, args, model, tokenizer, validation), validation))


def _training_set(
    run: RunArguments, args: TrainingArguments, rows: list[Row], features: Features
) -> tuple[CroppedFeatures, str | None]:
    """The labelled windows, and the digest of the teacher that added its logits to them."""
    teacher = Teacher(run.teacher, args.device) if run.teacher else None
    soft_labels = teacher.label_together(rows, args) if teacher else {}
    rows = augment(rows, run.joined_share, run.mismatched_share, args.seed, run.hard_mismatches)
    caps = (run.max_train_passage_len, run.max_train_question_len, run.cut_long_questions)
    labelled = features.for_training(rows, *caps, soft_labels, run.max_empty_windows)
    dataset = CroppedFeatures(labelled, run.cropped_share, run.crop_len, args.seed)
    require(dataset.crops_any(args), run.typed, "cropped_share crop_len", "a share that is one whole epoch or more")
    return dataset, teacher.digest if teacher else None


def _trainer(
    run: RunArguments,
    args: TrainingArguments,
    model: Any,
    tokenizer: Any,
    evaluation: Evaluation,
    dataset: CroppedFeatures | None = None,
) -> Trainer:
    wrap_forward(model, Distillation(run.teacher_weight, run.teacher_temperature).added_to)
    wrap_forward(model, lambda forward: parallelize_batches(forward, model))
    plan_evaluations(args, len(evaluation.rows))
    return Trainer(
        model=model,
        args=args,
        processing_class=tokenizer,
        data_collator=evaluation.features,
        train_dataset=dataset,
        eval_dataset=evaluation.dataset,
        compute_metrics=evaluation,
        callbacks=[SaveEachEvaluation(), SeedBatchOrder(), StopOnNaN(), dataset] if dataset else [],
    )


def _score(trainer: Trainer, validation: Evaluation) -> dict[str, Any]:
    """Print the scores, and return the files that record them."""
    if not validation.rows:
        return {}
    scores = validation.score(trainer)
    trainer.log_metrics("eval", scores)
    return {PREDICTIONS: validation.predictions, EVAL_RESULTS: scores}
