import os
import re
import runpy
import sys
from functools import partial
from pathlib import Path
from types import MappingProxyType

import pyarrow.parquet
import pytest

from hf_mpcn import BUNDLED_READER
from hf_mpcn.data.rows import read_rows
from hf_mpcn.generation import labelling, writing
from hf_mpcn.generation.shards import claim, read_lines, shards, write_lines
from hf_mpcn.generation.workers import run_jobs

SCRIPT = Path(__file__).parents[2] / "examples" / "generate_questions.py"
TEXT = (
    "The keeper of lighthouse {} was Ada Moreno, who tended its lamp for many years. "
    "Ships passed the point every night on their way to the harbour in the south."
)


class StandInGenerator:
    """Asks who the keeper was, and dies when its `lives` are spent."""

    lives, styles = 0, MappingProxyType({})

    def __init__(self, *_):
        pass

    def __call__(self, excerpts, openings, _):
        if not StandInGenerator.lives:
            raise KeyboardInterrupt
        StandInGenerator.lives -= 1
        return ["Who was the keeper?" if "keeper" in text else None for text in excerpts]


def no_model(*_, **__):
    pytest.fail("a model was loaded for no work")


@pytest.fixture
def documents(tmp_path, monkeypatch):
    """Three shards' worth."""
    monkeypatch.setattr(writing, "Generator", StandInGenerator)
    StandInGenerator.lives = 100
    folder = tmp_path / "documents"
    folder.mkdir()
    for number in range(6):
        (folder / f"{number}.txt").write_text(TEXT.format(number))
    return [folder]


def write(documents, output, **settings):
    writing.write_questions(documents, output, shard_passages=2, **settings)


def label(output, **settings):
    return labelling.label_questions(output, **{"teacher": str(BUNDLED_READER)} | settings)


def test_a_broken_run_resumes_to_the_rows_of_an_unbroken_one(documents, tmp_path, monkeypatch):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    write(documents, whole)
    assert label(whole)["answered"] == 6

    StandInGenerator.lives = 1
    with pytest.raises(KeyboardInterrupt):
        write(documents, broken)
    assert label(broken)["answered"] == 2
    StandInGenerator.lives = 2  # enough for only the missing shards
    write(documents, broken)
    label(broken)
    assert list(map(read_lines, shards(broken / "questions"))) == list(map(read_lines, shards(whole / "questions")))
    assert (broken / "train.parquet").read_bytes() == (whole / "train.parquet").read_bytes()
    assert {answer.text for row in read_rows(whole / "train.parquet") for answer in row.answers} == {"Ada Moreno"}

    monkeypatch.setattr(writing, "Generator", no_model)
    monkeypatch.setattr(labelling, "load_answerer", no_model)
    write(documents, broken)
    label(broken)


def test_changed_settings_and_documents_are_refused(documents, tmp_path):
    output = tmp_path / "run"
    write(documents, output)
    label(output)
    with pytest.raises(ValueError, match="seed was 0, not 1"):
        write(documents, output, seed=1)
    with pytest.raises(ValueError, match=r"min_refusal was 0\.85, not 0\.1"):
        label(output, min_refusal=0.1)
    (documents[0] / "0.txt").write_text(TEXT.format("zero"))
    with pytest.raises(ValueError, match="documents was"):
        write(documents, output)


def test_a_mistyped_teacher_can_be_corrected(documents, tmp_path):
    write(documents, tmp_path / "run")
    with pytest.raises((OSError, ValueError)):
        label(tmp_path / "run", teacher=str(tmp_path / "absent"))
    assert label(tmp_path / "run")


def test_a_live_run_keeps_out_a_second_but_not_the_other_stage(documents, tmp_path):
    output = tmp_path / "run"
    write(documents, output)
    with claim(output / "questions", {}):
        with pytest.raises(OSError, match="Another run"):
            write(documents, output)
        assert label(output)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The script's exit status, or its error."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["script", *map(str, arguments), "--output", str(tmp_path / "run")])
        with pytest.raises(SystemExit) as ending:
            runpy.run_path(str(SCRIPT), run_name="__main__")
        return ending.value.code

    return run


def test_the_script_runs_both_stages_and_fails_in_one_line(documents, tmp_path, run, capsys):
    assert "Give documents" in run("write")
    assert run("label") == f"error: {tmp_path / 'run'} holds no questions. Write them first, to the same output."
    assert run("write", *documents) == 0
    assert run("label", "--teacher", BUNDLED_READER) == 0
    assert "6 answered" in capsys.readouterr().out


def test_several_workers_write_the_rows_of_one(documents, tmp_path):
    for name, workers in {"one": 1, "two": 2}.items():
        write(documents, tmp_path / name)
        label(tmp_path / name, workers=workers)
    assert read_rows(tmp_path / "two" / "train.parquet") == read_rows(tmp_path / "one" / "train.parquet")


def test_softening_keeps_the_rows_and_points_at_their_answers(tmp_path):
    context = TEXT.format(1)
    answers = {"text": ["Ada Moreno"], "answer_start": [context.index("Ada")]}
    rows = [
        {"id": "a", "context": context, "question": "Who sells oil?", "answers": {"text": [], "answer_start": []}},
        {"id": "b", "context": context, "question": "Who was the keeper?", "answers": answers},
    ]
    write_lines(tmp_path / "lights.v1.jsonl", rows)
    labelling.add_soft_labels([tmp_path / "lights.v1.jsonl"], tmp_path / "soft", teacher=str(BUNDLED_READER))
    blank, row = pyarrow.parquet.read_table(tmp_path / "soft" / "lights.v1.parquet").to_pylist()
    assert (blank["teacher_starts"], row["answers"]) == (None, answers)
    assert context[row["teacher_starts"][0] : row["teacher_ends"][0]] == "Ada Moreno"
    assert row["teacher_end_logits"][0] == 0 > row["teacher_end_logits"][1]


@pytest.fixture
def rows(tmp_path):
    write_lines(tmp_path / "rows.jsonl", [{"context": TEXT, "question": "Who was the keeper?", "answer": "Ada"}])
    return tmp_path / "rows.jsonl"


@pytest.mark.parametrize("stage", ["tune", "write", "label", "soften"])
def test_a_mistyped_device_is_named(stage, rows, run):
    files = {"write": ["--rows", rows], "label": []}.get(stage, [rows])
    assert re.match("error: --device (is )?cdua", run(stage, *files, "--device=cdua"))


@pytest.mark.parametrize("stage", [["tune"], ["write", "--rows"]])
def test_a_generator_that_is_absent_or_of_another_kind_is_named(stage, rows, run, tmp_path):
    assert "neither a folder nor a Hub id" in run(*stage, rows, "--generator", tmp_path / "absent")
    assert "cannot write questions" in run(*stage, rows, "--generator", BUNDLED_READER)


@pytest.mark.parametrize("stage", ["tune", "soften"])
def test_two_files_of_one_name_are_refused(stage, rows, run):
    rows.with_suffix(".csv").write_text("question,context,answer\nWho?,Ann.,Ann\n")
    assert "would both be known as 'rows'" in run(stage, rows, rows.with_suffix(".csv"))


def test_softening_never_replaces_its_input(rows, tmp_path):
    labelling.add_soft_labels([rows], tmp_path, teacher=str(BUNDLED_READER))
    with pytest.raises(ValueError, match="would replace it"):
        labelling.add_soft_labels([tmp_path / "rows.parquet"], tmp_path, teacher=str(BUNDLED_READER))


@pytest.mark.parametrize(("title", "kept"), [("x" * 3_000_000,) * 2, ("caf\udce9", "caf?")], ids=["huge", "half"])
def test_a_huge_row_or_half_a_character_in_a_title_reaches_the_file(documents, tmp_path, title, kept):
    write_lines(tmp_path / "texts.jsonl", [{"title": title, "text": TEXT}])
    write([tmp_path / "texts.jsonl"], tmp_path / "run")
    label(tmp_path / "run")
    assert read_rows(tmp_path / "run" / "train.parquet")[0].title == kept


def test_a_shard_may_have_no_rows_but_a_run_may_not(documents, tmp_path):
    (documents[0] / "ships.txt").write_text("Ships passed the point every night on their way south.")
    writing.write_questions(documents, tmp_path / "some", shard_passages=1)
    assert label(tmp_path / "some")["answered"] == 6
    write([documents[0] / "ships.txt"], tmp_path / "none")
    with pytest.raises(ValueError, match="None of the questions"):
        label(tmp_path / "none")


def test_a_worker_that_dies_is_one_error():
    with pytest.raises(OSError, match=r"died.*--workers"):
        run_jobs(partial(os._exit, 1), [1, 2], 2, "Dying", 2)
