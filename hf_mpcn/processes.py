"""Worker processes that never outlive their parent, and whose death is one clear error."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager


@contextmanager
def process_pool(workers: int, method: str, start: Callable[[], None], flag: str) -> Iterator[ProcessPoolExecutor]:
    """Each worker is made by `method`, and calls `start` first. `flag` is what a user sets their number with."""
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker, (start,))
    try:
        yield pool
    except BrokenProcessPool:
        raise OSError(f"A worker process died, perhaps for want of memory. Lower {flag}.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(start: Callable[[], None]) -> None:
    start()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Left behind by a killed run, a worker would hold its memory for ever, and perhaps the lock on its folder."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
