"""The first stage: a generator writes questions, each on a sentence or two of a passage."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..data.files import StrPath
from ..readers.cpu_cores import usable_cores
from .generator import Generator
from .passages import Passage, digest, read_passages, sentence_spans
from .shards import PASSAGES, claim, shard_path, write_lines

GENERATOR = "google/flan-t5-small"
PER_PASSAGE = 6
SHARD_PASSAGES = 64  # a killed run loses no more than these
EXCERPT_WORDS = 12  # a shorter sentence says too little alone

_NUMBER = r"\b(?:\d+|two|three|four|five|six|seven|eight|nine|ten|hundred|thousand|million|billion)\b"
_NAME = r"(?<=[a-z,] )[A-Z][a-z]+"
_ADVICE = (
    r"\b[Yy]ou (?:can|must|need|should|may|have to)\b|^To [a-z]+ "
    r"|(?:^|[.,] )(?i:use|run|choose|click|select|open|set|add|press|type|enter|try|ask|call|create|make sure) "
)
# An opening, what an excerpt needs to answer it, and its weight when the excerpt has that.
OPENINGS = (
    ("What", r"", 4),
    ("What are", r"\b(?:are|includ\w+|such as)\b", 1.5),
    ("What kind of", r"", 0.5),
    ("What does", r"", 1),
    ("What do", r"", 0.5),
    ("Which", r"", 1),
    ("How", r"\b(?:by \w+ing|through|using|via)\b", 2),
    ("What did", r"\b(?:\w{3,}ed|said|was|were)\b", 1),
    ("What happens", r"\b(?:[Ii]f|[Ww]hen|[Aa]fter|[Oo]nce)\b", 2),
    ("What should I", _ADVICE, 1.5),
    ("How do I", _ADVICE, 6),
    ("How can I", _ADVICE, 2),
    ("Where can I", r"\b(?:see|visit|available|found|find|located)\b", 1),
    ("Who", rf"{_NAME}|\b(?:people|who|\w{{4,}}(?:ers|ists|ants|ors))\b", 2),
    ("When", r"\b(?:1\d{3}|20\d\d|\w+day|[Aa]fter|[Bb]efore|[Dd]uring|[Uu]ntil|when)\b", 3),
    ("Where", r"\b(?:in|at|from|near|on) (?:the )?[A-Z]", 3),
    ("Why", r"\b(?:[Bb]ecause|so that|due to|in order|[Ss]ince|reason|to (?:avoid|prevent|ensure|help))\b", 5),
    ("How many", _NUMBER, 2),
    ("How much", r"[$£€%]|\bpercent\b", 4),
    ("How long", rf"{_NUMBER}[ -](?:second|minute|hour|day|week|month|year)", 5),
)
UNSUITED_WEIGHT = 0.1  # now and then an excerpt gets an opening that it cannot answer, which makes a near miss

Write = Callable[[Sequence[str], Sequence[str]], list[tuple[str, float]]]


def write_questions(
    documents: Iterable[StrPath],
    output: StrPath,
    *,
    generator: str = GENERATOR,
    per_passage: int = PER_PASSAGE,
    seed: int = 0,
    threads: int | None = None,
) -> None:
    """Write up to `per_passage` questions on each passage of `documents` into `output/questions`, or continue to.

    `documents` are files and folders. `generator` is an encoder-decoder's folder or Hub id.

    >>> write_questions(["handbook/"], "runs/handbook")  # doctest: +SKIP
    """
    passages = read_passages(documents, seed, output)
    folder = Path(output) / "questions"
    # The digest comes last, since another seed changes it too and only the first difference is reported.
    settings = {"generator": generator, "per_passage": per_passage, "seed": seed, "documents": digest(passages)}
    with claim(folder, settings):
        write_lines(folder / PASSAGES, (passage.text for passage in passages))  # for the second stage to search
        parts = [passages[first : first + SHARD_PASSAGES] for first in range(0, len(passages), SHARD_PASSAGES)]
        missing = [number for number in range(len(parts)) if not shard_path(folder, number).exists()]
        if not missing:
            return
        write = Generator(generator, threads or usable_cores())
        for number in tqdm(missing, "Writing", len(parts), initial=len(parts) - len(missing), unit=" shards"):
            rng = random.Random(f"{seed} {number}")
            write_lines(shard_path(folder, number), _with_questions(parts[number], write, per_passage, rng))


def _with_questions(passages: Sequence[Passage], write: Write, count: int, rng: random.Random) -> list[dict[str, Any]]:
    plans = [(place, *plan) for place, passage in enumerate(passages) for plan in _plans(passage.text, count, rng)]
    excerpts = [" ".join(passages[place].text[start:end].split()) for place, start, end, _ in plans]
    written = write(excerpts, [opening for *_, opening in plans])
    records: list[dict[str, Any]] = [passage._asdict() | {"questions": []} for passage in passages]
    for (place, start, end, _), (question, likelihood) in zip(plans, written, strict=True):
        draft = {"question": question.strip(), "likelihood": round(likelihood, 3), "start": start, "end": end}
        records[place]["questions"].append(draft)
    return records


def _plans(text: str, count: int, rng: random.Random) -> Iterator[tuple[int, int, str]]:
    """Different pairs of an excerpt and an opening. Every excerpt has a turn before any has two, and none has four."""
    sentences = sentence_spans(text)
    excerpts = []
    for number, (start, end) in enumerate(sentences):
        if len(text[start:end].split()) < EXCERPT_WORDS or re.match(
            r"(?:It|Th(?:is|at|ese|ey)|S?[Hh]e)\b", text[start:end]
        ):
            start, end = (sentences[number - 1][0], end) if number else (start, sentences[:2][-1][1])
        excerpts.append((start, end))
    excerpts = list(dict.fromkeys(excerpts))
    rng.shuffle(excerpts)
    used = set()
    for start, end in (excerpts * 3)[:count]:
        weights = {
            opening: weight if re.search(cue, text[start:end]) else UNSUITED_WEIGHT
            for opening, cue, weight in OPENINGS
            if (start, end, opening) not in used
        }
        [opening] = rng.choices(list(weights), list(weights.values()))
        used.add((start, end, opening))
        yield start, end, opening
