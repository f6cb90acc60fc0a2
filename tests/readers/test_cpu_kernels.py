"""The CPU's fast paths against plain torch, and what happens where they do not work."""

import functools

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

import hf_mpcn
from hf_mpcn.readers import cpu_linear, cpu_match_kernel, match_recurrence
from hf_mpcn.readers.match_recurrence import plain_recurrence


@pytest.fixture
def probed_afresh(monkeypatch):
    for module, name in ((cpu_linear, "_onednn_works"), (match_recurrence, "_fastest_recurrence")):
        monkeypatch.setattr(module, name, functools.cache(getattr(module, name).__wrapped__))


@pytest.fixture
def onednn_calls(monkeypatch):
    """The calls that reach oneDNN, which is turned on whatever the processor."""
    if not cpu_linear._onednn_works():
        pytest.skip("this torch lacks the oneDNN operator")
    calls, operator = [], torch.ops.mkldnn._linear_pointwise
    monkeypatch.setattr(cpu_linear, "USE_ONEDNN", True)
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", lambda *given: calls.append(given) or operator(*given))
    return calls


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
    match_recurrence._fastest_recurrence(True)
    seen, forward = [], cpu_match_kernel._forward
    monkeypatch.setattr(cpu_match_kernel, "_forward", lambda *arguments: seen.append(forward(*arguments)))
    model, tokenizer = hf_mpcn.from_glove(hf_mpcn.MatchLSTMConfig(hidden_size=4), glove_file)
    model.to(dtype)(**tokenizer("Who?", "The bees.", return_tensors="pt"))
    assert len(seen) == calls


@pytest.mark.parametrize("layout", ["rows", "columns", "strided"])
def test_onednn_equals_torch(layout, onednn_calls):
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
    assert len(onednn_calls) == 3


def test_any_models_dense_layers_can_take_onednn(onednn_calls):
    layer, inputs = torch.nn.Linear(120, 130), torch.randn(9, 70, 120)
    with cpu_linear.FastDenseLayers():
        fast = layer(inputs).relu()
    assert len(onednn_calls) == 1
    assert_close(fast, layer(inputs).relu(), atol=1e-5, rtol=0)


@pytest.mark.parametrize("operator", [None, lambda one: one, lambda input, weight, *_: input @ weight.T])
def test_a_missing_or_changed_onednn_operator_is_not_used(operator, probed_afresh, monkeypatch):
    monkeypatch.setattr(cpu_linear, "USE_ONEDNN", True)
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", operator, raising=False)
    layer, inputs = cpu_linear.Linear(120, 130), torch.randn(9, 70, 120)
    assert_close(layer(inputs), inputs @ layer.weight.T + layer.bias)


@pytest.mark.parametrize("loop", ["_forward", "_backward"])
@pytest.mark.parametrize("error", [RuntimeError("LLVM IR parsing error"), EOFError("Ran out of input")])
def test_a_kernel_that_fails_to_compile_or_to_cache_costs_only_speed(
    loop, error, glove_file, probed_afresh, monkeypatch, caplog
):
    def fail(*_):
        raise error

    monkeypatch.setattr(cpu_match_kernel, loop, fail)
    model, tokenizer = hf_mpcn.from_glove(hf_mpcn.MatchLSTMConfig(hidden_size=4), glove_file)
    batch = tokenizer("Who?", "The bees.", return_tensors="pt")
    found = model(**batch).end_logits
    found.sum().backward()
    assert_close(found, model.double()(**batch).end_logits.float())
    assert caplog.text.count(str(error)) == 1
