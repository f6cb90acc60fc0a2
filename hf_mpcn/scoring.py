"""SQuAD's exact match and F1, by the rules of the official 2.0 script."""

import logging
import re
import string
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from .data.rows import Row

logger = logging.getLogger(__name__)

_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(a|an|the)\b")


def score_answer(prediction: str, golds: Sequence[str]) -> tuple[float, float]:
    """Exact match and F1, from 0 to 1, each against its best gold answer. With no golds, only "" is right."""
    if isinstance(golds, str):
        raise TypeError(f"golds must be a list of answers, such as [{golds!r}].")
    predicted = _words(prediction)
    accepted = [words for words in map(_words, golds) if words] or [[]]
    return float(predicted in accepted), max(_f1(predicted, gold) for gold in accepted)


def score_predictions(predictions: Mapping[str, str], golds: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """`exact_match` and `f1` in percent over the `total` ids of `golds`. A missing prediction scores 0.

    If some questions are unanswerable, the `HasAns_` and `NoAns_` figures give each kind apart.
    """
    if not golds:
        raise ValueError("There are no questions to score.")
    if missing := [row_id for row_id in golds if row_id not in predictions]:
        logger.warning(
            "No prediction for %d of %d questions, such as id %s. They score 0.", len(missing), len(golds), missing[0]
        )
    scores = {
        row_id: score_answer(predictions[row_id], answers) if row_id in predictions else (0.0, 0.0)
        for row_id, answers in golds.items()
    }
    answerable = [scores[row_id] for row_id, answers in golds.items() if answers]
    unanswerable = [scores[row_id] for row_id, answers in golds.items() if not answers]
    figures = _summary(list(scores.values()), "exact_match", "f1", "total")
    if answerable and unanswerable:
        figures |= _summary(answerable, "HasAns_exact", "HasAns_f1", "HasAns_total")
    if unanswerable:
        figures |= _summary(unanswerable, "NoAns_exact", "NoAns_f1", "NoAns_total")
    return figures


def score_rows(rows: Sequence[Row], predicted_texts: Iterable[str | None]) -> dict[str, float]:
    """`score_predictions` for rows and one predicted answer each, in order. `None` is a missing prediction."""
    predictions = {row.id: text for row, text in zip(rows, predicted_texts, strict=True) if text is not None}
    golds = {row.id: [gold.text for gold in row.answers] for row in rows}
    if len(golds) < len(rows):
        raise ValueError("Two rows have the same id. Give each its own.")
    return score_predictions(predictions, golds)


def _words(text: str) -> list[str]:
    return _ARTICLES.sub(" ", text.lower().translate(_PUNCTUATION)).split()


def _f1(predicted: list[str], gold: list[str]) -> float:
    if predicted == gold:
        return 1.0
    return 2 * (Counter(predicted) & Counter(gold)).total() / (len(predicted) + len(gold))


def _summary(scores: list[tuple[float, float]], exact_key: str, f1_key: str, total_key: str) -> dict[str, float]:
    exact, f1 = (100 * sum(column) / len(scores) for column in zip(*scores, strict=True))
    return {exact_key: exact, f1_key: f1, total_key: len(scores)}
