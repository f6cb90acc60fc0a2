"""What keeps a run safe and repeatable."""

import logging
from typing import Any

import torch
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments
from transformers.trainer_pt_utils import LengthGroupedSampler
from transformers.trainer_utils import IntervalStrategy, SaveStrategy

logger = logging.getLogger(__name__)

FEWEST_TO_CHOOSE_BY = 20


class RunKeeper(TrainerCallback):
    """Stops a run that diverges, makes a resumed run see the same batches, and saves each evaluated reader."""

    def __init__(self, args: TrainingArguments, held_out_rows: int) -> None:
        if not held_out_rows:
            args.eval_strategy, args.eval_on_start = IntervalStrategy.NO, False
        if held_out_rows < FEWEST_TO_CHOOSE_BY and args.do_train:
            logger.info("%d held-out rows are too few to choose a checkpoint by, so the last is kept.", held_out_rows)
            args.load_best_model_at_end = False

    def on_train_begin(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        args.dataloader_drop_last = False  # the training loader exists by now, and evaluation needs every row

    def on_epoch_begin(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **given: Any
    ) -> None:
        if sampler := length_sampler(
            given["train_dataloader"]
        ):  # left alone, it draws from the generator that dropout uses
            seed = args.seed if args.data_seed is None else args.data_seed
            sampler.generator = torch.Generator().manual_seed(1000 * seed + int(state.epoch or 0))

    def on_step_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **given: Any) -> None:
        if control.should_training_stop and args.eval_strategy == IntervalStrategy.STEPS:
            control.should_evaluate = True
        if control.should_log or control.should_save or control.should_evaluate:
            _check_finite(given["model"], state)

    def on_epoch_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **given: Any) -> None:
        _check_finite(given["model"], state)

    def on_evaluate(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **given: Any) -> None:
        if args.load_best_model_at_end and args.save_strategy != SaveStrategy.NO and state.global_step:
            control.should_save = True


def length_sampler(loader: Any) -> LengthGroupedSampler | None:
    batches = loader.batch_sampler
    sampler = getattr(batches, "batch_sampler", batches).sampler  # several processes wrap it once more
    return sampler if isinstance(sampler, LengthGroupedSampler) else None


def _check_finite(model: torch.nn.Module, state: TrainerState) -> None:
    """A NaN loss spoils the weights for good, so it is enough to look before anything is logged or saved."""
    if not all(weight.isfinite().all() for weight in model.parameters() if weight.requires_grad):
        raise FloatingPointError(
            f"The loss turned NaN by step {state.global_step}. Earlier checkpoints are intact. "
            "Start again with a lower --learning_rate, and another --output_dir or --overwrite_output_dir."
        )
