"""Answer a stream of rows so that one which the model refuses costs no other."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

Pair = tuple[str, str]  # a question and its context
Result = Mapping[str, Any] | str  # a model's answer, or why the row has none

_FIRST_ROWS, _MAX_ROWS, _MAX_CHARACTERS = 32, 1024, 2_000_000  # chunks grow, so that a slow model shows progress soon


def answer_each(answerer: Any, rows: Iterable[Pair | str], abstain: bool = False) -> Iterator[Result]:
    """Each row's answer, in order, or a string that says why it has none. It holds a bounded number of rows.

    Args:
        answerer: A question-answering pipeline.
        rows: (question, context) pairs. A string, for a row that is known to be bad, passes through.
        abstain: Whether the empty answer may win.

    >>> list(answer_each(qa, [("When?", "It opened in 1990."), ("When?", "")]))
    [{'score': 0.99, 'start': 13, 'end': 17, 'answer': '1990'}, 'The context is empty. ...']
    """
    for chunk in _chunks(rows):
        answers = iter(_answer(answerer, [row for row in chunk if not isinstance(row, str)], abstain))
        yield from (row if isinstance(row, str) else next(answers) for row in chunk)


def _chunks(rows: Iterable[Pair | str]) -> Iterator[list[Pair | str]]:
    chunk: list[Pair | str] = []
    characters, size = 0, _FIRST_ROWS
    for row in rows:
        chunk.append(row)
        characters += 0 if isinstance(row, str) else sum(len(text) for text in row if isinstance(text, str))
        if len(chunk) == size or characters >= _MAX_CHARACTERS:
            yield chunk
            chunk, characters, size = [], 0, min(2 * size, _MAX_ROWS)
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
    _call(answerer, [("Who?", "Ann.")], abstain)  # if this fails too, the fault is the model's and stops everything
    return [reason]


def _call(answerer: Any, pairs: list[Pair], abstain: bool) -> list[Result]:
    rows = [{"question": question, "context": context} for question, context in pairs]
    return answerer(rows, handle_impossible_answer=abstain) if rows else []
