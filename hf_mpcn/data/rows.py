"""The one loader of questions, passages and answers, behind training and the commands."""

import logging
from collections.abc import Iterable
from typing import NamedTuple

from .answers import GoldAnswer, as_text, locate, stated_answers
from .files import StrPath, read_text
from .records import Located, Record, json_values, numbered_records, read_records

__all__ = ["GoldAnswer", "Row", "load_rows", "read_predictions", "read_rows", "read_text"]

logger = logging.getLogger(__name__)


class Row(NamedTuple):
    """One question about one passage. With no answers, it is unanswerable."""

    id: str
    title: str
    question: str
    context: str
    answers: tuple[GoldAnswer, ...]


def read_rows(path: StrPath, *, require_answers: bool = True) -> list[Row]:
    """Read a local file of any format in docs/data.md. Without `require_answers`, answers are left unread."""
    return _checked_rows(read_records(path), path, require_answers)


def load_rows(name: str, split: str, config_name: str | None = None, *, optional: bool = False) -> list[Row]:
    """Read one split of a data set on the Hub. An `optional` split that the data set lacks has no rows."""
    from datasets import load_dataset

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
    source = f"{name} ({split})"
    return _checked_rows(numbered_records(splits[split].to_list(), source), source, require_answers=True)


def read_predictions(path: StrPath) -> dict[str, str]:
    """Read an official predictions file: one JSON object that maps each question's id to its answer."""
    expected = 'A predictions file is one JSON object, {"question id": "answer", ...}.'
    values = [value for _, value in json_values(path)]
    if len(values) != 1 or not isinstance(values[0], dict):
        raise ValueError(f"{path}: not predictions. {expected}")
    try:
        return {row_id: as_text(answer, row_id) for row_id, answer in values[0].items()}
    except ValueError as error:
        raise ValueError(f"{path}: {error} {expected}") from None


def _checked_rows(records: Iterable[Located], source: StrPath, require_answers: bool) -> list[Row]:
    rows: dict[str, Row] = {}
    passages: dict[str, str] = {}
    moved = 0
    for place, record in records:
        if all(value is None or (isinstance(value, str) and not value.strip()) for value in record.values()):
            continue
        row_id = ""
        try:
            row_id = as_text(record.get("id"), "id").strip()
            key = row_id or f"row-{len(rows) + 1}"
            if key in rows:
                raise ValueError("an earlier row has the same 'id'. Give each row its own, or leave ids out.")
            question, context = _required(record, "question"), _required(record, "context")
            stated = stated_answers(record) if require_answers else []
            answers = tuple(locate(text, start, context) for text, start in stated)
            title = as_text(record.get("title"), "title").strip()
        except ValueError as error:
            raise ValueError(f"{place} (id {row_id}): {error}" if row_id else f"{place}: {error}") from None
        moved += sum(start not in (None, answer.start) for (_, start), answer in zip(stated, answers, strict=True))
        rows[key] = Row(key, title, question.strip(), passages.setdefault(context, context), answers)
    if not rows:
        raise ValueError(f"{source}: no rows. At least one 'question' with its 'context' is needed.")
    if moved:
        logger.warning("%s: answers not at their offset, moved to the nearest occurrence: %d.", source, moved)
    return list(rows.values())


def _required(record: Record, field: str) -> str:
    if field not in record:
        raise ValueError(f"no {field!r} among its fields ({', '.join(record)}). Add or rename one.")
    text = as_text(record[field], field)
    if not text.strip():
        raise ValueError(f"{field!r} is empty. Fill it in, or remove the row.")
    try:
        text.encode()
    except UnicodeEncodeError as error:  # JSON can spell a lone surrogate, which no tokenizer takes
        raise ValueError(f"{field!r} holds {text[error.start]!r}, which is half of a character. Remove it.") from None
    return text
