"""Every flag of every command changes what happens, or is refused before a model is loaded."""

import json
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import typer

from hf_mpcn.cli.app import app
from hf_mpcn.readers.question_answering import QuestionAnsweringPipeline
from tests.helpers.commands import assert_refused, use_model
from tests.helpers.pipeline_models import random_pipeline, scripted
from tests.helpers.tables import write_csv

BASES = {
    "answer": "answer Who? --context red,blue",
    "predict": "predict in.csv --output out.csv",
    "evaluate": "evaluate in.csv",
    "report": "report in.csv --output out.html",
    "assemble": "assemble card --glove vectors --output out",
    "publish": "publish reader owner/name",
    "export": "export reader --output out",
}
# A value that must change the outcome. A flag that is given twice takes the last.
VALUES = {
    "--abstain": "",
    "--backend": "onnx",
    "--columns": "context=other",
    "--context": "green",
    "--device": "cpu",
    "--encoding": "cp1252",
    "--glove": "others",
    "--int8": "",
    "--json": "",
    "--limit": "1",
    "--max-answer-len": "1",
    "--model": "random",
    "--no-answer-shift": "-1",
    "--output": "other.csv",
    "--predictions": "theirs.json",
    "--public": "",
    "--revision": "next",
    "--top-k": "2",
    "--file": "text.txt",
    "--index": "index",
    "--assist": "",
    ("report", "--json"): "numbers.json",
}
# Where the plain command cannot show a flag's effect
OTHER_BASES = {
    ("answer", "--file"): "answer Who? --file in.txt",
    ("answer", "--index"): "answer Who? --file text.txt",
    ("answer", "--encoding"): "answer Who? --file text.txt",
    ("answer", "--assist"): "answer Who? --context red --model random",
    ("answer", "--max-answer-len"): "answer Who? --file in.txt --model random --top-k 5",
    **{(name, "--max-answer-len"): f"{BASES[name]} --model random" for name in ("predict", "evaluate", "report")},
}
COMMANDS = typer.main.get_command(app).commands
# `train` hands its flags to the training run, and tests/training holds those to the same rule.
FLAGS = [
    (name, flag.opts[0])
    for name, command in COMMANDS.items()
    for flag in command.params
    if name != "train" and flag.opts[0].startswith("--")
]
MODEL_FLAGS = ["--model", "--device", "--backend", "--max-answer-len", "--no-answer-shift"]
TEXT = "Mia saw Tom in Kyoto and left Japan"


@pytest.fixture
def outcome(run, tmp_path, monkeypatch):
    """Runs a command, and returns what it printed, wrote and asked of the parts that have their own tests."""
    rows = [["Who?", "red green", "red", "Tom"], ["Who?", TEXT, TEXT, "Tom"], ["Who?", "Zoë-Tom", "Zoë-Tom", "Tom"]]
    write_csv(tmp_path / "in.csv", [["question", "context", "answer", "other"], *rows])
    (tmp_path / "in.txt").write_text(TEXT)
    (tmp_path / "text.txt").write_text("Who is it? Zoë saw Tom.", encoding="utf-8")
    (tmp_path / "theirs.json").write_text("{}")
    inputs, parts = set(tmp_path.iterdir()), Mock(**{"publish.return_value": "URL"})
    monkeypatch.setitem(sys.modules, "hf_mpcn.hub", parts)
    monkeypatch.setitem(sys.modules, "hf_mpcn.export", parts)
    monkeypatch.setitem(
        sys.modules, "hf_mpcn.report.page", SimpleNamespace(render_page=lambda *all: json.dumps(all[3]))
    )
    monkeypatch.setattr("hf_mpcn.cli.evaluate.require_extra", Mock())

    def load(name, device=None, backend=None, assistant_model=None, **keywords):
        parts.load(device, backend, assistant_model)
        bert = random_pipeline("bert")
        if name:
            return QuestionAnsweringPipeline(bert.model, bert.tokenizer, device="cpu", **keywords)
        return scripted({"Tom": 12, "[CLS]": 4}, **keywords)

    def outcome(command):
        parts.reset_mock()
        result = run(*command.split())
        assert result.status == 0, result.err
        written = {path: path.is_file() and path.read_bytes() for path in set(tmp_path.iterdir()) - inputs}
        return result.out, written, str(parts.mock_calls)

    use_model(monkeypatch, load)
    return outcome


@pytest.mark.parametrize(("command", "flag"), FLAGS)
def test_a_flag_acts(outcome, command, flag):
    value = VALUES.get((command, flag), VALUES.get(flag))
    assert value is not None, f"Add a value of {flag} that changes what `{command}` does."
    base = OTHER_BASES.get((command, flag), BASES[command])
    assert outcome(base) == outcome(base) != outcome(f"{base} {flag} {value}")


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        *(("evaluate rows.jsonl --predictions theirs.json", flag) for flag in MODEL_FLAGS),
        *((BASES[name].replace("in.csv", "in.xlsx"), "--encoding") for name in ("predict", "evaluate")),
    ],
)
def test_a_flag_that_could_not_act_is_refused(run, monkeypatch, command, flag):
    use_model(monkeypatch, Mock(side_effect=AssertionError))
    assert_refused(run(*command.split(), flag, VALUES[flag]), flag)
