"""What a model card needs to know about a run. It holds no local path and no training text."""

import os
import platform
import re
import shlex
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import TrainingArguments

from ... import BUNDLED_READER
from ...hub.credits import is_hub_name
from ..inputs.splits import Splits
from ..settings.arguments import RunArguments

_PRIVATE_FLAGS = ("hub_", "push_", "output_", "overwrite_", "resume_")
_FILE_FLAGS = ("recipe", "glove", "validation_file")
_HUB_FLAGS = ("model_name_or_path", "teacher", "dataset_name")  # a Hub id or a folder


def describe_run(run: RunArguments, args: TrainingArguments, splits: Splits) -> dict[str, Any]:
    base = run.model_name_or_path
    return {
        "recipe": _file_name(run.recipe),
        "flags": shlex.join(_public_flags(run.typed)),
        "base_model": _hub_or_file_name(base),
        "base_is_bundled": bool(base) and Path(base or "").resolve() == Path(BUNDLED_READER).resolve(),
        "teacher": _hub_or_file_name(run.teacher),
        "vectors": None if base else _file_name(run.glove),
        "train_data": ", ".join(str(_file_name(file)) for file in run.train_file or [])
        or _hub_or_file_name(run.dataset_name),
        "max_words": run.max_words,
        **describe_validation(run),
        **({"validation_data": None} if splits.validation is splits.held_out else {}),
        "rows": splits.counts(),
        "skipped_rows": splits.skipped,
        "hardware": torch.cuda.get_device_name() if args.device.type == "cuda" else processor_name(args.device.type),
        "processes": args.world_size,
        "threads": torch.get_num_threads(),
        "versions": {"torch": torch.__version__, "transformers": transformers.__version__},
    }


def describe_validation(run: RunArguments) -> dict[str, Any]:
    """`validation_data` is None where the held-out rows are scored."""
    source = _file_name(run.validation_file) or _hub_or_file_name(run.dataset_name)
    return {"validation_data": source, "max_eval_samples": run.max_eval_samples}


def processor_name(device_type: str = "cpu") -> str:
    if device_type != "cpu":
        return device_type
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()} ({torch.backends.cpu.get_cpu_capability()})"


def _file_name(path: str | None) -> str | None:
    return path and re.split(r"[/\\]", str(Path(path).resolve()))[-1]


def _hub_or_file_name(name: str | None) -> str | None:
    return name if name and is_hub_name(name) and not os.path.lexists(name) else _file_name(name)


def _public_flags(typed: dict[str, Any]) -> list[str]:
    """Files go by their names. Any other flag that might hold a path is left out."""
    words = []
    for name, value in typed.items():
        if name == "train_file":
            value = list(map(_file_name, value))
        elif name in _FILE_FLAGS + _HUB_FLAGS:
            value = _file_name(value) if name in _FILE_FLAGS else _hub_or_file_name(value)
        elif name.startswith(_PRIVATE_FLAGS) or re.search(r"[/\\]", str(value)):
            continue
        words += [f"--{name}", *_as_words(value)]
    return words


def _as_words(value: Any) -> list[str]:
    if isinstance(value, bool):
        return [] if value else ["false"]
    if isinstance(value, float):
        return [str(value).removesuffix(".0")]
    return list(map(str, value if isinstance(value, list) else [value]))
