"""Whose work a model rests on.

Credits are plain sentences in `config.credits`. Every way of saving a model saves its config, so they pass to each
model that is derived from it, also where no card is written.
"""

import re
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, metadata_load

from .folders import CARD

BUNDLED = "the bundled reader of hf_mpcn"
SQUAD = "SQuAD is by Rajpurkar, Zhang, Lopyrev and Liang (2016), labelled by their crowdworkers, CC BY-SA 4.0."
SQUAD_2 = "SQuAD 2.0 is by Rajpurkar, Jia and Liang (2018), labelled by their crowdworkers, CC BY-SA 4.0."
GLOVE = "GloVe is by Pennington, Socher and Manning (2014), PDDL 1.0."
_DATA_SETS = {"rajpurkar/squad": [SQUAD], "rajpurkar/squad_v2": [SQUAD, SQUAD_2]}


def add_credits(config: Any, run: dict[str, Any], base: str | Path | None = None) -> None:
    """Add a run's base model, teacher, vectors and Hub data set to the credits that `config` came with.

    `run` is the run's record, whose names are public. `base` is the folder or Hub id that it started from.
    """
    start, teacher, data = run.get("base_model"), run.get("teacher"), run.get("train_data") or ""
    name = BUNDLED if run.get("base_is_bundled") else start
    added = [f"Fine-tuned from {with_terms(name, card_metadata(base or start))}."] if name and start else []
    if teacher and teacher != start:
        terms = card_metadata(teacher) if is_hub_name(teacher) else {}
        added.append(f"Trained on rows that were model-labelled by {with_terms(teacher, terms)}.")
    if (run.get("vectors") or "").lower().startswith("glove"):
        added.append(GLOVE)
    if is_hub_name(data):
        added += _DATA_SETS.get(data, [f"Trained on the data set {data}."])
    config.credits = list(dict.fromkeys([*credits_in(vars(config)), *added]))


def credits_in(config: dict[str, Any]) -> list[str]:
    return _strings(config.get("credits"))


def card_metadata(model: str | Path) -> dict[str, Any]:
    """The front matter of a folder's or a Hub model's card. It is empty if there is none to be had."""
    try:
        card = Path(model, CARD) if Path(model).is_dir() else hf_hub_download(str(model), CARD)
        return metadata_load(card) or {}
    except Exception:  # no card, no network or broken YAML: each library has errors of its own
        return {}


def with_terms(name: str, metadata: dict[str, Any]) -> str:
    """A model's name, with the licence and the data that its card states."""
    stated = {"licence": _strings(metadata.get("license")), "trained on": _strings(metadata.get("datasets"))}
    terms = "; ".join(f"{label} {', '.join(values)}" for label, values in stated.items() if values)
    return f"{name} ({terms})" if terms else name


def is_hub_name(name: str | None) -> bool:
    """A record holds only the last part of a local path, so a slash marks `owner/name`."""
    return bool(name and re.fullmatch(r"[\w-]+/[\w.-]+", name, re.ASCII))


def _strings(value: Any) -> list[str]:
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item]
