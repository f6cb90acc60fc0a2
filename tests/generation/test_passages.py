import json
from collections import Counter

import pytest

from hf_mpcn.generation.passages import excerpt_spans, read_passages, training_rows


def paragraph(name, words=90):
    return f"{name} {'word ' * (words - 2)}end."


def texts(*paths):
    return sorted(passage.text for passage in read_passages(paths, 0, "unused"))


def test_any_beginning_holds_each_file_in_proportion(tmp_path):
    for name, count in {"large": 90, "small": 10}.items():
        (tmp_path / f"{name}.md").write_text("\n\n".join(paragraph(f"{name}{number}") for number in range(count)))
    passages = read_passages([tmp_path], 0, "unused")
    for length in range(10, 101, 10):
        assert abs(Counter(passage.source for passage in passages[:length])["small.md"] - length / 10) <= 1
    assert passages == read_passages([tmp_path / "small.md", tmp_path / "large.md"], 0, "unused")
    assert passages != read_passages([tmp_path], 1, "unused")


def test_a_row_is_one_passage_unless_it_is_a_whole_document(tmp_path):
    short, parts = f"{paragraph('A', 90)}\n\n{paragraph('B', 90)}", [paragraph(name, 200) for name in "CDE"]
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in (short, "\n\n".join(parts))))
    assert texts(tmp_path) == [short, *parts]


def test_a_file_that_cannot_be_read_is_named_and_skipped(tmp_path, caplog):
    (tmp_path / "a.txt").write_text(paragraph("A"))
    (tmp_path / "b.txt").write_bytes(b"caf\xe9")
    assert texts(tmp_path) == [paragraph("A")]
    assert "b.txt" in caplog.text


def test_a_folder_gives_each_text_once_without_hidden_files_or_the_output(tmp_path):
    for name, text in {"a.txt": "A", "sub/copy.md": "A", ".git/b.txt": "B", "out/c.txt": "C", "d.py": "D"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(paragraph(text))
    (tmp_path / "sub/e.jsonl").write_text(json.dumps({"title": "Tides", "text": paragraph("E")}))
    passages = sorted(read_passages([tmp_path], 0, tmp_path / "out"), key=lambda passage: passage.text)
    assert [passage.text for passage in passages] == [paragraph("A"), paragraph("E")]
    assert passages[1][:2] == ("sub/e.jsonl", "Tides")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "One."}\n{"body": "Two."}', 'a.jsonl, line 2: no "text"'),
        ("a.jsonl", '{"text": "\\ud800"}', "a.jsonl, line 1: .* half of a character"),
        ("a.jsonl", '{"text": "One."}\n{"text": }', "a.jsonl, line 2: not JSON"),
        ("a.txt", "Too short.", "no passage of 8 words"),
    ],
)
def test_bad_documents_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match=message):
        texts(tmp_path / name)


def test_a_form_is_asked_about_by_the_line_and_wrapped_prose_by_the_sentence():
    prose = "The keeper tended the lamp through every night of the long winter,\nand slept by day."
    text = f"Invoice no: 7\nTotal: 40\n\n{prose}"
    assert [text[start:end] for start, end in excerpt_spans(text)] == ["Invoice no: 7", "Total: 40", prose]


def test_passages_that_training_holds_out_get_no_questions(tmp_path):
    rows = [{"context": paragraph(f"p{number}"), "question": "Where?", "answer": "end"} for number in range(40)]
    (file := tmp_path / "lights.jsonl").write_text("\n".join(map(json.dumps, rows)))
    passages = read_passages([], 0, "unused", [file])
    assert {passage.text for passage in passages} == {row.context for row in training_rows(file)}
    assert (len(passages), passages[0].source) == (38, "lights")
