"""From each file's rows to its packed features, a chunk at a time, and on all cores if the rows are many."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial

import torch

from ...data.rows import Row
from ..distillation.soft_labels import SoftLabel
from ..settings.arguments import RunArguments
from .augmentation import LAYOUT_JOINTS, PLAIN_JOINTS, augment, wrap_some
from .features import Features, Tally
from .packing import PackedFeatures
from .workers import run_forked

MANY_ROWS = 20_000  # a file with fewer is one chunk, and a run with fewer starts no process
CHUNK_ROWS = 4000


def prepare(
    files: list[list[Row]], labels: list[dict[str, SoftLabel]], features: Features, run: RunArguments, seed: int
) -> list[list[PackedFeatures]]:
    """Each file's features, in parts. The rows alone decide the chunks, so any count of processes gives the same."""
    jobs = [
        [
            partial(_prepare_chunk, chunk, taught, features, run, seed + (number << 32))
            for number, chunk in enumerate(chunks(rows))
        ]
        for rows, taught in zip(files, labels, strict=True)
    ]
    waiting = sorted((job for file in jobs for job in file), key=lambda job: -len(job.args[0]))
    workers = torch.get_num_threads() if sum(map(len, files)) >= MANY_ROWS else 1
    done = dict(zip(waiting, run_forked(waiting, workers), strict=True))
    for file in jobs:
        Tally.total(done[job][1] for job in file).report()
    return [[part for job in file if (part := done[job][0])] for file in jobs]


def chunks(rows: list[Row]) -> list[list[Row]]:
    """Whole articles, since augmentation draws on a row's own. Only one that overfills a chunk is cut, by passage."""
    if len(rows) < MANY_ROWS:
        return [rows]
    articles: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        articles[row.title][row.context].append(row)
    found: list[list[Row]] = [[]]
    for article in articles.values():
        is_long = sum(map(len, article.values())) > CHUNK_ROWS
        for place, passage in enumerate(article.values()):
            if len(found[-1]) >= CHUNK_ROWS and (is_long or not place):
                found.append([])
            found[-1] += passage
    return found


def _prepare_chunk(
    rows: list[Row], labels: Mapping[str, SoftLabel], features: Features, run: RunArguments, seed: int
) -> tuple[PackedFeatures | None, Tally]:
    joints = LAYOUT_JOINTS if features.has_breaks else PLAIN_JOINTS
    rows = augment(rows, run.joined_share, run.mismatched_share, seed, run.hard_mismatches, joints)
    rows = wrap_some(rows, run.wrapped_share, seed)
    caps = (run.max_train_passage_len, run.max_train_question_len, run.cut_long_questions)
    made, tally = features.tallied(rows, *caps, labels, run.max_empty_windows)
    return PackedFeatures(made) if made else None, tally
