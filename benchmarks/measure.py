"""Time and peak memory of a call or a process, races between contestants, and Markdown tables. Linux only."""

import ctypes
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple, TypeVar

ROOT = Path(__file__).parents[1]

Key = TypeVar("Key")

# A child inherits its parent's peak memory, so a small process stands between the benchmark and the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
print("\\n", time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status)
"""


class Sample(NamedTuple):
    seconds: float  # for each item
    megabytes: float  # a process's peak, or how far a call raised this process's memory

    @property
    def rate(self) -> float:
        return 1 / self.seconds


Contestant = Callable[[int], Sample]  # takes the round's number, by which it picks unseen rows


def timed(work: Callable[[], object], items: float = 1) -> Sample:
    Path("/proc/self/clear_refs").write_text("5")  # restarts this process's record of its peak
    before, start = megabytes(), time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    return Sample(seconds / items, max(0.0, megabytes() - before))


def repeated(work: Callable[[], object], items: float = 1) -> Contestant:
    """Times the same work in every round."""
    return lambda _: timed(work, items)


def on_rows(work: Callable[[Any], object], pick: Callable[[int], Sequence[Any]]) -> Contestant:
    """Times `work` on the rows that `pick` gives for a round. Picking them is not timed."""

    def contestant(turn: int) -> Sample:
        rows = pick(turn)
        return timed(lambda: work(rows), len(rows))

    return contestant


def run_python(*arguments: object, status: int = 0, **environment: str) -> tuple[Sample, str]:
    """Run a new Python to its end, where it must exit with `status`. Returns its cost and what it printed."""
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode != status:
        raise RuntimeError(f"python {' '.join(map(str, arguments))} failed:\n{done.stderr[-2000:]}")
    printed, seconds, peak = done.stdout.rsplit(" ", 2)
    return Sample(float(seconds), float(peak)), printed.strip()


def race(contestants: Mapping[Key, Contestant], rounds: int, warm_up: bool = True) -> dict[Key, Sample]:
    """Each contestant's median time and highest memory. They take turns, so that a slow spell costs them all."""
    samples: dict[Key, list[Sample]] = {name: [] for name in contestants}
    for turn in range(warm_up + rounds):
        for name, contestant in contestants.items():
            if turn == 0 and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
                libc.malloc_trim(0)  # or memory that others freed would hide what this one needs
            samples[name].append(contestant(turn))
    return {
        name: Sample(median(one.seconds for one in taken[warm_up:]), max(one.megabytes for one in taken))
        for name, taken in samples.items()
    }


def print_table(title: str, note: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [f"| {' | '.join(map(_cell, row))} |" for row in (header, ["---"] * len(header), *rows)]
    print(f"## {title}\n\n{note}\n", *lines, "", sep="\n", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)


def megabytes(field: str = "VmHWM") -> float:
    """This process's peak memory, or with "VmRSS" its present size."""
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
