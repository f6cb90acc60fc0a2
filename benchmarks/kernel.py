"""Time Match-LSTM with its fused kernel and with the plain recurrence, on one core. It needs no data.

python -m benchmarks.kernel
"""

from functools import partial
from unittest import mock

import torch

from hf_mpcn import MatchLSTMConfig, MatchLSTMForQuestionAnswering
from hf_mpcn.readers import modeling_match_lstm
from hf_mpcn.readers.cpu_match_kernel import fused_recurrence
from hf_mpcn.readers.match_recurrence import plain_recurrence

from .measure import print_table, race, repeated

QUESTION, PASSAGE = 12, 140  # tokens, about SQuAD's means
ROUNDS = 7
JOBS = {"One question": (1, False), "A batch of 32": (32, False), "Forward and backward, 32 rows": (32, True)}


def run_model(model: torch.nn.Module, recurrence: object, rows: int, training: bool) -> None:
    halves = torch.tensor([0] * (QUESTION + 2) + [1] * (PASSAGE + 1)).expand(rows, -1)
    with mock.patch.object(modeling_match_lstm, "match_recurrence", recurrence), torch.set_grad_enabled(training):
        logits = model.train(training)(torch.randint(4, 1000, halves.shape), token_type_ids=halves).end_logits
        if training:
            logits.sum().backward()


def main() -> None:
    torch.set_num_threads(1)
    model, table = MatchLSTMForQuestionAnswering(MatchLSTMConfig(vocab_size=1000)), []
    for name, job in JOBS.items():
        contestants = {
            way: repeated(partial(run_model, model, way, *job)) for way in (plain_recurrence, fused_recurrence)
        }
        plain, fused = (1000 * sample.seconds for sample in race(contestants, ROUNDS).values())
        table.append((name, plain, fused, plain / fused))
    note = f"The paper's whole model on {QUESTION} and {PASSAGE} tokens. The median of {ROUNDS} rounds."
    print_table("The fused kernel", note, ["Job", "Plain, ms", "Fused, ms", "Times faster"], table)


if __name__ == "__main__":
    main()
