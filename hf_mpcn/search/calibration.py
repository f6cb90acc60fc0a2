"""From evidence to a score, which is the chance that an answer is right, by weights that belong to the model."""

import functools
import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..readers.model_traits import can_abstain
from .candidates import EVIDENCE

FILE_NAME = "calibration.json"
BUNDLED = Path(__file__).parents[1] / "pretrained" / FILE_NAME
GENERAL = Path(__file__).with_name(FILE_NAME)
# Fitted on the earlier bundled reader, which saw no line breaks. Its fine-tuned copies keep their scores by it.
NO_LINE_BREAKS = GENERAL.with_stem("calibration_no_line_breaks")


class Calibration(NamedTuple):
    """Two linear models over `EVIDENCE`, which `python -m benchmarks.collection_fit` fits."""

    ranking: np.ndarray  # orders one question's passages
    confidence: np.ndarray  # with `bias`, the log odds that the first one's best span is right
    bias: float
    threshold: float  # the score under which the documents are taken to hold no answer

    @classmethod
    def for_model(cls, config: Any) -> "Calibration":
        """That in the model's folder. Else a bundled reader's, if its logits are log odds too, or the general one."""
        folder = getattr(config, "name_or_path", None)
        if folder and (own := Path(folder, FILE_NAME)).is_file():
            return _load(own, own.stat().st_mtime_ns)
        if not (getattr(config, "log_odds", False) and can_abstain(config)):
            return _load(GENERAL, 0)
        return _load(BUNDLED if getattr(config, "line_breaks", False) else NO_LINE_BREAKS, 0)

    def scores(self, evidence: Sequence[Sequence[float]], leading: int | None = None) -> np.ndarray:
        """That of each passage's best span. The highest rests on its own passage alone, so none can dilute it.

        It is among the first `leading`, so reading further passages for a high `top_k` leaves the best answer as it is.
        """
        table = np.array(evidence).reshape(-1, len(EVIDENCE))
        merit = table @ self.ranking
        alone = np.exp(-np.logaddexp(0, -(table @ self.confidence + self.bias)))
        if not len(table):
            return alone
        best = merit[:leading].argmax()
        return np.minimum(alone, alone[best] * np.exp(np.minimum(merit - merit[best], 0)))

    def abstains(self, score: float, shift: float = 0.0) -> bool:
        """`shift` moves the threshold's log odds."""
        odds = math.exp(shift) * self.threshold / (1 - self.threshold)
        return score < odds / (1 + odds)


@functools.lru_cache(16)
def _load(path: Path, _version: int) -> Calibration:
    try:
        saved = json.loads(path.read_bytes())
        ranking, confidence = (
            np.array([float(saved[part][name]) for name in EVIDENCE]) for part in Calibration._fields[:2]
        )
        return Calibration(ranking, confidence, float(saved["bias"]), float(saved["threshold"]))
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"{path} is not a calibration of this version ({error!r}). Fit it again, or remove it."
        ) from None
