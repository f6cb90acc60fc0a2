import runpy
import sys
from pathlib import Path

import pytest

from hf_mpcn import BUNDLED_READER
from hf_mpcn.data.rows import read_rows
from hf_mpcn.generation import labelling, writing
from hf_mpcn.generation.generator import Generator
from hf_mpcn.generation.shards import claim, read_lines, shards
from tests.helpers.tiny_generator import save_tiny_generator

SCRIPT = Path(__file__).parents[2] / "examples" / "generate_questions.py"
TEXT = (
    "The keeper of lighthouse {} was Ada Moreno, who tended its lamp for many years. "
    "Ships passed the point every night on their way to the harbour in the south."
)


class StandInGenerator:
    """Asks who the keeper was, and dies when its `lives` are spent."""

    lives = 0

    def __init__(self, *_):
        pass

    def __call__(self, excerpts, openings):
        if not StandInGenerator.lives:
            raise KeyboardInterrupt
        StandInGenerator.lives -= 1
        pairs = zip(excerpts, openings, strict=True)
        return [("Who was the keeper?" if "keeper" in text else f"{opening} what?", -0.3) for text, opening in pairs]


def no_model(*_, **__):
    pytest.fail("a model was loaded for no work")


@pytest.fixture
def documents(tmp_path, monkeypatch):
    """Three shards' worth."""
    monkeypatch.setattr(writing, "SHARD_PASSAGES", 2)
    monkeypatch.setattr(writing, "Generator", StandInGenerator)
    StandInGenerator.lives = 100
    folder = tmp_path / "documents"
    folder.mkdir()
    for number in range(6):
        (folder / f"{number}.txt").write_text(TEXT.format(number))
    return [folder]


def label(output, **settings):
    return labelling.label_questions(output, **{"teacher": BUNDLED_READER, "backend": "torch"} | settings)


def test_a_broken_run_resumes_to_the_rows_of_an_unbroken_one(documents, tmp_path, monkeypatch):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    writing.write_questions(documents, whole)
    assert label(whole)["answered"] == 6

    StandInGenerator.lives = 1
    with pytest.raises(KeyboardInterrupt):
        writing.write_questions(documents, broken)
    assert label(broken)["answered"] == 2
    StandInGenerator.lives = 2  # enough for only the missing shards
    writing.write_questions(documents, broken)
    label(broken)
    assert list(map(read_lines, shards(broken / "questions"))) == list(map(read_lines, shards(whole / "questions")))
    assert (broken / "train.jsonl").read_bytes() == (whole / "train.jsonl").read_bytes()
    assert {answer.text for row in read_rows(whole / "train.jsonl") for answer in row.answers} == {"Ada Moreno"}

    monkeypatch.setattr(writing, "Generator", no_model)
    monkeypatch.setattr(labelling, "load_answerer", no_model)
    writing.write_questions(documents, broken)
    label(broken)


def test_changed_settings_and_documents_are_refused(documents, tmp_path):
    output = tmp_path / "run"
    writing.write_questions(documents, output)
    label(output)
    with pytest.raises(ValueError, match="seed was 0, not 1"):
        writing.write_questions(documents, output, seed=1)
    with pytest.raises(ValueError, match=r"min_answer_score was 0\.6, not 0\.1"):
        label(output, min_answer_score=0.1)
    (documents[0] / "0.txt").write_text(TEXT.format("zero"))
    with pytest.raises(ValueError, match="documents was"):
        writing.write_questions(documents, output)


def test_a_mistyped_teacher_can_be_corrected(documents, tmp_path):
    writing.write_questions(documents, tmp_path / "run")
    with pytest.raises((OSError, ValueError)):
        label(tmp_path / "run", teacher=str(tmp_path / "absent"))
    assert label(tmp_path / "run")


def test_a_live_run_keeps_out_a_second_but_not_the_other_stage(documents, tmp_path):
    output = tmp_path / "run"
    writing.write_questions(documents, output)
    with claim(output / "questions", {}):
        with pytest.raises(OSError, match="Another run"):
            writing.write_questions(documents, output)
        assert label(output)


def test_the_script_runs_both_stages_and_fails_in_one_line(documents, tmp_path, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["script", *map(str, arguments), "--output", str(tmp_path / "run")])
        with pytest.raises(SystemExit) as ending:
            runpy.run_path(str(SCRIPT), run_name="__main__")
        return ending.value.code

    assert run("label") == f"error: {tmp_path / 'run'} holds no questions. Write them first, to the same output."
    assert run("write", *documents) == 0
    assert run("label", "--teacher", BUNDLED_READER, "--backend", "torch") == 0
    assert "6 answered" in capsys.readouterr().out


def test_a_converted_generator_finishes_each_opening_whatever_the_batch(tmp_path):
    pytest.importorskip("ctranslate2")
    generator = Generator(str(save_tiny_generator(tmp_path)), threads=1)
    excerpts, openings = [TEXT, "the lamp"], ["Who", "How do I"]
    written = generator(excerpts, openings)
    for (question, likelihood), opening in zip(written, openings, strict=True):
        assert question.startswith(opening) and len(question) > len(opening)
        assert -4 < likelihood < 0  # a mean, of tokens that each beat the other 46
    assert generator(excerpts[1:], openings[1:])[0][0] == written[1][0]
