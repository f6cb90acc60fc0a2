"""The second stage: each shard of questions becomes a shard of rows, and all those become one training file."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..data.files import StrPath
from ..predicting import load_answerer
from .neighbours import Neighbours
from .shards import PASSAGES, SETTINGS, claim, read_lines, shards, write_lines
from .teacher import Teacher

TEACHER = "deepset/tinyroberta-squad2"
BACKEND = "onnx-int8"
MIN_ANSWER_SCORE, MIN_REFUSAL_SCORE = 0.6, 0.97


def label_questions(
    output: StrPath,
    *,
    teacher: str = TEACHER,
    backend: str = BACKEND,
    min_answer_score: float = MIN_ANSWER_SCORE,
    min_refusal_score: float = MIN_REFUSAL_SCORE,
) -> dict[str, int]:
    """Label the questions that `output` holds so far, and write all rows to `output/train.jsonl`.

    `teacher` is an extractive checkpoint that has learnt to abstain. A rerun labels only the questions that are new.
    Returns how many rows there are of each origin.

    >>> label_questions("runs/handbook")  # doctest: +SKIP
    """
    questions, folder = Path(output) / "questions", Path(output) / "rows"
    written = shards(questions)
    if not written:
        raise FileNotFoundError(f"{output} holds no questions. Write them first, to the same output.")
    thresholds = {"min_answer_score": min_answer_score, "min_refusal_score": min_refusal_score}
    with claim(folder, read_lines(questions / SETTINGS)[0] | {"teacher": teacher, "backend": backend} | thresholds):
        missing = [shard for shard in written if not (folder / shard.name).exists()]
        if missing:
            answerer = load_answerer(teacher, backend=backend)
            labeller = Teacher(answerer, Neighbours(read_lines(questions / PASSAGES)), **thresholds)
            for shard in tqdm(missing, "Labelling", len(written), initial=len(written) - len(missing), unit=" shards"):
                write_lines(folder / shard.name, labeller.rows(read_lines(shard), f"generated-{shard.stem}"))
        origins: Counter[str] = Counter()

        def counted_rows() -> Iterator[dict[str, Any]]:
            for row in chain.from_iterable(map(read_lines, shards(folder))):
                origins[row["origin"]] += 1
                yield row

        write_lines(Path(output) / "train.jsonl", counted_rows())
    return dict(origins)
