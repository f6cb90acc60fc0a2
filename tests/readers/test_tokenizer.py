import json
import unicodedata

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

import hf_mpcn
from hf_mpcn import GloveTokenizer

TOKENIZER = GloveTokenizer.from_words(["do", "n't", "stop", "'s", '"', "##", "##s", "sep", "[", "]", "café"])


def words(text):
    offsets = TOKENIZER(text, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
    return [text[start:end] for start, end in offsets]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't stop", "Do n't stop"),
        ("It’s Zoë’s, isn’t it?", "It ’s Zoë ’s , is n’t it ?"),
        ("A jade-green door cost $1,200.50.", "A jade - green door cost $ 1,200.50 ."),
        ("The U.S. left at 4:30 in the 1990s", "The U.S. left at 4:30 in the 1990s"),
        ("the letter 's' and O'Neil", "the letter ' s ' and O ' Neil"),
        ("Kyoto(京都)/Japan", "Kyoto ( 京 都 ) / Japan"),
        ("\ufeff\n Zoë\u00a0 met\u200b Bo.", "Zoë met Bo ."),
    ],
)
def test_splits_as_glove_does(text, expected):
    assert words(text) == expected.split(" ")


@given(st.text(st.characters(categories=["L", "M", "N", "P", "S", "Z"]), max_size=30))
def test_offsets_cover_each_visible_character_once(text):
    text = unicodedata.normalize("NFC", text)
    assert "".join(words(text)) == "".join(text.split())


def test_case_and_curly_quotes_do_not_hide_a_word():
    assert TOKENIZER.tokenize("DON’T “Café” stops") == ["do", "n't", '"', "café", '"', "[UNK]"]


def test_a_word_is_known_in_either_normal_form():
    assert TOKENIZER.tokenize("cafe\u0301 café") == ["café", "café"]


def test_cased_words_keep_their_case():
    tokenizer = GloveTokenizer.from_words(["Rose", "rose"])
    assert tokenizer.tokenize("Rose rose ROSE") == ["Rose", "rose", "[UNK]"]


def test_word_pieces_are_used_only_on_request():
    assert GloveTokenizer.from_words(["stop", "##s"], word_pieces=True).tokenize("Stöps") == ["stop", "##s"]


def test_pairs_overflow_and_a_literal_sep():
    batch = TOKENIZER(
        "stop", "[SEP] do do", max_length=7, stride=1, truncation="only_second", return_overflowing_tokens=True
    )
    assert [" ".join(batch.tokens(window)) for window in range(2)] == [
        "[CLS] stop [SEP] [ sep ] [SEP]",
        "[CLS] stop [SEP] ] do do [SEP]",
    ]
    assert batch["token_type_ids"][0] == [0, 0, 0, 1, 1, 1, 1]


def test_the_saved_file_reads_alike_elsewhere_whatever_the_last_call(tmp_path):
    expected = TOKENIZER("Don't [SEP]", "stop " * 9)["input_ids"]
    TOKENIZER("stop " * 9, truncation=True, padding="max_length", max_length=4)
    TOKENIZER.save_pretrained(tmp_path)
    assert json.loads((tmp_path / "tokenizer.json").read_text())["truncation"] is None
    assert Tokenizer.from_file(str(tmp_path / "tokenizer.json")).encode("Don't [SEP]", "stop " * 9).ids == expected


def test_from_glove_gives_each_word_its_vector(tmp_path):
    (tmp_path / "vectors.txt").write_text("red 1 2\n[SEP] 9 9\ngreen 3 4\nblue 5 6\n")
    config = hf_mpcn.MPCNConfig()
    model, tokenizer = hf_mpcn.from_glove(config, tmp_path / "vectors.txt", max_words=3)
    vectors = model.embeddings(torch.tensor(tokenizer.encode("Green red blue")))
    assert vectors.tolist() == [[0, 0], [3, 4], [1, 2], [0, 0], [0, 0]]
    assert config == hf_mpcn.MPCNConfig()
