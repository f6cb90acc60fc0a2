"""Documents become passages to ask about, in an order of which any beginning is an even sample."""

import hashlib
import logging
import random
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from ..data.files import StrPath, format_suffix, read_text
from ..data.load_json import json_values
from ..data.rows import Row, read_rows
from ..search.documents import Document
from ..search.files import Listing, describe, load_files
from ..search.passages import cut_passages
from ..search.sentences import SENTENCE_BREAK
from ..training.inputs.splits import hold_out
from ..training.settings.arguments import RunArguments

logger = logging.getLogger(__name__)

MIN_WORDS, MAX_WORDS = 8, 400
SHORT_LINE = 45  # characters; the lines of a form or a list are shorter on average, and those of wrapped prose longer


class Passage(NamedTuple):
    source: str
    title: str
    text: str


def read_passages(
    paths: Iterable[StrPath], seed: int, output: StrPath, row_files: Iterable[StrPath] = ()
) -> list[Passage]:
    """Each different passage of these files and folders, but for `output`, with every file spread evenly over them."""
    placed: dict[str, tuple[float, Passage]] = {}
    for found in chain(*(_files(Path(path), output) for path in paths), map(_row_passages, row_files)):
        passages = [passage for passage in found if len(passage.text.split()) >= MIN_WORDS]
        rng = random.Random(f"{seed} {digest(passages)}")
        rng.shuffle(passages)
        phase = rng.random()
        for number, passage in enumerate(passages):
            entry = ((number + phase) / len(passages), passage)
            placed[passage.text] = min(entry, placed.get(passage.text, entry))
    if not placed:
        raise ValueError(f"The documents hold no passage of {MIN_WORDS} words or more.")
    return [
        Passage(_encodable(source), _encodable(title), text) for _, (source, title, text) in sorted(placed.values())
    ]


def digest(passages: Iterable[Passage]) -> str:
    total = hashlib.sha256()
    for passage in passages:
        total.update(f"{passage.text}\0".encode())
    return total.hexdigest()[:16]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, without the space around it."""
    cuts = [0, *(found.end() for found in SENTENCE_BREAK.finditer(text)), len(text)]
    parts = ((start, text[start:end]) for start, end in pairwise(cuts))
    return [(at + len(part) - len(part.lstrip()), at + len(part.rstrip())) for at, part in parts if part.strip()]


def excerpt_spans(text: str) -> list[tuple[int, int]]:
    """What one question is written on: a sentence, or a line of a form or a list."""
    spans = []
    for start, end in sentence_spans(text):
        lines = [line.span() for line in re.compile(r"\S[^\n]*").finditer(text, start, end)]
        spans += lines if end - start < SHORT_LINE * (len(lines) - 0.5) else [(start, end)]
    return spans


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def set_name(file: StrPath) -> str:
    """`dev-v1.1` for `data/dev-v1.1.json.xz`."""
    return re.split(f"(?i){re.escape(format_suffix(file))}(?=\\.|$)", Path(file).name)[0]


def by_set_name(files: Iterable[StrPath]) -> dict[str, StrPath]:
    named: dict[str, StrPath] = {}
    for file in files:
        if (name := set_name(file)) in named:
            raise ValueError(f"{named[name]} and {file} would both be known as {name!r}. Rename one, or leave it out.")
        named[name] = file
    return named


def training_rows(file: StrPath) -> list[Row]:
    """A file's rows without those that training holds out, which then still measure a reader fairly."""
    return hold_out(read_rows(file, skip_bad_rows=True), RunArguments.held_out_share)[0]


def _encodable(name: str) -> str:
    """A title, or a file's name in a legacy encoding, can hold half of a character, which Parquet cannot."""
    return name.encode(errors="replace").decode()


def _row_passages(file: StrPath) -> list[Passage]:
    titles = {row.context: row.title for row in training_rows(file)}
    return [Passage(set_name(file), title, part) for text, title in titles.items() for part in _parts(text)]


def _files(top: Path, output: StrPath) -> Iterator[list[Passage]]:
    """Each file's passages. Their source is its name below `top`, which tells nothing of where documents are kept."""
    listing = Listing([top], None, without=output)
    paths = [*(file.path for file in listing.files), *listing.other_kinds]
    names = {path: Path(path).relative_to(top).as_posix() if top.is_dir() else top.name for path in paths}
    for path in filter(_is_json_lines, paths):
        yield [Passage(names[path], title, part) for title, text in _json_texts(path) for part in _parts(text)]
    for file, document in load_files([file for file in listing.files if not _is_json_lines(file.path)], None):
        if isinstance(document, Exception):
            listing.problems.append(describe(document, file.path))
        else:
            yield [Passage(names[file.path], names[file.path], text) for text, _ in cut_passages(document, 0)]
    for problem in listing.problems:
        logger.warning("Skipped: %s", problem)


def _is_json_lines(path: str) -> bool:
    return format_suffix(path) in (".jsonl", ".ndjson")


def _parts(text: str) -> list[str]:
    """A row of JSON Lines is a passage as its maker cut it, unless it is a whole document."""
    return [text] if len(text.split()) <= MAX_WORDS else [part for part, _ in cut_passages(Document(text), 0)]


def _json_texts(file: str) -> Iterator[tuple[str, str]]:
    text = read_text(file)
    try:
        values = json_values(text)
    except ValueError as error:
        raise ValueError(f"{file}, {error}") from None
    for line, value in values:
        if not (isinstance(value, dict) and isinstance(value.get("text"), str)):
            raise ValueError(f'{file}, line {line}: no "text". Each line must be {{"title": ..., "text": ...}}.')
        if half := re.search("[\ud800-\udfff]", value["text"]):  # JSON can spell one, and no tokenizer takes it
            raise ValueError(f"{file}, line {line}: {half[0]!r} is half of a character. Remove it.")
        yield str(value.get("title") or ""), value["text"]
