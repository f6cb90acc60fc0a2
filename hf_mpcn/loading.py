"""Load a checkpoint that a user names, with one clear error for each mistake. Its own code is never run."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id
from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import cached_file

from .data.files import StrPath
from .readers.configuration_reader import ReaderConfig
from .readers.model_traits import is_reader

ADAPTER_CONFIG = "adapter_config.json"


def load_checkpoint(source: StrPath, **options: Any) -> tuple[Any, Any]:
    """The extractive model in a folder or on the Hub, and its tokenizer.

    A PEFT adapter comes back merged into its base model. `options` go to `from_pretrained`.
    """
    config, base = _config_and_base(str(source))
    if type(config) not in AutoModelForQuestionAnswering._model_mapping:
        raise ValueError(f"{source} is a {config.model_type} model, which cannot pick answers. Choose another model.")
    if base and not find_spec("peft"):
        raise ImportError(f"{source} is a PEFT adapter. To load it, run: pip install peft")
    model, info = _load(AutoModelForQuestionAnswering, base or str(source), output_loading_info=True, **options)
    model, replaced = _merge_adapter(model, str(source)) if base else (model, set())
    if missing := sorted(set(info["missing_keys"]) - replaced):  # transformers fills them with noise
        raise ValueError(
            f"{source} is not trained for question answering: it has no weights for {', '.join(missing[:2])}. "
            "Choose a checkpoint that was fine-tuned on SQuAD or the like."
        )
    own_tokenizer = not base or _find_file(str(source), "tokenizer_config.json")
    tokenizer = _load_tokenizer(str(source if own_tokenizer else base))
    if is_reader(config):
        config.check_tokenizer(tokenizer)
    return model, tokenizer


def load_reader(source: StrPath, **options: Any) -> tuple[Any, Any]:
    """`load_checkpoint`, where only one of our readers will do."""
    load_reader_config(source)
    return load_checkpoint(source, **options)


def load_generator(source: str, **options: Any) -> tuple[Any, Any]:
    """The encoder-decoder in a folder or on the Hub, and its tokenizer. `options` go to `from_pretrained`."""
    config = load_config(source)
    if type(config) not in AutoModelForSeq2SeqLM._model_mapping:
        raise ValueError(f"{source} is a {config.model_type} model, which cannot write questions. Choose a T5.")
    return _load(AutoModelForSeq2SeqLM, source, **options), _load_tokenizer(source)


def load_reader_config(source: StrPath) -> ReaderConfig:
    config = load_config(source)
    if not is_reader(config):
        raise ValueError(f"{source} holds a {config.model_type} model, and this is for MPCN and Match-LSTM readers.")
    return config


def load_config(source: StrPath) -> Any:
    """The config of any model. An adapter has its base model's."""
    return _config_and_base(str(source))[0]


def _config_and_base(source: str) -> tuple[Any, str | None]:
    """A model's config and, if it is a PEFT adapter, the model that it changes."""
    _check_name(source)
    try:
        return _load(AutoConfig, source), None
    except OSError:
        if not (path := _find_file(source, ADAPTER_CONFIG)):
            raise
    try:
        base = json.loads(Path(path).read_bytes())["base_model_name_or_path"]
        _check_name(base)
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(
            f"{source} is an adapter, but its {ADAPTER_CONFIG} names no usable base model. ({error})"
        ) from None
    return _load(AutoConfig, base), base


def _merge_adapter(model: Any, source: str) -> tuple[Any, set[str]]:
    """The model with the adapter folded into its weights, and the names of the weights that the adapter replaced."""
    import peft

    trainable = {name: weights.requires_grad for name, weights in model.named_parameters()}
    with _explained(source):
        stored = peft.load_peft_weights(source, device="cpu")
        model = peft.PeftModel.from_pretrained(model, source, torch_device="cpu").merge_and_unload()
    for name, weights in model.named_parameters():  # PEFT froze them
        weights.requires_grad_(trainable.get(name, True))
    model.name_or_path = model.config.name_or_path = source
    return model, {name.removeprefix("base_model.model.") for name in stored}


def _find_file(source: str, name: str) -> str | None:
    try:
        return cached_file(source, name)
    except Exception:  # whatever else is wrong shows when the model is loaded
        return None


def _check_name(source: str) -> None:
    path = Path(source)
    if source and path.exists():
        if not any((path / name).is_file() for name in ("config.json", ADAPTER_CONFIG)):
            raise ValueError(f"{source} is not a model's folder. Give the folder that holds config.json.")
        return
    try:
        validate_repo_id(source)
    except HFValidationError:
        raise ValueError(f"The model {source!r} is neither a folder nor a Hub id such as owner/name.") from None


def _load_tokenizer(source: str) -> Any:
    tokenizer = _load(AutoTokenizer, source)
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # what transformers makes when the files are missing
        raise ValueError(f"{source} has no tokenizer. Save the model's tokenizer there too.")
    return tokenizer


def _load(auto_class: Any, source: str, **options: Any) -> Any:
    with _explained(source):
        return auto_class.from_pretrained(source, trust_remote_code=False, **options)


@contextmanager
def _explained(source: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a damaged file or a lost connection surfaces as any library's own type
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        if "trust_remote_code" in str(error):
            reason = "it needs to run code of its own, which hf-mpcn never does. Choose another model."
        elif isinstance(error, OSError) and not Path(source).exists():
            reason = f"it is no folder here, and the Hub did not supply it. Check the name and the network. ({reason})"
        raise OSError(f"Cannot load the model {source}: {reason.removeprefix(f'{source}: ')}") from error
