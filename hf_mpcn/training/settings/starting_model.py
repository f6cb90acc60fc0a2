"""The model that a run starts from."""

from typing import Any

import torch
import yaml
from transformers import CONFIG_MAPPING, PreTrainedTokenizerBase

from ...data.rows import Row
from ...glove import from_glove
from ...loading import load_checkpoint, load_config
from ...readers.configuration_reader import ReaderConfig
from ...readers.model_traits import can_abstain, is_reader
from ...readers.modeling_reader import ReaderForQuestionAnswering
from .arguments import RunArguments
from .flag_rules import require
from .recipe import read_recipe

_CAN_GROW = ("no_answer.", "unknown_vector")  # the parts that a trained reader can gain
_FROM_VECTORS = ("vocab_size", "embedding_size", "vocab_fingerprint")


def starting_model(run: RunArguments, training_rows: list[Row]) -> tuple[Any, PreTrainedTokenizerBase]:
    """The checkpoint in `--model_name_or_path`, or else the recipe's reader, new, on the vectors in `--glove`."""
    overrides = _parse_overrides(run.config_overrides)
    if run.max_answer_len:
        overrides["max_answer_len"] = run.max_answer_len
    if run.model_name_or_path and not is_reader(load_config(run.model_name_or_path)):
        return _transformer(run, run.model_name_or_path, overrides)
    has_blanks = any(not row.answers for row in training_rows)
    abstains = has_blanks or run.version_2_with_negative or run.mismatched_share or run.no_answer_shift
    if abstains and not overrides.setdefault("no_answer", True):
        raise ValueError("--config_overrides turns `no_answer` off, but blank answers or another flag need it.")
    if not run.model_name_or_path:
        config = recipe_config(run.recipe or "mpcn", **overrides)
        _check_reader(run, config)
        model, tokenizer = from_glove(config, run.glove, max_words=run.max_words, word_pieces=run.word_pieces)
        pieces = (word for word in tokenizer.get_vocab() if word.startswith("##") and word.strip("#"))
        require(not run.word_pieces or any(pieces), run.typed, "word_pieces", "a --glove file with ## rows")
        return model, tokenizer
    model, tokenizer = load_checkpoint(run.model_name_or_path)
    if changes := _recipe_changes(run, model.config) | overrides:
        model = _changed_reader(model, changes, run.model_name_or_path, bool(training_rows))
    _check_reader(run, model.config)
    return model, tokenizer


def base_model(run: RunArguments, device: torch.device) -> Any:
    """A second copy of the checkpoint, if the run rehearses it or is compared with it. It may be the one saved."""
    if not (run.model_name_or_path and (run.rehearsal_share or run.max_blend)):
        return None
    base = load_checkpoint(run.model_name_or_path)[0].float().to(device).eval()
    if longest := run.max_answer_len or _parse_overrides(run.config_overrides).get("max_answer_len"):
        base.config.max_answer_len = longest
    return base


def shift_no_answer(model: ReaderForQuestionAnswering, shift: float) -> None:
    """Move how readily a reader abstains. Its order of spans stays as it is."""
    if shift and can_abstain(model.config):
        model.get_parameter("no_answer.2.bias").data += shift


def recipe_config(name_or_file: str, **overrides: Any) -> ReaderConfig:
    recipe = read_recipe(name_or_file)
    name = recipe.model_type or "mpcn"
    kind: type = CONFIG_MAPPING[name] if name in CONFIG_MAPPING else object  # noqa: SIM401
    if not issubclass(kind, ReaderConfig):
        raise ValueError(f"Recipe {name_or_file}: `model_type` is {recipe.model_type}, not a reader such as mpcn.")
    if filled := [name for name in _FROM_VECTORS if name in recipe.config | overrides]:
        raise ValueError(f"`{filled[0]}` cannot be set: it follows from --glove and --max_words.")
    # A copy would take the oldest format that holds it, and the format is a part of a run's identity.
    return kind().with_fields(**{"format_version": kind.format_version} | recipe.config | overrides)


def _transformer(run: RunArguments, source: str, overrides: dict[str, Any]) -> tuple[Any, Any]:
    require(False, run.typed, "no_answer_shift", "one of our readers. Give it to the pipeline or `hf-mpcn predict`")
    config = load_config(source)
    changes = _recipe_changes(run, config) | overrides
    if unknown := [name for name in changes if not hasattr(config, name) and name != "max_answer_len"]:
        raise ValueError(f"The config of {source} has no field `{unknown[0]}`.")
    config.update(changes)
    model, tokenizer = load_checkpoint(source, config=config)
    return model.float(), tokenizer


def _recipe_changes(run: RunArguments, config: Any) -> dict[str, Any]:
    recipe = read_recipe(run.recipe or "fine-tune")
    if recipe.model_type not in (None, config.model_type):
        raise ValueError(
            f"--recipe {run.recipe} is for a {recipe.model_type} model, but {run.model_name_or_path} holds a "
            f"{config.model_type}. Leave the recipe out, or choose another."
        )
    return recipe.config


def _check_reader(run: RunArguments, config: Any) -> None:
    require(False, run.typed, "gradient_checkpointing activation_checkpointing", "a transformer")
    require(can_abstain(config), run.typed, "max_empty_windows", "a reader with `no_answer`")
    require(config.line_breaks, run.typed, "wrapped_share", "a reader with `line_breaks`")


def _changed_reader(trained: Any, overrides: dict[str, Any], source: str, trains: bool) -> Any:
    model = type(trained)(trained.config.with_fields(**overrides))
    old, new = ({name: tensor.shape for name, tensor in each.state_dict().items()} for each in (trained, model))
    if unfit := [name for name in old | new if old.get(name) != new.get(name) and not name.startswith(_CAN_GROW)]:
        raise ValueError(f"With {', '.join(overrides)} changed, the weights of {source} do not fit ({unfit[0]}).")
    if not trains and (untrained := new.keys() - old.keys()):
        raise ValueError(
            f"{source} has no weights for `{min(untrained).partition('.')[0]}`, so its scores would be chance. "
            "Leave out the flag that adds them, or add --do_train."
        )
    model.load_state_dict(trained.state_dict(), strict=False)
    return model


def _parse_overrides(text: str) -> dict[str, Any]:
    pairs = [pair.partition("=") for pair in text.split(",") if pair.strip()]
    try:
        if all(value for _, _, value in pairs):
            return {name.strip(): yaml.safe_load(value) for name, _, value in pairs}
    except (yaml.YAMLError, RecursionError):
        pass
    raise ValueError(f"--config_overrides {text[:200]}: write it as hidden_size=96,dropout=0.2.")
