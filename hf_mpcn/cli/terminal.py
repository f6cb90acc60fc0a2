"""What the commands print. Users' text passes through `printable`, so it cannot steer the terminal."""

import io
import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TypeVar

import typer

Item = TypeVar("Item")

# Control characters, the marks that reorder a line, and halves of characters
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# What the libraries read when they are imported, which is later than this module or never
_QUIET = {"TRANSFORMERS_VERBOSITY": "critical", "HF_HUB_VERBOSITY": "critical", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
_SCORE_LINES = {
    "All": ("exact_match", "f1", "total"),
    "Answerable": ("HasAns_exact", "HasAns_f1", "HasAns_total"),
    "Unanswerable": ("NoAns_exact", "NoAns_f1", "NoAns_total"),
}


def printable(text: str) -> str:
    r"""The text on one line, with control characters spelt out, as in `\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], re.sub(r"\s+", " ", text))


def format_scores(scores: Mapping[str, float]) -> str:
    lines = [f"{'':12}  Exact match      F1  Questions"]
    for name, (exact, f1, total) in _SCORE_LINES.items():
        if total in scores:
            lines.append(f"{name:12}  {scores[exact]:11.2f}  {scores[f1]:6.2f}  {scores[total]:9,}")
    if "skipped" in scores:
        lines.append(f"{'Not scored':35}{scores['skipped']:9,}")
    return "\n".join(lines)


def format_error(error: Exception) -> str:
    message = str(error)
    if isinstance(error, typer.TyperException):
        message = error.format_message()
    elif isinstance(error, OSError) and error.filename and error.strerror:
        message = f"{error.filename}: {error.strerror}."
    elif isinstance(error, MemoryError) or re.search("out of memory|can't allocate|failed to allocate", message, re.I):
        message = f"Out of memory. Use a smaller model, batch or text, or another --device. {message:.200}"
    elif not isinstance(error, ValueError | OSError | ImportError):
        message = f"{type(error).__name__}: {message:.400} (HF_MPCN_TRACEBACK=1 shows where.)"
    return f"error: {printable(message).strip()}"


def say_written(path: Path) -> None:
    typer.echo(printable(f"Wrote {path}"), err=True)


def with_progress(results: Iterable[Item], total: int) -> AbstractContextManager[Iterable[Item]]:
    """The results under a progress bar. Leaving the block ends its line, so that an error gets one of its own."""
    from tqdm import tqdm

    seconds = 0.1 if sys.stderr.isatty() else 10  # a log keeps every update
    return tqdm(results, "Answering", total=total, unit=" rows", mininterval=seconds, miniters=1, smoothing=0)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        typer.echo(f"warning: {printable(record.getMessage())}", err=True)


@contextmanager
def own_messages_only() -> Iterator[None]:
    """Print our warnings, and keep the libraries' notes and loading bars off the terminal."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a legacy code page lacks most letters
    levels = {logger: logger.level for logger in map(logging.getLogger, ("transformers", "huggingface_hub"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    unset = {name: value for name, value in _QUIET.items() if name not in os.environ}
    os.environ.update(unset)
    bars = sys.modules.get("transformers.utils.logging")
    had_bars, handler = bars and bars.is_progress_bar_enabled(), _Warnings(logging.WARNING)
    if bars:
        bars.disable_progress_bar()
    logging.getLogger("hf_mpcn").addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger("hf_mpcn").removeHandler(handler)
        for logger, level in levels.items():
            logger.setLevel(level)
        for name in unset:
            os.environ.pop(name, None)
        if bars and had_bars:
            bars.enable_progress_bar()
