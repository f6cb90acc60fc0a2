"""The reader that a run starts from."""

from typing import Any

import yaml
from transformers import CONFIG_MAPPING, PreTrainedTokenizerBase

from ...glove import from_glove
from ...loading import load_reader
from ...readers.configuration_reader import ReaderConfig
from ...readers.modeling_reader import ReaderForQuestionAnswering
from .arguments import RunArguments
from .recipe import read_recipe

_CAN_GROW = ("no_answer.", "unknown_vector")  # the parts that a trained reader can gain


def starting_model(run: RunArguments) -> tuple[ReaderForQuestionAnswering, PreTrainedTokenizerBase]:
    """The checkpoint in `--model_name_or_path`, or else the recipe's reader, new, on the vectors in `--glove`."""
    overrides = _parse_overrides(run.config_overrides)
    if run.version_2_with_negative or run.mismatched_share or run.no_answer_shift:
        overrides["no_answer"] = True
    if run.model_name_or_path:
        return _trained_reader(run.model_name_or_path, overrides)
    config = recipe_config(run.recipe or "mpcn", **overrides)
    return from_glove(config, run.glove, max_words=run.max_words, word_pieces=run.word_pieces)


def shift_no_answer(model: ReaderForQuestionAnswering, shift: float) -> None:
    """Move how readily a reader abstains. Its order of spans stays as it is."""
    if shift:
        model.get_parameter("no_answer.2.bias").data += shift


def recipe_config(name_or_file: str, **overrides: Any) -> ReaderConfig:
    recipe = read_recipe(name_or_file)
    kind = CONFIG_MAPPING[recipe.model_type] if recipe.model_type in CONFIG_MAPPING else object  # noqa: SIM401
    if not issubclass(kind, ReaderConfig):
        raise ValueError(f"Recipe {name_or_file}: `model_type` is {recipe.model_type}, not a reader such as mpcn.")
    return kind().with_fields(**recipe.config | overrides)


def _trained_reader(source: str, overrides: dict[str, Any]) -> tuple[Any, Any]:
    trained, tokenizer = load_reader(source)
    if not overrides:
        return trained, tokenizer
    model = type(trained)(trained.config.with_fields(**overrides))
    old, new = ({name: tensor.shape for name, tensor in each.state_dict().items()} for each in (trained, model))
    if unfit := [name for name in old | new if old.get(name) != new.get(name) and not name.startswith(_CAN_GROW)]:
        raise ValueError(f"With {', '.join(overrides)} changed, the weights of {source} do not fit ({unfit[0]}).")
    model.load_state_dict(trained.state_dict(), strict=False)
    return model, tokenizer


def _parse_overrides(text: str) -> dict[str, Any]:
    pairs = [pair.partition("=") for pair in text.split(",") if pair.strip()]
    try:
        if all(value for _, _, value in pairs):
            return {name.strip(): yaml.safe_load(value) for name, _, value in pairs}
    except yaml.YAMLError:
        pass
    raise ValueError(f"--config_overrides {text}: write it as hidden_size=96,dropout=0.2.")
