import logging

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers.processors import TemplateProcessing
from transformers import PretrainedConfig

from hf_mpcn.data.rows import GoldAnswer, Row
from hf_mpcn.training import Features
from hf_mpcn.training.inputs.features import token_span
from tests.helpers.pipeline_models import bert_tokenizer
from tests.helpers.variants import build


def row(context, answer, start, question="Who?"):
    return Row("id", "", question, context, (GoldAnswer(answer, start),))


@pytest.fixture
def features(reader, caplog):
    caplog.set_level(logging.INFO, "hf_mpcn")
    return Features(reader[0].config, reader[1])


@pytest.mark.parametrize(
    ("context", "answer", "start", "span", "widened"),
    [
        ("A jade-green door cost $40.", "gre", 7, (7, 12), 1),
        ("\n Zoë  met  Bo.", "Bo", 12, (12, 14), 0),
        ("\n Zoe\u0308  met  Bo.", "Bo", 13, (13, 15), 0),
        ("Red and green", " and ", 3, (4, 7), 0),
    ],
)
def test_answers_align_to_the_smallest_covering_span(features, caplog, context, answer, start, span, widened):
    rows = [row(context, answer, start)]
    (example,), (feature,) = features.encode(rows), features.for_training(rows)
    first, last = token_span(rows[0].answers[0], example)
    assert (example.offsets[first, 0], example.offsets[last, 1]) == span
    assert (feature["start_positions"], feature["end_positions"]) == (first + 4, last + 4)
    assert f"widened to whole tokens: {widened}." in caplog.text


def test_no_answer_is_labelled_where_each_model_scores_it():
    tokenizer = bert_tokenizer()
    tokenizer.backend_tokenizer.post_processor = TemplateProcessing(
        single="$A", pair="$A [SEP] $B [CLS]", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    tokenizer.padding_side = "left"  # as XLNet has it: the passage first, and [CLS] last
    features = Features(PretrainedConfig(), tokenizer)
    rows = [row("Mia saw Tom", "Mia", 0, "who"), Row("blank", "", "who", "red", ())]
    assert features(features.for_training(rows))["start_positions"].tolist() == [0, 3]


def test_caps_drop_or_cut_and_are_counted(features, caplog):
    rows = [row("a b c d", "a", 0), row("a b c", "a", 0, "a b c"), row("a b c", "a", 0, "a b")]
    assert len(features.for_training(rows, 3, 2)) == 1
    assert "1 for a long passage, 1 for a long question" in caplog.text
    cut = features(features.for_training(rows, 3, 2, cut_long_questions=True))["input_ids"]
    assert len(cut) == 2 and torch.equal(cut[0], cut[1])


@given(st.integers(0, 59), st.integers(1, 30), st.integers(1, 3))
def test_a_long_row_teaches_its_answer_and_only_a_few_empty_windows(glove_file, first, length, most):
    model, tokenizer = build("mpcn-no_answer", glove_file, piece_len=10, piece_overlap=4)
    words = sorted(filter(str.isalpha, tokenizer.get_vocab()))[:60]
    answer = " ".join(words[first : first + length])
    rows = [row(" ".join(words), answer, sum(len(word) + 1 for word in words[:first]))]
    features = Features(model.config, tokenizer)
    batch = features(features.for_training(rows, max_empty_windows=most))
    spans = zip(batch["input_ids"].tolist(), batch["start_positions"], batch["end_positions"], strict=True)
    taught = [" ".join(tokenizer.convert_ids_to_tokens(ids[start : end + 1])) for ids, start, end in spans]
    assert set(taught) == {answer, "[CLS]"} and taught.count("[CLS]") <= most
