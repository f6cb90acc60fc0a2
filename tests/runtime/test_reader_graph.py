import numpy as np
import pytest
import torch
from onnx import numpy_helper

import hf_mpcn
from hf_mpcn.readers import layers, modeling_reader, tokenization_glove
from hf_mpcn.readers.question_answering import QuestionAnsweringPipeline
from hf_mpcn.runtime import reader_graph
from hf_mpcn.runtime.answerer import ARCHITECTURE
from hf_mpcn.runtime.sessions import ReaderSession
from tests.helpers.samples import ROWS
from tests.helpers.variants import DROPOUT, MAIN_VARIANTS, OPTIONS, VARIANTS, build

PAIRS = [
    *((row["question"], row["context"]) for row in ROWS[::3]),
    ("Who", "Bees"),
    ("Is zzyzx the the ferry?", "The zzyzx ferry, the qwerty ferry."),
]


def both_logits(name, glove_file, int8):
    model, tokenizer = build(name, glove_file)
    with torch.no_grad():
        for parameter in model.parameters():  # biases and the unknown vector begin as zeros
            parameter += 0.1 * torch.randn_like(parameter)
        model.embeddings.weight[tokenization_glove.UNKNOWN_ID] = 0
    plain = QuestionAnsweringPipeline(model, tokenizer)
    windows = [window for example in plain.preprocess(PAIRS) for window in example.windows]
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    found = ReaderSession(model.config, weights, int8).read(windows, cores=2)
    return np.concatenate(found, 1), np.concatenate(plain.read(windows), 1)


@pytest.mark.parametrize("name", VARIANTS)
def test_the_graph_gives_torchs_logits(name, glove_file):
    np.testing.assert_allclose(*both_logits(name, glove_file, int8=False), atol=1e-4)


@pytest.mark.parametrize("name", MAIN_VARIANTS)
def test_int8_comes_close(name, glove_file):
    found, expected = both_logits(name, glove_file, int8=True)
    assert 0 < np.abs(found - expected).mean() < 0.05 * expected[expected > layers.MASKED].std()


@pytest.mark.parametrize("config", OPTIONS)
def test_the_graph_knows_every_config_field(config):
    """A new field needs its part in reader_graph.py, a variant that sets it, and its name in `ARCHITECTURE`."""
    outside_the_graph = {*DROPOUT, "max_answer_len", "answers_span_paragraphs"}
    assert config.field_types().keys() - outside_the_graph <= set(ARCHITECTURE)
    switches = {name for name, kind in config.field_types().items() if kind is bool} - outside_the_graph
    switches.remove("line_breaks")  # it changes the tokenizer alone
    assert switches <= OPTIONS[config].keys()


def test_the_constants_are_the_modeling_files():
    assert reader_graph.MASKED == layers.MASKED
    assert reader_graph.MATCH_SCALE == modeling_reader.MATCH_SCALE
    assert reader_graph.TABLE == modeling_reader.TABLE
    assert reader_graph.UNKNOWN_ID == tokenization_glove.UNKNOWN_ID


def test_no_pair_of_int8_products_can_overflow_16_bits():
    model = hf_mpcn.MPCNForQuestionAnswering.from_pretrained(hf_mpcn.BUNDLED_READER)
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    constants = map(numpy_helper.to_array, reader_graph.window_model(model.config, weights, True).graph.initializer)
    largest = max(np.abs(array.astype(int)).max() for array in constants if array.dtype == np.int8)
    assert 0 < 2 * 255 * largest <= np.iinfo(np.int16).max
