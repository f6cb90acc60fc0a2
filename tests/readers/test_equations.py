"""The shipped fast forms against the literal equations, and the kernel against the plain recurrence."""

import pytest
import torch
from torch.testing import assert_close

import hf_mpcn
from tests.helpers import literal
from tests.helpers.samples import ROWS


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float64, 1e-10), (torch.float32, 1e-4)])
@pytest.mark.parametrize(
    ("config", "equations"),
    [
        (hf_mpcn.MPCNConfig(hidden_size=6, num_perspectives=3), literal.mpcn),
        (hf_mpcn.MatchLSTMConfig(hidden_size=6), literal.match_lstm),
    ],
    ids=["mpcn", "match_lstm"],
)
def test_logits_loss_and_gradients_are_the_papers(config, equations, dtype, tolerance, glove_file):
    torch.manual_seed(0)
    model, tokenizer = hf_mpcn.from_glove(config, glove_file)
    weights = {name: weight.detach().double().requires_grad_() for name, weight in model.named_parameters()}
    pairs = [(ROWS[0]["question"], "The pears ripen."), ("Who?", ROWS[3]["context"]), ("When is the ferry?", "at dawn")]
    batch = tokenizer(*map(list, zip(*pairs, strict=True)), padding=True, return_tensors="pt")
    firsts = (batch["attention_mask"] - batch["token_type_ids"]).sum(1)
    output = model.to(dtype)(**batch, start_positions=firsts, end_positions=firsts + 1)
    output.loss.backward()

    loss = 0
    for row, pair in enumerate(pairs):
        vectors = [list(weights["embeddings.weight"][tokenizer.encode(text)[1:-1]]) for text in pair]
        start, end = equations(*vectors, weights)
        passage = slice(firsts[row], firsts[row] + len(start))
        assert_close(output.start_logits[row, passage].double(), start, atol=tolerance, rtol=0)
        assert_close(output.end_logits[row, passage].double(), end, atol=tolerance, rtol=0)
        loss = loss - (start.log_softmax(0)[0] + end.log_softmax(0)[1]) / len(pairs)
    loss.backward()
    assert_close(output.loss.double(), loss, atol=tolerance, rtol=0)
    for name, weight in model.named_parameters():
        if name != "embeddings.weight":
            assert_close(weight.grad.double(), weights[name].grad, atol=tolerance, rtol=0, msg=name)


@pytest.mark.parametrize(
    ("model", "config", "millions"),
    [
        (hf_mpcn.MPCNForQuestionAnswering, hf_mpcn.MPCNConfig, 0.32),
        (hf_mpcn.MatchLSTMForQuestionAnswering, hf_mpcn.MatchLSTMConfig, 1.79),
    ],
)
def test_default_size_is_the_papers(model, config, millions):
    assert round(model(config(vocab_size=9)).num_parameters(only_trainable=True) / 1e6, 2) == millions
