"""One batch a core. Small models gain far more from that than from splitting each operation between cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import torch

from .cpu_cores import is_forked, usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

_pools: dict[int, ThreadPoolExecutor] = {}
_lock = threading.Lock()
_lent: ContextVar[int] = ContextVar("lent", default=0)
_spare: ContextVar[Callable[..., Future[Any] | None] | None] = ContextVar("spare", default=None)


def run_on_cores(function: Callable[[Item], Result], items: Sequence[Item], inline_one: bool = True) -> list[Result]:
    """`[function(item) for item in items]` on `core_count()` threads that each use one core.

    The calls run under the caller's grad mode, inference mode and CPU autocast, which torch keeps for each thread.
    A single item runs in the caller, on all its cores, unless `inline_one` is False or that is not safe.
    """
    inline = inline_one and len(items) <= 1 and not is_forked() and torch.get_num_threads() <= core_count()
    pool = None if inline else _pool()
    if pool is None:
        return [function(item) for item in items]
    inference, grad = torch.is_inference_mode_enabled(), torch.is_grad_enabled()
    autocast, dtype = torch.is_autocast_enabled("cpu"), torch.get_autocast_dtype("cpu")

    def in_callers_modes(work: Callable[[], Result]) -> Result:
        with torch.inference_mode(inference), torch.set_grad_enabled(grad), torch.autocast("cpu", dtype, autocast):
            return work()

    def run(item: Item) -> Result:
        spare = _spare.set(partial(_submit, pool, in_callers_modes) if len(items) == 1 else None)
        try:
            return in_callers_modes(partial(function, item))
        finally:
            _spare.reset(spare)

    futures = [_submit(pool, run, item) for item in items]
    try:
        return [future.result() if future else function(item) for item, future in zip(items, futures, strict=True)]
    finally:
        for future in filter(None, futures):
            future.cancel()


def has_spare_core() -> bool:
    """Whether this is a worker with the only item of its `run_on_cores`."""
    return _spare.get() is not None


def side_by_side(first: Callable[[], Result], second: Callable[[], Result]) -> tuple[Result, Result]:
    """Offer `second` to the spare core. If no worker has taken it by the end of `first`, it runs here."""
    offer = _spare.get()
    offered = offer(second) if offer else None
    result = first()
    return result, second() if offered is None or offered.cancel() else offered.result()


def core_count() -> int:
    """Torch's thread count, which knows nothing of a container's quota, held within that."""
    return _lent.get() or min(torch.get_num_threads(), usable_cores())


@contextmanager
def cores_lent_to_workers() -> Iterator[None]:
    """Run this thread's own operations on one core. After each, torch's other threads would spin on the workers'."""
    cores = torch.get_num_threads()
    lent = _lent.set(_lent.get() or cores)
    _pool()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(cores)
        _lent.reset(lent)


def _submit(pool: ThreadPoolExecutor, function: Callable[[Item], Result], item: Item) -> Future[Result] | None:
    """None once the main thread has ended. Python closes every pool then, though a server's threads go on."""
    try:
        return pool.submit(function, item)
    except RuntimeError:
        return None


def _pool() -> ThreadPoolExecutor | None:
    """None where torch has one thread. That holds inside a worker, so nested calls cannot deadlock."""
    with _lock:
        cores = core_count()
        if max(cores, torch.get_num_threads()) == 1:
            return None
        if cores not in _pools:
            _pools[cores] = _start_pool(cores)
        return _pools[cores]


def _start_pool(cores: int) -> ThreadPoolExecutor:
    everyone, own_threads = threading.Barrier(cores), torch.get_num_threads()

    def use_one_core(_: int) -> None:
        torch.get_num_threads()  # a thread's first call to torch sets its count, and would undo the next line
        torch.set_num_threads(1)
        everyone.wait()  # so that each thread takes exactly one of these calls

    pool = ThreadPoolExecutor(cores, thread_name_prefix="hf_mpcn")
    try:
        started = [_submit(pool, use_one_core, core) for core in range(cores)]
        if all(started):
            wait(filter(None, started))
        else:
            pool.shutdown(wait=False)
    finally:
        everyone.abort()
        torch.set_num_threads(own_threads)  # the workers also changed the count that new threads begin with
    return pool


def _forget_pools() -> None:
    """A forked child has none of its parent's threads, and may have been born with the lock held."""
    global _lock
    _pools.clear()
    _lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_pools)
