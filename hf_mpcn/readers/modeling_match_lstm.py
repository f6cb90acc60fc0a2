"""Haigh, van de Graaf and Rachleff, "Extractive Question Answering Using Match-LSTM and Answer Pointer"."""

from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn
from transformers import initialization

from .configuration_match_lstm import MatchLSTMConfig
from .cpu_linear import Linear, fast_linear
from .cpu_threads import side_by_side
from .layers import gate_bias, lstm_step, masked_softmax, orthogonal_blocks
from .match_recurrence import match_recurrence
from .modeling_reader import ReaderForQuestionAnswering, Text

if TYPE_CHECKING:  # a checkpoint holds only the files that are named here
    from .configuration_reader import ReaderConfig  # noqa: F401
    from .cpu_cores import usable_cores  # noqa: F401
    from .cpu_match_kernel import FusedRecurrence  # noqa: F401
    from .cpu_simd import LANES  # noqa: F401
    from .model_traits import is_reader  # noqa: F401
    from .pipeline_core import QuestionAnswerer  # noqa: F401
    from .pipeline_edges import whole_characters  # noqa: F401
    from .pipeline_inputs import Pair  # noqa: F401
    from .pipeline_isolation import call_isolated  # noqa: F401
    from .pipeline_layout import Layout  # noqa: F401
    from .pipeline_lookup import Lookup  # noqa: F401
    from .pipeline_spans import Prediction  # noqa: F401
    from .pipeline_tokens import check_size  # noqa: F401
    from .pipeline_windows import Window  # noqa: F401
    from .question_answering import QuestionAnsweringPipeline  # noqa: F401
    from .tokenization_glove import GloveTokenizer  # noqa: F401


class MatchDirection(nn.Module):
    """One direction of the match layer (section 3.2).

    Each matrix has five blocks of `hidden_size` outputs: the attention's (W^p, W^q or W^r), then the four LSTM gates'.
    """

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.passage = nn.Parameter(torch.empty(5 * hidden_size, input_size))
        self.question = nn.Parameter(torch.empty(5 * hidden_size, input_size))
        self.recurrent = nn.Parameter(torch.empty(hidden_size, 5 * hidden_size))
        self.bias = nn.Parameter(torch.empty(5 * hidden_size))
        self.score = nn.Parameter(torch.empty(hidden_size))  # w

    def initialize(self) -> None:
        hidden = len(self.score)
        initialization.xavier_uniform_(self.passage, gain=3**0.5)  # the gain undoes the fan-out of the other blocks
        initialization.xavier_uniform_(self.question, gain=3**0.5)
        initialization.copy_(self.recurrent, orthogonal_blocks(5, hidden).T)
        initialization.copy_(self.bias, torch.cat([torch.zeros(hidden), gate_bias(hidden)]))
        initialization.normal_(self.score, std=hidden**-0.5)

    def forward(
        self, passage: Tensor, passage_mask: Tensor, question: Tensor, question_mask: Tensor, reverse: bool
    ) -> tuple[Tensor, Tensor]:
        passage, question = fast_linear(passage, self.passage, self.bias), fast_linear(question, self.question)
        return match_recurrence(passage, passage_mask, question, question_mask, self.recurrent, self.score, reverse)


class AnswerPointer(nn.Module):
    """Point at the start, read what was pointed at, then point at the end (section 3.3)."""

    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.states = Linear(2 * hidden_size, hidden_size)  # V and b^a
        self.answer = nn.Linear(2 * hidden_size, hidden_size, bias=False)  # W^a
        self.score = nn.Linear(hidden_size, 1, bias=False)  # v
        self.gates = nn.Linear(4 * hidden_size, 8 * hidden_size)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        projected = self.states(states)
        start = self.score(projected.tanh()).mT  # (batch, 1, passage); the first answer state is zero
        pointed = masked_softmax(start, mask[:, None, :]) @ states
        zeros = torch.zeros_like(pointed)
        answer, _ = lstm_step(self.gates(torch.cat([pointed, zeros], -1)), zeros)
        end = self.score((projected + self.answer(answer)).tanh()).mT
        return torch.cat([start, end], dim=1)


class MatchLSTMForQuestionAnswering(ReaderForQuestionAnswering):
    """A reader that goes through the passage both ways, attending to the question at each word, then points.

    It is called as BERT is, and gives a start and an end logit for each position: see `forward`. Its `attentions` are
    the forward and the backward direction's, each (batch, passage, question).

    Example:
        >>> model, tokenizer = from_glove(MatchLSTMConfig(), "glove.6B.100d")
        >>> inputs = tokenizer("When was it built?", "The mill was built in 1871.", return_tensors="pt")
        >>> model(**inputs, start_positions=torch.tensor([12]), end_positions=torch.tensor([12])).loss.backward()
    """

    config: MatchLSTMConfig

    def __init__(self, config: MatchLSTMConfig) -> None:
        super().__init__(config)
        width = self.encoder.output_size + (config.embedding_size if config.skip_connections else 0)
        count = 1 if config.share_directions else 2
        self.directions = nn.ModuleList(MatchDirection(width, config.hidden_size) for _ in range(count))
        self.pointer = AnswerPointer(config.hidden_size)
        self.post_init()

    def match(self, passage: Text, question: Text) -> tuple[Tensor, tuple[Tensor, ...]]:
        inputs = (self._match_input(passage), passage.mask, self._match_input(question), question.mask)
        (forward, forward_attention), (backward, backward_attention) = side_by_side(
            lambda: self.directions[0](*inputs, reverse=False), lambda: self.directions[-1](*inputs, reverse=True)
        )
        return torch.cat([forward, backward], -1), (forward_attention, backward_attention)

    def point(self, states: Tensor, mask: Tensor) -> Tensor:
        return self.pointer(states, mask)

    def _match_input(self, text: Text) -> Tensor:
        encoded = self.inner_dropout(text.encoded)
        return torch.cat([encoded, text.words], -1) if self.config.skip_connections else encoded.contiguous()
