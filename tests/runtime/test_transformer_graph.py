import gc
import multiprocessing
import pickle

import numpy as np
import pytest
import torch
import transformers

import hf_mpcn
from hf_mpcn.runtime import transformer_graph
from hf_mpcn.runtime.graph import FLOAT, Graph
from hf_mpcn.runtime.pipeline import QuestionAnsweringPipeline
from hf_mpcn.runtime.sessions import Session
from hf_mpcn.runtime.transformer_int8 import quantize_products
from tests.helpers.samples import ROWS

PAIRS = [(row["question"], row["context"]) for row in ROWS[::3]]


def tiny_bert(vocab_size):
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    return transformers.BertForQuestionAnswering(transformers.BertConfig(vocab_size=vocab_size, **sizes)).eval()


def logits(pipeline):
    """Of several windows, and of one alone, which has all the cores."""
    calls = [pipeline.forward(pipeline.preprocess(pairs))["logits"] for pairs in (PAIRS, PAIRS[:1])]
    return np.concatenate([*calls[0], *calls[1]], 1)


@pytest.fixture(scope="module")
def tokenizer(glove_file):
    return hf_mpcn.from_glove(hf_mpcn.MPCNConfig(hidden_size=2), glove_file)[1]


@pytest.fixture(scope="module")
def graph(tokenizer):
    pipeline = QuestionAnsweringPipeline(tiny_bert(len(tokenizer)), tokenizer)
    assert pipeline.backend == "torch"
    return transformer_graph.export_transformer(pipeline.model, pipeline.encoder)


@pytest.fixture
def model(tokenizer):
    return tiny_bert(len(tokenizer))


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(transformer_graph, "_cache", lambda: tmp_path)
    return tmp_path


@pytest.fixture
def exports(graph, monkeypatch):
    """Counts the exports, which take seconds, and gives each the unchanged model's graph."""
    calls = []
    monkeypatch.setattr(transformer_graph, "export_transformer", lambda *_: calls.append(1) or graph.__deepcopy__())
    return calls


def test_float32_gives_torchs_logits_and_int8_comes_close(model, tokenizer, exports):
    expected, exact, rounded = (
        logits(QuestionAnsweringPipeline(model, tokenizer, backend=name)) for name in ("torch", "onnx", "onnx-int8")
    )
    np.testing.assert_allclose(exact, expected, atol=1e-5)
    assert 1e-5 < np.abs(rounded - expected).max() < 0.1 * expected.std()


def test_one_huge_channel_does_not_drown_the_others():
    rng = np.random.default_rng(0)
    states, matrix = rng.standard_normal((2, 64, 64), np.float32)
    states[:, 0], matrix[0] = 400, matrix[0] / 400
    builder = Graph()
    product = builder.model(logits=(builder.input("table", FLOAT, ["rows", 64]) @ matrix, FLOAT, ["rows", 64]))
    found = Session(quantize_products(product, {"table": states}).SerializeToString(), states).run({}, threads=1)
    assert 0 < np.std(found - states @ matrix) < 0.15 * np.std(states @ matrix)


def test_a_model_is_exported_once_for_its_weights(model, tokenizer, exports, cache):
    first = QuestionAnsweringPipeline(model, tokenizer, backend="onnx")
    QuestionAnsweringPipeline(tiny_bert(len(tokenizer)), tokenizer, backend="onnx")
    assert np.array_equal(logits(pickle.loads(pickle.dumps(first))), logits(first))
    assert len(exports) == 1
    next(cache.iterdir()).write_bytes(b"damaged")
    assert np.array_equal(logits(QuestionAnsweringPipeline(model, tokenizer, backend="onnx")), logits(first))
    assert len(exports) == 2
    model.bert.embeddings.LayerNorm.eps = 1.0
    logits(first)
    assert len(exports) == 3


def test_changed_weights_get_a_graph_of_their_own(model, tokenizer, exports, monkeypatch, cache):
    pipeline, plain = (QuestionAnsweringPipeline(model, tokenizer, backend=name) for name in ("onnx", "torch"))
    model.get_input_embeddings().weight.data.mul_(-2)
    np.testing.assert_allclose(logits(pipeline), logits(plain), atol=1e-5)
    assert len(exports) == 1
    monkeypatch.undo()
    monkeypatch.setattr(transformer_graph, "_cache", lambda: cache)
    monkeypatch.setattr(transformer_graph, "KEPT_GRAPHS", 1)
    model.qa_outputs.weight.data[0, 0] += 1
    np.testing.assert_allclose(logits(pipeline), logits(plain), atol=1e-5)
    assert len(list(cache.iterdir())) == 1


def test_a_cache_that_cannot_be_written_does_no_harm(model, tokenizer, exports, monkeypatch, cache):
    (cache / "file").touch()
    monkeypatch.setattr(transformer_graph, "_cache", lambda: cache / "file" / "graphs")
    assert QuestionAnsweringPipeline(model, tokenizer, backend="onnx-int8")(*PAIRS[0])["answer"]


def test_too_long_a_window_gets_one_clear_error(model, tokenizer, exports):
    with pytest.raises(ValueError, match=r"failed on 6\d\d tokens.*Lower max_seq_len"):
        QuestionAnsweringPipeline(model, tokenizer, backend="onnx")("Who?", "a " * 600, max_seq_len=1000)


def test_a_model_that_cannot_be_exported_gets_one_clear_error(tokenizer, model):
    class Branching(torch.nn.Linear):
        def forward(self, states):
            return super().forward(states if states.sum() > 0 else -states)

    model.qa_outputs = Branching(64, 2)
    with pytest.raises(ValueError, match=r"cannot run on ONNX Runtime \(.*\). Use backend='torch'"):
        QuestionAnsweringPipeline(model, tokenizer, backend="onnx")


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.parametrize("answers", [True, False])
def test_a_forked_child_may_answer_and_drop_the_pipeline(model, tokenizer, exports, answers):
    held, fork = [QuestionAnsweringPipeline(model, tokenizer, backend="onnx-int8")], multiprocessing.get_context("fork")
    expected = logits(held[0])

    def work():
        assert not answers or np.array_equal(logits(held[0]), expected)
        held.clear()
        gc.collect()

    child = fork.Process(target=work, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
