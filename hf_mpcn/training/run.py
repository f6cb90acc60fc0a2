"""A training run, from its flags to its saved model."""

import logging
import sys
from collections.abc import Sequence

from transformers import Trainer, TrainingArguments, set_seed

from ..readers.cpu_threads import cores_lent_to_workers
from .distillation.loss import Distillation
from .distillation.teacher import Teacher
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
from .output.folder import OutputFolder
from .output.record import describe_run
from .output.resuming import identity
from .settings.arguments import RunArguments, parse_arguments
from .settings.starting_model import shift_no_answer, starting_model


def main(flags: Sequence[str] | None = None) -> None:
    """Run examples/run_squad.py with these flags, or the command line's. A mistake exits with one line.

    >>> main(["--train_file", "mine.csv", "--recipe", "match-lstm", "--output_dir", "runs/mine"])
    """
    try:
        run, args = parse_arguments(flags)
        logging.basicConfig(format="%(message)s")
        logging.getLogger("hf_mpcn").setLevel(logging.INFO if args.should_log else logging.ERROR)
        train(run, args)
        leave_process_group()
    except (ValueError, OSError, FloatingPointError) as error:
        sys.exit(f"error: {error}")


def train(run: RunArguments, args: TrainingArguments) -> None:
    use_cores(run.num_threads)
    output = OutputFolder(run, args)
    set_seed(args.seed)
    splits = load_splits(run, args)
    model, tokenizer = starting_model(run)
    features = Features(model.config, tokenizer)

    teacher = Teacher(run.teacher, args.device) if run.teacher and args.do_train else None
    soft_labels = teacher.label_together(splits.train, args) if teacher else {}
    rows = augment(splits.train, run.joined_share, run.mismatched_share, args.seed, run.hard_mismatches)
    caps = (run.max_train_passage_len, run.max_train_question_len, run.cut_long_questions)
    labelled = features.for_training(rows, *caps, soft_labels, run.max_empty_windows)
    dataset = CroppedFeatures(labelled, run.cropped_share, run.crop_len, args.seed)
    record = describe_run(run, args, splits) | {
        "identity": identity(run, args, model, splits, teacher.digest if teacher else None)
    }
    del teacher  # its weights may be many times the reader's

    wrap_forward(model, Distillation(run.teacher_weight, run.teacher_temperature).added_to)
    wrap_forward(model, lambda forward: parallelize_batches(forward, model))
    held_out = Evaluation(splits.held_out, features)
    plan_evaluations(args, len(splits.held_out))
    trainer = Trainer(
        model=model,
        args=args,
        processing_class=tokenizer,
        data_collator=features,
        train_dataset=dataset,
        eval_dataset=held_out.dataset,
        compute_metrics=held_out,
        callbacks=[SaveEachEvaluation(), SeedBatchOrder(), StopOnNaN(), dataset],
    )
    results = {}
    if args.do_train:
        set_optimizer(trainer, run.muon, run.epoch_decay)
        checkpoint = output.start(record)
        with cores_lent_to_workers():
            results = trainer.train(resume_from_checkpoint=checkpoint).metrics
        shift_no_answer(model, run.no_answer_shift)

    validation = Evaluation(splits.validation, features)
    scores = validation.score(trainer) if splits.validation else {}
    output.finish(trainer, results, scores, validation.predictions)
    if scores:
        trainer.log_metrics("eval", scores)
