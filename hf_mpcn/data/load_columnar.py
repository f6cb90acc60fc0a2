"""A large Parquet file in the Hub's layout, checked a column at a time.

Only a row that needs no mending or explaining is taken this way. Any other is left to `check_rows`, as a record.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow
from pyarrow import types

from .answers import exact_answers
from .columns import ANSWER_FIELDS, FIELDS, name_key
from .row import Row
from .soft_labels import COLUMNS, HEADER, LOWEST_LOGIT

_TEXTS = ("id", "title", "question", "context")
_READ = {*_TEXTS, "answers", *COLUMNS}


def has_plain_layout(schema: Any) -> bool:
    kinds = {field.name: field.type for field in schema}
    meaningful = [name for name in schema.names if name_key(name) in {*FIELDS, *ANSWER_FIELDS, *COLUMNS}]
    if not {"question", "context", "answers"} <= set(meaningful) <= _READ or not types.is_struct(kinds["answers"]):
        return False
    answers = {field.name: field.type for field in kinds["answers"]}
    lists = [(answers.get("text"), _is_text), (answers.get("answer_start"), types.is_integer)]
    if kinds.keys() & COLUMNS:
        lists += zip(map(kinds.get, COLUMNS), [types.is_integer] * 2 + [types.is_floating] * 2, strict=True)
    return all(_is_text(kinds[name]) for name in _TEXTS if name in kinds) and all(
        kind is not None and (types.is_list(kind) or types.is_large_list(kind)) and fits(kind.value_type)
        for kind, fits in lists
    )


def plain_rows(batch: Any) -> Iterator[Row | None]:
    """Each of a batch's rows, or None in its place. One without an id of its own has an empty one."""
    ids, titles, questions, contexts = (_texts(batch, name) for name in _TEXTS)
    column = batch.column("answers")
    answers = dict(zip((field.name for field in column.type), column.flatten(), strict=True))
    texts, starts = _lists(answers["text"]), _lists(answers["answer_start"])
    golds = list(map(exact_answers, texts, starts, contexts))
    labels = _soft_labels(batch, contexts, [gold[0].start if gold else 0 for gold in golds])
    for row_id, title, question, context, gold, label in zip(
        ids, titles, questions, contexts, golds, labels, strict=True
    ):
        question = question.strip()
        if gold is None or label is None or not question or not context or context.isspace():
            yield None
        else:
            yield Row(row_id.strip(), title.strip(), question, context, gold, label if gold and label else None)


def _is_text(kind: Any) -> bool:
    kind = kind.value_type if types.is_dictionary(kind) else kind
    return bool(types.is_string(kind) or types.is_large_string(kind))


def _texts(batch: Any, name: str) -> list[str]:
    if name not in batch.schema.names:
        return [""] * len(batch)
    column = batch.column(name).cast(pyarrow.large_string()).fill_null("")
    if name in ("id", "question"):
        return list(column.to_numpy(zero_copy_only=False))
    repeated = column.dictionary_encode()  # so that each is decoded and hashed once
    return list(repeated.dictionary.to_numpy(zero_copy_only=False)[repeated.indices.to_numpy()])


def _counts(column: Any) -> np.ndarray:
    return np.asarray(column.value_lengths().fill_null(0), np.int64)


def _lists(column: Any) -> list[list[Any]]:
    values = column.flatten().to_numpy(zero_copy_only=False).tolist()
    return [values[start:end] for start, end in pairwise([0, *_counts(column).cumsum().tolist()])]


def _soft_labels(batch: Any, contexts: list[str], answer_starts: list[int]) -> list[bytes | None]:
    """What `soft_label` packs for each row: empty where there is no label, and None where it is not sound."""
    if COLUMNS[0] not in batch.schema.names:
        return [b""] * len(batch)
    counts = np.stack([_counts(batch.column(name)) for name in COLUMNS])  # (column, row)
    is_sound = (counts[:2] == counts[2:]).all(0) & ((counts[0] > 0) == (counts[1] > 0))
    sizes, lengths = HEADER + counts.sum(0), np.fromiter(map(len, contexts), np.int64)
    firsts = sizes.cumsum() - sizes
    packed = np.empty(sizes.sum(), np.int32)
    packed[firsts], packed[firsts + 1] = counts[0], answer_starts
    for place, name in enumerate(COLUMNS):
        values = batch.column(name).flatten().to_numpy(zero_copy_only=False).astype(np.float64)  # a null is NaN
        rows = np.repeat(np.arange(len(batch)), counts[place])
        lowest, highest = (place, lengths[rows] - 1 + place) if place < 2 else (LOWEST_LOGIT, 0)
        fits = (lowest <= values) & (values <= highest)
        is_sound[rows[~fits]] = False
        shifts = firsts + HEADER + counts[:place].sum(0) - (counts[place].cumsum() - counts[place])
        target = packed if place < 2 else packed.view(np.float32)
        target[shifts[rows] + np.arange(len(rows))] = np.where(fits, values, 0)
    content, spans = packed.tobytes(), (packed.itemsize * np.stack([firsts, firsts + sizes * counts.any(0)])).tolist()
    return [content[start:end] if sound else None for start, end, sound in zip(*spans, is_sound.tolist(), strict=True)]
