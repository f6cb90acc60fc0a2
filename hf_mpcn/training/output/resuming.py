"""Which checkpoints are whole, and whether they belong to the run that is starting."""

import hashlib
import json
import zipfile
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from transformers import TrainingArguments

from ...hub.folders import STATE, WEIGHTS
from ...readers.model_traits import is_reader
from ..inputs.splits import Splits
from ..inputs.workers import collector_paused
from ..settings.arguments import RunArguments

# A checkpoint's optimiser, schedule and place in the data would override, or garble, a change to any of these.
_FIXED_FLAGS = (
    *("learning_rate", "weight_decay", "optim", "muon", "lr_scheduler_type", "epoch_decay", "seed"),
    *("per_device_train_batch_size", "gradient_accumulation_steps", "joined_share", "mismatched_share"),
    *("max_train_passage_len", "max_train_question_len", "cut_long_questions", "cropped_share", "crop_len"),
    *("teacher_weight", "teacher_temperature", "max_empty_pieces", "hard_mismatches", "optim_args"),
    *("rehearsal_share", "min_epoch_rows", "train_weights", "wrapped_share"),
)


def checkpoints_in(folder: Path) -> list[Path]:
    """Whole or not, oldest first."""
    found = [path for path in folder.glob("checkpoint-*") if path.name.removeprefix("checkpoint-").isdigit()]
    return sorted(found, key=lambda path: int(path.name.removeprefix("checkpoint-")))


def is_whole(checkpoint: Path) -> bool:
    """The Trainer writes its state last. The other checks catch a disk that filled up or lost power."""
    try:
        json.loads((checkpoint / STATE).read_bytes())
        safe_open(checkpoint / WEIGHTS, "pt")
    except (OSError, ValueError, RecursionError, SafetensorError):
        return False
    return all(map(zipfile.is_zipfile, checkpoint.glob("*.pt*")))


def identity(
    run: RunArguments, args: TrainingArguments, model: Any, splits: Splits, teacher: str | None
) -> dict[str, Any]:
    """What must be the same for one run to continue another, each under its name in an error."""
    config, flags = model.config, vars(args) | vars(run) | {"max_empty_pieces": run.max_empty_windows}
    if is_reader(config):
        fields = [getattr(config, name) for name in config.field_types() if name != "answers_span_paragraphs"]
        start = model.encoder.weight_hh_l0.tolist() if run.model_name_or_path else None
    else:
        fields, start = [run.config_overrides], [weight.flatten()[:8].tolist() for weight in model.parameters()]
    with collector_paused():
        data = digest([(row.question, row.answers, len(row.context)) for row in splits.train])
    return {
        "reader": digest([config.model_type, fields, start]),
        "training data": data,
        "number of processes": args.world_size,
        "--teacher": teacher,
        **{f"--{name}": flags[name] for name in _FIXED_FLAGS},
    }


def changed_setting(earlier: dict[str, Any], record: dict[str, Any]) -> str | None:
    """What keeps the run in `record` from continuing an earlier one, in the words of an error."""
    was = earlier.get("identity", {})
    for name, value in record["identity"].items():
        if was.get(name, value) != value:  # an earlier release recorded fewer
            hint = f" ({was[name]})" if name.removeprefix("--") in _FIXED_FLAGS else ""
            release = "" if was.keys() == record["identity"].keys() else ", or of an earlier release of hf-mpcn"
            return f"another {name}{hint}{release}"
    return None


def check_optimizer(checkpoint: Path, args: TrainingArguments) -> None:
    """The saved optimiser brings its own settings, and would ignore any others."""
    if not (checkpoint / "optimizer.pt").exists():
        return
    group = torch.load(checkpoint / "optimizer.pt", "cpu", weights_only=True, mmap=True)["param_groups"][0]
    saved = {"learning_rate": group.get("initial_lr")}
    if len(group.get("betas", ())) == 2:
        saved |= {"adam_beta1": group["betas"][0], "adam_beta2": group["betas"][1], "adam_epsilon": group.get("eps")}
    for name, value in saved.items():
        if value not in (None, getattr(args, name)):
            raise ValueError(
                f"{checkpoint} is of a run with another --{name} ({value}), which resuming keeps. Repeat that, or "
                "start a new run from it with --model_name_or_path."
            )


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, check_circular=False).encode()).hexdigest()[:16]
