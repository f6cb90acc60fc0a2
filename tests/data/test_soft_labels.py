"""Teacher columns, and the columnar loader, which must give just what the loader of records gives."""

import csv
import json
import struct

import pyarrow
import pyarrow.parquet
import pytest

from hf_mpcn.data import load_arrow
from hf_mpcn.data.rows import read_rows
from tests.helpers.samples import write_rows

LABEL = {
    "teacher_starts": [8, 0],
    "teacher_start_logits": [0.0, -2.5],
    "teacher_ends": [11],
    "teacher_end_logits": [0.0],
}
ROW = {"id": "a", "title": "T", "question": "Who?", "context": "Zoë met Ida"}
ROW |= {"answers": {"text": ["Ida"], "answer_start": [8]}} | LABEL
PACKED = struct.pack("=5i3f", 2, 8, 8, 0, 11, 0, -2.5, 0)
BAD = [
    ({"teacher_starts": [8]}, "1 in 'teacher_starts', and 2 in 'teacher_start_logits'"),
    ({"teacher_ends": None, "teacher_end_logits": []}, "0 in 'teacher_ends'"),
    ({"teacher_starts": [8, 11]}, "'teacher_starts' is .* 0 to 10"),
    ({"teacher_starts": [8, None]}, "'teacher_starts' is"),
    ({"teacher_ends": [0]}, "'teacher_ends' is .* 1 to 11"),
    ({"teacher_end_logits": [0.5]}, "'teacher_end_logits' is .* 0 or below"),
    ({"teacher_start_logits": [0.0, float("nan")]}, "'teacher_start_logits' is"),
    ({"teacher_start_logits": [0.0, float("-inf")]}, "'teacher_start_logits' is"),
]


def write_parquet(path, rows):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    return path


@pytest.fixture
def columnar(monkeypatch):
    monkeypatch.setattr(load_arrow, "MANY_ROWS", 1)
    monkeypatch.setattr(load_arrow, "_COLUMNAR_ROWS", 7)


def test_a_label_reads_alike_from_every_format(tmp_path, columnar):
    with (table := tmp_path / "rows.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [ROW, [cell if isinstance(cell, str) else json.dumps(cell) for cell in ROW.values()]]
        )
    for path in (table, write_rows(tmp_path / "rows.jsonl", [ROW]), write_parquet(tmp_path / "rows.parquet", [ROW])):
        assert read_rows(path)[0].soft_label == PACKED
        assert read_rows(path, require_answers=False)[0].soft_label is None


@pytest.mark.parametrize(("change", "message"), BAD)
def test_a_bad_label_names_its_row_and_column(change, message, tmp_path, columnar):
    rows = [ROW, ROW | change | {"id": "b"}]
    for path in (write_rows(tmp_path / "rows.jsonl", rows), write_parquet(tmp_path / "rows.parquet", rows)):
        with pytest.raises(ValueError, match=rf"{path.name}, \w+ 2 \(id b\): {message}"):
            read_rows(path)


@pytest.mark.parametrize("value", [8, "8", [8.5, 0], [True, 0], [[8], [0]]])
def test_offsets_of_another_type_are_refused(value, tmp_path):
    with pytest.raises(ValueError, match=r"line 1 .*'teacher_starts'"):
        read_rows(write_rows(tmp_path / "rows.jsonl", [ROW | {"teacher_starts": value}]))


def test_columns_give_the_rows_and_the_warnings_that_records_give(tmp_path, caplog, monkeypatch, request):
    answers = [([], []), (["Ida"], [2]), ([" Ida"], [7]), (["Ida", "met"], [8, 4]), (["Bo"], [0]), (["Ida"], [-3])]
    answers += [(["Ida"], []), ([None], [8]), ([""], [0]), (["Ida"], [None])]
    odd = [{"answers": {"text": text, "answer_start": start}} for text, start in answers] + [bad for bad, _ in BAD]
    odd += [{"id": "0"}, {"id": None}, {"title": None}, {"question": " Who? "}, {"question": " "}, {"context": None}]
    odd += [{"answers": None}, dict.fromkeys(LABEL), dict.fromkeys(ROW), {"context": " ", "answers": None}]
    changes = [{}] * 3 + odd + [{}] * 900
    path = write_parquet(tmp_path / "rows.parquet", [ROW | {"id": str(n)} | each for n, each in enumerate(changes)])
    expected, warnings = read_rows(path, skip_bad_rows=True), list(caplog.messages)
    caplog.clear()

    request.getfixturevalue("columnar")
    slow, records = [], load_arrow.arrow_records
    monkeypatch.setattr(load_arrow, "arrow_records", lambda *given: slow.extend(map(len, given[0])) or records(*given))
    assert read_rows(path, skip_bad_rows=True) == expected and caplog.messages == warnings
    assert 10 < sum(slow) < len(odd)


@pytest.mark.parametrize("column", ["is_impossible", "Is Impossible"])
def test_a_column_that_overrules_the_answers_still_does(column, tmp_path, columnar):
    assert not read_rows(write_parquet(tmp_path / "rows.parquet", [ROW | {column: True}]))[0].answers
