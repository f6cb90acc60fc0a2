"""`hf-mpcn train`, from a table to a model that answers."""

import csv

import pytest
import torch
from transformers import AutoModelForQuestionAnswering, pipeline

import hf_mpcn
from benchmarks.fine_tuning_forms import form_rows
from hf_mpcn.cli import main
from tests.helpers.pipeline_models import random_pipeline
from tests.helpers.samples import ARTICLES, ROWS, write_rows
from tests.helpers.training_runs import assert_pipeline_agrees, many_rows, read, weights


@pytest.fixture
def train(tmp_path, capsys):
    """Runs the command into `tmp_path / "run"`, and returns its status and what it printed."""

    def run(*words):
        threads = torch.get_num_threads()
        status = main(["train", *map(str, words), "--output", str(tmp_path / "run"), "--num_threads=1"])
        torch.set_num_threads(threads)
        return status, capsys.readouterr()

    return run


def write_table(path, rows, header=("question", "context", "answer"), encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file).writerows([header, *rows])
    return path


def test_answered_forms_teach_forms_and_leave_abstaining_alone(train, tmp_path):
    rows = [(row.question, row.context, row.answers[0].text) for row in form_rows(81, seed=1)]
    rows.append(("Who signed?", "A note.", "nobody in it"))
    table = write_table(tmp_path / "forms.csv", rows, ("question", "Body", "Label"), "cp1252")
    status, printed = train(table, "--columns=context=Body,answer=Label", "--encoding=cp1252")
    assert status == 0 and "nobody in it" in printed.err and "'loss'" not in printed.out
    assert "Bad rows skipped: 1." in (tmp_path / "run/README.md").read_text()
    tuning = read(tmp_path / "run", "run")["fine_tuning"]
    assert f"{tuning['held_out']} held-out rows" in printed.out and f"{tuning['after']['f1']:.2f}" in printed.out

    fresh = form_rows(100, seed=2)
    wrong = [row | {"context": text} for row in ROWS for text, _ in ARTICLES.values() if text != row["context"]]
    exact, refused = [], []
    for model in (hf_mpcn.BUNDLED_READER, tmp_path / "run"):
        qa = pipeline("question-answering", model=model)
        found = qa([{"question": row.question, "context": row.context} for row in fresh])
        exact.append(sum(answer["answer"] == row.answers[0].text for row, answer in zip(fresh, found, strict=True)))
        refused.append(sum(not answer["answer"] for answer in qa(wrong, handle_impossible_answer=True)))
    assert exact[1] > exact[0] and refused[1] >= refused[0] - 2 > 20


def test_a_long_answer_across_a_blank_line_comes_back(train, tmp_path):
    answer = "unplug the kettle, empty it, fill it with vinegar and leave it for an hour.\n\nThen rinse it well, twice"
    row = ("How do I descale it?", f"Scale is harmless. To remove it, {answer}. The lid is loose.", answer)
    assert train(write_table(tmp_path / "one.csv", [row]))[0] == 0
    assert pipeline("question-answering", model=tmp_path / "run")(question=row[0], context=row[1])["answer"] == answer


def test_rows_that_only_harm_leave_the_starting_weights(train, tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", many_rows(4))
    status, printed = train(rows, "--max_steps=2", "--learning_rate=1", "--warmup_steps=0", "--max-answer-len=33")
    assert status == 0 and "Nothing was gained" in printed.out
    assert read(tmp_path / "run", "config")["max_answer_len"] == 33
    start = AutoModelForQuestionAnswering.from_pretrained(hf_mpcn.BUNDLED_READER).state_dict()
    torch.testing.assert_close(weights(tmp_path / "run"), dict(start), atol=0, rtol=0)


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_a_transformer_learns_answers_and_blanks_in_several_windows(kind, train, tmp_path):
    random_pipeline(kind).save_pretrained(tmp_path / "base")
    blank = {"question": "what", "context": "red green", "answers": {"text": [], "answer_start": []}}
    tom = {"question": "who", "context": "Mia saw Tom", "answers": {"text": ["Tom"], "answer_start": [8]}}
    rows = [
        row | {"id": str(number)}
        for number, row in enumerate([blank, tom, tom | {"context": "Mia saw Tom" + " ." * 400}])
    ]
    file = write_rows(tmp_path / "rows.jsonl", rows)
    flags = ["--held_out_share=0", "--learning_rate=0.05", "--max_blend=1", "--rehearsal_share=0.05", "--max_steps=40"]
    flags += ["--save_strategy=no", "--validation_file", file, "--gradient_checkpointing"]
    assert train(file, "--model", tmp_path / "base", *flags)[0] == 0
    assert read(tmp_path / "run", "run")["recipe"] == "fine-tune-transformer"
    assert read(tmp_path / "run", "eval_results")["eval_exact_match"] == 100
    assert_pipeline_agrees(tmp_path / "run", rows, handle_impossible_answer=True)


def test_a_recipe_for_a_new_reader_trains_one(train, glove_file, tmp_path):
    flags = ["--recipe=mpcn", "--glove", glove_file, "--config_overrides=hidden_size=8", "--max_steps=1"]
    status, printed = train(write_rows(tmp_path / "rows.jsonl", many_rows(4)), *flags)
    assert status == 0 and "Exact match" in printed.out and read(tmp_path / "run", "run")["base_model"] is None


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("DATA --learnin_rate 1", "unrecognized arguments: --learnin_rate"),
        ("--seed 3 DATA", "Give DATA right after"),
        ("DATA --model_name_or_path=x", "takes --model in place"),
        ("DATA --device tpu", "--device is tpu"),
        ("DATA --glove glove.6B.50d", "--glove would do nothing"),
    ],
)
def test_a_mistake_is_one_line_before_any_work(words, message, train, tmp_path):
    status, printed = train(*words.replace("DATA", str(write_rows(tmp_path / "rows.jsonl"))).split())
    assert status == 1 and message in printed.err and printed.err.count("\n") == 1
    assert not (tmp_path / "run").exists()
