"""The texts that `hf-mpcn answer` searches: an argument, files or standard input."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..data.files import decode, read_text
from ..readers.pipeline_tokens import check_size

logger = logging.getLogger(__name__)


class Document(NamedTuple):
    text: str
    file: str | None = None


def read_documents(context: str | None, files: Sequence[Path]) -> list[Document]:
    """At least one document, and none that is blank."""
    if files and context is not None:
        raise ValueError("Both --context and --file were given. Choose one.")
    if files:
        return _read_files(list(dict.fromkeys(files)))  # a file named twice would halve its answers' scores
    if context is None and sys.stdin and not sys.stdin.isatty():
        context = _checked(decode(sys.stdin.buffer.read(), "Standard input"), "Standard input")
    if not context or context.isspace():
        raise ValueError("There is no text to search. Give it with --context or --file, or pipe it in.")
    return [Document(context)]


def _read_files(files: Sequence[Path]) -> list[Document]:
    """A shell's glob also brings folders and empty files, which are passed over."""
    texts = {str(file): "" if file.is_dir() else _checked(read_text(file), str(file)) for file in files}
    skipped = [file for file, text in texts.items() if not text.strip()]
    names = ", ".join(skipped[:3]) + (f" and {len(skipped) - 3} more" if len(skipped) > 3 else "")
    if len(skipped) == len(texts):
        raise ValueError(f"There is no text in {names}. Give --file text files, not folders or empty files.")
    if skipped:
        logger.warning("Skipped, as folders or empty files: %s.", names)
    return [Document(text, file) for file, text in texts.items() if text.strip()]


def _checked(text: str, name: str) -> str:
    check_size(text, name)
    if "\0" in text:  # UTF-16 without its mark is valid UTF-8, with a NUL after each letter
        raise ValueError(f"{name} is not plain text: it holds NUL bytes. Save it again as UTF-8 text.")
    return text
