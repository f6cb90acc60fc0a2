"""Bad rows: how they are listed, and how many of them training can do without."""

import logging
from collections.abc import Iterable
from typing import NamedTuple

logger = logging.getLogger(__name__)

MAX_BAD_SHARE = 0.02
_EXPLAINED, _NAMED = 10, 1000  # so many are listed with their reasons, and then so many by place alone


class Fault(NamedTuple):
    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


class Faults:
    """The bad rows or lines of one source. All are counted, and the first thousand are remembered."""

    def __init__(self, source: object, unit: str = "rows") -> None:
        self.source, self.unit = source, unit
        self.count = 0
        self.first: list[Fault] = []

    def add(self, place: str, reason: str) -> None:
        self.count += 1
        if len(self.first) < _NAMED:
            self.first.append(Fault(place, reason))

    def refuse_any(self) -> None:
        if self.count:
            raise ValueError(f"{self.source}, {self.first[0]}")

    def refuse_all(self, total: int) -> None:
        """Stop if nothing is left to work on."""
        if self.count == total:
            others = f" None of its {total:,} {self.unit} can be used." if total > 1 else ""
            raise ValueError(f"{self.source}, {self.first[0]}{others}")

    def skip_few(self, total: int) -> None:
        """List them as skipped, or stop if they are so many that the source itself must be wrong."""
        if self.count > MAX_BAD_SHARE * total:
            raise ValueError(
                f"{self.source}, {_joined(self.first[:5], ' | ')} | {self.count:,} of {total:,} {self.unit} are bad, "
                f"and at most {MAX_BAD_SHARE:.0%} can be skipped."
            )
        self.warn(total, "skipped")

    def warn(self, total: int, fate: str) -> None:
        if not self.count:
            return
        logger.warning("%s: %s of %s %s %s:", self.source, f"{self.count:,}", f"{total:,}", self.unit, fate)
        for fault in self.first[:_EXPLAINED]:
            logger.warning("%s", fault)
        if rest := [fault.place for fault in self.first[_EXPLAINED:]]:
            more = f" and {self.count - _NAMED:,} more" if self.count > _NAMED else ""
            logger.warning("and %s%s.", _joined(rest, ", "), more)


def _joined(items: Iterable[object], separator: str) -> str:
    return separator.join(map(str, items))
