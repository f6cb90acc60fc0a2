"""The Match-LSTM recurrence in plain torch, and the choice between it and the fused kernel."""

import functools
import logging
from collections.abc import Callable

import torch
from torch import Tensor

from .layers import MASKED, lstm_step


def match_recurrence(
    passage: Tensor,
    passage_mask: Tensor,
    question: Tensor,
    question_mask: Tensor,
    recurrent: Tensor,
    score: Tensor,
    reverse: bool,
) -> tuple[Tensor, Tensor]:
    """Match states (batch, passage, hidden) and attention (batch, passage, question), both zero at padding.

    `passage` and `question` are already projected to 5 * hidden: the attention's block, then the four gates'. Mixing
    projected question states equals projecting their mix, so one product with `recurrent` is all that a step needs.
    """
    inputs = (passage, passage_mask, question, question_mask, recurrent, score, reverse)
    on_cpu = recurrent.device.type == "cpu" and recurrent.dtype == torch.float32
    return (_fastest_recurrence(torch.is_grad_enabled()) if on_cpu else plain_recurrence)(*inputs)


@functools.cache
def _fastest_recurrence(training: bool) -> Callable[..., tuple[Tensor, Tensor]]:
    try:
        from .cpu_match_kernel import compile_loops, fused_recurrence

        compile_loops(training)
    except Exception as error:  # from another release of numba or LLVM, or from a damaged or full cache
        if not isinstance(error, ImportError):
            reason = f"{type(error).__name__}: {error}".partition("\n")[0]
            logging.getLogger(__name__).warning("Match-LSTM runs without its fused kernel, and is slower (%s).", reason)
        return plain_recurrence
    return fused_recurrence


def plain_recurrence(
    passage: Tensor,
    passage_mask: Tensor,
    question: Tensor,
    question_mask: Tensor,
    recurrent: Tensor,
    score: Tensor,
    reverse: bool,
) -> tuple[Tensor, Tensor]:
    size = score.shape[0]
    mask = passage_mask[:, :, None].to(passage.dtype)
    if reverse:  # the state is held at zero through the padding, which now comes first
        passage, mask = passage.flip(1), mask.flip(1)
    keys, values = question[:, :, :size], question[:, :, size:]
    hidden = cell = passage.new_zeros(passage.shape[0], size)
    states, attentions = [], []
    for word, is_word in zip(passage.unbind(1), mask.unbind(1), strict=True):
        projected = word + hidden @ recurrent
        scores = (keys + projected[:, None, :size]).tanh() @ score
        weights = scores.masked_fill(~question_mask, MASKED).softmax(-1) * question_mask * is_word
        hidden, cell = lstm_step(projected[:, size:] + (weights[:, None] @ values)[:, 0], cell)
        hidden, cell = hidden * is_word, cell * is_word
        states.append(hidden)
        attentions.append(weights)
    matched, attention = torch.stack(states, 1), torch.stack(attentions, 1)
    return (matched.flip(1), attention.flip(1)) if reverse else (matched, attention)
