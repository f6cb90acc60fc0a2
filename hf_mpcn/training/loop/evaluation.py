"""EM and F1 inside the Trainer, with the pipeline's decoder."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
from transformers import EvalPrediction, Trainer, TrainingArguments

from ...data.rows import Row
from ...readers.model_traits import can_abstain
from ...readers.pipeline_spans import SpanOptions, find_answers
from ...scoring import score_rows
from ..inputs.features import Features, labelled
from ..inputs.splits import HeldOutFile
from ..internals import end_mixed_precision, wrapped_forward
from .parallel_batches import parallelize_batches


class Evaluation:
    """Rows to score: `dataset` is the Trainer's `eval_dataset`, and `metrics` its `compute_metrics`.

    Length grouping shuffles evaluation too, and processes share it, so logits are matched to rows by their input ids.
    That takes `include_for_metrics=["inputs"]` and `eval_do_concat_batches=False` in the training arguments.

    Each of `files` also gets an F1 of its own, with abstaining only if that file has blank rows.
    """

    def __init__(
        self, rows: Sequence[Row], features: Features, may_abstain: bool = False, files: Sequence[HeldOutFile] = ()
    ) -> None:
        self.files = [file for file in files if rows[file.rows]]
        self.rows, self.features, self.examples = rows, features, features.encode(rows)
        self.may_abstain = may_abstain or any(not row.answers for row in rows)
        self.dataset = [feature for pair in zip(rows, self.examples, strict=True) for feature in labelled(*pair)]
        self.keys = [self._key(features([feature])["input_ids"][0].numpy()) for feature in self.dataset]
        self.predictions: dict[str, str] = {}  # the last model's that was scored

    def metrics(self, config: Any, output: EvalPrediction) -> dict[str, float]:
        logits: dict[bytes, np.ndarray] = {}
        for batch, (start, end, *_) in zip(output.inputs, output.predictions, strict=True):  # type: ignore[arg-type]
            logits.update(zip(map(self._key, batch), np.stack([start, end], axis=1), strict=True))
        by_window = (logits[key] for key in self.keys)
        by_row = [list(islice(by_window, len(example.windows))) for example in self.examples]

        def answers(rows: slice, may_abstain: bool) -> list[str]:
            options = SpanOptions.for_model(config, handle_impossible_answer=may_abstain and can_abstain(config))
            found = find_answers(self.examples[rows], chain.from_iterable(by_row[rows]), options)
            return [each[0]["answer"] if each else "" for each in found]

        texts = answers(slice(None), self.may_abstain)
        self.predictions = {row.id: text for row, text in zip(self.rows, texts, strict=True)}
        scores = score_rows(self.rows, texts)
        for name, rows, has_blanks in self.files:
            own = texts[rows] if has_blanks == self.may_abstain else answers(rows, has_blanks)
            scores[f"f1_{name}"] = score_rows(self.rows[rows], own)["f1"]
        return scores

    def score(self, model: Any, args: TrainingArguments) -> dict[str, float]:
        """Score a model as the pipeline will run it, which is without mixed precision."""
        dataset: Any = self.dataset
        with wrapped_forward(model, partial(parallelize_batches, model=model)):
            metrics = partial(self.metrics, model.config)
            trainer = Trainer(
                model=model, args=args, data_collator=self.features, eval_dataset=dataset, compute_metrics=metrics
            )
            end_mixed_precision(trainer)
            scores = trainer.predict(dataset, metric_key_prefix="eval").metrics
        return {**(scores or {}), "eval_samples": len(self.rows)}

    def _key(self, input_ids: np.ndarray) -> bytes:
        return input_ids[(input_ids >= 0) & (input_ids != self.features.encoder.pad_id)].tobytes()  # or with -100
