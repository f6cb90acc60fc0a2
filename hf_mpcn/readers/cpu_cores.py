"""What this process may do with the processor's cores, in answering and in training."""

import functools
import os
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))  # cgroup versions 2 and 1
_FIRST_PROCESS = os.getpid()


def usable_cores() -> int:
    """The cores that the process may run on, or fewer if its container has a CPU quota."""
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(visible, _quota(CGROUP) or visible)


def is_forked() -> bool:
    """In a forked child, OpenMP waits for ever for the threads that the forking thread had in the parent."""
    return os.getpid() != _FIRST_PROCESS or _forked_before_import()


@functools.cache
def _forked_before_import() -> bool:
    """Only Linux tells, by the flag PF_FORKNOEXEC."""
    with suppress(OSError, ValueError, IndexError):
        return bool(int(Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[6]) & 0x40)
    return False


@functools.cache
def _quota(cgroup: Path) -> int | None:
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such file, or "max"
            quota, period = map(int, " ".join((cgroup / name).read_text().split("\n")[0] for name in names).split())
            if quota > 0:
                return -(-quota // period)
    return None
