import copy
import math

import pytest
import torch

from hf_mpcn.training.loop import optimization
from hf_mpcn.training.loop.optimization import Muon, _orthogonalise


@pytest.mark.parametrize("shape", [(20, 50), (50, 20)])
def test_muon_evens_out_singular_values_and_keeps_the_direction(shape):
    torch.manual_seed(0)
    matrix = torch.randn(shape) * 100
    result = _orthogonalise(matrix).float()
    assert 0.6 < torch.linalg.svdvals(result).min() < torch.linalg.svdvals(result).max() < 1.3
    assert torch.cosine_similarity(result.flatten(), matrix.flatten(), dim=0) > 0.9


def test_muon_moves_matrices_by_their_orthogonal_momentum_and_the_rest_as_adam_does():
    """Diagonal gradients, whose orthogonal factor is their signs. The second would turn round without momentum."""
    torch.manual_seed(0)
    layer, twin = torch.nn.Linear(4, 4), torch.nn.Linear(4, 4)
    twin.load_state_dict(layer.state_dict())
    muon, adam = Muon(layer, lr=0.1, weight_decay=0.5), torch.optim.AdamW([twin.bias], lr=0.1, weight_decay=0)
    for diagonal, signs in [([9, -3, 2, 5], [1, -1, 1, 1]), ([-1, -3, -4, 5], [1, -1, -1, 1])]:
        before = layer.weight.detach().clone()
        layer.weight.grad = torch.tensor(diagonal).float().diag()
        layer.bias.grad, twin.bias.grad = (torch.tensor(diagonal).float() for _ in range(2))
        muon.step()
        adam.step()
        direction = (before * (1 - 0.1 * 0.5) - layer.weight) / (0.1 * 0.2 * math.sqrt(4))
        torch.testing.assert_close(direction.detach(), torch.tensor(signs).float().diag(), atol=0.35, rtol=0)
        torch.testing.assert_close(layer.bias, twin.bias)


def test_matrices_move_together_as_they_do_apart(monkeypatch):
    """Together is how an accelerator moves them."""
    torch.manual_seed(0)
    apart = torch.nn.Sequential(*(torch.nn.Linear(*shape) for shape in [(4, 9), (9, 4), (4, 9), (9, 4), (4, 4)]))
    together, inputs = copy.deepcopy(apart), torch.randn(30, 4)
    monkeypatch.setattr(optimization, "_is_fast_in_bfloat16", lambda device: False)
    for model in (apart, together):
        muon = Muon(model, lr=0.1, weight_decay=0.5)
        model(inputs).square().sum().backward()
        muon.step()
        monkeypatch.setattr(optimization, "_on_cpu", lambda weights: False)
    torch.testing.assert_close(together.state_dict(), apart.state_dict(), atol=1e-4, rtol=0)
