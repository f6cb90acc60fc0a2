"""What a model card needs to know about a run. It holds no local path and no training text."""

import os
import platform
import shlex
import zipfile
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import TrainingArguments

from ..inputs.splits import Splits
from ..settings.arguments import RunArguments

_PRIVATE_FLAGS = ("--hub", "--push", "--output", "--overwrite", "--resume")


def describe_run(run: RunArguments, args: TrainingArguments, splits: Splits) -> dict[str, Any]:
    base = run.model_name_or_path
    return {
        "recipe": _public(run.recipe),
        "flags": shlex.join(_public_flags(run.flags)),
        "base_model": _public(base),
        "teacher": _public(run.teacher),
        "vectors": None if base else Path(run.glove).name,
        "train_data": _public(run.train_file or run.dataset_name),
        "max_words": run.max_words,
        **describe_validation(run),
        **({"validation_data": None} if splits.validation is splits.held_out else {}),
        "rows": {name: len(rows) for name, rows in splits._asdict().items()},
        "hardware": torch.cuda.get_device_name() if args.device.type == "cuda" else processor_name(args.device.type),
        "processes": args.world_size,
        "threads": torch.get_num_threads(),
        "versions": {"torch": torch.__version__, "transformers": transformers.__version__},
    }


def describe_validation(run: RunArguments) -> dict[str, Any]:
    """`validation_data` is None where the held-out rows are scored."""
    source = _public(run.validation_file or run.dataset_name)
    return {"validation_data": source, "max_eval_samples": run.max_eval_samples}


def processor_name(device_type: str = "cpu") -> str:
    if device_type != "cpu":
        return device_type
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()} ({torch.backends.cpu.get_cpu_capability()})"


def _public(name: str | None) -> str | None:
    """A Hub name as it is, and of a local path only its last part."""
    path = Path(name or "")
    # A member of a zip is no file, but its parent is.
    is_local = name and (path.is_absolute() or os.path.lexists(path) or zipfile.is_zipfile(path.parent))
    return path.resolve().name if is_local else name


def _public_flags(flags: list[str]) -> list[str]:
    words = [word for flag in flags for word in (flag.split("=", 1) if flag.startswith("--") else [flag])]
    public, private = [], False
    for word in words:
        private = word.startswith(_PRIVATE_FLAGS) if word.startswith("--") else private
        if not private:
            public.append(_public(word) or word)
    return public
