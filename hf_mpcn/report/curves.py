"""Training curves, from the log that the Trainer leaves in a checkpoint."""

import json
import logging
from pathlib import Path

from transformers.utils import cached_file

logger = logging.getLogger(__name__)

Curve = list[tuple[float, float]]  # (step, value)

LOG = "trainer_state.json"
CHARTS = {
    "Loss": {"loss": "training", "eval_loss": "held out"},
    "Gradient norm": {"grad_norm": "training"},
    "Held-out scores": {"eval_f1": "F1", "eval_exact_match": "exact match", "eval_exact": "exact match"},
}


def training_curves(source: str) -> dict[str, dict[str, Curve]]:
    """The named curves of each chart that a folder's or a Hub repo's log has points for. No log gives none."""
    try:
        path = cached_file(source, LOG)
    except OSError:
        path = None
    if path is None:
        return {}
    try:
        history = json.loads(Path(path).read_bytes())["log_history"]
        charts = {
            title: {name: curve for key, name in keys.items() if (curve := _curve(history, key))}
            for title, keys in CHARTS.items()
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        logger.warning("%s is not a Trainer's log, so the report has no training curves.", path)
        return {}
    return {title: curves for title, curves in charts.items() if curves}


def _curve(history: list[dict[str, float]], key: str) -> Curve:
    return [(float(entry["step"]), float(entry[key])) for entry in history if entry.get(key) is not None]
