"""What the pipeline answers, mostly from scripted logits so that the right result needs no training."""

import math

import pytest

from hf_mpcn.readers import question_answering
from tests.helpers.pipeline_models import reader_config, scripted, spans


def test_a_span_in_two_windows_is_returned_once():
    pipe = scripted({"c": 20}, max_seq_len=8, doc_stride=2)
    answers = pipe("who", "a b c d e f", top_k=8)
    assert pipe.model.shapes not in ([], [(1, 10)])
    assert spans(answers)[0] == (4, 5)
    assert len(set(spans(answers))) == 8
    scores = [answer["score"] for answer in answers]
    assert scores == sorted(scores, reverse=True)
    assert 0.99 < sum(scores) <= 1


def test_a_tiny_passage_gives_exactly_its_spans():
    assert len(scripted({"red": 900})("who", "red green blue", top_k=20)) == 6


def test_equal_strings_at_different_places_keep_their_own_scores():
    answers = scripted({"Tom": 20}, max_answer_len=2)("who", "Mia saw Tom. Tom left.", top_k=2)
    assert sorted(spans(answers)) == [(8, 11), (13, 16)]
    assert [answer["score"] for answer in answers] == pytest.approx([0.25, 0.25])


def test_the_answer_is_never_in_the_question():
    assert scripted({"who": 30, "[SEP]": 30, "blue": 2})("who", "red green blue")["answer"] == "blue"


def test_text_without_spaces():
    answer = scripted({"Kyoto": 9})("what", "Kyoto(京都)/Japan")
    assert (answer["answer"], answer["start"], answer["end"]) == ("Kyoto", 0, 5)


@pytest.mark.parametrize(("context", "span"), [("\n Zoë  met  Bo.", (12, 14)), ("\n Zoe\u0308  met  Bo.", (13, 15))])
def test_offsets_do_not_drift(context, span):
    assert spans([scripted({"B": 9})("who", context)]) == [span]


@pytest.mark.parametrize(("words", "doc_stride"), [(14, 8), (14, None), (5, 8), (1, 12)])
def test_an_overlap_larger_than_the_room_says_what_to_change(words, doc_stride):
    with pytest.raises(ValueError, match="Raise max_seq_len, or lower doc_stride"):
        scripted({})("who " * words, "red " * 30, max_seq_len=16, doc_stride=doc_stride, max_question_len=64)


@pytest.mark.parametrize("doc_stride", range(8))
def test_no_word_is_skipped(doc_stride):
    letters = "abcdefghijklmnopqrst"
    pipe = scripted({"t": 9}, max_seq_len=12, doc_stride=doc_stride)
    assert pipe("who", " ".join(letters))["answer"] == "t"
    assert {answer["answer"] for answer in pipe("who", " ".join(letters), max_answer_len=1, top_k=99)} == set(letters)


def test_padding_is_never_chosen(monkeypatch):
    monkeypatch.setattr(question_answering, "batches_by_length", lambda *_, **__: [[0, 1]])
    pipe = scripted({"[PAD]": 99, "b": 1})
    assert spans(pipe("who", ["a b c", "a b c d e f g h i"])) == [(2, 3)] * 2
    assert pipe.model.shapes == [(2, 13)]


def test_windows_do_not_change_a_score_that_the_model_does_not_change():
    pipe, context = scripted({"Tom": 4, "[CLS]": 1}), "red " * 50 + "Tom " + "blue " * 50
    assert pipe("who", context, max_seq_len=20) == pipe("who", context)
    assert pipe("who", context)["score"] == pytest.approx((math.e**4 / (math.e**4 + math.e + 100)) ** 2)


def test_our_readers_take_a_long_passage_in_one_pass():
    pipe = scripted({}, reader_config())
    pipe("who", "red " * 2048)
    assert pipe.model.shapes == [(1, 2052)]


def test_the_empty_answer_competes_only_when_asked():
    pipe = scripted({"[CLS]": 20, "red": 1})
    assert pipe("who", "red blue")["answer"] == "red"
    answer = pipe("who", "red blue", handle_impossible_answer=True)
    assert answer == {"score": pytest.approx(1), "start": 0, "end": 0, "answer": ""}


def test_a_model_without_a_no_answer_logit_never_abstains():
    answers = scripted({"[CLS]": -1e4})("who", "red blue", handle_impossible_answer=True, top_k=9)
    assert sorted(answer["answer"] for answer in answers) == ["blue", "red", "red blue"]


def test_a_passage_that_the_tokenizer_drops_has_no_span():
    assert scripted({})("who", "\0\u200b") == {"score": 0, "start": 0, "end": 0, "answer": ""}
    assert scripted({})("who", "\0\u200b", top_k=2) == []


def test_rank_normalises_over_all_documents():
    pipe = scripted({"Tom": math.log(6), "Mia": math.log(2), "[CLS]": math.log(3)})
    answers = pipe.rank("who", ["Mia", "\0", "Tom", "red"], top_k=9, handle_impossible_answer=True)
    assert [(answer["answer"], answer["document"]) for answer in answers] == [
        ("Tom", 2),
        ("", None),
        ("Mia", 0),
        ("red", 3),
    ]
    assert [answer["score"] * 144 for answer in answers] == pytest.approx([36, 9, 4, 1])


def test_rank_of_one_document_is_the_ordinary_answer():
    pipe = scripted({"Tom": 3})
    expected = pipe("who", "Mia saw Tom.")
    assert pipe.rank("who", ["Mia saw Tom."]) == [expected | {"score": pytest.approx(expected["score"]), "document": 0}]
    assert pipe.rank("who", []) == []


@pytest.mark.parametrize("copy", ["{}", "{}\r\n", "{}\n\n{}", "blue\n\n{}"])
def test_copies_do_not_lower_a_ranked_score(copy):
    pipe, text = scripted({"Tom": 20}), "Mia saw Tom."
    best, second = pipe.rank("who", ["red", text, *[copy.replace("{}", text)] * 9], top_k=2)
    assert (best["answer"], best["document"], best["score"]) == ("Tom", 1, pytest.approx(1))
    assert second["answer"] != "Tom"


def test_rank_counts_skipped_copies_in_a_documents_index():
    assert scripted({"Tom": 9}).rank("who", ["red", "red", "Tom"])[0]["document"] == 2


def test_a_shift_moves_the_no_answer_logits_alone():
    call = {"handle_impossible_answer": True, "top_k": 4}
    shifted, same = scripted({"[CLS]": 3, "red": 2}, no_answer_shift=-2), scripted({"[CLS]": 1, "red": 2})
    assert shifted("who", "red blue", **call) == same("who", "red blue", **call)
    assert shifted.rank("who", ["red", "blue"], **call) == same.rank("who", ["red", "blue"], **call)
    assert shifted("who", "red blue", no_answer_shift=0, **call)[0]["answer"] == ""
    with pytest.raises(ValueError, match="no_answer_shift must be a number"):
        shifted("who", "red", no_answer_shift=math.nan)


@pytest.mark.parametrize(
    ("config", "greeting", "passage", "keywords", "read"),
    [
        (reader_config(), 200, 3000, {}, 201),
        (reader_config(), 30_000, 5, {}, 512),
        (reader_config(), 200, 5, {"max_question_len": 9}, 9),
        (None, 300, 5, {}, 301),
        (None, 300, 900, {}, 190),
        (None, 300, 900, {"doc_stride": 300}, 64),
    ],
)
def test_a_long_question_is_read_whole_or_keeps_its_end(config, greeting, passage, keywords, read):
    pipe = scripted({}, config)
    [example] = pipe.preprocess([("blue " * greeting + "who", "red " * passage)], **keywords)
    asked = pipe.tokenizer.convert_ids_to_tokens(example.windows[0].head[0, 1:-1].tolist())
    assert asked == ["blue"] * (read - 1) + ["who"]


@pytest.mark.parametrize("config", [None, reader_config()])
def test_keywords_that_would_exhaust_memory_are_refused_before_any_work(config):
    pipe = scripted({"red": 9}, config, max_seq_len=40_000)
    with pytest.raises(ValueError, match=r"limit of 4,096\. Lower max_seq_len"):
        pipe("who", "red " * 5000)
    assert not pipe.model.shapes
    assert pipe("who", "red blue")["answer"] == "red"
    with pytest.raises(ValueError, match="Lower top_k or max_answer_len"):
        pipe("who", "red " * 8000, max_seq_len=4000, top_k=10**6, max_answer_len=10**6)
