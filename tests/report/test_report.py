import json
import re

import pytest

from hf_mpcn import QuestionAnsweringPipeline
from hf_mpcn.cli import main
from hf_mpcn.data.rows import GoldAnswer, Row
from hf_mpcn.report.analyses import judge, marked_passage, summarize, worst_errors
from hf_mpcn.report.attention import COLUMNS, read_attention
from hf_mpcn.report.curves import training_curves
from hf_mpcn.report.groups import band, question_type, reading_grade
from tests.helpers.pipeline_models import random_pipeline
from tests.helpers.samples import ARTICLES, ROWS, write_rows

CONTEXT = "Bees visit the old orchard in April."
HOSTILE = "<script>alert(1)</script> $x^$ {{ 7 * 7 }} 京都"
LOG = [
    {"step": 5, "loss": 9.0, "grad_norm": 2.0},
    {"step": 10, "loss": 7.0, "grad_norm": float("nan")},
    {"step": 10, "eval_loss": 8.0, "eval_f1": 40.0, "eval_exact_match": 30.0},
    {"step": 10, "train_loss": 8.0},
]


def outcome(question, golds, predicted, score=0.5, context=CONTEXT):
    row = Row(question, "", question, context, tuple(GoldAnswer(gold, context.index(gold)) for gold in golds))
    start = context.index(predicted)
    return judge(row, {"answer": predicted, "score": score, "start": start, "end": start + len(predicted)})


OUTCOMES = [
    outcome("When do they visit?", ["in April", "April"], "April"),
    outcome("What do they visit?", ["old orchard"], "orchard"),
    outcome("Who visits?", ["Bees"], "", score=0.2),
    outcome("Who left?", [], "Bees", score=0.9),
]


@pytest.fixture
def report(tmp_path):
    pytest.importorskip("matplotlib")

    def report(rows, *flags):
        data, page, numbers = write_rows(tmp_path / "rows.jsonl", rows), tmp_path / "page.html", tmp_path / "n.json"
        arguments = ["report", data, "--model", tmp_path / "model", "--output", page, "--json", numbers, *flags]
        assert main(list(map(str, arguments))) == 0
        return page.read_text("utf-8"), json.loads(numbers.read_text())

    return report


def test_question_types():
    types = {
        "In what year did it open?": "what year",
        "What island is it?": "what (other)",
        "HOW MANY cars?": "how many",
        "To whom was it sold, and when?": "who",
        "Name the whole show.": "other",
    }
    assert {question: question_type(question) for question in types} == types


def test_bands_and_grade():
    assert [band(value, (5, 6, 10))[1] for value in (4, 5, 6, 9, 10)] == ["up to 4", "5", "6-9", "6-9", "10+"]
    # 4 words, 2 sentences and 18 letters are 50 sentences and 450 letters in 100 words.
    assert reading_grade("Bees visit. Pears fall.") == pytest.approx(0.0588 * 450 - 0.296 * 50 - 15.8)


def test_summary_by_hand():
    summary = summarize(OUTCOMES)
    assert (summary["exact_match"], summary["f1"]) == pytest.approx((25, 100 * (1 + 2 / 3) / 4))
    assert summary["boundaries"] == pytest.approx({"start": 100 / 3, "end": 200 / 3, "both": 100 / 3, "total": 3})
    assert summary["by_question_type"]["who"] == {"exact_match": 0, "f1": 0, "total": 2}
    totals = {name: group["total"] for name, group in summary["by_answer_length"].items()}
    assert list(totals.items()) == [("no answer", 1), ("1", 1), ("2", 2)]
    assert summary["lengths"]["passage"] == {"total": 1, "mean": 7, "median": 7, "max": 7}


def test_worst_errors_are_the_surest_of_the_lowest():
    assert [error.row.id for error in worst_errors(OUTCOMES)] == ["Who left?", "Who visits?", "What do they visit?"]


def test_overlapping_spans_are_both_marked_and_long_text_is_shortened():
    segments = marked_passage(outcome("Where?", ["old orchard"], "orchard in", context="far " * 500 + CONTEXT))
    assert segments[1:-1] == [("old ", True, False), ("orchard", True, True), (" in", False, True)]
    assert segments[0].text.startswith(" […] far") and segments[0].text.endswith("visit the ")


def test_training_curves(tmp_path, caplog):
    assert training_curves(str(tmp_path)) == {}
    (tmp_path / "trainer_state.json").write_text(json.dumps({"log_history": LOG}))
    assert training_curves(str(tmp_path))["Loss"] == {"training": [(5, 9), (10, 7)], "held out": [(10, 8)]}
    (tmp_path / "trainer_state.json").write_text("{")
    assert training_curves(str(tmp_path)) == {} and "not a Trainer's log" in caplog.text


def test_attention_is_read_around_the_answer_in_a_long_passage(reader):
    model, tokenizer = reader
    model.config.piece_overlap, model.config.piece_len = 10, 60
    filler = [ARTICLES["Ferry"][0]] * 4
    long = outcome("Who visits?", ["Bees"], "old orchard", context=" ".join([*filler, CONTEXT, *filler]))
    found = read_attention(QuestionAnsweringPipeline(model, tokenizer, device="cpu"), long)
    assert found.question == ["who", "visits", "?"]
    assert [word for word, picked in zip(found.passage, found.in_answer, strict=True) if picked] == ["old", "orchard"]
    first, second = found.maps.values()
    assert first.shape == second.shape == (3, COLUMNS) and first.sum(0) == pytest.approx(1, abs=1e-5)


def test_a_readers_page_is_whole_and_keeps_users_text_as_text(report, reader, tmp_path):
    QuestionAnsweringPipeline(*reader).save_pretrained(tmp_path / "model")
    (tmp_path / "model" / "trainer_state.json").write_text(json.dumps({"log_history": LOG}))
    hostile = {"id": "<script>", "question": f"What is {HOSTILE}?", "context": HOSTILE, "answers": ["<script>"]}
    page, numbers = report([hostile, ROWS[1], ROWS[0] | {"answers": []}, *ROWS[2:7]], "--limit", 4)
    assert (numbers["total"], numbers["NoAns_total"]) == (4, 1)
    assert "<script" not in page and "&lt;script&gt;alert(1)&lt;/script&gt; $x^$ {{ 7 * 7 }} 京都" in page
    assert page.count("<img") == 6 and 'class="heat"' in page
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)', page))
    assert str(tmp_path) not in page


def test_a_transformers_page_on_one_unanswerable_question(report, tmp_path):
    random_pipeline("bert").save_pretrained(tmp_path / "model")
    page, numbers = report([ROWS[0] | {"answers": []}])
    assert numbers["boundaries"] is None and "answer" not in numbers["lengths"]
    assert "no training curves" in page and 'class="heat"' not in page


def test_the_page_and_the_numbers_need_different_files(tmp_path, capsys):
    pytest.importorskip("matplotlib")
    output = str(tmp_path / "page.html")
    assert main(["report", str(write_rows(tmp_path / "rows.jsonl")), "--output", output, "--json", output]) == 1
    assert "would overwrite" in capsys.readouterr().err


def test_a_limit_samples_the_whole_file_and_bad_rows_are_counted(report, tmp_path):
    random_pipeline("bert").save_pretrained(tmp_path / "model")
    rows = [{"question": f"{word}?", "context": "red", "answer": "blue"} for word in ["Who"] * 6 + ["When"] * 6]
    page, numbers = report([*rows, rows[0] | {"context": ""}], "--limit", 4)
    assert {name: group["total"] for name, group in numbers["by_question_type"].items()} == {"who": 2, "when": 2}
    assert numbers["skipped"] == 1 and "could not be scored: 1." in page
    assert (
        numbers["boundaries"] is None and '<mark class="gold' not in re.findall("<blockquote>.*?</block", page, re.S)[0]
    )
