"""The rows of a run: those that it trains on, those that choose its checkpoint, and those that it is scored on."""

import hashlib
import logging
from collections import Counter
from typing import Any, NamedTuple

from transformers import TrainingArguments

from ...data.rows import Row, even_sample, load_rows, read_rows
from ..settings.arguments import RunArguments

logger = logging.getLogger(__name__)

MOST_HELD_OUT = 5000  # more would measure little better


class Splits(NamedTuple):
    train: list[Row]
    held_out: list[Row]
    validation: list[Row]


def load_splits(run: RunArguments, args: TrainingArguments) -> Splits:
    """Without validation rows of its own, a run is scored on its held-out rows."""
    rows = _rows(run, run.train_file, "train") if args.do_train else []
    is_capped = "held_out_share" not in run.typed and run.held_out_share * len(rows) > MOST_HELD_OUT
    train, held_out = hold_out(rows, MOST_HELD_OUT / len(rows) if is_capped else run.held_out_share)
    held_out = even_sample(held_out, run.max_eval_samples)
    validation = _rows(run, run.validation_file, "validation")[: run.max_eval_samples] if args.do_eval else []
    if not (args.do_train or validation):
        raise ValueError("--do_eval alone needs --validation_file, or a --dataset_name with a validation split.")
    splits = Splits(train[: run.max_train_samples], held_out, validation or (held_out if args.do_eval else []))
    logger.info("Rows: %d to train on, %d held out, %d to score.", *map(len, splits))
    return splits


def hold_out(rows: list[Row], share: float) -> tuple[list[Row], list[Row]]:
    """Set whole articles aside, or whole passages where the articles are too few. No seed changes the choice."""
    for groups in ([row.title or row.context for row in rows], [row.context for row in rows]):
        sizes, chosen, count = Counter(groups), set(), 0
        for group in sorted(sizes, key=lambda text: hashlib.sha256(text.encode(errors="replace")).digest()):
            if count < share * len(rows) and count + sizes[group] <= max(0.25, 1.5 * share) * len(rows):
                chosen.add(group)
                count += sizes[group]
        if chosen:
            held = [group in chosen for group in groups]
            return (
                [row for row, is_held in zip(rows, held, strict=True) if not is_held],
                [row for row, is_held in zip(rows, held, strict=True) if is_held],
            )
    return rows, []


def _rows(run: RunArguments, file: str | None, split: str) -> list[Row]:
    if file:
        return read_rows(file, encoding=run.encoding, columns=run.columns, skip_bad_rows=True)
    if not run.dataset_name:
        return []
    options: dict[str, Any] = {"optional": split == "validation", "columns": run.columns, "skip_bad_rows": True}
    return load_rows(run.dataset_name, split, run.dataset_config_name, **options)
