"""Word vectors in GloVe's text format, from a file or by their Stanford name."""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .files import StrPath, check_decoded, open_bytes

STANFORD_REPO = "stanfordnlp/glove"
STANFORD_ARCHIVES = {
    **{f"glove.6B.{width}d": "glove.6B.zip" for width in (50, 100, 200, 300)},
    "glove.42B.300d": "glove.42B.300d.zip",
    "glove.840B.300d": "glove.840B.300d.zip",
    **{f"glove.twitter.27B.{width}d": "glove.twitter.27B.zip" for width in (25, 50, 100, 200)},
}

_CHUNK_ROWS = 4096
_WORD2VEC_HEADER = re.compile(r"\d+ +([1-9]\d*)")
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)

_Line = tuple[int, str]  # a line's number and its text


class WordVectors(NamedTuple):
    """Distinct words in the file's order and spelling, and their table of shape (words, width)."""

    words: list[str]
    table: NDArray[np.float32]


def read_vectors(name_or_file: StrPath, max_words: int | None = None) -> WordVectors:
    """Read the first `max_words` distinct words, which in GloVe are the most frequent, or all of them."""
    if max_words is not None and max_words < 1:
        raise ValueError(f"max_words is {max_words}. Give 1 or more, or None for every word.")
    path = _find(name_or_file)
    words: dict[str, None] = {}
    table = bytearray()  # grows in place, where joining chunks would hold the table twice
    with open_bytes(path) as file:
        width, lines = _find_width(_lines(file, path), path)
        rows = islice(_distinct_rows(lines, width, words, path), max_words)
        while chunk := list(islice(rows, _CHUNK_ROWS)):
            table += _parse(chunk, path).tobytes()
    if not words:
        raise ValueError(f"{path}: no word vectors. Each line should be a word and then its numbers.")
    return WordVectors(list(words), np.frombuffer(table, np.float32).reshape(len(words), width))


def _find(name_or_file: StrPath) -> StrPath:
    name, path = str(name_or_file), Path(name_or_file)
    if any(candidate.is_file() for candidate in (path, *path.parents)):  # a zip member's parent is a file
        return path
    if name not in STANFORD_ARCHIVES:
        raise FileNotFoundError(f"{name} is neither a file nor one of the names {', '.join(STANFORD_ARCHIVES)}.")
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(STANFORD_REPO, STANFORD_ARCHIVES[name])) / f"{name}.txt"
    except Exception as error:  # the client's network errors share no base class across its releases
        raise OSError(
            f"Cannot download {name} from the Hub repo {STANFORD_REPO} ({type(error).__name__}). "
            "Check the network, or give a local file of the vectors."
        ) from error


def _lines(file: IO[bytes], path: StrPath) -> Iterator[_Line]:
    for number, line in enumerate(chain.from_iterable(map(bytes.splitlines, file)), 1):  # a lone CR ends one too
        # Only ASCII spaces separate: U+00A0 and U+0085 can be words, or parts of them.
        if text := _decoded(line, path, number).replace("\t", " ").strip(" "):
            yield number, text


def _decoded(line: bytes, path: StrPath, number: int) -> str:
    text = line.decode("utf-8-sig", "surrogateescape")
    check_decoded(text, f"{path}, line {number}", None)
    return text


def _find_width(lines: Iterator[_Line], path: StrPath) -> tuple[int, Iterator[_Line]]:
    """How many numbers a row has, by the header or else by the first row, and the lines that are rows."""
    first = next(lines, None)
    if first is None:
        return 0, lines
    number, text = first
    if header := _WORD2VEC_HEADER.fullmatch(text):
        return int(header[1]), lines
    width = len(_split(text)[1])
    if not width:
        raise ValueError(
            f"{path}, line {number}: expected a word and then its numbers, separated by spaces, but found "
            f"{text[:60]!r}. Is this a file of word vectors?"
        )
    return width, chain([first], lines)


def _distinct_rows(lines: Iterator[_Line], width: int, words: dict[str, None], path: StrPath) -> Iterator[_Line]:
    """Yield the numbers of each word that is not yet in `words`, and add the word."""
    for number, text in lines:
        if text.count(" ") == width:
            word, _, numbers = text.partition(" ")
        else:
            word, fields = _split(text)
            if len(fields) != width:
                raise ValueError(
                    f"{path}, line {number}: {len(fields)} numbers, but earlier lines have {width}. Mend or remove it."
                )
            numbers = " ".join(fields)
        if word not in words:
            words[word] = None
            yield number, numbers


def _split(text: str) -> tuple[str, list[str]]:
    """A line's word, which may hold spaces, and the numbers that end it."""
    fields = [field for field in text.split(" ") if field]
    cut = len(fields) - len(list(takewhile(_NUMBER.fullmatch, reversed(fields[1:]))))
    return " ".join(fields[:cut]), fields[cut:]


def _parse(rows: list[_Line], path: StrPath) -> NDArray[np.float32]:
    table = _finite_table([numbers for _, numbers in rows])
    if table is not None:
        return table
    number, numbers = next(row for row in rows if _finite_table([row[1]]) is None)
    field = next(field for field in numbers.split(" ") if not field or _finite_table([field]) is None)
    raise ValueError(f"{path}, line {number}: {field[:60]!r} is not a finite number. Mend or remove the line.")


def _finite_table(rows: list[str]) -> NDArray[np.float32] | None:
    try:
        table = np.loadtxt(rows, dtype=np.float32, delimiter=" ", comments=None, ndmin=2)
    except ValueError:
        return None
    return table if np.isfinite(table).all() else None
