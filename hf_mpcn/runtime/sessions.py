"""Run a graph on ONNX Runtime, one window a core. It imports neither torch nor transformers."""

import ctypes
import functools
import os
import weakref
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
import onnxruntime

from ..readers.cpu_cores import usable_cores
from ..readers.pipeline_windows import Window
from .reader_graph import MASKED, TABLE, window_model

_with_locks: weakref.WeakSet["Session"] = weakref.WeakSet()


class Session:
    """A graph that threads can share, and that survives forks and pickling.

    The word vectors are an input of the graph, so `table` is never copied, and a change to it is seen at once.
    """

    large_operators = False  # worth sharing between the cores that a call with few windows leaves idle

    def __init__(self, graph: bytes, table: np.ndarray) -> None:
        self.graph, self.table = graph, table
        self._opened: dict[int, Any] = {}  # by the threads that share each operator

    def read_window(self, window: Window, threads: int = 1) -> np.ndarray:
        """The start and end logits, (2, positions)."""
        raise NotImplementedError

    def read(self, windows: Sequence[Window], cores: int, check: Callable[[], None] | None = None) -> list[np.ndarray]:
        """Each window's logits. `check` runs beside the first window, and stops the others if it raises."""
        threads = cores if self.large_operators and 0 < 2 * len(windows) <= cores else 1
        self.open(threads)
        # Allocated beforehand: small results left among freed activations would keep the heap from shrinking.
        logits = [np.empty((2, len(window)), np.float32) for window in windows]

        def read_into(place: int) -> None:
            logits[place][:] = self.read_window(windows[place], threads)

        jobs: list[Callable[[], None]] = [functools.partial(read_into, place) for place in range(len(windows))]
        if check:
            jobs.insert(1, check)
        share_jobs(jobs, cores)
        return logits

    def run(self, inputs: dict[str, np.ndarray], threads: int) -> np.ndarray:
        return self.open(threads).run(["logits"], inputs | {"table": self.table})[0]

    def open(self, threads: int) -> Any:
        """ONNX Runtime's own session. With one thread it starts none, and runs on its callers'."""
        if threads not in self._opened:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = threads
            options.enable_mem_pattern = False  # it would keep a plan for each length that it has seen
            options.enable_cpu_mem_arena = self.large_operators
            options.log_severity_level = 4  # its errors are raised too
            options.add_session_config_entry("session.force_spinning_stop", "1")
            if self.large_operators:
                _with_locks.add(self)
            self._opened[threads] = onnxruntime.InferenceSession(self.graph, options, ["CPUExecutionProvider"])
        return self._opened[threads]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_opened": {}}


class ReaderSession(Session):
    """One of our readers."""

    def __init__(self, config: Any, weights: Mapping[str, np.ndarray], int8: bool) -> None:
        super().__init__(window_model(config, weights, int8).SerializeToString(), weights[TABLE])

    def read_window(self, window: Window, threads: int = 1) -> np.ndarray:
        passage, question = (np.asarray(ids, np.int32) for ids in (window.tokens, window.head[0, 1:-1]))
        found = self.run({"passage": passage, "question": question}, threads)
        logits = np.full((2, len(window)), MASKED, np.float32)
        logits[:, 0], logits[:, window.position : -1] = found[:, 0], found[:, 1:]
        return logits


def share_jobs(jobs: Sequence[Callable[[], None]], cores: int) -> None:
    """Run `jobs` in order, on this thread and on helpers. It never waits for a helper that has not begun."""
    waiting = deque(jobs)

    def work() -> None:
        try:
            while job := _take(waiting):
                job()
        finally:
            waiting.clear()

    helpers = []
    with suppress(RuntimeError):  # Python closes every pool when the main thread ends, though a server's threads go on
        for _ in range(min(cores, len(jobs)) - 1):
            helpers.append(_pool(os.getpid()).submit(work))
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()


def _take(waiting: deque[Callable[[], None]]) -> Callable[[], None] | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


@functools.cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(max(usable_cores() - 1, 1), thread_name_prefix="hf_mpcn_onnx")


def _abandon_sessions() -> None:
    """A forked child may find an arena locked, and would wait for ever for a session's threads if it closed it."""
    for session in _with_locks:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session._opened))
        session._opened = {}


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_sessions)
