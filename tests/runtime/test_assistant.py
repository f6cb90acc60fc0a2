import pickle

import pytest
import transformers

import hf_mpcn
from hf_mpcn.search.collection import READ_WHEN_ASSISTED, Collection
from tests.helpers.documents import TEXTS
from tests.helpers.pipeline_models import bert_tokenizer, random_pipeline, scripted

FILLER = "The sun is red. Japan is green. " * 60
LONG = f"🌞 {FILLER}Mia saw Tom.\n\n{FILLER}Kyoto left.  {FILLER}"


def assisted(large, helper):
    return transformers.pipeline("question-answering", large.model, tokenizer=large.tokenizer, assistant_model=helper)


def tokens_read(pipeline):
    return sum(rows * length for rows, length in pipeline.model.shapes)


def test_the_large_model_decides_among_the_sentences_that_the_small_one_finds():
    large, alone = scripted({"Tom": 9, "Kyoto": 8}), scripted({"Tom": 9, "Kyoto": 8})
    found = assisted(large, scripted({"Mia": 5, "left": 9}))(question="Who?", context=LONG, top_k=2)
    assert [(one["answer"], one["start"]) for one in found] == [(word, LONG.index(word)) for word in ("Tom", "Kyoto")]
    alone(question="Who?", context=LONG)
    assert tokens_read(large) < tokens_read(alone) / 10


def test_a_text_of_one_window_goes_to_the_large_model_whole():
    large, helper = random_pipeline("bert"), scripted({})
    assert assisted(large, helper)("Who?", FILLER[:400]) == large("Who?", FILLER[:400])
    assert not helper.model.shapes


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@pytest.mark.parametrize(
    "text", [LONG, "red green " * 900 + "Tom", "京都。" * 500], ids=["prose", "no stops", "no spaces"]
)
def test_every_kind_of_call_gives_spans_of_the_users_text(kind, text):
    qa = assisted(random_pipeline(kind), scripted({"Tom": 9, "left": 9}))
    rows = [{"question": "Who?", "context": context} for context in (text, "Mia left.", text)]
    alone = qa(rows[0], top_k=40)
    assert all(one["answer"] == text[one["start"] : one["end"]] and len(one["answer"]) < 200 for one in alone)
    best = [one["answer"] for one in qa(rows)]
    assert best == [one["answer"] for one in qa(iter(rows))] == [qa(row)["answer"] for row in rows]
    assert all(one["answer"] == text[one["start"] : one["end"]] for one in qa.rank("Who?", [text], top_k=3))


def test_no_answer_runs_across_what_was_left_out():
    qa = assisted(scripted({"Tom": 9, "Kyoto": 9}), scripted({"Tom": 9, "Kyoto": 9}))
    found = qa(question="Who?", context=LONG, top_k=3, max_answer_len=100)
    assert not any("Tom" in one["answer"] and "Kyoto" in one["answer"] for one in found)


def test_in_a_collection_the_large_model_reads_the_small_ones_best_passages():
    large = scripted({"Tom": 9})
    qa = assisted(large, hf_mpcn.BUNDLED_READER)
    texts = [*TEXTS, *(f"Crate {number} is red." for number in range(20)), "The keeper is called Tom."]
    assert qa.rank("What is the keeper called?", Collection(texts))[0]["answer"] == "Tom"
    assert sum(shape[0] for shape in large.model.shapes) == READ_WHEN_ASSISTED


def test_an_assisted_pipeline_pickles():
    qa = assisted(random_pipeline("bert"), hf_mpcn.BUNDLED_READER)
    assert pickle.loads(pickle.dumps(qa))("Who?", LONG) == qa("Who?", LONG)


def test_an_assistant_must_be_able_to_answer():
    with pytest.raises(TypeError, match="assistant_model must be"):
        assisted(scripted({}), bert_tokenizer())
