"""The shipped fast forms against the literal equations, and the kernel against the plain recurrence."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

import hf_mpcn
from hf_mpcn.readers import cpu_linear, cpu_match_kernel
from hf_mpcn.readers.match_recurrence import plain_recurrence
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


@settings(max_examples=40)
@given(
    lengths=st.lists(st.tuples(st.integers(0, 7), st.integers(0, 5)), min_size=1, max_size=14),
    size=st.sampled_from([1, 5, 8, 16, 23, 70]),
    scale=st.sampled_from([1.0, 8.0]),
    reverse=st.booleans(),
)
def test_kernel_equals_plain_recurrence(lengths, size, scale, reverse):
    torch.manual_seed(0)
    lengths, batch = torch.tensor(lengths), len(lengths)
    masks = torch.arange(7) < lengths[:, :1], torch.arange(5) < lengths[:, 1:]
    leaves = [
        torch.randn(batch, 7, 5 * size) * scale,
        torch.randn(batch, 5, 5 * size) * scale,
        torch.randn(size, 5 * size) / size**0.5,
        torch.randn(size) / size**0.5,
    ]
    upstream = torch.randn(batch, 7, size)
    results = []
    for recurrence, dtype in ((cpu_match_kernel.fused_recurrence, torch.float32), (plain_recurrence, torch.float64)):
        passage, question, recurrent, score = inputs = [leaf.to(dtype).clone().requires_grad_() for leaf in leaves]
        states, attention = recurrence(passage, masks[0], question, masks[1], recurrent, score, reverse)
        results.append([states, attention, *torch.autograd.grad(states, inputs, upstream.to(dtype))])
    assert_close(*results, atol=1e-4, rtol=1e-4, check_dtype=False)


def test_kernel_compiles_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])
    assert cpu_match_kernel._compiled(lambda number: number + 1)(1) == 2


def test_kernel_passes_nan_on():
    passage, mask = torch.full((1, 2, 15), torch.nan), torch.ones(1, 2, dtype=torch.bool)
    states, _ = cpu_match_kernel.fused_recurrence(passage, mask, passage, mask, torch.ones(3, 15), torch.ones(3), False)
    assert states.isnan().all()


@pytest.mark.parametrize(("dtype", "calls"), [(torch.float32, 2), (torch.float64, 0)])
def test_float32_on_a_cpu_takes_the_kernel(dtype, calls, glove_file, monkeypatch):
    seen, forward = [], cpu_match_kernel._forward
    monkeypatch.setattr(cpu_match_kernel, "_forward", lambda *arguments: seen.append(forward(*arguments)))
    model, tokenizer = hf_mpcn.from_glove(hf_mpcn.MatchLSTMConfig(hidden_size=4), glove_file)
    model.to(dtype)(**tokenizer("Who?", "The bees.", return_tensors="pt"))
    assert len(seen) == calls


@pytest.mark.parametrize("layout", ["rows", "columns", "strided"])
def test_large_products_equal_torchs(layout, monkeypatch):
    monkeypatch.setattr(cpu_linear, "USE_ONEDNN", cpu_linear.AVAILABLE)
    torch.manual_seed(0)
    left, bias = torch.randn(9, 70, 120, requires_grad=True), torch.randn(130, requires_grad=True)
    right = {
        "rows": torch.randn(120, 130),
        "columns": torch.randn(130, 120).T,
        "strided": torch.randn(120, 260)[:, ::2],
    }
    inputs, upstream = (left, right[layout].requires_grad_(), bias), torch.randn(9, 70, 130)
    outputs = cpu_linear.fast_linear(left, right[layout].T, bias), left @ right[layout] + bias
    assert_close(*([out, *torch.autograd.grad(out, inputs, upstream)] for out in outputs), atol=1e-3, rtol=1e-4)


@pytest.mark.skipif(not cpu_linear.AVAILABLE, reason="needs oneDNN")
def test_any_models_dense_layers_can_take_the_fast_product(monkeypatch):
    monkeypatch.setattr(cpu_linear, "USE_ONEDNN", True)
    layer, inputs = torch.nn.Linear(120, 130), torch.randn(9, 70, 120)
    with cpu_linear.FastDenseLayers(), torch.profiler.profile() as profile:
        fast = layer(inputs).relu()
    assert "mkldnn::_linear_pointwise" in [event.name for event in profile.events()]
    assert_close(fast, layer(inputs).relu(), atol=1e-5, rtol=0)
