import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import BertConfig

from hf_mpcn import GloveTokenizer
from hf_mpcn.readers import pipeline_tokens
from hf_mpcn.readers.pipeline_windows import WindowEncoder, batches_by_length
from tests.helpers.pipeline_models import bert_tokenizer, reader_config, roberta_tokenizer

both_tokenizers = pytest.mark.parametrize("make", [bert_tokenizer, roberta_tokenizer])


@both_tokenizers
def test_a_batch_equals_the_tokenizers_own(make):
    tokenizer = make()
    questions, contexts = ["who saw Tom?", "what?"], ["Mia saw Tom.", "a sunflower, red and  green\n"]
    encoder = WindowEncoder(BertConfig(), tokenizer)
    batch = encoder.collate([example.windows[0] for example in encoder.encode(questions, contexts)])
    assert {name: tensor.tolist() for name, tensor in batch.items()} == tokenizer(questions, contexts, padding=True)


def test_a_tokenizer_that_pads_on_the_left_puts_the_passage_first_except_for_our_readers():
    tokenizer = bert_tokenizer(padding_side="left")
    for config, pair in [(BertConfig(), ("red blue", "who")), (reader_config(), ("who", "red blue"))]:
        encoder = WindowEncoder(config, tokenizer)
        batch = encoder.collate(encoder.encode(["who"], ["red blue"])[0].windows)
        assert {name: tensor[0].tolist() for name, tensor in batch.items()} == tokenizer(*pair)


@pytest.mark.parametrize("added", [[], ["Zebedee"]])
def test_the_shared_tokenizer_neither_changes_nor_matters(added):
    tokenizer = bert_tokenizer()
    tokenizer.add_tokens(added)
    expected = tokenizer("Zebedee saw Tom.", add_special_tokens=False)["input_ids"]
    tokenizer("red", truncation=True, max_length=3, padding="max_length")
    state = tokenizer.backend_tokenizer.to_str()
    encoder = pickle.loads(pickle.dumps(WindowEncoder(BertConfig(), tokenizer)))
    assert encoder.encode(["who"], ["Zebedee saw Tom."])[0].windows[0].tokens.tolist() == expected
    assert tokenizer.backend_tokenizer.to_str() == state


@both_tokenizers
@pytest.mark.parametrize("added", [[], ["Zebedee"]])
def test_special_tokens_in_text_are_plain_text(make, added):
    tokenizer = make()
    tokenizer.add_tokens(added)
    framing = {tokenizer.sep_token_id, tokenizer.cls_token_id, tokenizer.pad_token_id}
    encoder = WindowEncoder(BertConfig(), tokenizer)
    for each in (encoder, pickle.loads(pickle.dumps(encoder))):
        [example] = each.encode(["who"], ["[SEP] [CLS] [PAD] <s> </s> <pad>"])
        assert not framing & set(example.windows[0].tokens.tolist())


@both_tokenizers
@settings(max_examples=30)
@given(
    st.lists(st.tuples(st.sampled_from(["Tom", "sunflower", "é.", "京都"]), st.text(" \n\t", min_size=1, max_size=3)))
)
def test_cutting_a_text_into_chunks_changes_no_token(make, parts):
    text = "red " * 9 + "".join(word + gap for word, gap in parts)
    encoder = WindowEncoder(reader_config(), make())
    [whole] = encoder.encode(["who"], [text])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pipeline_tokens, "CHUNK_CHARACTERS", 13)
        patch.setattr(pipeline_tokens, "CALL_CHARACTERS", 40)
        [cut] = encoder.encode(["who"], [text])
    assert np.array_equal(cut.windows[0].tokens, whole.windows[0].tokens)
    assert np.array_equal(cut.offsets, whole.offsets)


def test_questions_on_one_passage_share_its_arrays():
    first, second = WindowEncoder(BertConfig(), bert_tokenizer()).encode(["who", "what"], ["red blue"] * 2)
    assert first.offsets is second.offsets


@pytest.mark.parametrize(
    ("config", "keywords", "expected"),
    [
        (BertConfig(), {}, [(0, 380), (252, 248)]),
        (BertConfig(max_position_embeddings=302), {"doc_stride": 0}, [(0, 296), (296, 204)]),
        (reader_config(), {}, [(0, 500)]),
        (reader_config(piece_len=300, piece_overlap=200), {}, [(0, 300), (100, 300), (200, 300)]),
        (reader_config(), {"max_seq_len": 404, "doc_stride": 10}, [(0, 400), (390, 110)]),
    ],
)
def test_window_sizes_follow_the_model_and_the_keywords(config, keywords, expected):
    [example] = WindowEncoder(config, bert_tokenizer()).encode(["who"], ["red " * 500], **keywords)
    assert [(window.first, len(window.tokens)) for window in example.windows] == expected


@pytest.mark.parametrize(("question", "position"), [("who " * 100, 7), ("\0", 3)])
def test_a_question_has_at_least_one_token_and_at_most_the_limit(question, position):
    [example] = WindowEncoder(BertConfig(), bert_tokenizer()).encode([question], ["red"], max_question_len=5)
    assert example.windows[0].position == position


def test_a_tokenizer_without_offsets_is_refused():
    with pytest.raises(ValueError, match=r"character offsets.*tokenizer\.json"):
        WindowEncoder(BertConfig(), object())


@given(st.lists(st.integers(1, 90)), st.integers(0, 200), st.none() | st.integers(1, 4))
def test_batches_hold_every_row_once_within_their_limits(lengths, budget, max_rows):
    batches = batches_by_length(lengths, budget, max_rows)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[index] for index in batch) <= budget
        assert len(batch) <= (max_rows or len(lengths))


@pytest.mark.parametrize("word_pieces", [False, True])
@pytest.mark.parametrize("words", [["a", "b", "##a", "'s", "."], ["A", "a", "B"]], ids=["lower", "cased"])
def test_the_shortcut_for_ascii_changes_no_token(words, word_pieces):
    tokenizer = GloveTokenizer.from_words(words, word_pieces)
    encoder = WindowEncoder(reader_config(), tokenizer).texts
    assert (encoder.lower_case is None) == ("A" in words)

    @given(st.lists(st.text("aAbB's. \t\r\n\x0b\x00\x7fé") | st.text(st.characters(codec="ascii"))))
    def check(texts):
        expected = [tokenizer.backend_tokenizer.encode(text, add_special_tokens=False) for text in texts]
        found = [(ids.tolist(), list(map(tuple, offsets.tolist()))) for ids, offsets in encoder.tokenize(texts)]
        assert found == [(encoding.ids, encoding.offsets) for encoding in expected]

    check()


def test_a_cased_vocabulary_without_common_words_keeps_its_case():
    encoder = WindowEncoder(reader_config(), GloveTokenizer.from_words(["Kyoto", "kyoto"]))
    assert encoder.encode(["who"], ["Kyoto kyoto"])[0].windows[0].tokens.tolist() == [4, 5]
