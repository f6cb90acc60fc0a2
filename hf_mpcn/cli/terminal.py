"""What the commands print. Users' text passes through `printable`, so it cannot steer the terminal."""

import io
import logging
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import transformers
import typer

from ..readers.pipeline_spans import Prediction
from ..search.sentences import sentence_around

# Control characters, the marks that reorder a line, and halves of characters
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SCORE_LINES = {
    "All": ("exact_match", "f1", "total"),
    "Answerable": ("HasAns_exact", "HasAns_f1", "HasAns_total"),
    "Unanswerable": ("NoAns_exact", "NoAns_f1", "NoAns_total"),
}


def printable(text: str) -> str:
    r"""The text on one line, with control characters spelt out, as in `\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], re.sub(r"\s+", " ", text))


def format_answer(answer: Prediction, text: str, file: str | None) -> str:
    """The answer with its score and place, and below it the sentence that holds it."""
    if not answer["answer"]:
        return f"No answer  (score {answer['score']:.3f})"
    span = typer.style(printable(answer["answer"]), fg="green", bold=True)
    before, after = map(printable, sentence_around(text, answer["start"], answer["end"]))
    line = len(re.findall(r"\r\n?|\n", text[: answer["start"]])) + 1
    place = f", {printable(file)}:{line}" if file else ""
    return f"{span}  (score {answer['score']:.3f}{place})\n    {before}{span}{after}"


def format_scores(scores: Mapping[str, float]) -> str:
    lines = [f"{'':12}  Exact match      F1  Questions"]
    for name, (exact, f1, total) in _SCORE_LINES.items():
        if total in scores:
            lines.append(f"{name:12}  {scores[exact]:11.2f}  {scores[f1]:6.2f}  {scores[total]:9,}")
    return "\n".join(lines)


def format_error(error: Exception) -> str:
    message = str(error)
    if isinstance(error, typer.TyperException):
        message = error.format_message()
    elif isinstance(error, OSError) and error.filename and error.strerror:
        message = f"{error.filename}: {error.strerror}."
    return f"error: {printable(message).strip()}"


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        typer.echo(f"warning: {printable(record.getMessage())}", err=True)


@contextmanager
def own_messages_only() -> Iterator[None]:
    """Print our warnings, and keep the libraries' notes and loading bars off the terminal."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a legacy code page lacks most letters
    levels = {logger: logger.level for logger in map(logging.getLogger, ("transformers", "huggingface_hub"))}
    had_bars, handler = transformers.logging.is_progress_bar_enabled(), _Warnings(logging.WARNING)
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    transformers.logging.disable_progress_bar()
    logging.getLogger("hf_mpcn").addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger("hf_mpcn").removeHandler(handler)
        for logger, level in levels.items():
            logger.setLevel(level)
        if had_bars:
            transformers.logging.enable_progress_bar()
