import copy
import re

import pytest
import torch

from hf_mpcn.training.fine_tuning.blending import choose_blend


def blended(scores):
    """Blend a weight of 0 with one of 1, so that the weight is the share. `scores` gives each share's F1 and loss."""
    base = torch.nn.Linear(1, 1, bias=False)
    base.weight.data.zero_()
    trained = copy.deepcopy(base)
    trained.weight.data.fill_(1)

    def score(model):
        f1, loss = scores[model.weight.item()]
        return {"eval_f1": f1, "eval_exact_match": f1 - 5, "eval_loss": loss, "eval_samples": 30}

    model, comparison = choose_blend(trained, base, 0.75, score if scores else None)
    assert model.weight.item() == comparison.blend
    return comparison


@pytest.mark.parametrize(
    ("scores", "share", "words"),
    [
        ({0: (60, 3), 0.25: (65, 2), 0.5: (70, 1.5), 0.75: (68, 1)}, 0.75, "After +63.00 +68.00$"),
        ({0: (60, 3), 0.25: (61, 2), 0.5: (62, 1.5), 0.75: (59, 1)}, 0.5, "30 held-out rows"),
        ({0: (60, 3), 0.25: (60, 2), 0.5: (58, 1.5), 0.75: (57, 1)}, 0.25, "Nothing was gained in F1"),
        ({0: (60, 3), 0.25: (60, 4), 0.5: (58, 1.5), 0.75: (57, 1)}, 0, "Nothing was gained, so .* starting model's"),
        ({}, 0.75, "nothing shows whether"),
    ],
)
def test_the_saved_blend_is_never_below_the_start(scores, share, words):
    comparison = blended(scores)
    assert comparison.blend == share
    assert re.search(words, str(comparison))
