"""Shards shared between processes, each with a model of its own."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import torch
from tqdm import tqdm

from ..processes import process_pool
from ..readers.cpu_cores import usable_cores

Start = Callable[[], Callable[[Any], None]]  # loads a model, and returns the function that does one job with it

_work: Callable[[Any], None] | None = None  # a worker's own


def run_jobs(start: Start, jobs: Sequence[Any], workers: int, description: str, total: int) -> None:
    """Do the `jobs` that are left of `total`. With several `workers`, `start` and the jobs must pickle."""
    workers = min(workers, len(jobs))
    with ExitStack() as stack:
        if workers > 1:
            limit = partial(_limit_threads, max(1, usable_cores() // workers))
            # A forked child cannot use its parent's GPU.
            pool = stack.enter_context(process_pool(workers, "spawn", limit, "--workers"))
            done = pool.map(partial(_do, start), jobs)
        else:
            done = map(start(), jobs) if jobs else iter(())
        for _ in tqdm(done, description, total, initial=total - len(jobs), unit=" shards", disable=not jobs):
            pass


def _limit_threads(threads: int) -> None:
    torch.set_num_threads(threads)
    os.environ["RAYON_NUM_THREADS"] = str(threads)  # the tokenizer's


def _do(start: Start, job: Any) -> None:
    global _work
    _work = _work or start()  # here and not in the initializer, whose error would be lost
    _work(job)
