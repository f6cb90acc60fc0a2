"""Failures that are no fault of the program, each as one line. Every library has a type of its own for them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .internals import was_saving

EXPECTED = (ValueError, OSError, FloatingPointError, MemoryError, RecursionError, ImportError)
_NO_MEMORY = re.compile("out of memory|can't allocate memory|not enough memory|bad_alloc", re.IGNORECASE)


@contextmanager
def explained_failures(output: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, MemoryError) or (isinstance(error, RuntimeError) and _NO_MEMORY.search(str(error))):
            raise MemoryError(
                "Training ran out of memory. Lower --per_device_train_batch_size and raise "
                "--gradient_accumulation_steps, or lower --per_device_eval_batch_size."
            ) from error
        if was_saving(error):
            reason = str(getattr(error, "strerror", None) or error).partition("\n")[0].rstrip(".")
            raise OSError(
                f"Cannot write {output}: {reason}. Make room, and run the same command to go on from the last "
                "whole checkpoint."
            ) from error
        raise
