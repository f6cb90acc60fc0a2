"""The pipeline around real architectures: tiny untrained transformers, and our readers."""

import json
from concurrent.futures import ThreadPoolExecutor
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

import pytest
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

import hf_mpcn
from tests.helpers.pipeline_models import random_pipeline, spans

QUESTION, CONTEXT = "who saw the sunflower?", "Mia saw a sunflower near Kyoto, but Tom left."
ODD = [
    "\ud800",
    "\udfff",
    "\0",
    "[SEP]",
    "[CLS]",
    "<s>",
    "</s>",
    " ",
    "\r\n",
    "e\u0308",
    "İ",
    "ﬁ",
    "👩‍👧",
    "\u200b",
    "Tom",
]
TEXTS = st.lists(st.sampled_from(ODD) | st.text(max_size=4), min_size=1, max_size=12).map("".join).filter(str.strip)

both_kinds = pytest.mark.parametrize("kind", ["bert", "roberta"])


def check_any_text(pipe):
    @settings(max_examples=40, deadline=None)
    @given(TEXTS, TEXTS, st.booleans())
    def check(question, context, align):
        answers = pipe(question, context, top_k=6, align_to_words=align, max_seq_len=20, max_question_len=4)
        assert all(answer["answer"] == context[answer["start"] : answer["end"]] != "" for answer in answers)
        assert len(set(spans(answers))) == len(answers)
        assert sum(answer["score"] for answer in answers) <= 1 + 1e-9

    check()


def check_threads_and_batches(pipe):
    contexts = [CONTEXT[: 9 + 5 * number] * (1 + number % 3) for number in range(8)]

    def ask(number):
        pipe.tokenizer(CONTEXT, truncation=True, max_length=5)  # a neighbour's use of the same tokenizer
        return pipe(QUESTION, contexts, max_seq_len=40 + number)

    expected = [ask(number) for number in range(8)]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(ask, range(8))) == expected
    alone = [pipe(QUESTION, context, max_seq_len=40)["score"] for context in contexts]
    assert alone == pytest.approx([answer["score"] for answer in expected[0]], abs=1e-5)


@both_kinds
@pytest.mark.parametrize("check", [check_any_text, check_threads_and_batches])
def test_transformers(kind, check):
    check(random_pipeline(kind))


@pytest.mark.parametrize("check", [check_any_text, check_threads_and_batches])
def test_our_readers(reader, check):
    check(transformers.pipeline("question-answering", model=reader[0], tokenizer=reader[1]))


@both_kinds
@pytest.mark.filterwarnings("ignore:__array__")
@pytest.mark.parametrize("align", [True, False])
def test_scores_equal_those_of_transformers_5_2(kind, align):
    spec = PathFinder.find_spec("transformers.pipelines.question_answering", transformers.pipelines.__path__)
    if spec is None:
        pytest.skip("needs transformers 5.2")
    stock = module_from_spec(spec)  # afresh, since our class has taken the place of its own
    spec.loader.exec_module(stock)
    ours = random_pipeline(kind)
    old = stock.QuestionAnsweringPipeline(ours.model, ours.tokenizer, device="cpu")
    call = {"question": QUESTION, "context": "sunflowerbed!Tom?Kyushu", "top_k": 3, "align_to_words": align}
    for abstain in (False, True):
        answers, expected = (pipe(**call, handle_impossible_answer=abstain) for pipe in (ours, old))
        assert spans(answers) == spans(expected)
        assert [answer["score"] for answer in answers] == pytest.approx([row["score"] for row in expected], rel=1e-4)


@both_kinds
def test_a_window_beyond_the_models_positions_says_what_to_change(kind):
    with pytest.raises(ValueError, match="Lower max_seq_len"):
        random_pipeline(kind)("who", "red " * 600, max_seq_len=600)


def test_a_model_without_a_span_head_is_refused():
    pipe = random_pipeline("bert")
    with pytest.raises(ValueError, match="BertModel returns no start_logits"):
        hf_mpcn.QuestionAnsweringPipeline(pipe.model.bert, pipe.tokenizer, device="cpu")("who", "red")


def test_saving_leaves_another_models_checkpoint_plain(tmp_path):
    pipe = random_pipeline("bert")
    pipe.save_pretrained(tmp_path)
    assert "custom_pipelines" not in json.loads((tmp_path / "config.json").read_text())
    assert not list(tmp_path.glob("*.py"))
    reloaded = transformers.pipeline("question-answering", model=str(tmp_path), local_files_only=True, device="cpu")
    assert type(reloaded) is hf_mpcn.QuestionAnsweringPipeline
    assert reloaded(QUESTION, CONTEXT) == pytest.approx(pipe(QUESTION, CONTEXT))


def test_the_evaluator_scores_a_saved_reader(reader, tmp_path):
    import evaluate
    from datasets import Dataset

    pipe = hf_mpcn.QuestionAnsweringPipeline(*reader)
    pipe.save_pretrained(tmp_path)
    golds = [pipe(QUESTION, CONTEXT)["answer"], "nowhere"]
    rows = [
        {"id": str(number), "question": QUESTION, "context": CONTEXT, "answers": {"text": [gold], "answer_start": [0]}}
        for number, gold in enumerate(golds)
    ]
    figures = evaluate.evaluator("question-answering").compute(
        str(tmp_path), Dataset.from_list(rows), metric=hf_mpcn.SquadMetric(), squad_v2_format=False
    )
    assert figures["exact_match"] == 50


def test_our_readers_stay_on_the_cpu_unless_asked(reader, monkeypatch):
    monkeypatch.setattr(transformers.pipelines.base, "is_torch_mps_available", lambda: True)
    assert transformers.pipeline("question-answering", model=reader[0], tokenizer=reader[1]).device.type == "cpu"
    assert hf_mpcn.QuestionAnsweringPipeline(*reader, device="meta").model.device.type == "meta"
