"""The reader inside the package."""

import socket
from pathlib import Path

import pytest
from transformers import AutoModelForQuestionAnswering, AutoTokenizer, pipeline

import hf_mpcn
from hf_mpcn.scoring import score_answer
from tests.helpers.everyday_questions import QUESTIONS, TEXTS


def exact_answers(found):
    return sum(score_answer(each["answer"], golds)[0] for each, (_, _, golds) in zip(found, QUESTIONS, strict=True))


def test_it_answers_everyday_questions_with_no_model_named_and_no_network(monkeypatch):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address) or [])
    ask, texts = pipeline("question-answering"), list(TEXTS)
    questions, contexts, _ = map(list, zip(*QUESTIONS, strict=True))
    assert exact_answers(ask(questions, contexts)) >= 35
    assert exact_answers(ask(questions, "\n\n".join(texts))) >= 35

    others = [texts[texts.index(context) - 1] for context in contexts]
    assert sum(not each["answer"] for each in ask(questions, others, handle_impossible_answer=True)) >= 38
    assert exact_answers(ask(questions, contexts, handle_impossible_answer=True)) >= 30
    assert not attempts


def test_it_gives_the_logits_of_its_release():
    model = AutoModelForQuestionAnswering.from_pretrained(hf_mpcn.BUNDLED_READER)
    tokenizer = AutoTokenizer.from_pretrained(hf_mpcn.BUNDLED_READER)
    output = model(**tokenizer("Who rang?", "Ada Okafor rang at 6.", return_tensors="pt"))
    starts = [5.082, -1.829, -7.588, -6.388, -9.37, -9.976, -8.454, -9.032]
    ends = [-4.198, -7.827, -6.044, 5.127, -4.24, -10.114, -3.912, -1.502]
    for logits, passage in ((output.start_logits, starts), (output.end_logits, ends)):
        assert logits[0].tolist() == pytest.approx([0, *[-1e4] * 4, *passage, -1e4], abs=2e-3)


def test_it_is_small_and_holds_no_code():
    files = list(Path(hf_mpcn.BUNDLED_READER).iterdir())
    assert sum(file.stat().st_size for file in files) <= 20_000_000
    assert {file.suffix for file in files} == {".json", ".md", ".safetensors"}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n"])
def test_it_reads_the_fields_of_a_form_and_refuses_one_that_is_absent(line_end):
    form = line_end.join(["Invoice no: BP-20931", "Date: 3 March 2026", "Bill to: Marrow Point Ferries", "Total: £410"])
    fields = {
        "What is the invoice number?": "BP-20931",
        "What is the date?": "3 March 2026",
        "Who is the customer?": "Marrow Point Ferries",
        "What is the phone number?": "",
    }
    found = pipeline("question-answering")(list(fields), form, handle_impossible_answer=True)
    assert [each["answer"] for each in found] == list(fields.values())
