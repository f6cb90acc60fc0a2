import re
import runpy
import sys
from pathlib import Path

import pytest

from hf_mpcn.data.rows import read_rows
from hf_mpcn.generation.forms import form_rows
from hf_mpcn.generation.forms.kinds import load_kind
from hf_mpcn.generation.forms.layouts import LAYOUTS
from hf_mpcn.generation.forms.marks import mark, unmark
from hf_mpcn.generation.forms.templates import Draw, alternatives, shared_rules, spell_out

SCRIPT = Path(__file__).parents[2] / "examples" / "generate_forms.py"
ROWS = {split: list(form_rows(3000, split=split)) for split in LAYOUTS}
MANY = list(form_rows(30_000))


@pytest.mark.parametrize("split", LAYOUTS)
def test_the_loader_reads_the_scripts_rows_with_every_answer_in_place(split, tmp_path, monkeypatch):
    file = tmp_path / "forms.jsonl"
    monkeypatch.setattr(sys, "argv", ["script", "--output", str(file), "--rows", "3000", "--split", split])
    with pytest.raises(SystemExit, match=r"^0$"):
        runpy.run_path(str(SCRIPT), run_name="__main__")
    for loaded, row in zip(read_rows(file), ROWS[split], strict=True):
        assert (loaded.question, loaded.context) == (row["question"], row["context"])
        assert [tuple(answer) for answer in loaded.answers] == list(zip(*row["answers"].values(), strict=True))


def test_no_template_sign_reaches_a_row():
    for row in MANY:
        assert not re.search(r"[\x00-\x08¶¬⟦⟧¦]|\{[@%=!a-zA-Z]|ROLE'", row["context"])
        assert not re.search(r"[][{}|~<]|ROLE", row["as_written"])
        assert all(text and text == text.strip() for text in row["answers"]["text"])


def test_every_kind_has_answerable_and_unanswerable_questions():
    assert len({(row["kind"], bool(row["answers"]["text"])) for row in MANY}) == 2 * len(set(shared_rules()["kind"]))


def test_about_one_row_in_eight_is_unanswerable():
    assert sum(not row["answers"]["text"] for row in MANY) / len(MANY) == pytest.approx(1 / 8, abs=0.015)


def test_a_question_has_one_answer_on_its_page():
    answers = {}
    for row in MANY:
        assert answers.setdefault((row["title"], row["as_written"]), row["answers"]) == row["answers"]


def test_what_is_owed_is_the_balance_where_there_is_one_and_otherwise_the_total():
    found = set()
    for row in MANY:
        if row["layout"] == "colon" and re.match("How much (do I owe|is due|is owed)", row["as_written"]):
            balance = re.search(r"(?im)^(?:balance|amount) due: (?=\S)", row["context"])
            total = re.search(r"(?im)^total: (?=\S)", row["context"])
            if balance or (total and not re.search("(?i)balance|outstanding|owe|amount due|unpaid", row["context"])):
                assert row["answers"]["answer_start"] == [(balance or total).end()]
                found.add(bool(balance))
    assert found == {True, False}


def test_the_sender_is_the_name_without_the_address():
    checked = 0
    for row in MANY:
        header = re.match(r'From: "?([^\n"<:]+)"? <', row["context"])
        if header and re.fullmatch(r"Who sent the e-?mail\?", row["as_written"]):
            assert row["answers"]["text"] == [header[1]]
            checked += 1
    assert checked


def test_a_message_and_its_topic_share_no_field_by_accident():
    for name in {name for name in shared_rules()["kind"] if "+" in name}:
        frame, topic = (load_kind(part).fields for part in name.split("+"))
        assert {key.partition(".")[0] for key in frame.keys() & topic.keys()} <= {"customer", "account_id"}, name


def test_templates_choose_repeat_and_fill_shapes():
    assert alternatives("2*a|[b|c]\nd\\ne") == ["a", "a", "[b|c]", "d\ne"]
    assert spell_out("[due|pay[ment|]] date") == ["due date", "payment date", "pay date"]
    draw = Draw("seed")
    draw.rules = {"oil": ["lamp oil"], "lot": ["{=^-&###}"]}
    assert re.fullmatch(
        r"Lamp oil LAMP OIL ([A-Z]-\d{4}) \1 \{@price\}", draw.expand("{Oil} {OIL} {!lot} {!lot} {@price}")
    )


def test_marks_nest_and_the_first_place_of_a_value_counts():
    marked = mark("subject", f"Order {mark('order', 'A7')} is late") + f": {mark('order', 'A7')}"
    assert unmark(marked) == ("Order A7 is late: A7", {"order": (6, 8), "subject": (0, 16)})


def test_a_question_gets_the_value_beside_its_label_and_none_where_that_is_missing():
    found = set()
    for row in MANY:
        if row["layout"] == "colon" and row["as_written"] == "What is the sort code?":
            beside = re.findall(r"(?i)Sort code: ([-\d]+)", row["context"])
            assert row["answers"]["text"] == beside
            found.add(bool(beside))
    assert found == {True, False}


def test_the_splits_share_no_layout():
    names = {split: {row["layout"] for row in rows} for split, rows in ROWS.items()}
    assert names["train"].isdisjoint(names["test"])
    table = [("Item", "Price"), ("Lamp oil", "£4")]
    pages = {
        split: {layout(table) for group in layouts[:3] for layout in group.values()}
        for split, layouts in LAYOUTS.items()
    }
    assert pages["train"].isdisjoint(pages["test"])


def test_the_seed_decides_the_rows():
    assert list(form_rows(20)) == ROWS["train"][:20]
    assert {row["context"] for row in form_rows(20, seed=1)}.isdisjoint(row["context"] for row in ROWS["train"])


def test_marks_take_no_room_in_a_column():
    page = LAYOUTS["train"].lists["columns"]([("Item", "Price", "Qty"), ("Oil", mark("price", "£4"), mark("qty", "2"))])
    assert unmark(page) == ("Item   Price   Qty\nOil    £4      2", {"price": (26, 28), "qty": (34, 35)})


def test_what_is_owed_is_never_unanswerable_beside_a_total():
    refused = [row for row in MANY if not row["answers"]["text"] and re.search("owed|outstanding", row["as_written"])]
    assert not [row["id"] for row in refused if re.search(r"(?im)^total: \S", row["context"])]
