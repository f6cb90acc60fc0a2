"""Run a model that a user names over rows of questions."""

import logging
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from .data.rows import Row

if TYPE_CHECKING:
    from .readers.pipeline_spans import Prediction
    from .readers.question_answering import QuestionAnsweringPipeline

logger = logging.getLogger(__name__)


def load_pipeline(
    name: str | None = None, *, device: str | None = None, backend: str | None = None, **keywords: Any
) -> "QuestionAnsweringPipeline":
    """The pipeline of a folder, a Hub id or the bundled reader. `keywords` are the pipeline's."""
    from . import BUNDLED_READER, QuestionAnsweringPipeline
    from .loading import load_checkpoint

    if backend not in (None, "torch"):
        raise ValueError(f"backend must be 'torch', but is {backend!r}.")
    model, tokenizer = load_checkpoint(BUNDLED_READER if name is None else name)
    return QuestionAnsweringPipeline(model, tokenizer, device=device, **keywords)


def load_answerer(
    name: str | None = None, *, device: str | None = None, backend: str | None = None, **keywords: Any
) -> "QuestionAnsweringPipeline":
    """What the commands answer with: it is called as the pipeline is."""
    return load_pipeline(name, device=device, backend=backend, **keywords)


def abstains(pipeline: "QuestionAnsweringPipeline", wanted: bool) -> bool:
    """Whether to let the empty answer compete, with a warning if that is wanted of a reader that cannot."""
    if wanted and not getattr(pipeline.model.config, "no_answer", True):
        logger.warning("This reader cannot abstain: it was trained without --version_2_with_negative.")
        return False
    return wanted


def answer_rows(
    pipeline: "QuestionAnsweringPipeline", rows: Sequence[Row], abstain: bool = False
) -> "list[Prediction]":
    """Each row's best answer, with a progress bar on standard error."""
    inputs = ({"question": row.question, "context": row.context} for row in rows)
    answers = pipeline(inputs, handle_impossible_answer=abstains(pipeline, abstain))
    seconds = 0.1 if sys.stderr.isatty() else 10  # a log keeps every update
    return list(tqdm(answers, "Answering", total=len(rows), unit=" questions", mininterval=seconds, smoothing=0))
