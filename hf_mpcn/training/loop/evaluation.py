"""EM and F1 inside the Trainer, with the pipeline's decoder."""

from collections.abc import Sequence

import numpy as np
from transformers import EvalPrediction, Trainer

from ...data.rows import Row
from ...readers.pipeline_spans import SpanOptions, find_answers
from ...scoring import score_rows
from ..inputs.features import Features, labelled
from ..internals import end_mixed_precision


class Evaluation:
    """Rows to score: `dataset` is the Trainer's `eval_dataset`, and the object itself its `compute_metrics`.

    Length grouping shuffles evaluation too, and processes share it, so logits are matched to rows by their input ids.
    That takes `include_for_metrics=["inputs"]` and `eval_do_concat_batches=False` in the training arguments.
    """

    def __init__(self, rows: Sequence[Row], features: Features, may_abstain: bool = False) -> None:
        self.rows, self.features, self.examples = rows, features, features.encode(rows)
        may_abstain = may_abstain or any(not row.answers for row in rows)
        self.options = SpanOptions.for_model(features.config, handle_impossible_answer=may_abstain)
        self.dataset = [feature for pair in zip(rows, self.examples, strict=True) for feature in labelled(*pair)]
        self.keys = [_key(features([feature])["input_ids"][0].numpy()) for feature in self.dataset]
        self.predictions: dict[str, str] = {}

    def __call__(self, output: EvalPrediction) -> dict[str, float]:
        if not isinstance(getattr(output, "inputs", None), list):
            raise ValueError('Evaluation needs include_for_metrics=["inputs"] and eval_do_concat_batches=False.')
        logits: dict[bytes, np.ndarray] = {}
        for batch, (start, end, *_) in zip(output.inputs, output.predictions, strict=True):  # type: ignore[arg-type]
            logits.update(zip(map(_key, batch), np.stack([start, end], axis=1), strict=True))
        found = find_answers(self.examples, (logits[key] for key in self.keys), self.options)
        texts = [answers[0]["answer"] if answers else "" for answers in found]
        self.predictions = {row.id: text for row, text in zip(self.rows, texts, strict=True)}
        return score_rows(self.rows, texts)

    def score(self, trainer: Trainer) -> dict[str, float]:
        """Score the trainer's reader as the pipeline will run it, which is without mixed precision."""
        trainer.compute_metrics = self
        end_mixed_precision(trainer)
        metrics = trainer.predict(self.dataset, metric_key_prefix="eval").metrics  # type: ignore[arg-type]
        return {**(metrics or {}), "eval_samples": len(self.rows)}


def _key(input_ids: np.ndarray) -> bytes:
    return input_ids[input_ids > 0].tobytes()  # the collator pads with 0, and the Trainer with -100
