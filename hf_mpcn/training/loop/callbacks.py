"""What keeps a run safe and repeatable."""

import logging
from collections.abc import Callable
from typing import Any

import torch
from transformers import (
    PrinterCallback,
    ProgressCallback,
    Trainer,
    TrainerCallback,
    TrainerControl,
    TrainerState,
    TrainingArguments,
)
from transformers.trainer_utils import IntervalStrategy, SaveStrategy

from ..internals import length_sampler

logger = logging.getLogger(__name__)

FEWEST_TO_CHOOSE_BY = 20


def plan_evaluations(args: TrainingArguments, held_out_rows: int) -> None:
    if not held_out_rows:
        args.eval_strategy, args.eval_on_start = IntervalStrategy.NO, False
    if held_out_rows < FEWEST_TO_CHOOSE_BY and args.do_train and args.load_best_model_at_end:
        logger.info("%d held-out rows are too few to choose a checkpoint by, so the last is kept.", held_out_rows)
        args.load_best_model_at_end = False


def show_bar_alone(trainer: Trainer) -> None:
    trainer.remove_callback(PrinterCallback)
    if trainer.pop_callback(ProgressCallback):
        trainer.add_callback(_BarAlone)


class _BarAlone(ProgressCallback):
    def on_log(self, *_: Any, **given: Any) -> None:
        """The log stays in trainer_state.json."""


class SaveEachEvaluation(TrainerCallback):
    """Scores every held-out row, after the last step too, and saves each model that could be the best."""

    def on_train_begin(self, args: TrainingArguments, *_: Any, **given: Any) -> None:
        args.dataloader_drop_last = False  # the training loader exists by now
        # Held-out features are ready made, and take less time to batch than loader processes take to start.
        args.dataloader_num_workers, args.dataloader_persistent_workers = 0, False
        vars(args).update(dataloader_prefetch_factor=None, dataloader_multiprocessing_context=None)

    def on_step_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        if control.should_training_stop and args.eval_strategy == IntervalStrategy.STEPS:
            control.should_evaluate = True

    def on_evaluate(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        if args.load_best_model_at_end and args.save_strategy != SaveStrategy.NO and state.global_step:
            control.should_save = True


class SeedBatchOrder(TrainerCallback):
    """Makes a resumed run see the same batches. Left alone, the sampler draws from the generator that dropout uses."""

    def on_epoch_begin(self, args: TrainingArguments, state: TrainerState, *_: Any, **given: Any) -> None:
        if sampler := length_sampler(given["train_dataloader"]):
            seed = args.seed if args.data_seed is None else args.data_seed
            sampler.generator = torch.Generator().manual_seed(1000 * seed + int(state.epoch or 0))


class MeasureLengths(TrainerCallback):
    """Groups batches by this epoch's lengths. Among equal crops that is by the question's, which spares its padding."""

    def __init__(self, lengths: Callable[[], list[int]]) -> None:
        self.lengths = lengths

    def on_epoch_begin(self, *_: Any, **given: Any) -> None:
        if sampler := length_sampler(given["train_dataloader"]):
            sampler.lengths = self.lengths()


class StopOnNaN(TrainerCallback):
    """A NaN loss spoils the weights for good, so it is enough to look before anything is logged or saved."""

    def on_step_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **given: Any) -> None:
        if control.should_log or control.should_save or control.should_evaluate:
            self.on_epoch_end(args, state, **given)

    def on_epoch_end(self, args: TrainingArguments, state: TrainerState, *_: Any, **given: Any) -> None:
        if not all(weight.isfinite().all() for weight in given["model"].parameters() if weight.requires_grad):
            raise FloatingPointError(
                f"The loss turned NaN by step {state.global_step}. Earlier checkpoints are intact. "
                "Start again with a lower --learning_rate, and another --output_dir or --overwrite_output_dir."
            )
