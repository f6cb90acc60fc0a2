"""Masked building blocks. Texts are padded on the right, and a mask is True at real words."""

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, pad, relu
from transformers import initialization

from .cpu_linear import Linear
from .cpu_threads import has_spare_core, side_by_side

MASKED = -1e4  # vanishes in a softmax, and twice it still fits in float16
FEED_FORWARD_SCALE = 0.25  # of a block's output, which would otherwise drown the small states of an LSTM
MIN_PARALLEL_LENGTH = 48  # positions; a direction of fewer is done before a second core wakes

# Threads that share a batch each set their own, so that a seed still fixes the run.
dropout_generator: ContextVar[torch.Generator | None] = ContextVar("dropout_generator", default=None)


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    return (scores + (~mask).to(scores.dtype) * MASKED).softmax(-1)  # faster than masked_fill, forward and back


def attention(scores: Tensor, key_mask: Tensor) -> Tensor:
    """Turn (batch, query, key) scores into weights over the real keys."""
    return masked_softmax(scores, key_mask[:, None, :])


def inverse_norm(squared_norm: Tensor) -> Tensor:
    """One over a norm; finite for a zero vector, whose cosine with anything is then 0."""
    return squared_norm.clamp_min(max(1e-12, torch.finfo(squared_norm.dtype).tiny)).rsqrt()


def unit_vectors(vectors: Tensor) -> Tensor:
    return vectors * inverse_norm(vectors.square().sum(-1, keepdim=True))


def lstm_step(gates: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """The next hidden and cell state, from the input, forget, candidate and output gates before their activations."""
    input, forget, candidate, output = gates.chunk(4, dim=-1)
    cell = forget.sigmoid() * cell + input.sigmoid() * candidate.tanh()
    return output.sigmoid() * cell.tanh(), cell


def gate_bias(hidden_size: int, forget: float = 1.0) -> Tensor:
    """The initial bias of an LSTM's four gates. With 1 for the forget gate, it starts out remembering."""
    return torch.tensor([0.0, forget, 0.0, 0.0]).repeat_interleave(hidden_size)


def orthogonal_blocks(count: int, size: int) -> Tensor:
    return torch.cat([nn.init.orthogonal_(torch.empty(size, size)) for _ in range(count)])


def keep_mask(like: Tensor, rate: float) -> Tensor:
    """A random mask that is False at `rate` of its places."""
    return torch.rand(like.shape, generator=dropout_generator.get(), device=like.device) >= rate


class Dropout(nn.Module):
    """Dropout on (batch, position, width); `locked` draws one mask for all positions of a row."""

    def __init__(self, rate: float, locked: bool) -> None:
        super().__init__()
        self.rate, self.locked = rate, locked

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return states
        mask = keep_mask(states[:, :1] if self.locked else states, self.rate)
        return states * (mask.to(states.dtype) / (1 - self.rate))


class MaskedLSTM(nn.LSTM):
    """An LSTM that padding cannot change, without packed sequences, which miss the fast CPU kernels.

    The bias is the weight of one more input, which is 1 at real words. With all inputs zeroed at padding, a zero state
    stays zero there, so the backward direction reaches a row's last word as if it had started from it.

    With `word_by_word`, the initialisation makes each state tell of its own word alone. Training then adds the context.
    """

    def __init__(
        self, input_size: int, hidden_size: int, bidirectional: bool = True, word_by_word: bool = False
    ) -> None:
        super().__init__(input_size + 1, hidden_size, bias=False, bidirectional=bidirectional)
        self.output_size = hidden_size * (2 if bidirectional else 1)
        self.word_by_word = word_by_word

    def initialize(self) -> None:
        input_gain, recurrent_gain, forget = (3.0, 0.1, -6.0) if self.word_by_word else (1.0, 1.0, 1.0)
        for name, weight in self.named_parameters():
            if name.startswith("weight_hh"):
                initialization.copy_(weight, recurrent_gain * orthogonal_blocks(4, self.hidden_size))
            else:
                inputs = nn.init.xavier_uniform_(torch.empty(4 * self.hidden_size, self.input_size - 1), input_gain)
                initialization.copy_(weight, torch.column_stack([inputs, gate_bias(self.hidden_size, forget)]))

    def forward(self, parts: Sequence[Tensor], mask: Tensor) -> Tensor:  # type: ignore[override]
        """Read the concatenation of `parts`, each (batch, position, width)."""
        is_word = mask.T[:, :, None].to(parts[0].dtype)
        inputs = torch.cat([*(part.transpose(0, 1).to(is_word.dtype) for part in parts), is_word], dim=-1).mul_(is_word)
        suffixes = ("", "_reverse") if self.bidirectional else ("",)
        weights: list[Any] = [getattr(self, f"weight_{kind}_l0{end}") for end in suffixes for kind in ("ih", "hh")]
        if inputs.dtype != weights[0].dtype:  # under autocast, which not every device applies to LSTMs
            dtype = inputs.dtype if inputs.is_cpu else weights[0].dtype
            inputs, weights = inputs.to(dtype), [weight.to(dtype) for weight in weights]
        if torch.is_grad_enabled():
            # One more input shuts the gates at padding. Through open ones, a gradient can grow there until it is NaN.
            inputs = torch.cat([inputs, 1 - is_word], -1)
            weights[::2] = [pad(weight, (0, 1), value=MASKED) for weight in weights[::2]]
        if self.bidirectional and len(inputs) >= MIN_PARALLEL_LENGTH and has_spare_core():
            directions = side_by_side(
                lambda: _lstm(inputs, weights[:2]), lambda: _lstm(inputs.flip(0), weights[2:]).flip(0)
            )
            return torch.cat(directions, -1).transpose(0, 1)
        return _lstm(inputs, weights).transpose(0, 1)


def _lstm(inputs: Tensor, weights: list[Tensor]) -> Tensor:
    """Position first, with a direction for each pair of weights. `nn.LSTM`'s checks take as long as a short text."""
    zeros = inputs.new_zeros(len(weights) // 2, inputs.shape[1], weights[1].shape[1])
    bias, layers, dropout, batch_first = False, 1, 0.0, False
    options = (bias, layers, dropout, torch.is_grad_enabled(), len(weights) == 4, batch_first)
    return torch.lstm(inputs, (zeros, zeros), weights, *options)[0]


class BottleneckLSTM(nn.Module):
    """A BiLSTM behind a projection to its own width, which halves the cost of reading wide inputs."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.projection = Linear(input_size, 2 * hidden_size)
        self.lstm = MaskedLSTM(2 * hidden_size, hidden_size)

    def forward(self, parts: Sequence[Tensor], mask: Tensor) -> Tensor:
        inputs = torch.cat([part.transpose(0, 1).to(parts[0].dtype) for part in parts], dim=-1)
        return self.lstm([self.projection(inputs).transpose(0, 1)], mask)


def bilstm(input_size: int, hidden_size: int, bottleneck: bool) -> nn.Module:
    return (BottleneckLSTM if bottleneck else MaskedLSTM)(input_size, hidden_size)


class FeedForward(nn.Module):
    """A transformer's residual block. It has no steps to wait for, so its weights cost less time than an LSTM's."""

    def __init__(self, size: int, inner_size: int) -> None:
        super().__init__()
        self.inward, self.outward = Linear(size, inner_size), Linear(inner_size, size, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        return states + FEED_FORWARD_SCALE * self.outward(relu(self.inward(layer_norm(states, states.shape[-1:]))))


def feed_forward(size: int, inner_size: int | None) -> nn.Module:
    return FeedForward(size, inner_size) if inner_size else nn.Identity()


class Alignment(nn.Module):
    """Score every pair of words through one ReLU projection that both texts share."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.projection = Linear(input_size, size)

    def forward(self, passage: Tensor, question: Tensor) -> Tensor:
        return relu(self.projection(passage)) @ relu(self.projection(question)).mT  # (batch, passage, question)


def self_attend(states: Tensor, queries_and_keys: Tensor, mask: Tensor) -> Tensor:
    """What each position gathers from all of `states`, by scaled dot-product attention."""
    queries, keys = queries_and_keys.chunk(2, dim=-1)
    return attention(queries * queries.shape[-1] ** -0.5 @ keys.mT, mask) @ states


class SelfAttention(nn.Module):
    """Let each passage word gather evidence from far away, and read the result with one more BiLSTM."""

    def __init__(self, hidden_size: int, bottleneck: bool, dropout: Dropout) -> None:
        super().__init__()
        self.dropout = dropout
        self.queries_and_keys = Linear(2 * hidden_size, 2 * hidden_size, bias=False)
        self.lstm = bilstm(4 * hidden_size, hidden_size, bottleneck)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        dropped = self.dropout(states)
        gathered = self_attend(dropped, self.queries_and_keys(dropped), mask)
        return states + self.lstm([dropped, gathered], mask)
