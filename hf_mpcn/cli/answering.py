"""Answer a stream of rows so that one which the model refuses costs no other."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

from ..data.predictions import Result

Pair = tuple[str, str]  # a question and its context


def answer_each(answerer: Any, rows: Iterable[Pair | str], total: int, abstain: bool) -> Iterator[Result]:
    """Each row's answer, or why it has none, with a progress bar. A row that is such a reason passes through."""
    from tqdm import tqdm

    from ..readers.pipeline_inputs import CHUNK_CHARACTERS, CHUNK_ROWS

    seconds = 0.1 if sys.stderr.isatty() else 10  # a log keeps every update
    with tqdm(desc="Answering", total=total, unit=" rows", mininterval=seconds, smoothing=0) as progress:
        for chunk in _chunks(rows, CHUNK_ROWS, CHUNK_CHARACTERS):
            answers = iter(_answer(answerer, [row for row in chunk if not isinstance(row, str)], abstain))
            progress.update(len(chunk))
            yield from (row if isinstance(row, str) else next(answers) for row in chunk)


def _chunks(rows: Iterable[Pair | str], max_rows: int, max_characters: int) -> Iterator[list[Pair | str]]:
    chunk: list[Pair | str] = []
    characters, size = 0, 32  # a slow model shows progress soon
    for row in rows:
        chunk.append(row)
        characters += len(row[0]) + len(row[1])
        if len(chunk) == size or characters >= max_characters:
            yield chunk
            chunk, characters, size = [], 0, min(2 * size, max_rows)
    if chunk:
        yield chunk


def _answer(answerer: Any, pairs: list[Pair], abstain: bool) -> list[Result]:
    """All at once, and in halves if that fails."""
    try:
        return _call(answerer, pairs, abstain)
    except ValueError as error:
        reason = str(error).replace(" in row 0", "")
    if len(pairs) > 1:
        half = len(pairs) // 2
        return _answer(answerer, pairs[:half], abstain) + _answer(answerer, pairs[half:], abstain)
    _call(answerer, [("Who?", "Ann.")], abstain)  # if this fails too, the fault is the model's and stops the command
    return [reason]


def _call(answerer: Any, pairs: list[Pair], abstain: bool) -> list[Result]:
    rows = [{"question": question, "context": context} for question, context in pairs]
    return answerer(rows, handle_impossible_answer=abstain) if rows else []
