"""A generated row, in the flat SQuAD layout that the loader reads."""

import random
from typing import Any

from .typing_styles import retype

Span = tuple[int, int]


def make_row(
    row_id: str, title: str, context: str, question: str, span: Span | None, rng: random.Random, **notes: Any
) -> dict[str, Any]:
    """Without a `span` the row is unanswerable. Either way its question is retyped, so no style gives that away."""
    typed, style = retype(question, rng)
    spans = [span] if span else []
    answers = {"text": [context[start:end] for start, end in spans], "answer_start": [start for start, _ in spans]}
    row = {"id": row_id, "title": title, "context": context, "question": typed, "answers": answers}
    return row | {"style": style, "as_written": question} | notes
