"""`plain_recurrence`, forward and backward, as two compiled loops for float32 on a CPU.

Rows go through the whole passage a few at a time, so that the weights and those rows' questions stay in the cache.
The loops use one thread and release the GIL: callers get parallelism by running one batch a core.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad

from .cpu_linear import fast_linear
from .cpu_simd import LANES, TILE, at_least, at_most, load, load_tile, store, total, zero_tile, zeros

try:  # transformers lets a checkpoint's code import an optional package only inside a `try`
    from numba import njit
except ImportError as error:
    raise ImportError("The fused Match-LSTM kernel needs numba.") from error

Array = NDArray[Any]
ROWS = 8
ATTENTION, INPUT, FORGET, CANDIDATE, OUTPUT = range(5)  # the blocks of a projection


def _compiled(function: Callable[..., Any]) -> Any:
    try:
        return njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return njit(function, nogil=True, error_model="numpy")


@njit(inline="always")
def _tanh(x: Any) -> Any:
    """A minimax rational fit on [-8.5, 8.5], exact to float32 rounding."""
    x = at_most(at_least(x, -8.5), 8.5)
    z = x * x
    above = (((1.43329571e-08 * z + 2.1299339e-05) * z + 0.0035370759) * z + 0.134158573) * z + 1
    below = (((8.17186172e-07 * z + 0.000335376797) * z + 0.0260344811) * z + 0.467491835) * z + 1
    return x * above / below


@njit(inline="always")
def _sigmoid(x: Any) -> Any:
    return 0.5 * _tanh(0.5 * x) + 0.5


@_compiled
def _multiply(left: Array, panels: Array, out: Array, rows: int) -> None:
    """`out[:rows] = left[:rows] @ matrix`, for the matrix that `_panels` laid out."""
    for panel in range(len(panels)):
        for row in range(0, rows - rows % 4, 4):
            a, b, c, d = zero_tile(), zero_tile(), zero_tile(), zero_tile()
            for k in range(left.shape[1]):
                weights = load_tile(panels, (panel, k, 0))
                a += left[row, k] * weights
                b += left[row + 1, k] * weights
                c += left[row + 2, k] * weights
                d += left[row + 3, k] * weights
            store(out, (row, panel * TILE), a)
            store(out, (row + 1, panel * TILE), b)
            store(out, (row + 2, panel * TILE), c)
            store(out, (row + 3, panel * TILE), d)
        for row in range(rows - rows % 4, rows):
            a = zero_tile()
            for k in range(left.shape[1]):
                a += left[row, k] * load_tile(panels, (panel, k, 0))
            store(out, (row, panel * TILE), a)


@_compiled
def _forward(
    passage: Array,  # (batch, passage, 5, hidden)
    question: Array,  # (batch, question, 5, hidden)
    lengths: Array,  # (batch, 2): of passage and question
    panels: Array,
    score: Array,
    reverse: bool,
    states: Array,  # out: (batch, passage, hidden)
    attention: Array,  # out: (batch, passage, question)
    saved: Array,  # out, unless empty: (batch, passage, 6, hidden), the query, the gates and the cell
) -> None:
    size = len(score)
    for first in range(0, len(passage), ROWS):
        rows = min(ROWS, len(passage) - first)
        hidden, cells = np.zeros((rows, size), np.float32), np.zeros((rows, size), np.float32)
        flat = np.empty((rows, 5 * size), np.float32)
        recurrent = flat.reshape(rows, 5, size)
        for step in range(lengths[first : first + rows, 0].max()):
            _multiply(hidden, panels, flat, rows)
            for row in range(rows):
                b = first + row
                length, words = lengths[b, 0], lengths[b, 1]
                if step >= length:
                    continue
                t = length - 1 - step if reverse else step
                for at in range(0, size, LANES):
                    query = load(passage, (b, t, ATTENTION, at)) + load(recurrent, (row, ATTENTION, at))
                    store(recurrent, (row, ATTENTION, at), query)

                largest, mass = np.float32(-np.inf), np.float32(0)
                for j in range(words):
                    sums = zeros()
                    for at in range(0, size, LANES):
                        query, key = load(recurrent, (row, ATTENTION, at)), load(question, (b, j, ATTENTION, at))
                        sums += _tanh(query + key) * load(score, (at,))
                    attention[b, t, j] = total(sums)
                    largest = max(largest, attention[b, t, j])
                for j in range(words):
                    attention[b, t, j] = math.exp(attention[b, t, j] - largest)
                    mass += attention[b, t, j]
                for j in range(words):
                    attention[b, t, j] /= mass

                for at in range(0, size, LANES):
                    input = load(passage, (b, t, INPUT, at)) + load(recurrent, (row, INPUT, at))
                    forget = load(passage, (b, t, FORGET, at)) + load(recurrent, (row, FORGET, at))
                    candidate = load(passage, (b, t, CANDIDATE, at)) + load(recurrent, (row, CANDIDATE, at))
                    output = load(passage, (b, t, OUTPUT, at)) + load(recurrent, (row, OUTPUT, at))
                    for j in range(words):
                        weight = attention[b, t, j]
                        input += weight * load(question, (b, j, INPUT, at))
                        forget += weight * load(question, (b, j, FORGET, at))
                        candidate += weight * load(question, (b, j, CANDIDATE, at))
                        output += weight * load(question, (b, j, OUTPUT, at))
                    input, forget, output = _sigmoid(input), _sigmoid(forget), _sigmoid(output)
                    candidate = _tanh(candidate)
                    cell = forget * load(cells, (row, at)) + input * candidate
                    state = output * _tanh(cell)
                    store(cells, (row, at), cell)
                    store(hidden, (row, at), state)
                    store(states, (b, t, at), state)
                    if len(saved):
                        query = load(recurrent, (row, ATTENTION, at))
                        for block, value in enumerate((query, input, forget, candidate, output, cell)):
                            store(saved, (b, t, block, at), value)


@_compiled
def _backward(
    d_states: Array,
    question: Array,
    lengths: Array,
    panels: Array,  # of the transposed recurrent matrix
    score: Array,
    reverse: bool,
    attention: Array,
    saved: Array,
    d_passage: Array,  # out
    d_keys: Array,  # out: (batch, question, hidden), the gradient of the question's attention block
    d_score: Array,  # out: (batch, hidden)
) -> None:
    size = len(score)
    d_weights = np.empty(question.shape[1], np.float32)
    for first in range(0, len(question), ROWS):
        rows = min(ROWS, len(question) - first)
        d_hidden, d_cells = np.zeros((rows, size), np.float32), np.zeros((rows, size), np.float32)
        flat = np.zeros((rows, 5 * size), np.float32)
        d_step = flat.reshape(rows, 5, size)
        for step in range(lengths[first : first + rows, 0].max() - 1, -1, -1):
            for row in range(rows):
                b = first + row
                length, words = lengths[b, 0], lengths[b, 1]
                if step >= length:
                    continue
                t = length - 1 - step if reverse else step
                for at in range(0, size, LANES):
                    input, forget = load(saved, (b, t, INPUT, at)), load(saved, (b, t, FORGET, at))
                    candidate, output = load(saved, (b, t, CANDIDATE, at)), load(saved, (b, t, OUTPUT, at))
                    squashed = _tanh(load(saved, (b, t, 5, at)))
                    earlier = load(saved, (b, t + 1 if reverse else t - 1, 5, at)) if step else zeros()
                    d_state = load(d_states, (b, t, at)) + load(d_hidden, (row, at))
                    d_cell = load(d_cells, (row, at)) + d_state * output * (1 - squashed * squashed)
                    store(d_cells, (row, at), d_cell * forget)
                    store(d_step, (row, INPUT, at), d_cell * candidate * input * (1 - input))
                    store(d_step, (row, FORGET, at), d_cell * earlier * forget * (1 - forget))
                    store(d_step, (row, CANDIDATE, at), d_cell * input * (1 - candidate * candidate))
                    store(d_step, (row, OUTPUT, at), d_state * squashed * output * (1 - output))

                mean = np.float32(0)
                for j in range(words):
                    sums = zeros()
                    for at in range(0, size, LANES):
                        part = zeros()
                        for block in range(INPUT, 5):
                            part += load(d_step, (row, block, at)) * load(question, (b, j, block, at))
                        sums += part
                    d_weights[j] = total(sums)
                    mean += attention[b, t, j] * d_weights[j]

                for at in range(0, size, LANES):
                    query, d_query, d_w = load(saved, (b, t, ATTENTION, at)), zeros(), load(d_score, (b, at))
                    w = load(score, (at,))
                    for j in range(words):
                        d_logit = attention[b, t, j] * (d_weights[j] - mean)
                        mixed = _tanh(query + load(question, (b, j, ATTENTION, at)))  # cheaper to redo than to save
                        d_mixed = d_logit * w * (1 - mixed * mixed)
                        d_w += d_logit * mixed
                        d_query += d_mixed
                        store(d_keys, (b, j, at), load(d_keys, (b, j, at)) + d_mixed)
                    store(d_score, (b, at), d_w)
                    store(d_step, (row, ATTENTION, at), d_query)
                    store(d_passage, (b, t, ATTENTION, at), d_query)
                    for block in range(INPUT, 5):
                        store(d_passage, (b, t, block, at), load(d_step, (row, block, at)))
            _multiply(flat, panels, d_hidden, rows)


def _panels(matrix: Tensor) -> Tensor:
    """A (depth, width) matrix as (panel, depth, TILE), which `_multiply` reads front to back."""
    return pad(matrix, (0, -matrix.shape[1] % TILE)).unflatten(1, (-1, TILE)).transpose(0, 1)


def _run(loop: Any, *arguments: Tensor | bool) -> None:
    loop(*(given.detach().contiguous().numpy() if isinstance(given, Tensor) else given for given in arguments))


class FusedRecurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        passage: Tensor,
        question: Tensor,
        recurrent: Tensor,
        score: Tensor,
        lengths: Tensor,
        reverse: bool,
        training: bool,
    ) -> tuple[Tensor, Tensor]:
        (batch, length, _), size = passage.shape, len(score)
        passage, question = passage.unflatten(2, (5, size)), question.unflatten(2, (5, size))
        states, attention = passage.new_zeros(batch, length, size), passage.new_zeros(batch, length, question.shape[1])
        saved = passage.new_empty(batch if training else 0, length, 6, size)
        _run(_forward, passage, question, lengths, _panels(recurrent), score, reverse, states, attention, saved)
        ctx.save_for_backward(question, recurrent, score, lengths, states, attention, saved)
        ctx.reverse = reverse
        ctx.mark_non_differentiable(attention)
        return states, attention

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, d_states: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
        question, recurrent, score, lengths, states, attention, saved = ctx.saved_tensors
        batch, length, size = states.shape
        d_passage = states.new_zeros(batch, length, 5, size)
        d_keys, d_score = states.new_zeros(batch, question.shape[1], size), states.new_zeros(batch, size)
        inputs = (d_states, question, lengths, _panels(recurrent.T), score, ctx.reverse, attention, saved)
        _run(_backward, *inputs, d_passage, d_keys, d_score)
        d_passage = d_passage.flatten(2)
        d_question = torch.cat([d_keys, attention.mT @ d_passage[:, :, size:]], dim=-1)
        earlier = pad(states, (0, 0, -1, 1) if ctx.reverse else (0, 0, 1, -1))
        d_recurrent = fast_linear(earlier.flatten(0, 1).T, d_passage.flatten(0, 1).T)
        return d_passage, d_question, d_recurrent, d_score.sum(0), None, None, None


def compile_loops(training: bool) -> None:
    """Run the loops on one word, so that a failure to compile or to cache shows before any real work."""
    word = torch.zeros(1, 1, 5, dtype=torch.float32, device="cpu", requires_grad=training)
    mask = torch.ones(1, 1, dtype=torch.bool, device="cpu")
    states, _ = fused_recurrence(word, mask, word, mask, word[0], word[0, 0, :1], False)
    if states.requires_grad:
        states.sum().backward()


def fused_recurrence(
    passage: Tensor,
    passage_mask: Tensor,
    question: Tensor,
    question_mask: Tensor,
    recurrent: Tensor,
    score: Tensor,
    reverse: bool,
) -> tuple[Tensor, Tensor]:
    lengths = torch.stack([passage_mask.sum(1), question_mask.sum(1)], dim=1)
    inputs = (passage.float(), question.float(), recurrent, score)  # autocast makes the projections narrower
    states, attention = FusedRecurrence.apply(*inputs, lengths, reverse, torch.is_grad_enabled())
    return states.to(passage.dtype), attention
