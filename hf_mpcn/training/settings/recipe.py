"""A recipe is a small YAML file that sets config fields and the defaults of flags."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

FOLDER = Path(__file__).parents[1] / "recipes"
NAMES = sorted(path.stem for path in FOLDER.glob("*.yaml"))


@dataclass(frozen=True)
class Recipe:
    model_type: str | None = None  # a new reader is then an MPCN
    config: dict[str, Any] = field(default_factory=dict)
    arguments: dict[str, Any] = field(default_factory=dict)


def read_recipe(name_or_file: str) -> Recipe:
    path = FOLDER / f"{name_or_file}.yaml" if name_or_file in NAMES else Path(name_or_file)
    if not path.is_file():
        raise ValueError(f"--recipe {name_or_file}: neither a file nor one of {', '.join(NAMES)}.")
    try:
        parts = yaml.safe_load(path.read_bytes())
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"{path}: not YAML: {' '.join(str(error).split())}") from None
    kinds = {"model_type": str, "config": dict, "arguments": dict}
    if not isinstance(parts, dict) or not all(isinstance(part, kinds.get(key, ())) for key, part in parts.items()):
        raise ValueError(f"{path}: a recipe holds a `model_type` and the mappings `config` and `arguments`, no more.")
    return Recipe(**parts)
