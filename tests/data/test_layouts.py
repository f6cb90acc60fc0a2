"""Files as other tools write them, and bad rows among good ones."""

import datetime
import gzip
import json
import zipfile

import openpyxl
import pyarrow.parquet
import pytest

from hf_mpcn.data import files
from hf_mpcn.data.rows import GoldAnswer, even_sample, read_rows
from tests.helpers.tables import write_csv, write_workbook

QUESTION, CONTEXT = "When did the mill open?", "In 1871 Bo was born. The mill opened in 1871."
GOLD = (GoldAnswer("1871", 40),)
ROW = {"question": QUESTION, "context": CONTEXT}
SPAN = {"start": 40, "end": 44, "text": "1871", "labels": ["Answer"]}
HEADER = ["question", "context", "answer"]


def task(*annotations):
    return {"id": 1, "data": {"text": CONTEXT, "question": QUESTION}, "annotations": list(annotations)}


def mrqa():
    detected = [{"text": "1871", "char_spans": [[40, 43]]}]
    question = {"qid": "a", "question": QUESTION, "answers": ["the year 1871"], "detected_answers": detected}
    return [{"header": {"dataset": "Mills"}}, {"context": CONTEXT, "qas": [question]}]


JSON_FILES = {
    "Label Studio": ([[task({"result": [{"value": {"choices": ["ok"]}}, {"value": SPAN}]})]], GOLD),
    "Label Studio, nothing marked": (
        [[task({"result": []}, {"was_cancelled": True, "result": [{"value": SPAN}]})]],
        (),
    ),
    "Label Studio, short": ([[{"question": QUESTION, "text": CONTEXT, "answer": [SPAN], "annotator": 1}]], GOLD),
    "paragraphs": ([[{"context": CONTEXT, "qas": [{"question": QUESTION, "answers": [SPAN]}]}]], GOLD),
    "MRQA": (mrqa(), GOLD),
    "flattened": ([ROW | {"answers.text": ["1871"], "answers.answer_start": [40]}], GOLD),
    "impossible": ([ROW | {"answer": "1871", "is_impossible": True}], ()),
    "possible": ([ROW | {"answers": [SPAN], "is_impossible": False}], GOLD),
}


@pytest.mark.parametrize("name", JSON_FILES)
def test_layouts_of_json(tmp_path, name):
    values, answers = JSON_FILES[name]
    for indent in (None, 1):
        (tmp_path / "a.json").write_text("\n".join(json.dumps(value, indent=indent) for value in values))
        [row] = read_rows(tmp_path / "a.json")
        assert (row.question, row.context, row.answers) == (QUESTION, CONTEXT, answers)


def test_a_task_that_nobody_labelled_is_not_unanswerable(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([task()]))
    with pytest.raises(ValueError, match="no 'answer'"):
        read_rows(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("cells", "answers"),
    [
        ({"answer": json.dumps([SPAN])}, GOLD),
        ({"answers": "{'text': array(['1871'], dtype=object), 'answer_start': array([40], dtype=int32)}"}, GOLD),
        ({"answers": "{'text': array([], dtype=object), 'answer_start': array([], dtype=int32)}"}, ()),
        ({"answers.text": "['Bo' '1871']", "answers.answer_start": "[ 8 40]"}, (GoldAnswer("Bo", 8), *GOLD)),
        ({"answers": "[{'text': 'Bo'}\n {'text': '1871', 'answer_start': 40}]"}, (GoldAnswer("Bo", 8), *GOLD)),
        ({"answers": "[]"}, ()),
        ({"answer": "Bo", "answers": ""}, (GoldAnswer("Bo", 8),)),
        ({"answers": "", "answer": "Bo", "score": 1, "start": 8, "end": 10, "error": ""}, ()),
        ({"answer": "Bo", "Is Impossible": "TRUE"}, ()),
        ({"context": "See ['a'] here.", "answer": "['a']"}, (GoldAnswer("['a']", 4),)),
    ],
)
def test_answers_in_a_cell(tmp_path, cells, answers):
    row = ROW | cells
    assert read_rows(write_csv(tmp_path / "a.csv", [row, row.values()]))[0].answers == answers


def test_a_saved_data_set(tmp_path):
    import datasets

    split = datasets.Dataset.from_list([ROW | {"answers": {"text": ["1871"], "answer_start": [40]}}])
    datasets.DatasetDict(train=split, test=split).save_to_disk(tmp_path / "set")
    assert read_rows(tmp_path / "set" / "train")[0].answers == GOLD
    with pytest.raises(ValueError, match=r"splits train, test\. Choose one"):
        read_rows(tmp_path / "set")


def test_encodings(tmp_path):
    rows = [HEADER, ["Who?", "Zoë’s café", "Zoë"]]
    assert read_rows(write_csv(tmp_path / "a.txt", rows, "utf-16"))[0].context == "Zoë’s café"
    assert read_rows(write_csv(tmp_path / "a.csv", rows, "cp1252"), encoding="cp1252")[0].context == "Zoë’s café"


def test_named_columns_hide_those_with_the_fields_own_names(tmp_path):
    path = write_csv(tmp_path / "a.csv", [["question", "context", "Body, full", "answers", "Label"], "?xyxy"])
    for columns in ("context=body, full,answer=Label", {"context": "Body, full", "answer": "Label"}):
        assert read_rows(path, columns=columns)[0][3:5] == ("y", (GoldAnswer("y", 0),))


@pytest.mark.parametrize(
    "lines",
    [
        ['Who sang?\t"Hello, sang Bo.\tBo', 'How wide?\tIt is 12"\t12', "When?\tIn 1871.\t1871"],
        ['Who sang?\t"Hello," sang Bo.\tBo', "", 'Who left?\t"Hello, sang Bo.\tBo', "When?\tIn 1871.\t1871"],
        ['Who sang?\t"Hello, sang Bo.', "", 'How wide?\tIt is 12"\t12', "When?\tIn 1871.\t1871"],
    ],
)
def test_a_stray_quote_between_tabs_never_joins_rows(tmp_path, lines):
    (tmp_path / "a.tsv").write_text("\n".join(["\t".join(HEADER), *lines]))
    if lines[0].count("\t") < 2:
        with pytest.raises(ValueError, match="row 2: a quote opens"):
            read_rows(tmp_path / "a.tsv")
    else:
        assert [row.context for row in read_rows(tmp_path / "a.tsv")] == [line.split("\t")[1] for line in lines if line]


GOOD = 'Who?,"Ann,\nthen Bo.",Bo\n'


@pytest.mark.parametrize("bad", ["Who?,,Bo", "Who?,Ann,Bo", "Who?,Ann, Bo,Bo", 'Who?,"Bo,Bo', 'Who?,"Bo" left,Bo'])
def test_a_bad_row_is_skipped_and_named_as_a_spreadsheet_shows_it(tmp_path, caplog, bad):
    (tmp_path / "a.csv").write_text(f"My questions\n\nquestion,context,answer\n{GOOD * 30}\n{bad}\n{GOOD * 19}")
    rows = read_rows(tmp_path / "a.csv", skip_bad_rows=True)
    assert [row.context for row in rows] == ["Ann,\nthen Bo."] * 49
    assert "1 of 50 rows skipped" in caplog.text and "row 35: " in caplog.text


def test_over_two_percent_stop_it_and_five_are_shown(tmp_path):
    (tmp_path / "a.csv").write_text("question,context,answer\n" + "Who?,,Bo\n" * 6 + GOOD * 293)
    with pytest.raises(ValueError, match=r"row 2: .*row 6: .*6 of 299 rows are bad") as error:
        read_rows(tmp_path / "a.csv", skip_bad_rows=True)
    assert "row 7" not in str(error.value)


@pytest.mark.parametrize("place", [0, 20])
def test_a_broken_line_and_a_repeated_id_cost_no_other(tmp_path, caplog, place):
    lines = [json.dumps(ROW | {"id": "a", "answer": "Bo"})] * 50
    lines.insert(place, lines[0][:30])
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    assert len({row.id for row in read_rows(tmp_path / "a.jsonl", skip_bad_rows=True)}) == 50
    assert f"line {place + 1}: not JSON" in caplog.text and "earlier row has their id: 49" in caplog.text


def test_an_even_sample():
    assert [even_sample(range(10), limit) for limit in (3, 11, None)] == [[0, 3, 6], [*range(10)], [*range(10)]]


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        (1990, "1990"),
        ((7, "000"), "007"),
        ((1.5, "0.00"), "1.50"),
        ((0.125, "0%"), "13%"),
        ((-1200.5, "#,##0.00"), "-1,200.50"),
        ((300, '"$"#,##0_);[Red]\\("$"#,##0\\)'), "$300"),
        ((4, "#,##0.00\\ [$€-407]"), "4.00 €"),
        ((1500, "0.00E+00"), "1500"),
        ((datetime.date(1990, 5, 3), "d mmmm yyyy"), "3 May 1990"),
        ((datetime.date(1990, 5, 3), "dd/mm/yy"), "03/05/90"),
        ((datetime.date(1990, 5, 3), "mm-dd-yy"), "1990-05-03"),
        ((datetime.time(15, 5), "h:mm AM/PM"), "3:05 PM"),
        ("=1+1", "=1+1"),
        ("a_x000D_\nb", "a\r\nb"),
    ],
)
def test_an_excel_cell_reads_as_it_is_shown(tmp_path, cell, shown):
    path = write_workbook(tmp_path / "a.xlsx", Rows=[HEADER, ["What?", f"It is {shown} now.", cell]])
    assert read_rows(path)[0].answers == (GoldAnswer(shown, 6),)


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in content for content in members.values())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content.replace(old, new))
    return path


def test_a_formula_gives_its_result_and_a_wrong_size_loses_no_row(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", Rows=[HEADER, [*ROW.values(), "Bo"], [*ROW.values(), "=1870+1"]])
    rewritten(rewritten(path, b"1870+1</f>", b"1870+1</f><v>1871</v>"), b'ref="A1:C3"', b'ref="A1"')
    assert [row.answers[0].text for row in read_rows(path)] == ["Bo", "1871"]


def test_the_sheet_with_the_questions_is_found_or_chosen(tmp_path):
    rows = [["My questions"], [], [None, *HEADER], [None, *ROW.values(), "Bo"], [], [None, *ROW.values(), "#N/A"]]
    path = write_workbook(tmp_path / "a.xlsx", Notes=[["Read me"]], May=rows)
    with pytest.raises(ValueError, match="row 6: 'answer' is the spreadsheet error #N/A"):
        read_rows(path)
    write_workbook(path, May=rows, June=rows[:4])
    with pytest.raises(ValueError, match=r"sheets May, June\. Choose one"):
        read_rows(path)
    assert len(read_rows(path / "June")) == 1


def test_every_packed_table_is_held_to_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 100_000)
    long = "a" * 5_000_000
    rewritten(write_workbook(tmp_path / "a.xlsx", Rows=[HEADER, ["Who?", "LONG", "a"]]), b"LONG", long.encode())
    for name, contexts in {"long.parquet": [long], "many.parquet": pyarrow.nulls(2_000_000, "string")}.items():
        pyarrow.parquet.write_table(pyarrow.table({"context": contexts}), tmp_path / name, compression="zstd")
    with gzip.open(tmp_path / "a.csv.gz", "wt") as file:
        file.write(long)
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match=f"{path.name} unpacks to more than"):
            read_rows(path)


def test_a_merged_passage_serves_each_of_its_questions(tmp_path):
    rows = [HEADER, ["Who?", "Ann met Bo.", "Bo"], ["Why?"], [], ["Who?", "Cy left.", "Cy"], ["Who?", None, "Cy"]]
    book = openpyxl.load_workbook(path := write_workbook(tmp_path / "a.xlsx", Rows=rows))
    book.active.merge_cells("B2:B4")
    book.save(path)
    with pytest.raises(ValueError, match="row 6: 'context' is empty"):
        read_rows(path)
    book.active.merge_cells("B5:B6")
    book.save(path)
    assert [row.context for row in read_rows(path)] == ["Ann met Bo."] * 2 + ["Cy left."] * 2
