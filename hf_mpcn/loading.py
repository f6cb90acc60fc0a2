"""Load a checkpoint that a user names, with one clear error for each mistake. Its own code is never run."""

from pathlib import Path
from typing import Any

from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id
from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer

from .data.files import StrPath
from .readers.configuration_reader import ReaderConfig


def load_checkpoint(source: StrPath, **options: Any) -> tuple[Any, Any]:
    """The extractive model in a folder or on the Hub, and its tokenizer. `options` go to the model's loader."""
    config = _load_config(str(source))
    if type(config) not in AutoModelForQuestionAnswering._model_mapping:
        raise ValueError(f"{source} is a {config.model_type} model, which cannot pick answers. Choose another model.")
    model, info = _load(AutoModelForQuestionAnswering, str(source), output_loading_info=True, **options)
    if missing := sorted(info["missing_keys"]):  # transformers fills them with noise
        raise ValueError(
            f"{source} is not trained for question answering: it has no weights for {', '.join(missing[:2])}. "
            "Choose a checkpoint that was fine-tuned on SQuAD or the like."
        )
    tokenizer = _load(AutoTokenizer, str(source))
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # what transformers makes when the files are missing
        raise ValueError(f"{source} has no tokenizer. Save the model's tokenizer there too.")
    if isinstance(config, ReaderConfig):
        config.check_tokenizer(tokenizer)
    return model, tokenizer


def load_reader(source: StrPath, **options: Any) -> tuple[Any, Any]:
    """`load_checkpoint`, where only one of our readers will do."""
    load_reader_config(source)
    return load_checkpoint(source, **options)


def load_reader_config(source: StrPath) -> ReaderConfig:
    config = _load_config(str(source))
    if not isinstance(config, ReaderConfig):
        raise ValueError(f"{source} holds a {config.model_type} model, and this is for MPCN and Match-LSTM readers.")
    return config


def _load_config(source: str) -> Any:
    _check_name(source)
    return _load(AutoConfig, source)


def _check_name(source: str) -> None:
    path = Path(source)
    if source and path.exists():
        if not (path / "config.json").is_file():
            raise ValueError(f"{source} is not a model's folder. Give the folder that holds config.json.")
        return
    try:
        validate_repo_id(source)
    except HFValidationError:
        raise ValueError(f"The model {source!r} is neither a folder nor a Hub id such as owner/name.") from None


def _load(auto_class: Any, source: str, **options: Any) -> Any:
    try:
        return auto_class.from_pretrained(source, trust_remote_code=False, **options)
    except Exception as error:  # a damaged file or a lost connection surfaces as any library's own type
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        if "trust_remote_code" in str(error):
            reason = "it needs to run code of its own, which hf-mpcn never does. Choose another model."
        elif isinstance(error, OSError) and not Path(source).exists():
            reason = f"it is no folder here, and the Hub did not supply it. Check the name and the network. ({reason})"
        raise OSError(f"Cannot load the model {source}: {reason.removeprefix(f'{source}: ')}") from error
