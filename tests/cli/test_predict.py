"""Tables out of `predict`, and bad rows in it and in `evaluate`."""

import datetime
import decimal
import json
import random
import tracemalloc

import openpyxl
import pyarrow.parquet
import pytest

from tests.helpers.commands import assert_refused, use_model
from tests.helpers.samples import write_rows
from tests.helpers.tables import read_table, write_csv, write_workbook

pytestmark = pytest.mark.usefixtures("finds_tom")

TABLES = ["out.csv", "out.tsv", "out.xlsx", "out.jsonl", "out.parquet"]
RESULTS = ["answer", "score", "start", "end", "error"]
ROW = {"question": "Who?", "context": "Mia saw Tom."}


@pytest.mark.parametrize("output", TABLES)
def test_the_users_columns_come_back_unchanged_and_a_bad_row_keeps_its_place(run, tmp_path, output):
    header = ["Note ", "Question", "Context", "Answer", "score", "predicted_score"]
    notes = ["=1+1", "007", " Zoë’s\t京\n", "#N/A", "1e5", "http://example.com"]
    rows = [[note, "Who?", " " if note == "007" else "Mia saw Tom.", "Mia", "a", "b"] for note in notes]
    result = run("predict", write_csv(tmp_path / "in.csv", [header, *rows]), "--output", output)
    assert result.status == 0 and "1 of 6 rows kept without an answer" in result.err and "row 3: " in result.err
    names, *written = read_table(tmp_path / output)
    assert names == [*header, "predicted_answer", "predicted_score_2", "start", "end", "error"]
    assert [row[:6] for row in written] == rows
    bad = written.pop(1)
    assert not any(bad[6:10]) and "'context' is empty" in bad[10]
    assert {(row[6], int(row[8]), int(row[9]), row[10] or None) for row in written} == {("Tom", 8, 11, None)}
    scores = [run("evaluate", "in.csv", "--json", *flags).out for flags in ([], ["--predictions", output])]
    assert scores[0] == scores[1]


def test_excel_opens_a_csv_file_as_utf_8(run, tmp_path):
    run("predict", "rows.jsonl", "--output", "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,title,question,context,answers,answer,")


def test_blank_repeated_and_extra_columns_survive(run, tmp_path):
    rows = [["", *ROW, "n", "n"], ["a", *ROW.values(), "b", "c"], ["d", *ROW.values(), "e", "f", "g"]]
    for output, names in {"out.csv": ["", *ROW, "n", "n", ""], "out.jsonl": None}.items():
        run("predict", write_csv(tmp_path / "in.csv", rows), "--output", output)
        header, first, second = read_table(tmp_path / output)
        assert header == [*(names or ["column_1", *ROW, "n", "n_5", "column_6"]), *RESULTS]
        assert (first[:5], second[:6]) == (rows[1], rows[2]) and "6 cells" in second[-1]


def test_parquet_keeps_its_types_and_any_format_takes_them(run, tmp_path):
    moment = datetime.datetime(2020, 1, 2, 3, 4, tzinfo=datetime.UTC)
    own = {"id": 2**62 + 1, "at": moment, "price": decimal.Decimal("1.50"), "tags": ["a"], "gap": float("nan")}
    table = pyarrow.Table.from_pylist([ROW | own]).append_column("small", pyarrow.array([1], "int8"))
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet")
    for output in TABLES:
        assert run("predict", "in.parquet", "--output", output).status == 0
        assert str(read_table(tmp_path / output)[1][2]) == str(2**62 + 1)
    written = pyarrow.parquet.read_table(tmp_path / "out.parquet").select(table.column_names)
    assert written.schema == table.schema and written.drop_columns("gap") == table.drop_columns("gap")


def test_json_rows_may_differ_in_fields_and_types(run, tmp_path):
    early = {"n": 1, "mixed": 1, "big": 2**60 + 1, "odd": "\ud83d\x07", "none": {}}
    write_rows(tmp_path / "in.jsonl", [ROW | early] * 600 + [ROW | {"n": 0.5, "mixed": "a", "big": 0.5, "late": [1]}])
    for output in TABLES:
        assert run("predict", "in.jsonl", "--output", output).status == 0
    header, first, *_, last = read_table(tmp_path / "out.parquet")
    assert header[2:8] == [*early, "late"]
    assert first[2:8] == [1, "1", str(2**60 + 1), "\\ud83d\x07", "{}", None]
    assert last[2:8] == [0.5, "a", "0.5", None, None, [1]]
    assert read_table(tmp_path / "out.jsonl")[1][2:7] == list(early.values())


def test_excel_cells_keep_their_values_and_formats(run, tmp_path):
    own = [(7, "000"), (0.1234, "0%"), (datetime.datetime(1990, 5, 3), "d mmm yy"), True]
    write_workbook(tmp_path / "in.xlsx", Rows=[[*"abcd", *ROW], [*own, *ROW.values()]])
    for output in ("out.xlsx", "out.csv", "out.parquet"):
        assert run("predict", "in.xlsx", "--output", output).status == 0
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.number_format) for cell in cells[:3]] == own[:3]
    assert read_table(tmp_path / "out.csv")[1][:4] == ["007", "0.1234", "1990-05-03", "True"]


def test_what_excel_cannot_hold_is_marked_or_refused(run, tmp_path, monkeypatch):
    write_rows(tmp_path / "in.jsonl", [ROW | {"note": "a" * 40_000}, ROW])
    assert "cut and marked in 'error': 1" in run("predict", "in.jsonl", "--output", "out.xlsx").err
    _, long, short = read_table(tmp_path / "out.xlsx")
    assert long[3] == "Tom" and "'note' is cut" in long[-1] and short[-1] is None
    monkeypatch.setattr("hf_mpcn.data.writing.EXCEL_ROWS", 2)
    assert_refused(run("predict", "in.jsonl", "--output", "out.xlsx"), "Write .csv or .parquet")


def test_official_json_loses_no_answer_and_invents_none(run, tmp_path):
    rows = [ROW | {"id": "a"}, ROW | {"id": "a", "context": "Mia left."}, ROW | {"question": ""}, ROW]
    result = run("predict", write_rows(tmp_path / "in.jsonl", rows), "--output", "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == {"a": "Tom", "a#2": "Mia", "row-4": "Tom"}
    assert "1 of 4 rows left out" in result.err and "earlier row's id" in result.err


def test_a_row_that_the_model_refuses_costs_no_other(run, tmp_path):
    rows = [ROW | {"answer": "Tom"}] * 5
    rows[3] = rows[3] | {"context": "a" * 20_000_001}
    run("predict", write_rows(tmp_path / "in.jsonl", rows), "--output", "out.json")
    assert list(json.loads((tmp_path / "out.json").read_text())) == ["row-1", "row-2", "row-3", "row-5"]
    result = run("evaluate", "in.jsonl", "--json")
    assert json.loads(result.out) == {"exact_match": 100, "f1": 100, "total": 4, "skipped": 1}
    assert "line 4: The context has 20,000,001 characters" in result.err


def test_a_model_that_refuses_everything_or_a_file_of_bad_rows_is_an_error(run, tmp_path, monkeypatch):
    def broken(*_, **__):
        raise ValueError("This model cannot work.")

    use_model(monkeypatch, lambda *_: broken)
    result = run("predict", "rows.jsonl", "--output", "out.csv")
    assert result.status == 1 and result.err.endswith("error: This model cannot work.\n")
    write_rows(tmp_path / "in.jsonl", [{"question": "Who?", "passage": "Tom"}] * 2)
    assert_refused(run("predict", "in.jsonl", "--output", "out.csv"), "--columns context=NAME")
    assert not (tmp_path / "out.csv").exists()


def test_evaluate_needs_no_offsets_and_counts_what_it_cannot_score(run, tmp_path):
    answers = [{"answer": "tom!"}, {"answer": "Tom", "answer_start": "soon"}, {"answer": "Tom Lee"}, {"answer": True}]
    write_rows(tmp_path / "in.jsonl", [ROW | answer | {"id": "a"} for answer in answers])
    (tmp_path / "theirs.json").write_text('{"a": "Tom"}')
    for flags in ([], ["--predictions", "theirs.json"]):
        result = run("evaluate", "in.jsonl", *flags)
        assert [line.split() for line in result.out.splitlines()[1:]] == [
            ["All", "66.67", "88.89", "3"],
            ["Not", "scored", "1"],
        ]
        assert "line 4 (id a): 'answer' must be text" in result.err and "lacks the answer: 2" in result.err


@pytest.mark.parametrize("output", ["out.csv", "out.json"])
def test_memory_does_not_grow_with_the_rows(run, tmp_path, monkeypatch, output):
    found = {"answer": "a", "score": 1.0, "start": 0, "end": 1}
    use_model(monkeypatch, lambda *_: lambda rows, **_: [found] * len(rows))
    monkeypatch.setattr("hf_mpcn.data.answering._MAX_ROWS", 32)
    peaks = []
    for size in (300, 300, 3000):  # the first run imports
        write_csv(tmp_path / "in.csv", [["id", *ROW], *([f"{n:0200}", *ROW.values()] for n in range(size))])
        tracemalloc.start()
        assert run("predict", "in.csv", "--output", output).status == 0
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


def test_scoring_a_model_on_its_own_answers_is_pointed_out(run, tmp_path):
    for own, warned in [({"Label": "Mia"}, True), ({"answer": "Mia"}, False), ({"answers": ["Mia"]}, False)]:
        run("predict", write_rows(tmp_path / "in.jsonl", [ROW | own]), "--output", "out.csv")
        result = run("evaluate", "out.csv", "--json")
        assert ("the model's own" in result.err) == warned and json.loads(result.out)["f1"] == 100 * warned


@pytest.mark.parametrize("output", [*TABLES, "out.json"])
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_write_that_fails_is_one_line_and_leaves_nothing(run, tmp_path, output):
    resource = pytest.importorskip("resource")
    write_rows(tmp_path / "rows.jsonl", [ROW | {"id": random.Random(n).randbytes(300).hex()} for n in range(100)])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        result = run("predict", "rows.jsonl", "--output", output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert result.status == 1 and result.err.split("\n")[-2].startswith(f"error: Cannot write {output}: ")
    assert [path.name for path in tmp_path.iterdir()] == ["rows.jsonl"]
