"""The rows of a run: those that it trains on, those that choose its checkpoint, and those that it is scored on."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from transformers import TrainingArguments

from ...data.rows import Row, even_sample, load_rows, read_rows
from ..settings.arguments import RunArguments

logger = logging.getLogger(__name__)

MOST_HELD_OUT = 5000  # more would measure little better


class Splits(NamedTuple):
    train_by_file: list[list[Row]]
    held_out: list[Row]
    validation: list[Row]
    skipped: int = 0  # bad training rows

    @property
    def train(self) -> list[Row]:
        return [row for rows in self.train_by_file for row in rows]

    def counts(self) -> dict[str, int]:
        return {name: len(getattr(self, name)) for name in ("train", "held_out", "validation")}


def load_splits(run: RunArguments, args: TrainingArguments) -> Splits:
    """Rows are held out of each file. Without validation rows of its own, a run is scored on those."""
    files: Sequence[str | None] = (run.train_file or [None]) if args.do_train else []
    parts, held_out, skipped = [], [], list[int]()
    for number, file in enumerate(files, 1):
        rows = _rows(run, file, "train", skipped.append)
        _warn_of_blanks(rows, file)
        if len(files) > 1:  # files share ids, such as row-1
            rows = [row._replace(id=f"{number}:{row.id}") for row in rows]
        is_capped = "held_out_share" not in run.typed and run.held_out_share * len(rows) > MOST_HELD_OUT
        train, held = hold_out(rows, MOST_HELD_OUT / len(rows) if is_capped else run.held_out_share)
        parts.append(train)
        held_out += held
    if len(parts) > 1:  # a passage that one file holds out must not be trained on through another
        passages = {row.context for row in held_out}
        parts = [[row for row in rows if row.context not in passages] for rows in parts]
        if not all(parts):
            file = files[parts.index([])]
            raise ValueError(f"Each passage of {file} is held out of another file. Lower --held_out_share.")
    held_out = even_sample(held_out, run.max_eval_samples)
    validation = _rows(run, run.validation_file, "validation")[: run.max_eval_samples] if args.do_eval else []
    if not (args.do_train or validation):
        raise ValueError("--do_eval alone needs --validation_file, or a --dataset_name with a validation split.")
    parts = [rows[: run.max_train_samples] for rows in parts]
    splits = Splits(parts, held_out, validation or (held_out if args.do_eval else []), sum(skipped))
    logger.info("Rows: %d to train on, %d held out, %d to score.", *splits.counts().values())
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


def _warn_of_blanks(rows: list[Row], file: str | None) -> None:
    """A table that is only partly labelled would teach a model to abstain, and its held-out scores would approve."""
    if file and (blank := sum(not row.answers for row in rows)) > len(rows) / 2:
        logger.warning(
            "%s: %d of %d answers are blank, and each teaches the model that its passage holds no answer. "
            "If they are only not labelled yet, remove those rows and train again.",
            *(file, blank, len(rows)),
        )


def _rows(
    run: RunArguments, file: str | None, split: str, on_skipped: Callable[[int], object] | None = None
) -> list[Row]:
    if file:
        return read_rows(file, encoding=run.encoding, columns=run.columns, skip_bad_rows=True, on_skipped=on_skipped)
    if not run.dataset_name:
        return []
    options: dict[str, Any] = {"optional": split == "validation", "columns": run.columns, "skip_bad_rows": True}
    return load_rows(run.dataset_name, split, run.dataset_config_name, on_skipped=on_skipped, **options)
