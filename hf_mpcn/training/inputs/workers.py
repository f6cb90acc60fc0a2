"""Work on millions of rows: forked processes that inherit them, and a garbage collector that leaves them alone."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from ...processes import process_pool

Result = TypeVar("Result")

_inherited: list[Callable[[], Any]] = []  # filled in a worker only


def run_forked(jobs: Sequence[Callable[[], Result]], workers: int) -> list[Result]:
    """Each job's result, in order. Only results are pickled. A job must not use torch, whose threads do not survive."""
    workers = min(workers, len(jobs))
    # Windows cannot fork, and macOS's own libraries may crash in a forked child.
    if workers < 2 or sys.platform != "linux" or multiprocessing.current_process().daemon:
        return [job() for job in jobs]
    with process_pool(workers, "fork", partial(_start_worker, jobs), "--num_threads") as pool:
        return list(pool.map(_run, range(len(jobs))))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Rows form no cycles, and the collector would walk all of them again and again while more are made."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def hidden_from_collector() -> Iterator[None]:
    """For all that exists now. A collection would stall a step, and in a forked process copy every page."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _start_worker(jobs: Sequence[Callable[[], Any]]) -> None:
    _inherited[:] = jobs
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # it would wait for ever for the parent's threads
    gc.disable()  # nor may the parent's garbage be freed here, since it can hold a GPU's memory
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C


def _run(index: int) -> Any:
    return _inherited[index]()
