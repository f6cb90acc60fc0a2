"""The reader that a run starts from."""

import difflib
from typing import Any

import yaml
from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer, PreTrainedTokenizerBase

from ..configuration_match_lstm import MatchLSTMConfig
from ..configuration_mpcn import MPCNConfig
from ..configuration_reader import ReaderConfig
from ..glove import from_glove
from ..modeling_reader import ReaderForQuestionAnswering
from .arguments import RunArguments
from .recipe import read_recipe

CONFIGS = {config.model_type: config for config in (MPCNConfig, MatchLSTMConfig)}


def load_reader(run: RunArguments) -> tuple[ReaderForQuestionAnswering, PreTrainedTokenizerBase]:
    """The checkpoint in `--model_name_or_path`, or else the recipe's reader, new, on the vectors in `--glove`."""
    overrides = _parse_overrides(run.config_overrides)
    if run.version_2_with_negative:
        overrides["no_answer"] = True
    if source := run.model_name_or_path:
        _config_class(AutoConfig.from_pretrained(source, trust_remote_code=False).model_type, overrides, source)
        needs_no_answer = overrides.pop("no_answer", False)
        model = AutoModelForQuestionAnswering.from_pretrained(source, **overrides)
        if needs_no_answer and not model.config.no_answer:  # the one part that a trained reader can gain
            model.config.no_answer, trained = True, model.state_dict()
            model = type(model)(model.config)
            model.load_state_dict(trained, strict=False)
        tokenizer = AutoTokenizer.from_pretrained(source)
        model.config.check_tokenizer(tokenizer)
        return model, tokenizer
    recipe = read_recipe(run.recipe or "mpcn")
    settings = recipe.config | overrides
    config = _config_class(recipe.model_type, settings, f"Recipe {run.recipe}")(**settings)
    return from_glove(config, run.glove, max_words=run.max_words, word_pieces=run.word_pieces)


def _config_class(model_type: str, settings: dict[str, Any], source: str) -> type[ReaderConfig]:
    if model_type not in CONFIGS:
        raise ValueError(f"{source}: its model type is {model_type}, and this script trains {' and '.join(CONFIGS)}.")
    known = CONFIGS[model_type].field_types()
    for name in sorted(settings.keys() - known.keys()):
        meant = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
        raise ValueError(f"{source}: {model_type} has no config field `{name}`. The nearest is `{meant}`.")
    return CONFIGS[model_type]


def _parse_overrides(text: str) -> dict[str, Any]:
    pairs = [pair.partition("=") for pair in text.split(",") if pair.strip()]
    try:
        if all(value for _, _, value in pairs):
            return {name.strip(): yaml.safe_load(value) for name, _, value in pairs}
    except yaml.YAMLError:
        pass
    raise ValueError(f"--config_overrides {text}: write it as hidden_size=96,dropout=0.2.")
