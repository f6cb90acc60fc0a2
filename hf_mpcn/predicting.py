"""Run a model that a user names over rows of questions."""

import logging
import sys
from collections.abc import Sequence

from tqdm import tqdm

from .data.rows import Row
from .loading import load_checkpoint
from .readers.pipeline_spans import Prediction
from .readers.question_answering import QuestionAnsweringPipeline
from .registration import BUNDLED_READER

logger = logging.getLogger(__name__)


def load_pipeline(name: str | None = None) -> QuestionAnsweringPipeline:
    """The pipeline of a folder, a Hub id or the bundled reader."""
    return QuestionAnsweringPipeline(*load_checkpoint(BUNDLED_READER if name is None else name))


def abstains(pipeline: QuestionAnsweringPipeline, wanted: bool) -> bool:
    """Whether to let the empty answer compete, with a warning if that is wanted of a reader that cannot."""
    if wanted and not getattr(pipeline.model.config, "no_answer", True):
        logger.warning("This reader cannot abstain: it was trained without --version_2_with_negative.")
        return False
    return wanted


def answer_rows(pipeline: QuestionAnsweringPipeline, rows: Sequence[Row], abstain: bool = False) -> list[Prediction]:
    """Each row's best answer, with a progress bar on standard error."""
    inputs = ({"question": row.question, "context": row.context} for row in rows)
    answers = pipeline(inputs, handle_impossible_answer=abstains(pipeline, abstain))
    seconds = 0.1 if sys.stderr.isatty() else 10  # a log keeps every update
    return list(tqdm(answers, "Answering", total=len(rows), unit=" questions", mininterval=seconds, smoothing=0))
