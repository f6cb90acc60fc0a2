import re
import runpy
import sys
from pathlib import Path

import pytest

from hf_mpcn.data.rows import read_rows
from hf_mpcn.generation.forms import form_rows
from hf_mpcn.generation.forms.layouts import LAYOUTS
from hf_mpcn.generation.forms.marks import mark, unmark
from hf_mpcn.generation.forms.templates import shared_rules

SCRIPT = Path(__file__).parents[2] / "examples" / "generate_forms.py"
ROWS = {split: list(form_rows(3000, split=split)) for split in LAYOUTS}


@pytest.mark.parametrize("split", LAYOUTS)
def test_the_loader_reads_the_scripts_rows_with_every_answer_in_place(split, tmp_path, monkeypatch):
    file = tmp_path / "forms.jsonl"
    monkeypatch.setattr(sys, "argv", ["script", "--output", str(file), "--rows", "3000", "--split", split])
    with pytest.raises(SystemExit, match=r"^0$"):
        runpy.run_path(str(SCRIPT), run_name="__main__")
    for loaded, row in zip(read_rows(file), ROWS[split], strict=True):
        assert (loaded.question, loaded.context) == (row["question"], row["context"])
        assert [tuple(answer) for answer in loaded.answers] == list(zip(*row["answers"].values(), strict=True))
        assert not re.search("[\x00-\x08]", loaded.context) and not re.search("[{}|]", loaded.question)


@pytest.mark.parametrize("split", LAYOUTS)
def test_every_kind_has_answerable_and_unanswerable_questions(split):
    assert len({(row["kind"], bool(row["answers"]["text"])) for row in ROWS[split]}) == 2 * len(
        set(shared_rules()["kind"])
    )


def test_a_question_gets_the_value_beside_its_label_and_none_where_that_is_missing():
    found = set()
    for row in form_rows(30_000):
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
