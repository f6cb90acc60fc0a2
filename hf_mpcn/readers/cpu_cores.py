"""How many cores this process may use, for answering and for training."""

import functools
import os
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))  # cgroup versions 2 and 1


def usable_cores() -> int:
    """The cores that the process may run on, or fewer if its container has a CPU quota."""
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(visible, _quota(CGROUP) or visible)


@functools.cache
def _quota(cgroup: Path) -> int | None:
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such file, or "max"
            quota, period = map(int, " ".join((cgroup / name).read_text().split("\n")[0] for name in names).split())
            if quota > 0:
                return -(-quota // period)
    return None
