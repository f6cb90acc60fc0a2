"""A table's records as the user wrote them, and which of their columns hold the fields that we read."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple, Self

from .row import Row

FIELDS = ("id", "title", "question", "context", "answer", "answers", "answer_start", "is_impossible")
RESULT_COLUMNS = ("answer", "score", "start", "end", "error")  # what `hf-mpcn predict` adds to a table
HEADER_ROWS = 1000  # how far down a header is looked for
ANSWER_FIELDS = ("answer", "answers", "answers.text", "detected_answers")

ColumnNames = str | Mapping[str, str] | None  # as the flag takes them, or {"context": "Body"}


class Record(NamedTuple):
    """One row of a file, unchecked."""

    place: str  # "row 7" or "line 7", as the program that shows the file numbers it
    cells: dict[str, Any]  # by the user's own column names, in their order
    fault: str = ""  # why the row could not be parsed
    row: Row | None = None  # in place of the cells, if the loader has checked them already


class Renamed(str):
    """A distinct name for a column whose own is blank or repeated."""

    original: str

    def __new__(cls, name: str, original: str) -> Self:
        renamed = super().__new__(cls, name)
        renamed.original = original
        return renamed


class Columns:
    """Finds fields by their own names, in any letter case, or by those that the user gives."""

    def __init__(self, names: ColumnNames = None) -> None:
        self.given = _parse(names) if isinstance(names, str) else dict(names or {})
        if unknown := [field for field in self.given if field not in FIELDS]:
            raise ValueError(
                f"--columns has no field {unknown[0]!r}. Put the field first, as in context=Body. "
                f"The fields are {', '.join(FIELDS)}."
            )
        self.unseen = set(self.given)
        self._names: tuple[str, ...] = ()
        self._found: dict[str, str] = {}

    def fields(self, cells: Mapping[str, Any]) -> dict[str, Any]:
        """The cells by the field that each holds. Other columns go by their lower-case names."""
        if (names := tuple(cells)) != self._names:
            self._names, self._found = names, self._find(names)
            self.unseen -= self._found.keys()
        return {field: cells[name] for field, name in self._found.items()}

    def is_header(self, names: Sequence[str]) -> bool:
        return self._find(names).keys() >= {"question", "context"}

    def header(self, names: Sequence[str], place: str) -> list[str]:
        """A header's names, made distinct. Which of two columns holds a field is not ours to guess."""
        keys = list(map(name_key, names))
        for field, name in self._find(names).items():
            if field in FIELDS and keys.count(name_key(name)) > 1:
                raise ValueError(f"{place}: more than one column is named {name_key(name)!r}. Keep or name just one.")
        if missing := [name for name in self.given.values() if name_key(name) not in keys]:
            raise ValueError(f"{place}: --columns names {missing[0]!r}, but the columns are {listed(names)}.")
        return distinct_names(names)

    def no_header(self, source: object, found: str) -> ValueError:
        question, context = (self.given.get(field, field) for field in ("question", "context"))
        return ValueError(
            f"{source}: no header row with the columns {question!r} and {context!r}. {found} "
            "If yours have other names, give them as in --columns question=Query,context=Body."
        )

    def _find(self, names: Iterable[str]) -> dict[str, str]:
        own: dict[str, str] = {}
        for name in names:
            own.setdefault(name_key(name), name)
        found = dict(own)
        if "context" not in own and "text" in own and "annotator" in own:  # Label Studio's own template
            found["context"] = own["text"]
        for field in self.given:
            for hidden in ANSWER_FIELDS if field in ANSWER_FIELDS else (field,):
                found.pop(hidden, None)
        return found | {field: own[name_key(name)] for field, name in self.given.items() if name_key(name) in own}


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    return "_".join(name.lower().split())


def distinct_names(names: Sequence[str]) -> list[str]:
    taken, seen, distinct = set(names), set(), []
    for number, name in enumerate(names, 1):
        if not name or name in seen:
            name = Renamed(free_name(f"{name or 'column'}_{number}", taken), name)
        taken.add(name)
        seen.add(name)
        distinct.append(name)
    return distinct


def free_name(name: str, taken: Collection[str]) -> str:
    """`name`, or else the first of `name_2`, `name_3` and so on that is not taken."""
    return next(free for number in count(1) if (free := f"{name}_{number}" if number > 1 else name) not in taken)


def cells_under(header: list[str], values: Sequence[Any], gap: Any) -> dict[str, Any]:
    """A row's values by column. Those beyond the header keep a column too, unless they are gaps."""
    last = next((at for at in range(len(values), len(header), -1) if values[at - 1] != gap), 0)
    names = distinct_names([*header, *[""] * (last - len(header))]) if last else header
    return dict(zip(names, [*values, *[gap] * (len(names) - len(values))], strict=False))


def listed(names: Iterable[str]) -> str:
    return f"{', '.join(name for name in names if name):.300}"


def _parse(text: str) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in re.split(r",(?=[\w ]+=)", text)]  # a name may hold a comma
    given = {name_key(field): name.strip() for field, _, name in pairs}
    if not all(given.values()) or len(given) < len(pairs):
        raise ValueError(
            f"--columns is {text!r}. Give each field once, with its column, as in context=Body,answer=Label."
        )
    return given
