"""What holds for any file and any text."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from hf_mpcn.data.cells import Formatted, as_text
from hf_mpcn.data.columns import FIELDS
from hf_mpcn.data.predictions import results_writer
from hf_mpcn.data.records import Table
from hf_mpcn.data.rows import check_rows
from tests.helpers.samples import write_rows

NAMES = [*FIELDS, "data", "paragraphs", "qas", "text", "annotations", "result", "detected_answers", "char_spans"]
VALUES = st.recursive(
    st.sampled_from([None, True, 1, 1.5, "", "Bo", "['Bo']", "[", "{'text': 1}"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=3),
    max_leaves=8,
)


def checked(path):
    table = Table(path)
    return check_rows(table, table.name, table.columns, "spans")


@given(VALUES, st.dictionaries(st.sampled_from(NAMES), VALUES, max_size=3))
def test_no_json_value_costs_the_next_line(tmp_path_factory, value, fields):
    good = {"question": "Who?", "context": "Bo.", "answer": "Bo"}
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    path.write_text("\n".join(map(json.dumps, [value, good | fields, good | {"id": "last"}])))
    assert checked(path).rows[-1].id == "last"


@given(st.text('a?",\t\r\n', max_size=30), st.sampled_from(",\t"))
def test_no_quotes_hide_the_last_row(tmp_path_factory, junk, delimiter):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(f"question,context,answer\n{junk}\nWho?,Bo.,Bo\n".replace(",", delimiter), newline="")
    assert checked(path).rows[-1].context == "Bo."


@settings(max_examples=60)
@given(
    st.lists(st.text() | st.sampled_from(["_x000D_", "_x005F_", "\r\n", "\x00", '"', "\t"]), min_size=1).map("".join),
    st.sampled_from([".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"]),
)
def test_any_text_survives_being_written_and_read(tmp_path_factory, text, suffix):
    folder = tmp_path_factory.getbasetemp()
    table = Table(write_rows(folder / "in.jsonl", [{"question": "Who?", "context": text}]))
    results_writer(suffix, table, ["question", "context"], 1)(folder / f"out{suffix}", [(*table, "Why not.")])
    [record] = Table(folder / f"out{suffix}")
    assert (record.cells["context"] or "") == text


@given(st.text('0#,.%dmyhs:/ "\\[]$_E+;', max_size=10), st.floats() | st.integers() | st.datetimes() | st.times())
def test_any_number_format_gives_text(number_format, value):
    assert isinstance(as_text(Formatted(value, number_format), "answer"), str)
