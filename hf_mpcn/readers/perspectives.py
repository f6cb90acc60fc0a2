"""Multi-perspective matching (Jin and Ma, section 3.2), as matrix products.

The cosine of `w * p` and `w * q` is `p . (w^2 * q / |w * q|) / |w * p|`. All but the last factor belongs to the short
question, so no tensor has a passage, a question, a perspective and a hidden axis at once.
"""

import torch
from torch import Tensor, nn
from transformers import initialization

from .cpu_linear import fast_linear
from .layers import inverse_norm


class MultiPerspectiveMatching(nn.Module):
    def __init__(self, hidden_size: int, num_perspectives: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(2, 3, num_perspectives, hidden_size))  # direction; full, max, mean
        self.output_size = 6 * num_perspectives

    def initialize(self) -> None:
        # Each starts near the plain cosine. Weights around zero begin blind to many dimensions, and learn slowly.
        initialization.uniform_(self.weight, 0.5, 1.5)

    def forward(self, passage: Tensor, question: Tensor, question_mask: Tensor) -> list[Tensor]:
        """From BiLSTM states, each direction's full, max and mean matches: (batch, passage, 3 * perspectives)."""
        # Padding repeats the first word, which changes no maximum and saves masking the largest tensor.
        question = torch.where(question_mask[:, :, None], question, question[:, :1])
        last_word = (question_mask.sum(1) - 1).clamp_min(0)
        ends = (last_word, torch.zeros_like(last_word))
        directions = zip(passage.chunk(2, -1), question.chunk(2, -1), ends, self.weight.square(), strict=True)
        return [_match(*direction, question_mask) for direction in directions]


def _match(passage: Tensor, question: Tensor, end: Tensor, squares: Tensor, question_mask: Tensor) -> Tensor:
    """Equations 11 to 16 for one direction, which ends at question word `end`."""
    passage, squares = passage.contiguous(), squares.to(passage.dtype)
    count = squares.shape[1]
    all_squares = squares.flatten(0, 1)  # (3 * perspectives, hidden)
    full_scale, max_scale, mean_scale = inverse_norm(question.square() @ all_squares.T).chunk(3, -1)

    at_end = torch.arange(question.shape[1], device=end.device) == end[:, None]
    share = question_mask / question_mask.sum(1, keepdim=True).clamp_min(1).to(question.dtype)
    full = (full_scale * at_end[:, :, None]).mT @ question * squares[0]  # (batch, perspectives, hidden)
    mean = (mean_scale * share[:, :, None]).mT @ question * squares[2]
    each = question[:, :, None] * squares[1] * max_scale[..., None]  # (batch, question, perspectives, hidden)

    best = _max_over_question((passage @ each.flatten(1, 2).mT).unflatten(2, (-1, count)))
    products = torch.cat([passage @ full.mT, best, passage @ mean.mT], dim=-1)
    return products * inverse_norm(fast_linear(passage.square(), all_squares))


def _max_over_question(products: Tensor) -> Tensor:
    """(batch, passage, question, perspectives) without its question axis."""
    if not products.is_cpu:
        return products.amax(2)
    # On a CPU, pooling is several times faster than `amax` on this layout, forward and back.
    pooled = nn.functional.max_pool2d(products.permute(0, 3, 1, 2), (1, products.shape[2]))
    return pooled[..., 0].mT
