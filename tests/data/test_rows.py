"""The loader of questions, passages and answers, in every format."""

import csv
import gzip
import io
import json
import lzma
import re
import zipfile

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from hf_mpcn.data.answers import locate
from hf_mpcn.data.rows import GoldAnswer, Row, load_rows, read_predictions, read_rows, read_text

PASSAGE = 'Zoë opened "The Nook" in 1990; agent 007, from NA,\npaid 1.50 euros.'
TEXTS = ["1990", "007", "NA", "Zoë", '"The Nook"', ""]
ROWS = [
    Row(f"q{n}", "Café", f"Question {n}, please?", PASSAGE, (GoldAnswer(text, PASSAGE.index(text)),) if text else ())
    for n, text in enumerate(TEXTS)
]
PLAIN = [row._asdict() | {"answers": text} for row, text in zip(ROWS, TEXTS, strict=True)]
HUB = [
    row._asdict() | {"answers": {"text": [a.text for a in row.answers], "answer_start": [a.start for a in row.answers]}}
    for row in ROWS
]
QAS = [
    {"id": row.id, "question": row.question, "answers": [{"text": t, "answer_start": s} for t, s in row.answers]}
    for row in ROWS
]


def table(records, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([records[0], *(record.values() for record in records)])
    return text.getvalue()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parquet(records):
    sink = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), sink)
    return sink.getvalue()


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def record(**fields):
    return json.dumps({"question": "Who?", "context": "Ann met Bo.", "answer": "Bo"} | fields) + "\n"


FILES = {
    "nested.json": json.dumps({"data": [{"title": "Café", "paragraphs": [{"context": PASSAGE, "qas": QAS}]}]}),
    "array.json": json.dumps(HUB, indent=2),
    "wrapped.json": json.dumps({"data": HUB}),
    "lines.json": json_lines(HUB),
    "hub.jsonl": json_lines(HUB),
    "plain.jsonl": "\ufeff" + json_lines(PLAIN).replace("\n", "\r\n\r\n"),
    "hub.parquet": parquet(HUB),
    "plain.parquet": parquet(PLAIN),
    "commas.csv": table(PLAIN),
    "tabs.tsv": table(PLAIN, delimiter="\t"),
    "SEMICOLONS.CSV": "\ufeff" + table(PLAIN, delimiter=";") + ";;;;\r\n\r\n",
    "titled.csv": "My questions,,\n\n" + table(PLAIN, quoting=csv.QUOTE_ALL),
    "capitals.csv": table(PLAIN).replace("question,context,answers", "Question ,CONTEXT,Answer"),
}


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(as_bytes(content))
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("suffix", "pack"), [("", bytes), (".gz", gzip.compress), (".xz", lzma.compress)])
def test_every_format_gives_the_same_rows(write, name, suffix, pack):
    rows = read_rows(write(name + suffix, pack(as_bytes(FILES[name]))))
    assert rows == ROWS
    assert all(row.context is rows[0].context for row in rows)


def test_member_of_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("dev.csv", FILES["commas.csv"])
        archive.writestr("notes.txt", "Nothing here.")
    assert read_rows(tmp_path / "all.zip" / "dev.csv") == ROWS


def test_hub_data_set(tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    (tmp_path / "set").mkdir()
    (tmp_path / "set" / "validation.parquet").write_bytes(parquet(HUB))
    assert load_rows(str(tmp_path / "set"), "validation") == ROWS


def test_ids_titles_and_last_cells_are_optional(write):
    rows = read_rows(write("a.csv", 'question, context, answer\nWho?, "Ann, then Bo.", Bo \n\nWhy?, Ann left.\n'))
    assert rows == [
        Row("row-1", "", "Who?", "Ann, then Bo.", (GoldAnswer("Bo", 10),)),
        Row("row-2", "", "Why?", "Ann left.", ()),
    ]


def test_numbers_become_text(write):
    [row] = read_rows(write("a.jsonl", '{"id": 0, "question": "Cost?", "context": "1.5 or 1.50", "answer": 1.50}'))
    assert (row.id, row.answers) == ("0", (GoldAnswer("1.50", 7),))
    years = [{"question": "When?", "context": "In 1990.", "answer": year} for year in (1990.0, float("nan"), None)]
    assert [row.answers for row in read_rows(write("a.parquet", parquet(years)))] == [(GoldAnswer("1990", 3),), (), ()]


def test_several_answers_as_a_list_of_texts(write):
    [row] = read_rows(write("a.jsonl", record(answer=["Bo", "met Bo"])))
    assert row.answers == (GoldAnswer("Bo", 8), GoldAnswer("met Bo", 4))


def test_very_long_passage_in_a_table(write):
    [row] = read_rows(write("a.csv", f"question,context,answer\nWho?,{'la ' * 100_000}Bo,Bo\n"))
    assert row.answers == (GoldAnswer("Bo", 300_000),)


@pytest.mark.parametrize(
    ("offset", "start"), [("10", 10), ("10.0", 10), ("1.0E+01", 10), ("", 0), ("NA", 0), ("-1", 0)]
)
def test_offsets_as_spreadsheets_spell_them(write, caplog, offset, start):
    [row] = read_rows(write("a.csv", f"question,context,answer,Answer Start\nWho?,Bo and so Bo,Bo,{offset}\n"))
    assert row.answers == (GoldAnswer("Bo", start),)
    assert not caplog.messages


def test_wrong_offsets_move_to_the_nearest_occurrence_and_are_counted_once(write, caplog):
    lines = [record(context="Bo and so Bo", answer=" Bo", answer_start=start) for start in (1, 7, 9, 500)]
    assert [row.answers[0].start for row in read_rows(write("a.jsonl", "".join(lines)))] == [0, 10, 10, 10]
    [message] = caplog.messages
    assert "a.jsonl" in message and message.endswith(": 3.")


@pytest.mark.parametrize(
    ("text", "context", "answer"),
    [
        ("cat", "A catalog of cat food, cat toys", ("cat", 13)),
        ("5", "2.5 or 5,000 or 5.", ("5", 16)),
        ("$4", "$40 or US$4", ("$4", 9)),
        ("gre", "A jade-green door", ("gre", 7)),
        ("10 km", "Run 10\u00a0km", ("10\u00a0km", 4)),
        ("blue whale", "A blue\r\nwhale", ("blue\r\nwhale", 2)),
        ("Zo\u00eb", "To Zoe\u0308", ("Zoe\u0308", 3)),
        ("Zoe\u0308", "To Zo\u00eb", ("Zo\u00eb", 3)),
    ],
)
def test_answer_without_an_offset(text, context, answer):
    assert locate(text, None, context) == answer


@given(
    st.text("ab ", max_size=20), st.text("ab", min_size=1, max_size=3), st.text("ab ", max_size=20), st.integers(0, 50)
)
def test_no_occurrence_is_nearer_than_the_one_chosen(before, text, after, stated):
    context = before + text + after
    starts = [at for at in range(len(context)) if context.startswith(text, at)]
    assert locate(text, stated, context) == (text, min(starts, key=lambda at: abs(at - stated)))


@given(st.text(), st.text(), st.text(), st.sampled_from([",", ";", "\t", None]))
def test_any_text_survives_a_file(tmp_path_factory, before, text, after, delimiter):
    assume(text.strip())
    context = before + text + after
    records = [{"question": "What?", "context": context, "answer": text, "answer_start": len(before)}]
    path = tmp_path_factory.getbasetemp() / ("any.csv" if delimiter else "any.jsonl")
    path.write_bytes(as_bytes(table(records, delimiter=delimiter) if delimiter else json_lines(records)))
    [row] = read_rows(path)
    assert row.context == context
    assert row.answers == (GoldAnswer(text.strip(), context.index(text.strip(), len(before))),)


def test_answers_are_left_unread_when_not_required(write):
    content = record(answer="absent") + record(answer={"odd": True}) + '{"question": "Who?", "context": "Bo."}'
    assert [row.answers for row in read_rows(write("a.jsonl", content), require_answers=False)] == [(), (), ()]


MISTAKES = [
    ("a.jsonl", record() + record(id="x", answer="Cy"), r"line 2 \(id x\): the answer 'Cy' is not in its 'context'"),
    ("a.jsonl", record(id=1) + record(id="1"), r"line 2 \(id 1\): .* same 'id'"),
    ("a.jsonl", record(question=" "), "line 1: 'question' is empty"),
    ("a.jsonl", record(context=None), "line 1: 'context' is empty"),
    ("a.jsonl", record(context=["Bo"]), "line 1: 'context' must be text"),
    ("a.jsonl", record(question="\ud83d?"), "line 1: 'question' holds .* half of a character"),
    ("a.jsonl", record(answer=True), "line 1: 'answer' must be text"),
    ("a.jsonl", record(answer={"value": "Bo"}), "line 1: an answer has no 'text'"),
    ("a.jsonl", record(answer=["Bo", "Ann"], answer_start=[8]), "line 1: 2 answers, but 1 in 'answer_start'"),
    ("a.jsonl", record(answer_start="soon"), "line 1: 'answer_start' is 'soon'"),
    ("a.jsonl", '{"question": "Who?", "passage": "Bo."}', r"line 1: no 'context' .*\(question, passage\)"),
    ("a.jsonl", record() + record()[:20], "line 2: not JSON at column"),
    ("a.jsonl", "\n", "no rows"),
    ("a.json", '["Who?"]', "row 1: expected an object"),
    ("a.json", '{"data": []}', "no rows"),
    ("a.json", '{"data": [{"paragraphs": [{"context": "Bo."}]}]}', "row 1: .*'qas'"),
    ("a.csv", "question,context,answer\n,,\n", "no rows"),
    ("a.csv", "", "no header row .* empty"),
    ("a.csv", "question,passage\nWho?,Bo.\n", "no header row .* 'context'.* 'question,passage'"),
    ("a.csv", "question,context\nWho?,Bo.\n", "row 2: no 'answer'"),
    ("a.csv", "question,context,answer,Answer\n", "row 1: more than one column is named 'answer'"),
    ("a.csv", 'question,context,answer\nWho?,"Bo\nleft",Bo\nWho?,Ann, Bo,Bo\n', "row 3: 4 cells, but .* has 3"),
    ("a.csv", 'question,context,answer\nWho?,"Bo,Bo\nWho?,Bo,Bo\n', "row 2: unbalanced quotes"),
    ("a.csv", "question,context,answer\nWho?,Zoë,Zoë\n".encode("cp1252"), "row 2: not UTF-8.* --encoding"),
    ("a.json.gz", gzip.compress(record().encode())[:-12], "cut short"),
    ("a.json.xz", lzma.compress(record().encode())[:-12], "cut short"),
    ("a.json.gz", record(), "misnamed"),
    ("a.parquet", FILES["hub.parquet"][:-12], "not a whole Parquet file"),
    ("a.xlsx", "", "not a whole Excel workbook"),
    ("a.ods", "", "save another spreadsheet as .xlsx"),
]


@pytest.mark.parametrize(("name", "content", "message"), MISTAKES, ids=[message for *_, message in MISTAKES])
def test_a_mistake_is_one_line_that_names_its_place(write, name, content, message):
    path = write(name, content)
    with pytest.raises(ValueError, match=f"^{re.escape(str(path))}.*{message}") as error:
        read_rows(path)
    assert "\n" not in str(error.value)


def test_predictions(write):
    path = write("p.json.xz", lzma.compress(b'{"a": "Bo", "B": 1990, "c": "", "d": null}'))
    assert read_predictions(path) == {"a": "Bo", "B": "1990", "c": "", "d": ""}


@pytest.mark.parametrize("content", ["", '["Bo"]', '{"a": ["Bo"]}', '{"a": "Bo"}\n{"b": "Bo"}', FILES["nested.json"]])
def test_other_json_is_not_predictions(write, content):
    with pytest.raises(ValueError, match=r"p\.json: .* one JSON object"):
        read_predictions(write("p.json", content))


def test_text_loses_only_its_byte_order_mark(write):
    assert read_text(write("a.md.gz", gzip.compress("\ufeff Zoë\r\nleft.\n".encode()))) == " Zoë\r\nleft.\n"
