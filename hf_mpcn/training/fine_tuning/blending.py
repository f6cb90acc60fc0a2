"""Mix the trained weights with the base model's (Wortsman et al., 2022), in the share that held-out rows favour."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from ..loop.callbacks import FEWEST_TO_CHOOSE_BY

Scores = dict[str, float]
STEPS = 3  # the shares that are tried, evenly spaced up to the largest


class Comparison(NamedTuple):
    """Exact match and F1 on the held-out rows, if there are any. A `blend` of 0 means that the base model was kept."""

    held_out: int
    before: Scores | None
    after: Scores | None
    blend: float

    def __str__(self) -> str:
        if not (self.before and self.after):
            return "No rows could be held out, so nothing shows whether training helped. Label more passages to know."
        lines = [f"{f'{self.held_out:,} held-out rows':22}  Exact match      F1"]
        for name, scores in (("Before", self.before), ("After", self.after)):
            lines.append(f"{name:22}  {scores['exact_match']:11.2f}  {scores['f1']:6.2f}")
        if not self.blend:
            lines.append("Nothing was gained, so the saved weights are the starting model's. More rows may help.")
        elif self.after["f1"] <= self.before["f1"]:
            lines.append("Nothing was gained in F1. The trained weights were saved for their lower loss.")
        if self.held_out < FEWEST_TO_CHOOSE_BY:
            lines.append("So few rows give only a rough measure.")
        return "\n".join(lines)


def choose_blend(
    model: Any, base: Any, largest: float, score: Callable[[Any], Scores] | None
) -> tuple[Any, Comparison]:
    """The model to save: the blend with the lowest loss of those that beat the base, or else the base itself.

    F1 says whether a blend beats the base, and loss settles a tie. With no way to `score`, the largest is taken.
    """
    trained = {name: weight.detach().clone() for name, weight in model.named_parameters() if weight.requires_grad}
    if not score:
        _blend(model, base, trained, largest)
        return model, Comparison(0, None, None, largest)
    before, better = score(base), {}
    for share in (round(largest * step / STEPS, 4) for step in range(1, STEPS + 1)):
        _blend(model, base, trained, share)
        if _rank(scores := score(model)) > _rank(before):
            better[share] = scores
    share = min(better, key=lambda share: better[share]["eval_loss"], default=0.0)
    _blend(model, base, trained, share)
    comparison = Comparison(int(before["eval_samples"]), brief(before), brief(better.get(share, before)), share)
    return model if share else base, comparison


def brief(scores: Scores) -> Scores:
    return {name: scores[f"eval_{name}"] for name in ("exact_match", "f1")}


def _rank(scores: Scores) -> tuple[float, float]:
    return scores["eval_f1"], -scores["eval_loss"]


@torch.no_grad()
def _blend(model: Any, base: Any, trained: dict[str, torch.Tensor], share: float) -> None:
    for name, old in base.named_parameters():  # a part that the base lacks stays as it was trained
        if name in trained:
            model.get_parameter(name).copy_(old.lerp(trained[name], share))
