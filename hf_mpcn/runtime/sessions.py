"""Run a graph on ONNX Runtime, one window a core. It imports neither torch nor transformers."""

import ctypes
import functools
import os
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


class Session:
    """A graph that threads can share, and that survives forks and pickling.

    The word vectors are an input of the graph, so `table` is never copied, and a change to it is seen at once.
    `threads` is how many cores may share one operator.
    """

    def __init__(self, graph: bytes, table: np.ndarray, threads: int = 1) -> None:
        self.graph, self.table, self.threads = graph, table, threads
        self._session, self._process = self._open(), os.getpid()

    def read_window(self, window: Window) -> np.ndarray:
        """The start and end logits, (2, positions)."""
        raise NotImplementedError

    def read(self, windows: Sequence[Window], cores: int, check: Callable[[], None] | None = None) -> list[np.ndarray]:
        """Each window's logits. `check` runs beside the first window, and stops the others if it raises."""
        # Allocated beforehand: small results left among freed activations would keep the heap from shrinking.
        logits = [np.empty((2, len(window)), np.float32) for window in windows]

        def read_into(row: np.ndarray, window: Window) -> None:
            row[:] = self.read_window(window)

        jobs: list[Callable[[], None]] = [
            functools.partial(read_into, *pair) for pair in zip(logits, windows, strict=True)
        ]
        if check:
            jobs.insert(1, check)
        share_jobs(jobs, cores)
        return logits

    def run(self, inputs: dict[str, np.ndarray]) -> np.ndarray:
        if self.threads > 1 and self._process != os.getpid():
            self.__del__()
            self.threads = 1
            self._session = self._open()
        return self._session.run(["logits"], inputs | {"table": self.table})[0]

    def __del__(self) -> None:
        if self.threads > 1 and getattr(self, "_process", None) not in (None, os.getpid()):
            # A forked child lacks the session's threads, and would wait for them for ever if it ever closed it.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._session))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._session, self._process = self._open(), os.getpid()

    def _open(self) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads
        options.enable_mem_pattern = False  # it would keep a plan for each length that it has seen
        options.enable_cpu_mem_arena = self.threads > 1  # a fork could find the arena locked, but not malloc
        options.log_severity_level = 4  # its errors are raised too
        options.add_session_config_entry("session.force_spinning_stop", "1")
        return onnxruntime.InferenceSession(self.graph, options, providers=["CPUExecutionProvider"])


class ReaderSession(Session):
    """One of our readers. Its operators are too small to share between cores."""

    def __init__(self, config: Any, weights: Mapping[str, np.ndarray], int8: bool) -> None:
        super().__init__(window_model(config, weights, int8).SerializeToString(), weights[TABLE])

    def read_window(self, window: Window) -> np.ndarray:
        found = self.run({"passage": window.tokens, "question": window.head[0, 1:-1]})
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
