"""Word vectors in GloVe's text format, from a file or by their Stanford name."""

import io
import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path
from statistics import mode
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .faults import Faults
from .files import UNDECODED, StrPath, check_packing, open_bytes

STANFORD_REPO = "stanfordnlp/glove"
STANFORD_ARCHIVES = {
    **{f"glove.6B.{width}d": "glove.6B.zip" for width in (50, 100, 200, 300)},
    "glove.42B.300d": "glove.42B.300d.zip",
    "glove.840B.300d": "glove.840B.300d.zip",
    **{f"glove.twitter.27B.{width}d": "glove.twitter.27B.zip" for width in (25, 50, 100, 200)},
}

_CHUNK_ROWS = 4096
_LONGEST_LINE = 1_000_000
_QUICKLY_CHECKED = 16_000_000  # bytes. A larger packed file is not unpacked whole for the sake of its first words.
_WORD2VEC_HEADER = re.compile(r"\d+ +([1-9]\d*)")
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)

_Line = tuple[int, str]  # a line's number and its text


class WordVectors(NamedTuple):
    """Distinct words in the file's order and spelling, and their table of shape (words, width)."""

    words: list[str]
    table: NDArray[np.float32]


def read_vectors(name_or_file: StrPath, max_words: int | None = None) -> WordVectors:
    """Read the first `max_words` distinct words, which in GloVe are the most frequent, or all of them.

    Bad lines are skipped and logged, up to 2% of those read. More are a `ValueError`.

    >>> words, table = read_vectors("glove.6B.100d", max_words=50_000)
    """
    if max_words is not None and max_words < 1:
        raise ValueError(f"max_words is {max_words}. Give 1 or more, or None for every word.")
    path = _find(name_or_file)
    if max_words is None or (Path(path).is_file() and Path(path).stat().st_size < _QUICKLY_CHECKED):
        check_packing(path)
    words: dict[str, None] = {}
    faults = Faults(path, "lines")
    table = bytearray()  # grows in place, where joining chunks would hold the table twice
    with open_bytes(path) as file:
        width, lines = _find_width(_lines(file, path), path)
        while chunk := list(islice(lines, min(_CHUNK_ROWS, (max_words or sys.maxsize) - len(words)))):
            found, vectors = _parse(chunk, width, faults)
            new = []
            for row, word in enumerate(found):
                if word not in words:
                    words[word] = None
                    new.append(row)
            table += vectors[new].tobytes()
            if faults.count > max(len(words), _CHUNK_ROWS):  # this is some other kind of file
                break
    faults.skip_few(len(words) + faults.count)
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
    text = io.TextIOWrapper(file, "utf-8-sig", errors="surrogateescape")
    for number, line in enumerate(iter(partial(text.readline, _LONGEST_LINE), ""), 1):
        if len(line) == _LONGEST_LINE:
            raise ValueError(
                f"{path}, line {number}: over {_LONGEST_LINE:,} characters. Is this a file of word vectors?"
            )
        # Only ASCII spaces separate: U+00A0 and U+0085 can be words, or parts of them.
        if line := line.replace("\t", " ").strip(" \n"):
            yield number, line


def _find_width(lines: Iterator[_Line], path: StrPath) -> tuple[int, Iterator[_Line]]:
    """How many numbers a row has, by the header or else by most of the first rows, and the lines that are rows."""
    first = list(islice(lines, 9))
    if not first:
        return 0, lines
    number, text = first[0]
    if header := _WORD2VEC_HEADER.fullmatch(text):
        return int(header[1]), chain(first[1:], lines)
    width = mode(len(_split(text)[1]) for _, text in first)
    if not width:
        raise ValueError(
            f"{path}, line {number}: expected a word and then its numbers, separated by spaces, but found "
            f"{text[:60]!r}. Is this a file of word vectors?"
        )
    return width, chain(first, lines)


def _parse(lines: list[_Line], width: int, faults: Faults) -> tuple[list[str], NDArray[np.float32]]:
    """The words and vectors of the good lines. All are parsed at once, and in halves if that fails."""
    try:
        words, numbers = zip(*(_word_and_numbers(text, width) for _, text in lines), strict=True)
        if (table := _finite_table(numbers)) is not None:
            return list(words), table
        if len(lines) == 1:
            field = next(field for field in numbers[0].split(" ") if not field or _finite_table([field]) is None)
            raise ValueError(f"{field[:60]!r} is not a finite number. Mend or remove the line.")
    except ValueError as error:
        if len(lines) == 1:
            faults.add(f"line {lines[0][0]}", str(error))
            return [], np.empty((0, width), np.float32)
    first, second = (_parse(half, width, faults) for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :]))
    return first[0] + second[0], np.concatenate([first[1], second[1]])


def _word_and_numbers(text: str, width: int) -> tuple[str, str]:
    if text.count(" ") == width:
        word, _, numbers = text.partition(" ")
    else:
        word, fields = _split(text)
        if len(fields) != width:
            raise ValueError(f"{len(fields)} numbers, but earlier lines have {width}. Mend or remove it.")
        numbers = " ".join(fields)
    if UNDECODED.search(word):
        raise ValueError(f"not UTF-8 text: {word.encode(errors='surrogateescape')!r:.60}. Mend or remove the line.")
    return word, numbers


def _split(text: str) -> tuple[str, list[str]]:
    """A line's word, which may hold spaces, and the numbers that end it."""
    fields = [field for field in text.split(" ") if field]
    cut = len(fields) - len(list(takewhile(_NUMBER.fullmatch, reversed(fields[1:]))))
    return " ".join(fields[:cut]), fields[cut:]


def _finite_table(rows: Sequence[str]) -> NDArray[np.float32] | None:
    try:
        table = np.loadtxt(rows, dtype=np.float32, delimiter=" ", comments=None, ndmin=2)
    except ValueError:
        return None
    return table if np.isfinite(table).all() else None
