import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import BertConfig

from hf_mpcn.readers.pipeline_spans import SpanOptions, best_spans, find_answers
from hf_mpcn.readers.pipeline_windows import WindowEncoder
from tests.helpers.pipeline_models import bert_tokenizer, reader_config, roberta_tokenizer, spans

ENCODER = WindowEncoder(BertConfig(), bert_tokenizer())


def logits_for(window, passage, no_answer=0.0):
    """Equal start and end logits, with huge ones on the question, the separators and some padding."""
    row = np.full(len(window) + 3, 50.0, np.float32)
    row[0], row[window.position : window.position + len(passage)] = no_answer, passage
    return np.stack([row, row])


@given(st.integers(0, 1000), st.integers(1, 12), st.integers(1, 15), st.integers(1, 30), st.lists(st.integers(0, 12)))
def test_best_spans_equals_trying_every_span(seed, length, longest, count, stops):
    start, end = np.random.default_rng(seed).normal(size=(2, length))
    every = [(first, last) for first in range(length) for last in range(first, min(length, first + longest))]
    every = [(first, last) for first, last in every if not any(first < stop <= last for stop in stops)]
    every.sort(key=lambda span: -(start[span[0]] + end[span[1]]))
    _, firsts, lasts = best_spans(start, end, longest, count, stops)
    assert list(zip(firsts.tolist(), lasts.tolist(), strict=True)) == every[:count]


def test_a_score_is_the_product_of_two_softmaxes_over_the_passage_and_cls():
    [example] = ENCODER.encode(["who"], ["red blue"])
    logits = logits_for(example.windows[0], np.log([5, 2]), no_answer=math.log(3))
    [answers] = find_answers([example], [logits], SpanOptions(top_k=9, handle_impossible_answer=True))
    assert [answer["answer"] for answer in answers] == ["red", "red blue", "", "blue"]
    assert [answer["score"] for answer in answers] == pytest.approx([0.25, 0.1, 0.09, 0.04])


def test_pieces_of_one_word_add_up_only_when_aligned_to_words():
    [example] = ENCODER.encode(["who"], ["sunflower red"])  # sun ##flow ##er red
    logits = [logits_for(example.windows[0], np.log([1, 5, 2, 1]))]
    [[word]] = find_answers([example], logits, SpanOptions())
    [[piece]] = find_answers([example], logits, SpanOptions(align_to_words=False))
    assert (word["answer"], word["score"]) == ("sunflower", pytest.approx((1 + 25 + 4 + 5 + 2 + 10) / 100))
    assert (piece["answer"], piece["score"]) == ("flow", pytest.approx(0.25))


def test_top_k_is_filled_when_one_long_word_takes_every_candidate():
    [example] = ENCODER.encode(["who"], ["abcdefghijkl red blue"])
    [answers] = find_answers([example], [logits_for(example.windows[0], [9] * 12 + [2, 1])], SpanOptions(top_k=4))
    assert spans(answers) == [(0, 12), (0, 16), (0, 21), (13, 16)]


def test_each_token_takes_the_window_where_it_has_most_context():
    [example] = ENCODER.encode(["who"], ["a b c d e f g h"], max_seq_len=10, doc_stride=4)
    first, second = example.windows  # a to f, and c to h
    logits = [logits_for(first, [0, 0, 0, 5, 9, 9]), logits_for(second, [9, 9, 4, 0, 0, 0])]
    [answers] = find_answers([example], logits, SpanOptions(top_k=3))
    assert [answer["answer"] for answer in answers] == ["d", "d e", "e"]


@pytest.mark.parametrize(("no_answers", "expected"), [((9, 1), "d"), ((9, 5), "")])
def test_a_document_has_no_answer_only_if_no_window_has_one(no_answers, expected):
    [example] = ENCODER.encode(["who"], ["a b c d"], max_seq_len=6, doc_stride=0)
    logits = map(logits_for, example.windows, ([0, 0], [0, 3]), no_answers)
    [[answer]] = find_answers([example], logits, SpanOptions(handle_impossible_answer=True))
    assert answer["answer"] == expected


def test_answers_neither_begin_nor_end_with_whitespace():
    [example] = WindowEncoder(BertConfig(), roberta_tokenizer()).encode(["?"], ["\na  b\n"])
    [answers] = find_answers([example], [np.zeros((2, len(example.windows[0])))], SpanOptions(top_k=50))
    assert sorted(answer["answer"] for answer in answers) == ["a", "a  b", "b"]


def test_nan_logits_are_an_error():
    [example] = ENCODER.encode(["who"], ["red blue"])
    with pytest.raises(ValueError, match="NaN"):
        find_answers([example], [logits_for(example.windows[0], [0, math.nan])], SpanOptions())


def test_the_longest_answer_comes_from_the_model():
    configs = [BertConfig(), reader_config(max_answer_len=7), reader_config(), BertConfig(max_answer_len=40)]
    assert [SpanOptions.for_model(config).max_answer_len for config in configs] == [15, 7, 2048, 40]
    assert SpanOptions.for_model(configs[1], max_answer_len=3).max_answer_len == 3
