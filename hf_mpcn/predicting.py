"""Load a model that a user names, and run it over rows of questions."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id
from tqdm import tqdm
from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer

from .configuration_reader import ReaderConfig
from .data.rows import Row
from .question_answering import QuestionAnsweringPipeline
from .registration import BUNDLED_READER
from .spans import Answer

logger = logging.getLogger(__name__)


def load_pipeline(name: str | None = None) -> QuestionAnsweringPipeline:
    """The pipeline of a folder, a Hub id or the bundled reader. It runs no code of the checkpoint's."""
    source = BUNDLED_READER if name is None else name
    _check_name(source)
    config = _load(AutoConfig, source)
    if type(config) not in AutoModelForQuestionAnswering._model_mapping:
        raise ValueError(f"{source} is a {config.model_type} model, which cannot pick answers. Choose another model.")
    model, info = _load(AutoModelForQuestionAnswering, source, output_loading_info=True)
    if missing := sorted(info["missing_keys"]):  # transformers fills them with noise
        raise ValueError(
            f"{source} is not trained for question answering: it has no weights for {', '.join(missing[:2])}. "
            "Choose a checkpoint that was fine-tuned on SQuAD or the like."
        )
    tokenizer = _load(AutoTokenizer, source)
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # what transformers makes when the files are missing
        raise ValueError(f"{source} has no tokenizer. Save the model's tokenizer there too.")
    if isinstance(config, ReaderConfig):
        config.check_tokenizer(tokenizer)
    return QuestionAnsweringPipeline(model, tokenizer)


def abstains(pipeline: QuestionAnsweringPipeline, wanted: bool) -> bool:
    """Whether to let the empty answer compete, with a warning if that is wanted of a reader that cannot."""
    if wanted and not getattr(pipeline.model.config, "no_answer", True):
        logger.warning("This reader cannot abstain: it was trained without --version_2_with_negative.")
        return False
    return wanted


def answer_rows(pipeline: QuestionAnsweringPipeline, rows: Sequence[Row], abstain: bool = False) -> list[Answer]:
    """Each row's best answer, with a progress bar on standard error."""
    inputs = ({"question": row.question, "context": row.context} for row in rows)
    answers = pipeline(inputs, handle_impossible_answer=abstains(pipeline, abstain))
    seconds = 0.1 if sys.stderr.isatty() else 10  # a log keeps every update
    return list(tqdm(answers, "Answering", total=len(rows), unit=" questions", mininterval=seconds, smoothing=0))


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
