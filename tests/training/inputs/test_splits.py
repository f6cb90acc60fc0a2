import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_mpcn.data.rows import Row
from hf_mpcn.training import hold_out, parse_arguments
from hf_mpcn.training.inputs.splits import load_splits
from tests.helpers.samples import write_rows
from tests.helpers.training_runs import many_rows


@given(st.lists(st.tuples(st.sampled_from(["", "A", "B", "C", "D", "E"]), st.integers(0, 9)), min_size=1, max_size=80))
def test_holding_out_splits_no_passage_and_leaves_most_rows(places):
    rows = [Row(str(index), title, "?", f"{title}{passage}", ()) for index, (title, passage) in enumerate(places)]
    train, held_out = hold_out(rows, 0.05)
    assert sorted(train + held_out) == sorted(rows) and len(train) >= 0.75 * len(rows)
    assert not {row.context for row in train} & {row.context for row in held_out}


def test_whole_articles_are_held_out_before_the_rest_is_cut(tmp_path):
    file = str(write_rows(tmp_path / "rows.jsonl", many_rows(40)))
    flags = ["--train_file", file, "--validation_file", file, "--output_dir", str(tmp_path)]
    whole = load_splits(*parse_arguments(flags))
    assert len(whole.held_out) == 20 and not {row.title for row in whole.train} & {row.title for row in whole.held_out}
    cut = load_splits(*parse_arguments([*flags, "--max_train_samples=7", "--max_eval_samples=5"]))
    assert list(cut.counts().values()) == [7, 5, 5] and set(cut.held_out) < set(whole.held_out)


def test_a_table_of_mostly_blank_answers_is_pointed_out(tmp_path, caplog):
    for blanks in (1, 3):
        (file := tmp_path / f"{blanks}.csv").write_text("question,context,answer\n" + "Who?,Ann.,Ann\n" * 2)
        file.write_text(file.read_text() + "When?,Ann.,\n" * blanks)
        load_splits(*parse_arguments([f"--train_file={file}", "--output_dir=run"]))
        assert ("answers are blank" in caplog.text) == (blanks == 3)
    assert "3 of 5" in caplog.text


@pytest.mark.parametrize(("answered", "own", "warns"), [(6, 0, False), (2, 0, True), (6, 1, True)])
def test_a_wholly_blank_file_beside_more_answered_rows_is_not_pointed_out(tmp_path, caplog, answered, own, warns):
    header, row = "question,context,answer\n", "Who?,Ann.,Ann\n"
    (tmp_path / "a.csv").write_text(header + row * answered)
    (tmp_path / "b.csv").write_text(header + row * own + "When?,Ann.,\n" * 3)
    load_splits(
        *parse_arguments(["--train_file", str(tmp_path / "a.csv"), str(tmp_path / "b.csv"), "--output_dir=run"])
    )
    assert ("answers are blank" in caplog.text) == warns


def test_a_huge_article_is_not_held_out_for_the_sake_of_a_few_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("hf_mpcn.training.inputs.splits.MOST_HELD_OUT", 10)
    rows = [row | {"title": str(n // 100)} for n, row in enumerate(many_rows(50))]
    file = write_rows(tmp_path / "rows.jsonl", rows)
    assert 10 <= len(load_splits(*parse_arguments([f"--train_file={file}", "--output_dir=run"])).held_out) <= 20


def test_files_have_equal_shares_of_the_scored_rows(tmp_path):
    files = [str(write_rows(tmp_path / f"{count}.jsonl", many_rows(count))) for count in (200, 20, 80)]
    splits = load_splits(*parse_arguments(["--train_file", *files, "--max_eval_samples=50", "--output_dir=run"]))
    parts = {file.name: [row.id[0] for row in splits.held_out[file.rows]] for file in splits.held_out_files}
    assert parts == {"200": ["1"] * 20, "20": ["2"] * 10, "80": ["3"] * 20}
