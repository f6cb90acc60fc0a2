"""Work on millions of rows: forked processes that inherit them, and a garbage collector that leaves them alone."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

Result = TypeVar("Result")

_inherited: list[Callable[[], Any]] = []  # filled in a worker only


def run_forked(jobs: Sequence[Callable[[], Result]], workers: int) -> list[Result]:
    """Each job's result, in order. Only results are pickled. A job must not use torch, whose threads do not survive."""
    workers = min(workers, len(jobs))
    # Windows cannot fork, and macOS's own libraries may crash in a forked child.
    if workers < 2 or sys.platform != "linux" or multiprocessing.current_process().daemon:
        return [job() for job in jobs]
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (jobs,))
    try:
        return list(pool.map(_run, range(len(jobs))))
    except BrokenProcessPool:
        raise OSError(
            "A process that was preparing rows died, perhaps for want of memory. Lower --num_threads."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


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
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Left behind by a killed run, a worker would hold the lock on its folder."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(index: int) -> Any:
    return _inherited[index]()
