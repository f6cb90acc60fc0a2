"""Each reader as a first implementation has it: packed sequences, a per-step loop and random batches.

The weights and the results are the reader's own. MPCN's matching stays a matrix product.
"""

import copy
import random
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from hf_mpcn import QuestionAnsweringPipeline
from hf_mpcn.data.rows import Row
from hf_mpcn.readers.layers import MaskedLSTM, lstm_step, masked_softmax
from hf_mpcn.readers.modeling_match_lstm import MatchDirection
from hf_mpcn.training import Features

from .measure import Sample, timed
from .setting import columns

BATCH_SIZE = 32


class PackedLSTM(MaskedLSTM):
    def forward(self, parts: Sequence[Tensor], mask: Tensor) -> Tensor:  # type: ignore[override]
        inputs = torch.cat([*parts, mask[:, :, None]], -1)
        packed = pack_padded_sequence(inputs, mask.sum(1), batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(nn.LSTM.forward(self, packed)[0], batch_first=True, total_length=mask.shape[1])[0]


class LoopedDirection(MatchDirection):
    def forward(
        self, passage: Tensor, passage_mask: Tensor, question: Tensor, question_mask: Tensor, reverse: bool
    ) -> Any:
        size, order = len(self.score), -1 if reverse else 1
        keys = linear(question, self.question[:size])
        query = (torch.cat([self.passage[:size], self.recurrent.T[:size]], 1), self.bias[:size])
        gates = (torch.cat([self.passage[size:], self.question[size:], self.recurrent.T[size:]], 1), self.bias[size:])
        hidden = cell = passage.new_zeros(len(passage), size)
        states = []
        for word, is_word in list(zip(passage.unbind(1), passage_mask.split(1, 1), strict=True))[::order]:
            scores = (keys + linear(torch.cat([word, hidden], -1), *query)[:, None]).tanh() @ self.score
            summary = (masked_softmax(scores, question_mask)[:, None] @ question)[:, 0]
            hidden, cell = lstm_step(linear(torch.cat([word, summary, hidden], -1), *gates), cell)
            hidden, cell = hidden * is_word, cell * is_word
            states.append(hidden)
        return torch.stack(states[::order], 1), None


class Textbook:
    def __init__(self, reader: QuestionAnsweringPipeline) -> None:
        self.model: Any = copy.deepcopy(reader.model)
        self.tokenizer: Any = reader.tokenizer
        for module in self.model.modules():
            module.__class__ = {MaskedLSTM: PackedLSTM, MatchDirection: LoopedDirection}.get(type(module), type(module))
        self.features = Features(self.model.config, self.tokenizer)  # type: ignore[arg-type]
        self.optimizer = torch.optim.Adam(weight for weight in self.model.parameters() if weight.requires_grad)

    def infer(self, rows: list[Row], batch_size: int = BATCH_SIZE) -> Sample:
        """The time a row of the model alone, on rows already tokenized."""
        parts = (rows[first : first + batch_size] for first in range(0, len(rows), batch_size))
        batches = [self.tokenizer(*columns(part), padding=True, return_tensors="pt") for part in parts]
        self.model.eval()
        with torch.inference_mode():
            return timed(lambda: [self.model(**batch) for batch in batches], len(rows))

    def train(self, rows: list[Row], arguments: dict[str, Any], batch_size: int, seed: int) -> Sample:
        """The time a real passage token of one step, on random rows within the caps of a recipe's `arguments`."""
        caps = map(arguments.get, ("max_train_passage_len", "max_train_question_len", "cut_long_questions"))
        features = self.features.for_training(random.Random(seed).sample(rows, 2 * batch_size), *caps)  # type: ignore[arg-type]
        batch = self.features(features[:batch_size])
        self.model.train()

        def step() -> None:
            self.model(**batch).loss.backward()
            self.optimizer.step()
            self.optimizer.zero_grad()

        return timed(step, passage_tokens(batch))


def passage_tokens(batch: dict[str, Tensor]) -> int:
    """Without padding and the last [SEP]."""
    return int((batch["token_type_ids"] * batch["attention_mask"]).sum()) - len(batch["input_ids"])
