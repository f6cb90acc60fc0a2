import json
import pickle
import time

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

import hf_mpcn
from hf_mpcn import GloveTokenizer, MPCNConfig
from hf_mpcn.glove import add_line_breaks
from hf_mpcn.readers import pipeline_tokens
from hf_mpcn.readers.pipeline_layout import GAP, LAYOUT_TOKENS, LINE, PARAGRAPH
from hf_mpcn.readers.pipeline_windows import WindowEncoder
from tests.helpers.pipeline_models import Scripted, spans

WORDS = ["a", "b", "ab", "e", "k", "##a", "##b", ".", "=", "'", "京", "’", "é"]
SPACES = " \t\r\n\v\f\x85\xa0\u2000\u2028\u2029\u3000"
ODD = "é\u0301\u0338İ\u212a京’—\0\x1c\x7f\u200b\ufeff🙂" + "".join(LAYOUT_TOKENS)
both_kinds = pytest.mark.parametrize("word_pieces", [False, True], ids=["words", "pieces"])


def tokenizer_of(word_pieces, line_breaks=True):
    return GloveTokenizer.from_words(WORDS, word_pieces, line_breaks)


@pytest.fixture
def vectors(tmp_path):
    (tmp_path / "vectors.txt").write_text(f"a 3 4\n{LINE} 9 9\nb 0 5\nc 50 0\n", encoding="utf-8")
    return tmp_path / "vectors.txt"


@both_kinds
@pytest.mark.parametrize(
    ("token", "runs"),
    [
        (LINE, ["\n", "\r\n", "\r", "\r\r\n", "  \n\t ", "\xa0\r\n  ", "\v", "\x85", "\u2028"]),
        (PARAGRAPH, ["\n\n", "\r\n\r\n", "\r\r", "\r \r ", " \n \t\n  ", "\n\n\n\n", "\f", " \n\f", "\u2029"]),
        (GAP, ["\t", "  ", " \t ", "\xa0 ", " " * 40]),
        (None, [" ", "\xa0", "\u3000"]),
    ],
)
def test_a_run_of_whitespace_is_one_token_but_none_at_either_end(word_pieces, token, runs):
    tokenizer = tokenizer_of(word_pieces)
    for run in runs:
        assert tokenizer.tokenize(f"{run}a{run}b{run}") == list(filter(None, ["a", token, "b"])), repr(run)
        assert tokenizer.tokenize(run) == []


@both_kinds
def test_all_else_is_tokenized_as_without_line_breaks(word_pieces):
    new, old = (tokenizer_of(word_pieces, switch).backend_tokenizer for switch in (True, False))

    @given(st.text("abAB.'= \t\n\r" + ODD))
    def check(text):
        found, expected = (
            list(zip(each.ids, each.offsets, strict=True)) for each in (new.encode(text), old.encode(text))
        )
        is_layout = [id_ >= old.get_vocab_size() for id_, _ in found]
        assert [token for token, layout in zip(found, is_layout, strict=True) if not layout] == expected
        assert all(text[a:b].isspace() for (_, (a, b)), layout in zip(found, is_layout, strict=True) if layout)

    check()


@both_kinds
@pytest.mark.parametrize("line_breaks", [False, True])
def test_the_pipelines_shortcuts_and_chunks_give_the_saved_files_tokens(
    word_pieces, line_breaks, tmp_path, monkeypatch
):
    tokenizer_of(word_pieces, line_breaks).save_pretrained(tmp_path)
    saved = Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    encoder = pickle.loads(pickle.dumps(WindowEncoder(MPCNConfig(), GloveTokenizer.from_pretrained(tmp_path)))).texts
    assert encoder.lower_case is not None
    assert (encoder.layout is not None, encoder.word_pieces is not None) == (line_breaks, word_pieces)
    monkeypatch.setattr(pipeline_tokens, "LOOKUP_CHARACTERS", 3)
    monkeypatch.setattr(pipeline_tokens, "CHUNK_CHARACTERS", 30)
    part = st.tuples(st.text("abAB.='" + ODD, max_size=4) | st.text("abB.", max_size=4), st.text(SPACES, max_size=3))
    text = st.lists(part, max_size=3).map(lambda parts: "".join(map("".join, parts)))

    @settings(max_examples=200)
    @given(st.lists(st.lists(text, max_size=6).map("a\n".join), max_size=3))
    def check(texts):
        expected = [saved.encode(text, add_special_tokens=False) for text in texts]
        found = [(ids.tolist(), list(map(tuple, offsets.tolist()))) for ids, offsets in encoder.tokenize(texts)]
        assert found == [(encoding.ids, encoding.offsets) for encoding in expected]
        assert list(encoder.ids(texts)) == [encoding.ids for encoding in expected]

    check()


@pytest.mark.parametrize("space", [" ", "\t", "\n", " \r"])
def test_a_long_run_is_one_token_in_linear_time(space):
    tokenizer, run = tokenizer_of(True), space * 100_000
    text, began = f"{run}a{run}b{run}", time.process_time()
    [(ids, _)] = WindowEncoder(MPCNConfig(), tokenizer).texts.tokenize([text])
    assert len(ids) == 3
    assert ids.tolist() == tokenizer.encode(text, add_special_tokens=False)
    assert time.process_time() - began < 10  # a quadratic search takes minutes


def test_the_layouts_vectors_are_last_fixed_and_of_a_typical_length(vectors):
    tables = []
    for seed in (0, 1):
        torch.manual_seed(seed)
        model, tokenizer = hf_mpcn.from_glove(MPCNConfig(line_breaks=True), vectors)
        tables.append(model.embeddings.weight)
    assert tokenizer.convert_ids_to_tokens(list(range(4, 10))) == ["a", "b", "c", *LAYOUT_TOKENS]
    assert torch.equal(*tables)
    assert tables[0][4:7].tolist() == [[3, 4], [0, 5], [50, 0]]
    assert tables[0][7:].norm(dim=1).tolist() == pytest.approx([5, 5, 5], rel=1e-3)
    assert len(tables[0][7:].unique(dim=0)) == 3


@pytest.mark.parametrize(("line_breaks", "format_version"), [(False, 1), (True, 3)])
def test_a_checkpoint_keeps_the_field_and_refuses_a_switch(line_breaks, format_version, vectors, tmp_path):
    for part in hf_mpcn.from_glove(MPCNConfig(line_breaks=line_breaks), vectors):
        part.save_pretrained(tmp_path)
    saved = json.loads((tmp_path / "config.json").read_text())
    assert saved["format_version"] == format_version
    config = AutoModelForQuestionAnswering.from_pretrained(tmp_path, line_breaks=line_breaks).config
    with pytest.raises(ValueError, match="`line_breaks` cannot be switched"):
        AutoModelForQuestionAnswering.from_pretrained(tmp_path, line_breaks=not line_breaks)
    with pytest.raises(ValueError, match="`line_breaks` cannot be switched"):
        config.with_fields(line_breaks=not line_breaks)
    edited = MPCNConfig(**saved | {"line_breaks": not line_breaks})
    with pytest.raises(ValueError, match=r"set it back in config\.json"):
        edited.check_tokenizer(AutoTokenizer.from_pretrained(tmp_path))


def scripted(peaks, **keywords):
    """A pipeline whose start and end logits are `peaks[token]` wherever that token stands, and 0 elsewhere."""
    tokenizer = tokenizer_of(True)
    table = torch.zeros(len(tokenizer))
    table[tokenizer.convert_tokens_to_ids(list(peaks))] = torch.tensor(list(peaks.values()), dtype=torch.float)
    config = MPCNConfig(line_breaks=True, vocab_size=len(tokenizer), piece_len=40, piece_overlap=8)
    model = Scripted(table.__getitem__, config)
    return hf_mpcn.QuestionAnsweringPipeline(model, tokenizer, device="cpu", backend="torch", **keywords)


@pytest.mark.parametrize("align_to_words", [False, True])
def test_no_answer_has_whitespace_at_an_edge_however_likely_that_is(align_to_words):
    qa, text = scripted(dict.fromkeys(LAYOUT_TOKENS, 9)), "\n a\tb \r\n e\n\n  k" + "\n\u200b" * 30
    found = qa("a", text, top_k=5, max_answer_len=3, align_to_words=align_to_words)
    assert len(found) == 5
    assert all("" != one["answer"] == text[one["start"] : one["end"]].strip() for one in found)


def test_answers_and_scores_are_the_same_for_any_line_end_or_indentation():
    qa = scripted({"a": 1, "b": 2, "e": 3, "k": 4.5, LINE: 5, PARAGRAPH: 6})
    found = [
        {" ".join(one["answer"].split()): one["score"] for one in qa("a", "a\nb\n\ne\nk".replace("\n", end), top_k=99)}
        for end in ("\n", "\r\n", "\r", "  \n\t")
    ]
    assert found[0].keys() == {"a", "b", "a b", "e", "k", "e k"}
    assert found == found[:1] * 4


def test_a_line_break_in_a_question_is_a_token():
    [example] = scripted({}).preprocess([("a\nb\n", "e")])
    assert tokenizer_of(True).convert_ids_to_tokens(example.windows[0].head[0].tolist())[1:-1] == ["a", LINE, "b"]


def test_copies_of_a_paragraph_count_once_wherever_they_stand():
    found = scripted({"k": 9}).rank("a", ["a\nk", "b\n\n\n  a\nk\n\ne", "a k\n"], top_k=2)
    assert found[0]["answer"] == "k" and found[0]["score"] > 0.99


def test_an_assistant_leaves_the_offsets_right():
    text = ("A b.\n\n" * 30 + "A k.\n\n") * 2 + "A b."
    qa = scripted({"k": 9, PARAGRAPH: 8}, assistant_model=scripted({"k": 9}))
    [example] = qa.preprocess([("a", text)])
    is_layout = example.windows[0].tokens >= len(WORDS) + 4
    assert len(example.offsets) < 40
    assert [text[start:end].isspace() for start, end in example.offsets] == is_layout.tolist()
    assert sorted(spans(qa("a", text, top_k=2, max_answer_len=1))) == [(182, 183), (368, 369)]


@pytest.mark.parametrize("word_pieces", [False, True])
def test_a_trained_reader_gains_the_tokens_and_reads_one_line_as_before(word_pieces, vectors):
    old = hf_mpcn.from_glove(MPCNConfig(hidden_size=4), vectors, word_pieces=word_pieces)
    old[0].embeddings.weight.data[1] = 0.5  # a trained vector for unknown words
    new = add_line_breaks(*old)
    before, after = (
        model.eval()(**tokenizer("Which?", " ".join([*WORDS, "qqq"]), return_tensors="pt")).start_logits.tolist()
        for model, tokenizer in (old, new)
    )
    assert after == before
    assert len(new[1].tokenize("a\nb")) == len(old[1].tokenize("a\nb")) + 1
    with pytest.raises(ValueError, match="already"):
        add_line_breaks(*new)
