"""The files of a checkpoint's folder."""

import json
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer, PreTrainedTokenizerBase

from ..configuration_reader import ReaderConfig
from ..modeling_reader import ReaderForQuestionAnswering

WEIGHTS, CONFIG, CARD = "model.safetensors", "config.json", "README.md"
STATE, RECORD = "trainer_state.json", "run.json"
TRAIN_RESULTS, EVAL_RESULTS = "train_results.json", "eval_results.json"


def read_json(path: Path) -> dict[str, Any]:
    """The file's JSON object, which is empty if there is no such file."""
    try:
        content = json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError:
        content = None
    if not isinstance(content, dict):
        raise ValueError(f"{path}: not a JSON object. It is cut short or damaged: copy it again.")
    return content


def write_json(path: Path, content: dict[str, Any]) -> None:
    path.write_text(json.dumps(content, indent=2) + "\n")


def copy_records(source: Path, target: Path) -> None:
    """Copy what describes a reader: its card, its run's record, log and results. Predictions quote the data."""
    if (source / CARD).exists():
        (target / CARD).write_bytes((source / CARD).read_bytes())
    for name in (RECORD, STATE, TRAIN_RESULTS, EVAL_RESULTS):
        if content := read_json(source / name):
            local_paths = {"best_model_checkpoint": None} if name == STATE else {}
            write_json(target / name, content | local_paths)


def load_config(folder: Path) -> ReaderConfig:
    if not (folder / CONFIG).is_file():
        raise FileNotFoundError(f"{folder} is not a reader's folder: it has no {CONFIG}.")
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if not isinstance(config, ReaderConfig):
        raise ValueError(f"{folder} holds a {config.model_type} model, and this is for MPCN and Match-LSTM readers.")
    return config


def load_checkpoint(folder: Path) -> tuple[ReaderForQuestionAnswering, PreTrainedTokenizerBase]:
    """A whole reader and its own tokenizer, on the installed code."""
    load_config(folder)
    model = AutoModelForQuestionAnswering.from_pretrained(folder, trust_remote_code=False)
    if not (folder / "tokenizer.json").is_file():
        raise FileNotFoundError(f"{folder} holds no tokenizer. Add it with `tokenizer.save_pretrained`.")
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    model.config.check_tokenizer(tokenizer)
    return model, tokenizer
