"""The reader inside the package."""

import runpy
import socket
from pathlib import Path

from transformers import pipeline

import hf_mpcn
from hf_mpcn.scoring import score_predictions
from tests.helpers.samples import ROWS


def test_it_answers_with_no_model_named_and_no_network(monkeypatch):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address) or [])
    found = pipeline("question-answering")(ROWS)
    answers = {row["id"]: answer["answer"] for row, answer in zip(ROWS, found, strict=True)}
    assert score_predictions(answers, {row["id"]: row["answers"]["text"] for row in ROWS})["f1"] > 70
    assert not attempts


def test_it_is_small_and_holds_no_code():
    files = list(Path(hf_mpcn.BUNDLED_READER).iterdir())
    assert sum(file.stat().st_size for file in files) <= 20_000_000
    assert {file.suffix for file in files} == {".json", ".md", ".safetensors"}


def test_the_demo_answers_its_questions(capsys):
    runpy.run_path(str(Path(__file__).parents[1] / "examples" / "demo.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "  1698  (score" in printed and "  John Smeaton  (score" in printed
