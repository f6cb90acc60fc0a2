"""Everything that reaches past the Trainer's public interface. Look here first when transformers changes."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import MethodType
from typing import Any

from transformers import Trainer, TrainingArguments
from transformers.trainer_pt_utils import LengthGroupedSampler

Forward = Callable[..., Any]  # takes a batch as keywords, and returns the model's output


@contextmanager
def wrapped_forward(model: Any, *wrappers: Callable[[Forward], Forward]) -> Iterator[None]:
    """Replace this one model's `forward` for a while. The first wrapper is the innermost."""
    forward = model.forward
    for wrapper in wrappers:
        forward = wrapper(forward)
    model.forward = MethodType(lambda _, **batch: forward(**batch), model)  # accelerate expects a method
    try:
        yield
    finally:
        del model.forward
        vars(model).pop("_original_forward", None)  # accelerate's own, in mixed precision


def use_one_gpu(args: TrainingArguments) -> None:
    """DataParallel's copies would all call the first one's wrapped `forward`. Launch a process for each GPU."""
    args._n_gpu = min(args.n_gpu, 1)


def length_sampler(loader: Any) -> LengthGroupedSampler | None:
    """The Trainer offers no way to seed its sampler, or to tell it that the rows' lengths have changed."""
    batches = loader.batch_sampler
    sampler = getattr(batches, "batch_sampler", batches).sampler  # several processes wrap it once more
    return sampler if isinstance(sampler, LengthGroupedSampler) else None


def give_lengths(trainer: Trainer, lengths: Callable[[], list[int]]) -> None:
    """Left alone, the Trainer makes every feature, only to measure it."""
    args = trainer.args

    def sampler(_: Any = None) -> LengthGroupedSampler:
        return LengthGroupedSampler(args.train_batch_size * args.gradient_accumulation_steps, lengths=lengths())

    if args.train_sampling_strategy == "group_by_length":
        vars(trainer)["_get_train_sampler"] = sampler


def divide_loss_once(trainer: Trainer) -> None:
    """The Trainer divides the loss by the accumulation steps, and on transformers 5.2 accelerate would too."""
    trainer.accelerator.gradient_accumulation_steps = 1


def was_saving(error: Exception) -> bool:
    """Whether a save raised this. The Trainer has no hook around its own, so the traceback must tell."""
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_code.co_name in ("_save_checkpoint", "save_pretrained") for frame, _ in frames)


def end_mixed_precision(trainer: Trainer) -> None:
    trainer.accelerator.native_amp = False
