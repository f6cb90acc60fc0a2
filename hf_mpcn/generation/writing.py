"""The first stage: a generator writes questions, each on a sentence or two of a passage."""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..data.files import StrPath
from .generator import Generator
from .passages import Passage, digest, read_passages
from .plans import plans
from .prompts import prompt
from .shards import PASSAGES, claim, shard_path, write_lines
from .typing_styles import about_the_writer
from .workers import run_jobs

GENERATOR = "google/flan-t5-small"
PER_PASSAGE = 6
SHARD_PASSAGES = 64  # a killed run loses no more than these
ABOUT_THE_WRITER_SHARE = 0.7  # of the questions on what someone says of themselves

Job = tuple[Path, Sequence[Passage], str]  # a shard, its passages and its seed


def write_questions(
    documents: Iterable[StrPath],
    output: StrPath,
    *,
    row_files: Iterable[StrPath] = (),
    generator: str = GENERATOR,
    per_passage: int = PER_PASSAGE,
    shard_passages: int = SHARD_PASSAGES,
    seed: int = 0,
    device: str = "cpu",
    workers: int = 1,
) -> None:
    """Write up to `per_passage` questions on each passage of `documents` into `output/questions`, or continue to.

    `documents` are files and folders, and `row_files` are training files whose passages get more questions.
    `generator` is an encoder-decoder's folder or Hub id.

    >>> write_questions(["handbook/"], "runs/handbook")  # doctest: +SKIP
    """
    documents, row_files = list(documents), list(row_files)
    if not (documents or row_files):
        raise ValueError("There is nothing to ask about. Give documents, or a training file with --rows.")
    passages = read_passages(documents, seed, output, row_files)
    folder = Path(output) / "questions"
    settings = {"generator": generator, "per_passage": per_passage, "shard_passages": shard_passages, "seed": seed}
    # The digest comes last, since another seed changes it too and only the first difference is reported.
    with claim(folder, settings | {"documents": digest(passages)}):
        write_lines(folder / PASSAGES, (passage.text for passage in passages))  # for the second stage to search
        jobs = [
            (shard_path(folder, number), passages[first : first + shard_passages], f"{seed} {number}")
            for number, first in enumerate(range(0, len(passages), shard_passages))
        ]
        missing = [job for job in jobs if not job[0].exists()]
        run_jobs(partial(_writer, generator, device, per_passage), missing, workers, "Writing", len(jobs))


def _writer(generator: str, device: str, count: int) -> Callable[[Job], None]:
    write = Generator(generator, device)
    return lambda job: write_lines(job[0], _with_questions(job[1], write, count, random.Random(job[2])))


def _with_questions(passages: Sequence[Passage], write: Generator, count: int, rng: random.Random) -> list[Any]:
    records: list[dict[str, Any]] = [passage._asdict() | {"questions": []} for passage in passages]
    pairs = zip(records, passages, strict=True)
    planned = [(record, plan) for record, passage in pairs for plan in plans(passage, count, write.styles, rng)]
    prompts = [prompt(record["text"], plan.start, plan.end, plan.style) for record, plan in planned]
    written = write(prompts, [plan.opening for _, plan in planned], rng.getrandbits(32))
    for (record, plan), question in zip(planned, written, strict=True):
        if question:
            is_personal = re.search(r"\b(?:I|[Mm]y)\b", record["text"][plan.start : plan.end])
            if is_personal and not plan.opening.endswith(" I") and rng.random() < ABOUT_THE_WRITER_SHARE:
                question = about_the_writer(question, rng)
            draft = {"question": question, "start": plan.start, "end": plan.end, "near_miss": plan.near_miss}
            record["questions"].append(draft)
    return records
