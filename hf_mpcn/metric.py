"""The SQuAD 1.1 and 2.0 metric as an `evaluate.Metric` that needs no download."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import evaluate
from datasets import Features, Sequence, Value

from .scoring import score_predictions

_INPUTS = """
Args:
    predictions: dicts with `id`, `prediction_text` and, optionally, `no_answer_probability`.
    references: dicts with `id` and `answers`, which is `{"text": [...]}` or `[{"text": ...}, ...]`.
    no_answer_threshold: a prediction whose `no_answer_probability` is above this counts as "no answer".
Returns:
    `exact_match` and `f1` in percent, and `total`; with unanswerable questions, also `HasAns_` and `NoAns_` figures.
"""


class SquadMetric(evaluate.Metric):
    """Exact match and F1, from the inputs of evaluate's "squad" or "squad_v2"."""

    def __init__(self, **kwargs: Any) -> None:
        kwargs.setdefault("keep_in_memory", kwargs.get("num_process", 1) == 1)  # processes share rows through files
        super().__init__(**kwargs)

    def add(self, *, prediction: Any = None, reference: Any = None, **kwargs: Any) -> None:
        """Add one prediction and its reference."""
        self.add_batch(predictions=[prediction], references=[reference], **kwargs)

    def add_batch(self, *, predictions: Any = None, references: Any = None, **kwargs: Any) -> None:
        """Add as many predictions as references. They are matched by id, in any order."""
        # evaluate stores one fixed schema, so the optional fields are settled first.
        predictions, references = list(map(_prediction, predictions)), list(map(_reference, references))
        super().add_batch(predictions=predictions, references=references, **kwargs)

    def _info(self) -> evaluate.MetricInfo:
        text = Value("string")
        features = {
            "predictions": {"id": text, "prediction_text": text, "no_answer_probability": Value("float64")},
            "references": {"id": text, "answers": Sequence(text)},
        }
        return evaluate.MetricInfo(
            description="Exact match and F1 of SQuAD 1.1 and 2.0.",
            citation="Rajpurkar, Zhang, Lopyrev and Liang (2016); Rajpurkar, Jia and Liang (2018).",
            inputs_description=_INPUTS,
            features=Features(features),
        )

    def _compute(self, predictions: Any, references: Any, no_answer_threshold: float = 1.0) -> dict[str, float]:
        golds = {row["id"]: row["answers"] for row in references}
        if len(golds) < len(references):
            [(row_id, count)] = Counter(row["id"] for row in references).most_common(1)
            raise ValueError(f"{count} references have the id {row_id!r}. Give each question its own.")
        answers = {
            row["id"]: "" if row["no_answer_probability"] > no_answer_threshold else row["prediction_text"]
            for row in predictions
        }
        return score_predictions(answers, golds)


def _prediction(row: Any) -> dict[str, Any]:
    _require(row, "prediction", "prediction_text")
    return {
        "id": str(row["id"]),
        "prediction_text": row["prediction_text"],
        "no_answer_probability": row.get("no_answer_probability") or 0.0,
    }


def _reference(row: Any) -> dict[str, Any]:
    _require(row, "reference", "answers")
    answers = row["answers"]
    try:
        texts = answers["text"] if isinstance(answers, Mapping) else [answer["text"] for answer in answers]
    except (KeyError, TypeError):
        texts = None
    if texts is None or isinstance(texts, str):
        raise ValueError(f"The 'answers' of id {row['id']!r} must be {{'text': [...]}}, but are {answers!r:.80}.")
    return {"id": str(row["id"]), "answers": list(texts)}


def _require(row: Any, kind: str, field: str) -> None:
    if not isinstance(row, Mapping) or row.get("id") is None or row.get(field) is None:
        raise ValueError(f"Each {kind} must be a dict with 'id' and {field!r}, but one is {row!r:.80}.")
