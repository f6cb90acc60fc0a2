"""The flags of a training run. A flag overrides the recipe, and the recipe overrides the defaults here."""

import argparse
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NoReturn

import torch
from transformers import HfArgumentParser, TrainingArguments
from transformers.hf_argparser import HfArg

from ... import BUNDLED_READER
from ...loading import load_config
from ...readers.model_traits import is_reader
from ..internals import use_one_gpu
from ..loop.cores import use_loopback
from .flag_rules import FIXED, REFUSED, check_flags
from .recipe import NAMES, Recipe, read_recipe

DEFAULTS = {
    "per_device_train_batch_size": 32,
    "per_device_eval_batch_size": 64,
    "train_sampling_strategy": "group_by_length",
    "logging_steps": 100,
    "logging_nan_inf_filter": False,
    "save_total_limit": 2,
    "metric_for_best_model": "f1",
    "ddp_find_unused_parameters": False,
}
UNSET = ("optim", "eval_strategy", "save_strategy", "save_steps", "load_best_model_at_end")  # derived from others
ALIASES = {"max_empty_pieces": "max_empty_windows"}
METRICS = ("f1", "exact_match", "loss")


def _flag(default: Any, text: str, *aliases: str) -> Any:
    return HfArg(default=default, help=text, aliases=list(aliases))


def _adding_up(text: str) -> dict[str, str]:
    """The metadata of a flag that takes several values, and adds to them if it is repeated."""
    return {"help": text, "action": "extend"}


@dataclass
class RunArguments:
    recipe: str | None = _flag(None, f"A file or one of {', '.join(NAMES)}. Default: mpcn, or one for a checkpoint.")
    model_name_or_path: str | None = _flag(None, "A model to fine-tune or evaluate, in place of a new reader.")
    config_overrides: str = _flag("", "Config fields to change, as in hidden_size=96,dropout=0.2.")
    max_answer_len: int | None = _flag(None, "The longest answer that the model gives, in tokens.")
    glove: str = _flag("glove.6B.100d", "A Stanford name or a vector file.")
    max_words: int | None = _flag(None, "Keep this many of the most frequent words.")
    word_pieces: bool = _flag(False, "Spell unknown words from the vector file's ## rows.")

    dataset_name: str | None = _flag(None, "A data set on the Hub. Default: SQuAD, unless files are given.")
    dataset_config_name: str | None = _flag(None, "That data set's configuration.")
    train_file: list[str] | None = field(default=None, metadata=_adding_up("The files of rows to train on."))
    train_weights: list[float] | None = field(default=None, metadata=_adding_up("How often an epoch takes each file."))
    validation_file: str | None = _flag(None, "Rows to score once, after training.")
    columns: str | None = _flag(None, "Your columns' names, as in context=Body,answer=Label.")
    encoding: str | None = _flag(None, "The encoding of text files, such as cp1252. Default: UTF-8.")
    version_2_with_negative: bool = _flag(False, "Let the model abstain in scoring, and default to SQuAD 2.0.")
    held_out_share: float = _flag(0.05, "The share of training rows, in whole articles, that chooses the checkpoint.")
    max_train_samples: int | None = _flag(None, "Train on this many of each file's rows that are not held out.")
    max_eval_samples: int | None = _flag(None, "Score this many held-out rows, and this many validation rows.")
    max_train_passage_len: int | None = _flag(None, "Drop training rows whose passage has more tokens.")
    max_train_question_len: int | None = _flag(None, "Drop training rows whose question has more tokens.")
    cut_long_questions: bool = _flag(False, "Cut those questions short instead.")
    max_empty_windows: int | None = _flag(1, "Train on this many windows that lack the answer.", "--max_empty_pieces")
    joined_share: float = _flag(0.0, "Set this share of training passages among their neighbours.")
    wrapped_share: float = _flag(0.0, "Hard-wrap this share of the training passages that hold no line break.")
    mismatched_share: float = _flag(0.0, "Also ask this share of training questions of a passage with no answer.")
    hard_mismatches: bool = _flag(False, "Choose that passage by the words that it shares with the question.")
    no_answer_shift: float = _flag(0.0, "After training, add this to the no-answer logits. Below 0 abstains less.")
    cropped_share: float = _flag(0.0, "In this first share of the epochs, crop each passage around its answer.")
    crop_len: int = _flag(64, "The tokens of a passage that a crop keeps.")

    teacher: str | None = _flag(None, "Also learn from the logits of this extractive model: a Hub name or a folder.")
    teacher_weight: float = _flag(1.0, "How much a teacher's logits count, beside the gold labels' 1.")
    teacher_temperature: float = _flag(2.0, "Divide a teacher's logits, and the reader's, by this.")

    rehearsal_share: float = _flag(0.0, "For each training row, this many on which the base model is the teacher.")
    max_blend: float = _flag(0.0, "Save a blend with the base model that has at most this share of trained weights.")
    fit_answers: bool = _flag(False, "Lift the config's limits, so that every training answer can be returned.")
    max_batch_size: int | None = _flag(None, "Let the batch grow to this with the square root of the table's rows.")
    min_epoch_rows: int = _flag(1, "Repeat a small table within an epoch until it has this many rows.")

    epoch_decay: float = _flag(1.0, "Multiply a constant learning rate by this after each epoch.")
    muon: bool = _flag(False, "Orthogonalise the updates of weight matrices (Muon); Adam trains the rest.")
    device: str | None = _flag(None, "cpu, or the kind of accelerator that is present, such as cuda.")
    num_threads: int | None = _flag(None, "CPU threads for each process. Default: its share of all cores.")
    overwrite_output_dir: bool = _flag(False, "Replace the run that --output_dir holds.")

    typed: dict[str, Any] = field(default_factory=dict, init=False)  # the flags that were given, with their values
    publish: bool = field(default=False, init=False)  # --push_to_hub

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            is_share = name.endswith(("_share", "_blend"))
            if name.startswith(("max_", "min_", "num_", "crop_")) and not is_share and value is not None and value < 1:
                raise ValueError(f"--{name} is {value}, but must be 1 or more.")
            if name.startswith("teacher_") and not 0 < value <= 100:
                raise ValueError(f"--{name} is {value}, but must be above 0, and 100 at most.")
            if is_share and not 0 <= value <= (most := 0.5 if name == "held_out_share" else 1):
                raise ValueError(f"--{name} is {value}, but must be from 0 to {most}.")
        if not -100 <= self.no_answer_shift <= 100:
            raise ValueError(f"--no_answer_shift is {self.no_answer_shift}, but must be from -100 to 100.")
        if isinstance(self.train_file, str):  # from a recipe
            self.train_file = [self.train_file]
        weights, files = self.train_weights, len(self.train_file or [self.dataset_name])
        if weights is not None and not (isinstance(weights, list) and len(weights) == files):
            raise ValueError(f"--train_weights is {weights}, but must have one number for each file, {files} in all.")
        if not all(isinstance(weight, int | float) and 0 < weight <= 1000 for weight in weights or []):
            raise ValueError(f"--train_weights is {weights}, but each must be above 0, and 1,000 at most.")
        if self.dataset_name and self.train_file:
            raise ValueError("Give --dataset_name or --train_file, not both.")
        if not (self.dataset_name or self.train_file):
            self.dataset_name = "rajpurkar/squad_v2" if self.version_2_with_negative else "rajpurkar/squad"


class _Parser(HfArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}.")  # not after a usage text of 150 flags


def flag_parser() -> HfArgumentParser:
    parser = _Parser([RunArguments, TrainingArguments])  # type: ignore[list-item]
    parser.set_defaults(**dict.fromkeys(UNSET))
    return parser


def parse_arguments(
    flags: Sequence[str] | None = None, as_command: bool = False
) -> tuple[RunArguments, TrainingArguments]:
    """The settings that these flags, or the command line's, describe. One that would do nothing is a `ValueError`.

    `as_command` takes the defaults of `hf-mpcn train`: the bundled reader unless a recipe names a new one, the CPU for
    our readers, and a progress bar.
    """
    flags, parser = list(sys.argv[1:] if flags is None else flags), flag_parser()
    names = vars(parser.parse_args([]))
    given = parser.parse_args(flags, argparse.Namespace(**dict.fromkeys(names)))  # which takes no default
    typed = {name: value for name, value in vars(given).items() if value is not None}
    asked = read_recipe(given.recipe) if given.recipe else Recipe()
    model = typed.get("model_name_or_path", asked.arguments.get("model_name_or_path"))
    if as_command and model is None and not asked.model_type:
        model = typed["model_name_or_path"] = str(BUNDLED_READER)
    is_ours = not model or is_reader(load_config(model))
    recipe = given.recipe or ("mpcn" if not model else "fine-tune" if is_ours else "fine-tune-transformer")
    if as_command:
        parser.set_defaults(disable_tqdm=False, use_cpu=is_ours and not given.device)
    arguments = {ALIASES.get(name, name): value for name, value in read_recipe(recipe).arguments.items()}
    if unknown := [name for name in arguments if name not in names]:
        raise ValueError(f"Recipe {recipe}: `{unknown[0]}` is not a flag of this script. See --help.")
    yielding = ({"muon": False} if given.optim else {}) | ({"max_steps": -1} if given.num_train_epochs else {})
    parser.set_defaults(**(DEFAULTS | arguments | yielding | {"recipe": recipe, "model_name_or_path": model}))
    parser.set_defaults(**dict.fromkeys(typed.keys() & {"train_file", "train_weights"}))  # or they extend a recipe's
    values = vars(parser.parse_args(flags))
    values["optim"] = values["optim"] or TrainingArguments.optim
    if not (values["do_train"] or values["do_eval"]):
        values["do_train"] = values["do_eval"] = True

    ours = [entry.name for entry in fields(RunArguments) if entry.init]
    run = RunArguments(**{name: values[name] for name in ours})
    # A recipe's flag may lose its effect to a typed one, but it must not be one that never has any.
    check_flags(typed | {name: values[name] for name in arguments if name in FIXED | REFUSED}, values, ours)
    # The Trainer's own upload would send pickles, and write over our model card.
    run.typed, run.publish = typed, values.pop("push_to_hub")
    return run, _training_arguments({name: value for name, value in values.items() if name not in ours}, run)


def _training_arguments(values: dict[str, Any], run: RunArguments) -> TrainingArguments:
    if not values["output_dir"]:
        raise ValueError("--output_dir is required.")
    if values["metric_for_best_model"].removeprefix("eval_") not in METRICS:
        raise ValueError(f"--metric_for_best_model must be one of {', '.join(METRICS)}.")
    trains, evaluates = values["do_train"], values["do_eval"]
    if not (trains or run.model_name_or_path):
        raise ValueError("--do_eval alone needs --model_name_or_path. Add --do_train to train a reader first.")
    for kind in ("eval", "save"):
        values[f"{kind}_strategy"] = values[f"{kind}_strategy"] or ("steps" if values[f"{kind}_steps"] else "epoch")
    values["save_steps"] = values["save_steps"] or TrainingArguments.save_steps
    # Without this, CPU processes each train a copy of their own.
    values["use_cpu"] = uses_cpu(run.device, values["use_cpu"])
    values["dataloader_pin_memory"] &= not values["use_cpu"]
    keeps_best = values.pop("load_best_model_at_end") is not False

    values["dataloader_drop_last"] &= trains
    use_loopback()
    args = TrainingArguments(**values | FIXED)
    args.do_train, args.do_eval = trains, evaluates
    args.load_best_model_at_end = keeps_best  # with `SaveEachEvaluation`, the strategies may differ
    use_one_gpu(args)
    if args.world_size != int(os.environ.get("WORLD_SIZE", 1)):
        raise ValueError(f"{os.environ['WORLD_SIZE']} processes were launched, but {args.world_size} connected.")
    return args


def uses_cpu(device: str | None, use_cpu: bool = False) -> bool:
    """The Trainer's `use_cpu` for a `--device`. One that the Trainer would not take is refused."""
    accelerator = None if use_cpu else torch.accelerator.current_accelerator(check_available=True)
    present = ["cpu", accelerator.type] if accelerator else ["cpu"]
    if device and device.removesuffix(":0") not in present:
        way_out = " Choose among GPUs with CUDA_VISIBLE_DEVICES." if "cuda" in present else ""
        raise ValueError(f"--device is {device}, but this run can use only {' or '.join(present)}.{way_out}")
    return device == "cpu" or not accelerator
