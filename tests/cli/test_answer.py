import io
import json
import re
import subprocess
import sys
from unittest.mock import Mock

import pytest

from hf_mpcn.search.sentences import sentence_around
from tests.helpers.commands import assert_refused, use_model
from tests.helpers.documents import TEXTS, pdf, write_folder

TEXT = "The sun is red. Mia saw Tom. Japan is green."


def test_answer_is_shown_in_its_sentence(run, finds_tom):
    assert run("answer", "Who?", "--context", TEXT).out == "Tom  (score 0.964)\n    Mia saw Tom.\n"


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("One. Dr. J. Lind saw X in the U.S. Army. Two.", "Dr. J. Lind saw ", " in the U.S. Army."),
        ('He said "go." X costs 3.50, e.g. here! Two.', "", " costs 3.50, e.g. here!"),
        ("Title\r\n\r\nwe saw\r\nX\r\n\r\nNext", "we saw\r\n", ""),
        ("Title\r\rX\r\rNext", "", ""),
        ("a" * 300 + "X" + "b" * 300, "…" + "a" * 200, "b" * 200 + "…"),
    ],
    ids=["short forms", "quotes", "paragraphs", "lone CR", "endless"],
)
def test_sentence_around(text, before, after):
    assert sentence_around(text, text.index("X"), text.index("X") + 1) == (before, after)


def test_answer_reads_standard_input(run, finds_tom, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\ufeffZoë saw Tom".encode())))
    found = json.loads(run("answer", "Who?", "--json").out)
    assert found == {"score": pytest.approx(1, abs=0.01), "start": 8, "end": 11, "answer": "Tom"}


@pytest.mark.parametrize("files", ["--file a --file empty --file b", "--file a empty folder b a"])
def test_answers_are_ranked_across_files(run, finds_tom, tmp_path, files):
    for name, text in {"a": "Mia left.", "empty": " \n", "b": "It is\rred.\r\nSo is Tom."}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "folder").mkdir()
    result = run("answer", "Who?", *files.split(), "--top-k", 20, "--json")
    found = [(answer["answer"], answer["file"]) for answer in json.loads(result.out)]
    assert found[0] == ("Tom", "b") and found.count(("Mia", "a")) == 1
    assert "empty" in result.err and "b:3)" in run("answer", "Who?", *files.split()).out


def test_users_text_cannot_steer_the_terminal(run, finds_tom, tmp_path):
    (tmp_path / "a\x1b[2J").write_text("[bold]\x1b]0;x\x07 \x9b \u202e Tom\r[/oops]", encoding="utf-8")
    out = run("answer", "Who?", "--file", "a\x1b[2J").out
    assert r"a\x1b[2J:1)" in out and r"[bold]\x1b]0;x\x07 \x9b \u202e Tom [/oops]" in out
    assert_refused(run("answer", "Who?", "--file", "gone\x1b[2J\n"), r"gone\x1b[2J")


def test_answer_abstains_on_request(run, finds_tom):
    assert run("answer", "Who?", "--context", "red green", "--abstain").out.startswith("No answer")
    assert run("answer", "Who?", "--context", "\x07").out.startswith("No answer")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("answer", "QUESTION"),
        ("answer Who? --context=", "no text"),
        ("answer Who? --context x --top-k 0", "--top-k"),
        ("answer Who? --context x --file rows.jsonl", "Choose one"),
        ("answer Who left --context x", "in quotes"),
        ("answer --file rows.jsonl rows.jsonl Who?", "question first"),
        ("answer Who? --context x --index i", "--file"),
        ("answer Who? --context x --assist", "--model"),
        ("answer Who? --context x --encoding cp1252", "--encoding"),
        ("answer Who? --file gone.txt", "gone.txt: No such file"),
        ("answer Who? --file .", "no text in ."),
        ("answer Who? --file wide.txt", "wide.txt is not plain text"),
    ],
)
def test_a_mistake_is_one_line_before_any_model_is_loaded(run, tmp_path, monkeypatch, command, words):
    use_model(monkeypatch, Mock(side_effect=AssertionError))
    (tmp_path / "wide.txt").write_text(TEXT, encoding="utf-16-le")
    assert_refused(run(*command.split()), words)


def test_a_folder_is_answered_with_its_page_or_line(run, tmp_path):
    files = {
        "ferry.pdf": pdf(["Timetable"], [TEXTS[2]]),
        "deep/light.md": f"# Light\n\n{TEXTS[0]}",
        "scan.pdf": pdf([]),
    }
    write_folder(tmp_path / "docs", files)
    cars = run("answer", "How many cars does the ferry carry?", "--file", "docs", "--index", "index")
    assert re.fullmatch(r"twelve  \(score 0\.\d+, docs/ferry\.pdf, page 2\)\n    It carries twelve cars.*\n", cars.out)
    assert cars.status == 0 and cars.err.count("\n") == 1 and "docs/scan.pdf" in cars.err
    built = json.loads(run("answer", "When was it built?", "--file", "docs", "--index", "index", "--json").out)
    assert (built["answer"], built["file"], built["line"]) == ("1871", "docs/deep/light.md", 3)


def test_a_folder_without_the_answer_says_so(run, tmp_path):
    write_folder(tmp_path / "docs", dict(zip("abcd", TEXTS, strict=True)))
    asked = ("answer", "Who won the chess tournament?", "--file", "docs")
    assert "Not found" in run(*asked).err
    assert run(*asked, "--abstain").out.startswith("No answer")
    assert json.loads(run(*asked, "--abstain", "--json").out)["file"] is None
    assert not run(*asked, "--no-answer-shift", -30).out.startswith("No answer")
    assert run("answer", "When was the lighthouse built?", "--file", "docs").err == ""


def test_the_encoding_is_that_of_files_and_standard_input(run, finds_tom, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_bytes(content := "Zoë saw Tom.".encode("cp1252"))
    assert_refused(run("answer", "Who?", "--file", "a.txt"), "--encoding")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    for source in (["--file", "a.txt"], []):
        assert "Zoë saw Tom." in run("answer", "Who?", *source, "--encoding", "cp1252").out


def test_a_file_named_twice_or_copied_keeps_its_score(run, finds_tom, tmp_path):
    write_folder(tmp_path, {"a.txt": TEXT, "x/copy.txt": TEXT})
    (tmp_path / "link.txt").symlink_to("a.txt")
    once = run("answer", "Who?", "--file", "a.txt").out
    assert run("answer", "Who?", "--file", "a.txt", "./x/../a.txt", "link.txt", "x/copy.txt").out == once != ""


def test_text_files_are_answered_without_the_libraries_that_they_do_not_need(tmp_path):
    script = "import sys; from hf_mpcn.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    folder = write_folder(tmp_path, {"a.txt": TEXTS[0]})
    command = [sys.executable, "-c", script, "answer", "When was it built?", "--file", folder]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert printed[0] == "1871" and not {"torch", "transformers", "lxml", "pypdfium2", "markdown_it"} & set(printed)
