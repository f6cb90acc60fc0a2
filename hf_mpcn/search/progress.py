"""A bar on standard error, for indexing that lasts."""

import sys
import threading
from collections.abc import Iterable, Iterator

from .index import Source

QUIET_SECONDS = 2.0


def with_progress(sources: Iterable[tuple[Source | None, int]], total: int) -> Iterator[Source]:
    """The sources that are not None. Each comes with its share of `total`."""
    if total < 100_000:  # not worth the import
        yield from (source for source, _ in sources if source)
        return
    from tqdm import tqdm

    seconds = 0.1 if sys.stderr.isatty() else QUIET_SECONDS  # a log keeps every update
    timing = {"delay": QUIET_SECONDS, "mininterval": seconds, "miniters": 0}
    with tqdm(desc="Indexing", total=total, unit="B", unit_scale=True, **timing) as bar:  # type: ignore[call-overload]
        reminder = threading.Timer(QUIET_SECONDS + 0.1, bar.update, [0])  # one file may take all the time
        reminder.start()
        try:
            for source, size in sources:
                if source:
                    yield source
                bar.update(size)
        finally:
            reminder.cancel()
