"""The one loader of questions, passages and answers, behind training and the commands."""

import dataclasses
import logging
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from .answers import gold_answers, holds_results, is_labelled
from .cells import as_text
from .columns import ColumnNames, Columns, Record, listed
from .faults import Faults
from .files import StrPath, read_text
from .load_json import json_values
from .records import Table, filled
from .row import GoldAnswer, Row
from .soft_labels import soft_label

__all__ = ["GoldAnswer", "Row", "load_rows", "read_predictions", "read_rows", "read_text"]

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
Answers = Literal["unread", "texts", "spans"]  # what predicting, scoring and training need of them


@dataclasses.dataclass
class CheckedRows:
    faults: Faults  # the rows that were left out
    rows: list[Row] = dataclasses.field(default_factory=list)
    places: dict[str, str] = dataclasses.field(default_factory=dict)  # by id
    repeats: dict[str, str] = dataclasses.field(
        default_factory=dict
    )  # the id in the file, by the distinct one that replaced it
    total: int = 0  # good rows and bad


def read_rows(
    path: StrPath,
    *,
    require_answers: bool = True,
    encoding: str | None = None,
    columns: ColumnNames = None,
    skip_bad_rows: bool = False,
    on_skipped: Callable[[int], object] | None = None,
) -> list[Row]:
    """Read a local file of questions: CSV, TSV, Excel, JSON, JSON Lines, Parquet or a saved data set.

    Args:
        path: The file. Its suffix names the format.
        require_answers: Without it, answers are neither read nor checked.
        encoding: That of a text file with no byte-order mark. The default is UTF-8.
        columns: The columns that hold fields under other names, as `"context=Body"` or `{"context": "Body"}`.
        skip_bad_rows: Leave out and log bad rows, up to 2% of all, and make repeated ids distinct. Without it, the
            first of either is a `ValueError`.
        on_skipped: Is called with the count of rows that were left out.

    >>> read_rows("reviews.xlsx", columns={"context": "Review"})[0].answers
    (GoldAnswer(text='Ida Voss', start=23),)
    """
    table = Table(path, encoding, columns)
    answers: Answers = "spans" if require_answers else "unread"
    records = table.records(as_rows=require_answers)
    return _usable(check_rows(records, table.name, table.columns, answers, strict=not skip_bad_rows), on_skipped)


def load_rows(
    name: str,
    split: str,
    config_name: str | None = None,
    *,
    optional: bool = False,
    columns: ColumnNames = None,
    skip_bad_rows: bool = False,
    on_skipped: Callable[[int], object] | None = None,
) -> list[Row]:
    """`read_rows` for one split of a data set on the Hub. An `optional` split that the data set lacks has no rows."""
    from datasets import load_dataset

    from .load_arrow import dataset_records

    source, finder = f"{name} ({split})", Columns(columns)
    try:
        splits = load_dataset(name, config_name)
    except Exception as error:  # a lost connection or a damaged file surfaces as any library's own type
        reason = str(error.__cause__ or error).strip().partition("\n")[0]
        raise OSError(
            f"Cannot load the data set {name}. Check its name and the network, or give local files. ({reason})"
        ) from error
    if split not in splits:
        if optional:
            return []
        raise ValueError(f"The data set {name} has no {split} split, only {', '.join(splits)}.")
    records = filled(dataset_records(splits[split], source, finder), source, finder)
    return _usable(check_rows(records, source, finder, "spans", strict=not skip_bad_rows), on_skipped)


def read_predictions(path: StrPath) -> dict[str, str]:
    """Read an official predictions file: one JSON object that maps each question's id to its answer."""
    expected = 'A predictions file is one JSON object, {"question id": "answer", ...}.'
    text = read_text(path)
    try:
        values = [value for _, value in json_values(text)]
        if len(values) != 1 or not isinstance(values[0], dict):
            raise ValueError("not predictions.")
        return {row_id: as_text(answer, row_id) for row_id, answer in values[0].items()}
    except ValueError as error:
        raise ValueError(f"{path}: {error} {expected}") from None


def even_sample(items: Sequence[Item], limit: int | None) -> list[Item]:
    """At most `limit` items, evenly spaced and in order, so that every article has its share."""
    size = len(items) if limit is None else min(limit, len(items))
    return [items[at * len(items) // size] for at in range(size)]


def check_rows(
    records: Iterable[Record], source: str, columns: Columns, answers: Answers, *, strict: bool = False
) -> CheckedRows:
    """The good rows, and what is wrong with the others. `strict` stops at the first fault, such as a repeated id."""
    checked = CheckedRows(Faults(source))
    passages: dict[str, str] = {}
    moved, predicted = 0, False
    for record in records:
        checked.total += 1
        row = record.row
        fields = {} if row else columns.fields(record.cells)
        own_id = row.id if row else _label(fields, "id")
        place = _named(record.place, own_id)
        try:
            if strict and own_id in checked.places:
                raise ValueError("an earlier row has the same 'id'. Give each row its own, or leave ids out.")
            if not row:
                row, misplaced = _row(record, fields, own_id, answers)
                moved += misplaced
                predicted = predicted or (holds_results(fields) and not {"answers", "answers.text"} & fields.keys())
        except ValueError as error:
            checked.faults.add(place, str(error))
            if strict:
                checked.faults.refuse_any()
            continue
        row_id, context = own_id, passages.setdefault(row.context, row.context)
        if not own_id or own_id in checked.places:
            row_id = distinct_id({"id": own_id}, checked.total, checked.places)
            if own_id:
                checked.repeats[row_id] = own_id
        if row_id is not own_id or context is not row.context:
            row = Row(row_id, row.title, row.question, context, row.answers, row.soft_label)
        checked.places[row_id] = place
        checked.rows.append(row)
    if predicted and answers != "unread" and "answer" not in columns.given:
        logger.warning(
            "%s: the gold answers are taken from the 'answer' that `predict` wrote, so they are the model's own unless "
            "you corrected them. To use another column, give --columns answer=NAME.",
            source,
        )
    if moved and answers == "spans":
        logger.warning("%s: answers not at their offset, moved to the nearest occurrence: %d.", source, moved)
    _warn_of_doubts(checked)
    return checked


def _row(record: Record, fields: Mapping[str, Any], own_id: str, answers: Answers) -> tuple[Row, int]:
    """A record's row, and how many of its answers were not at their offsets."""
    question, context = question_and_context(record, fields)
    if answers != "unread" and not is_labelled(fields):
        raise ValueError(
            f"no 'answer' or 'answers' among its fields ({listed(record.cells)}). Add one, left empty if the "
            "question is unanswerable, or name it as in --columns answer=NAME."
        )
    golds, misplaced = ((), 0) if answers == "unread" else gold_answers(fields, context, answers == "spans")
    label = soft_label(fields, context, golds[0].start) if golds and answers == "spans" else None
    return Row(own_id, _label(fields, "title"), question, context, golds, label), misplaced


def question_and_context(record: Record, fields: Mapping[str, Any]) -> tuple[str, str]:
    """What a model needs of a record, or a `ValueError` that says what is wrong with it."""
    if record.fault:
        raise ValueError(record.fault)
    return _required(record, fields, "question").strip(), _required(record, fields, "context")


def place_of(record: Record, fields: Mapping[str, Any]) -> str:
    return _named(record.place, _label(fields, "id"))


def _named(place: str, own_id: str) -> str:
    return f"{place} (id {own_id[:60]})" if own_id else place


def distinct_id(fields: Mapping[str, Any], number: int, taken: Container[str]) -> str:
    """The id of the `number`th row: its own, or `row-7` if it has none, or `own#7` if that is taken."""
    row_id = _label(fields, "id") or f"row-{number}"
    while row_id in taken:
        row_id += f"#{number}"
    return row_id


def _label(fields: Mapping[str, Any], field: str) -> str:
    """An id or a title. It only names a row, so any value will do."""
    try:
        return as_text(fields.get(field), field).strip()
    except ValueError:
        return str(fields[field])


def _warn_of_doubts(checked: CheckedRows) -> None:
    absent = list({row.id: None for row in checked.rows for gold in row.answers if gold.start < 0})
    for ids, what in (
        (list(checked.repeats), "an earlier row has their id"),
        (absent, "their context lacks the answer"),
    ):
        if ids:
            first = ", ".join(checked.places[row_id] for row_id in ids[:5]) + " and more" * (len(ids) > 5)
            logger.warning("%s: rows used although %s: %d, at %s.", checked.faults.source, what, len(ids), first)


def _usable(checked: CheckedRows, on_skipped: Callable[[int], object] | None) -> list[Row]:
    checked.faults.skip_few(checked.total)
    if on_skipped:
        on_skipped(checked.faults.count)
    return checked.rows


def _required(record: Record, fields: Mapping[str, Any], field: str) -> str:
    if field not in fields:
        raise ValueError(
            f"no {field!r} among its fields ({listed(record.cells)}). Add one, or name it as in --columns {field}=NAME."
        )
    text = as_text(fields[field], field)
    if not text or text.isspace():
        raise ValueError(f"{field!r} is empty. Fill it in, or remove the row.")
    try:
        text.encode()
    except UnicodeEncodeError as error:  # JSON can spell a lone surrogate, which no tokenizer takes
        raise ValueError(f"{field!r} holds {text[error.start]!r}, which is half of a character. Remove it.") from None
    return text
