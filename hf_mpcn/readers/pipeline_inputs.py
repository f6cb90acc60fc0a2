"""Every way to pass questions and contexts to the pipeline, reduced to checked pairs of strings."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import repeat, zip_longest
from typing import Any, Literal

from .pipeline_tokens import check_size

Pair = tuple[str, str]
Form = Literal["one", "list", "stream"]

FIRST_CHUNK_ROWS = 32
CHUNK_ROWS = 1024
CHUNK_CHARACTERS = 2_000_000

_USAGE = "Pass question= and context=, or a dict with those keys, or a list, generator or dataset of such dicts."
_MISSING = object()


def read_inputs(args: tuple[Any, ...], question: Any, context: Any) -> tuple[Form, Iterator[Pair]]:
    """The form that the result takes, which follows from the call alone, and the pairs, checked as they are read."""
    if not args:
        return _read_columns(question, context)
    if len(args) == 1 and question is None and context is not None:
        return _read_columns(args[0], context)
    if question is not None or context is not None:
        raise TypeError(f"The inputs were given both by position and by keyword. {_USAGE}")
    if len(args) == 2 and not _is_row(args[0]):
        return _read_columns(*args)
    rows: Any = args[0] if len(args) == 1 else args
    if _is_row(rows):
        return _read_columns(*_fields(rows, 0))
    if not _is_many(rows):
        raise ValueError(f"A {type(rows).__name__} alone is not a question with its context. {_USAGE}")
    if hasattr(rows, "itertuples"):  # a pandas table iterates over its column names
        rows = rows.to_dict("records")
    pairs = (_checked(*_fields(row, number), number) for number, row in enumerate(_iterate(rows)))
    is_dataset = _is_torch(rows) or hasattr(rows, "column_names")
    return "list" if isinstance(rows, Sized) and not is_dataset else "stream", pairs


def in_chunks(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """A stream in lists of bounded size. The first are short, so that its first answers come soon."""
    chunk: list[Pair] = []
    contexts: set[str] = set()
    characters, rows = 0, FIRST_CHUNK_ROWS
    for question, context in pairs:
        chunk.append((question, context))
        characters += len(question) + (0 if context in contexts else len(context))
        contexts.add(context)
        if len(chunk) == rows or (characters >= CHUNK_CHARACTERS and len(contexts) > 1):
            yield chunk
            chunk, contexts, characters, rows = [], set(), 0, min(2 * rows, CHUNK_ROWS)
    if chunk:
        yield chunk


def _read_columns(questions: Any, contexts: Any) -> tuple[Form, Iterator[Pair]]:
    columns = [column for column in (questions, contexts) if _is_many(column)]
    if not columns:
        return "one", iter([_checked(questions, contexts, 0)])
    rows: Iterable[tuple[Any, Any]]
    if len(columns) == 2:
        rows = zip_longest(_iterate(questions), _iterate(contexts), fillvalue=_MISSING)
    else:
        sides = (_iterate(side) if _is_many(side) else repeat(side) for side in (questions, contexts))
        rows = zip(*sides, strict=False)
    pairs = (_checked(question, context, number) for number, (question, context) in enumerate(rows))
    return "list" if all(isinstance(column, Sized) for column in columns) else "stream", pairs


def _is_row(value: Any) -> bool:
    """A dict, a row of a pandas table, or a SquadExample."""
    is_series = hasattr(value, "to_frame") and ("question" in value or "context" in value)
    return isinstance(value, Mapping) or is_series or hasattr(value, "question_text")


def _is_many(value: Any) -> bool:
    return not isinstance(value, str | bytes | Mapping) and (isinstance(value, Iterable) or _is_torch(value))


def _is_torch(value: Any, kind: str = "Dataset") -> bool:
    """Without importing torch: if nobody has, this is none of its data sets."""
    return isinstance(value, getattr(sys.modules.get("torch.utils.data"), kind, ()))


def _iterate(values: Any) -> Iterator[Any]:
    """A torch dataset need not raise IndexError at its end, so it is read by its length."""
    if _is_torch(values) and isinstance(values, Sized) and not _is_torch(values, "IterableDataset"):
        return (values[index] for index in range(len(values)))  # type: ignore[index]
    return iter(values)


def _fields(row: Any, number: int) -> tuple[Any, Any]:
    if not _is_row(row):
        raise ValueError(f"Row {number} is a {type(row).__name__}, not a dict. {_USAGE}")
    if hasattr(row, "get"):
        return row.get("question"), row.get("context")
    return row.question_text, row.context_text


def _checked(question: Any, context: Any, number: int) -> Pair:
    for field, text in (("question", question), ("context", context)):
        name = f"The {field} in row {number}"
        if text is _MISSING:
            raise ValueError(f"{name} is missing. Pass as many questions as contexts, or one string for all rows.")
        if text is None:
            raise ValueError(f"{name} is missing or None. {_USAGE}")
        if not isinstance(text, str):
            raise ValueError(f"{name} has type {type(text).__name__}. Pass a string.")
        check_size(text, name)
        if not text or text.isspace():
            raise ValueError(f"{name} is empty. Give it some text, or leave the row out.")
    return question, context
