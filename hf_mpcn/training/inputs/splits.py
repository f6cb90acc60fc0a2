"""The rows of a run: those that it trains on, those that choose its checkpoint, and those that it is scored on."""

import hashlib
import logging
import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, compress, pairwise, starmap
from operator import not_
from pathlib import Path
from typing import Any, NamedTuple

from transformers import TrainingArguments

from ...data.rows import Row, even_sample, load_rows, read_rows
from ..settings.arguments import RunArguments

logger = logging.getLogger(__name__)

MOST_HELD_OUT = 5000  # more would measure little better


class HeldOutFile(NamedTuple):
    """One of several training files, whose held-out rows are also scored apart."""

    name: str
    rows: slice  # among the held-out rows
    has_blanks: bool


class Splits(NamedTuple):
    train_by_file: list[list[Row]]
    held_out: list[Row]
    validation: list[Row]
    skipped: int = 0  # bad training rows
    held_out_files: Sequence[HeldOutFile] = ()

    @property
    def train(self) -> list[Row]:
        return list(chain.from_iterable(self.train_by_file))

    def counts(self) -> dict[str, int]:
        train = sum(map(len, self.train_by_file))
        return {"train": train, "held_out": len(self.held_out), "validation": len(self.validation)}


def load_splits(run: RunArguments, args: TrainingArguments) -> Splits:
    """Rows are held out of each file. Without validation rows of its own, a run is scored on those."""
    files: Sequence[str | None] = (run.train_file or [None]) if args.do_train else []
    parts, held_parts, sizes, blanks, skipped = [], [], [], [], list[int]()
    is_capped = "held_out_share" not in run.typed
    for number, file in enumerate(files, 1):
        rows = _rows(run, file, "train", skipped.append)
        sizes.append(len(rows))
        blanks.append(sum(not row.answers for row in rows))
        if len(files) > 1:  # files share ids, such as row-1
            rows = [Row._make((f"{number}:{row.id}", *row[1:])) for row in rows]
        if is_capped and run.held_out_share * len(rows) > MOST_HELD_OUT:
            train, held = hold_out(rows, MOST_HELD_OUT / len(rows), most=2 * MOST_HELD_OUT)
        else:
            train, held = hold_out(rows, run.held_out_share)
        parts.append(train)
        held_parts.append(held)
    _warn_of_blanks(files, sizes, blanks)
    if len(parts) > 1:  # a passage that one file holds out must not be trained on through another
        passages = {row.context for row in chain.from_iterable(held_parts)}
        parts = [[row for row in rows if row.context not in passages] for rows in parts]
        if not all(parts):
            file = files[parts.index([])]
            raise ValueError(f"Each passage of {file} is held out of another file. Lower --held_out_share.")
    limit = run.max_eval_samples or (MOST_HELD_OUT if is_capped and len(files) > 1 else None)
    held_parts = _fair_samples(held_parts, limit)
    held_out = list(chain.from_iterable(held_parts))
    places = starmap(slice, pairwise(accumulate(map(len, held_parts), initial=0)))
    has_blanks = map(bool, blanks)
    apart = list(map(HeldOutFile, _short_names(run.train_file or []), places, has_blanks)) if len(files) > 1 else []
    validation = _rows(run, run.validation_file, "validation")[: run.max_eval_samples] if args.do_eval else []
    if not (args.do_train or validation):
        raise ValueError("--do_eval alone needs --validation_file, or a --dataset_name with a validation split.")
    parts = [rows[: run.max_train_samples] for rows in parts]
    splits = Splits(parts, held_out, validation or (held_out if args.do_eval else []), sum(skipped), apart)
    logger.info("Rows: %d to train on, %d held out, %d to score.", *splits.counts().values())
    return splits


def hold_out(rows: list[Row], share: float, most: float = math.inf) -> tuple[list[Row], list[Row]]:
    """Set whole articles aside, or whole passages where the articles are too few. No seed changes the choice."""
    most = min(most, max(0.25, 1.5 * share) * len(rows))
    for by_title in (True, False):
        groups = [(by_title and row.title) or row.context for row in rows]
        sizes, chosen, count = Counter(groups), set(), 0
        for group in sorted(sizes, key=lambda text: hashlib.sha256(text.encode(errors="replace")).digest()):
            if count < share * len(rows) and count + sizes[group] <= most:
                chosen.add(group)
                count += sizes[group]
        if chosen:
            held = [group in chosen for group in groups]
            return list(compress(rows, map(not_, held))), list(compress(rows, held))
    return rows, []


def _fair_samples(parts: list[list[Row]], limit: int | None) -> list[list[Row]]:
    """`limit` rows in all, and as many from each file. What a small one lacks, the others make up."""
    if limit is None:
        return parts
    samples = list(parts)
    for done, place in enumerate(sorted(range(len(parts)), key=lambda place: len(parts[place]))):
        samples[place] = even_sample(parts[place], limit // (len(parts) - done))
        limit -= len(samples[place])
    return samples


def _short_names(files: Sequence[str]) -> list[str]:
    names = [Path(file).name.partition(".")[0] for file in files]
    return [name if names.count(name) == 1 else f"{name}.{number}" for number, name in enumerate(names, 1)]


def _warn_of_blanks(files: Sequence[str | None], sizes: list[int], blanks: list[int]) -> None:
    """A table that is only partly labelled would teach a model to abstain, and its held-out scores would approve."""
    is_mostly_answered = sum(blanks) <= sum(sizes) / 2  # then a wholly blank file is the run's unanswerable part
    for file, size, blank in zip(files, sizes, blanks, strict=True):
        if file and blank > size / 2 and not (blank == size and is_mostly_answered):
            logger.warning(
                "%s: %d of %d answers are blank, and each teaches the model that its passage holds no answer. "
                "If they are only not labelled yet, remove those rows and train again.",
                *(file, blank, size),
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
