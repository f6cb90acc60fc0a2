"""A training run, from its flags to its saved model."""

import logging
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

from transformers import Trainer, TrainingArguments, set_seed

from .distillation.loss import Distillation
from .failures import EXPECTED, explained_failures
from .fine_tuning.blending import Comparison, brief, choose_blend
from .fine_tuning.rehearsal import rehearse
from .inputs.features import Features
from .inputs.splits import load_splits
from .inputs.training_set import TrainingSet, batch_size, fit_answers, training_set
from .inputs.workers import collector_paused, hidden_from_collector
from .internals import give_lengths, wrapped_forward
from .loop.callbacks import SaveEachEvaluation, SeedBatchOrder, StopOnNaN, plan_evaluations, show_bar_alone
from .loop.cores import leave_process_group, use_cores
from .loop.evaluation import Evaluation
from .loop.optimization import set_optimizer
from .loop.parallel_batches import cores_for, parallelize_batches
from .output.folder import OutputFolder, Trained
from .output.record import describe_run
from .output.resuming import identity
from .settings.arguments import RunArguments, parse_arguments
from .settings.starting_model import base_model, shift_no_answer, starting_model


class Outcome(NamedTuple):
    scores: dict[str, float]  # on the validation rows
    comparison: Comparison | None = None  # with the base model, on the held-out rows


def main(flags: Sequence[str] | None = None) -> None:
    """Run examples/run_squad.py with these flags, or the command line's. A mistake exits with one line.

    >>> main(["--train_file", "mine.csv", "--recipe", "match-lstm", "--output_dir", "runs/mine"])
    """
    try:
        run, args = parse_arguments(flags)
        logging.basicConfig(format="%(message)s")
        logging.getLogger("hf_mpcn").setLevel(logging.INFO if args.should_log else logging.ERROR)
        scores, comparison = train_and_score(run, args)
        leave_process_group()
    except EXPECTED as error:
        sys.exit(f"error: {' '.join(str(error).split())}")
    if args.should_save:
        print(*(f"{name} = {value:g}" for name, value in scores.items()), comparison or "", sep="\n")


def train_and_score(run: RunArguments, args: TrainingArguments, quiet: bool = False) -> Outcome:
    """Do all that `parse_arguments` describes. A `quiet` run shows a progress bar, but not the Trainer's log."""
    use_cores(run.num_threads)
    output = OutputFolder(run, args)
    with explained_failures(output.path), output.claim(), ExitStack() as stack:
        set_seed(args.seed)
        with collector_paused():
            splits = load_splits(run, args)
            stack.enter_context(hidden_from_collector())
        model, tokenizer = starting_model(run, splits.train)
        features = Features(model.config, tokenizer)
        if not args.do_train:
            shift_no_answer(model, run.no_answer_shift)
            validation = Evaluation(
                splits.validation, features, run.version_2_with_negative or bool(run.no_answer_shift)
            )
            scores = validation.score(model, args)
            output.finish_scoring(scores, validation.predictions)
            return Outcome(scores)

        args.per_device_train_batch_size = batch_size(run, args, splits.counts()["train"])
        data = training_set(run, args, splits, features)
        fit_answers(model.config, splits.train, data.longest_answer, run)
        record = describe_run(run, args, splits) | {"identity": identity(run, args, model, splits, data.teacher)}
        args.output_dir, checkpoint = output.start(record)
        base = base_model(run, args.device)
        held_out = Evaluation(splits.held_out, features, run.version_2_with_negative, splits.held_out_files)
        trainer, results = _train(run, args, model, base, tokenizer, data, held_out, checkpoint, quiet)
        model, comparison = _final_model(run, args, model, base, held_out)

        is_own = splits.validation is not splits.held_out
        validation = Evaluation(splits.validation, features, run.version_2_with_negative) if is_own else held_out
        scores = validation.score(model, args) if splits.validation else {}
        record |= {"resumed": bool(checkpoint)} | ({"fine_tuning": comparison._asdict()} if comparison else {})
        output.finish_training(
            Trained(model, tokenizer, trainer.state, results), record, scores, validation.predictions
        )
        return Outcome(scores, comparison)


def _train(
    run: RunArguments,
    args: TrainingArguments,
    model: Any,
    base: Any,
    tokenizer: Any,
    data: TrainingSet,
    held_out: Evaluation,
    checkpoint: str | None,
    quiet: bool,
) -> tuple[Trainer, dict[str, float]]:
    plan_evaluations(args, len(held_out.rows))
    distillation = Distillation(run.teacher_weight, run.teacher_temperature)
    wrappers = partial(rehearse, base=base), distillation.added_to, partial(parallelize_batches, model=model)
    with wrapped_forward(model, *wrappers):
        trainer = Trainer(
            model=model,
            args=args,
            processing_class=tokenizer,
            data_collator=held_out.features,
            train_dataset=data.dataset,
            eval_dataset=held_out.dataset,  # type: ignore[arg-type]
            compute_metrics=partial(held_out.metrics, model.config),
            callbacks=[SaveEachEvaluation(), SeedBatchOrder(), StopOnNaN(), *data.callbacks],
        )
        give_lengths(trainer, data.lengths)
        set_optimizer(trainer, run.muon, run.epoch_decay)
        if quiet:
            show_bar_alone(trainer)
        with cores_for(model):
            return trainer, trainer.train(resume_from_checkpoint=checkpoint).metrics


def _final_model(
    run: RunArguments, args: TrainingArguments, model: Any, base: Any, held_out: Evaluation
) -> tuple[Any, Comparison | None]:
    comparison, score = None, partial(held_out.score, args=args) if held_out.rows else None
    if run.max_blend:
        model, comparison = choose_blend(model, base, run.max_blend, score)
    shift_no_answer(model, run.no_answer_shift)
    if run.no_answer_shift and comparison and score:
        comparison = comparison._replace(after=brief(score(model)))
    return model, comparison
