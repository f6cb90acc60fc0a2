"""Run a model that a user names over rows of questions."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .readers.model_traits import can_abstain
from .runtime.backends import BUNDLED, INT8, ONNX, TORCH, check_backend

if TYPE_CHECKING:
    from .data.rows import Row
    from .readers.pipeline_core import QuestionAnswerer
    from .readers.pipeline_spans import Prediction
    from .runtime.pipeline import QuestionAnsweringPipeline

logger = logging.getLogger(__name__)


def load_pipeline(
    name: str | None = None, *, device: str | None = None, backend: str | None = None, **keywords: Any
) -> "QuestionAnsweringPipeline":
    """The pipeline of a folder, a Hub id or the bundled reader. `keywords` are the pipeline's."""
    check_backend(backend)
    from .loading import load_checkpoint
    from .runtime.pipeline import QuestionAnsweringPipeline

    options = {"dtype": "float32"} if backend in (ONNX, INT8) else {}
    model, tokenizer = load_checkpoint(BUNDLED if name is None else name, **options)
    return QuestionAnsweringPipeline(model, tokenizer, device=device, backend=backend, **keywords)


def load_answerer(
    name: str | None = None, *, device: str | None = None, backend: str | None = None, **keywords: Any
) -> "QuestionAnswerer":
    """`load_pipeline`, but for the bundled reader and its fine-tuned copies it imports neither torch nor transformers.

    The result is called as the pipeline is, and has its `rank`, `config` and `backend`, but may have no `model`.
    """
    check_backend(backend)
    if backend != TORCH and device in (None, "cpu") and (name is None or (name and Path(name).is_dir())):
        from .runtime.answerer import OnnxAnswerer, is_like_bundled

        if is_like_bundled(folder := BUNDLED if name is None else Path(name)):
            return OnnxAnswerer(folder, backend, **keywords)
    return load_pipeline(name, device=device, backend=backend, **keywords)


def abstains(answerer: "QuestionAnswerer", wanted: bool) -> bool:
    """Whether to let the empty answer compete, with a warning if that is wanted of a reader that cannot."""
    if wanted and not can_abstain(answerer.config):
        logger.warning("This reader cannot abstain: it was trained without --version_2_with_negative.")
        return False
    return wanted


def answer_rows(answerer: "QuestionAnswerer", rows: "Sequence[Row]", abstain: bool = False) -> "list[Prediction]":
    """Each row's best answer, with a progress bar on standard error."""
    from tqdm import tqdm

    inputs = ({"question": row.question, "context": row.context} for row in rows)
    answers = answerer(inputs, handle_impossible_answer=abstains(answerer, abstain))
    seconds = 0.1 if sys.stderr.isatty() else 10  # a log keeps every update
    return list(tqdm(answers, "Answering", total=len(rows), unit=" questions", mininterval=seconds, smoothing=0))
