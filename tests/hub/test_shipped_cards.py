"""The cards in the repository are current, and the bundled reader's commands run as they are written."""

import json
import logging
import lzma
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
from huggingface_hub import constants
from transformers import AutoConfig, BertConfig, BertForQuestionAnswering, BertModel

import hf_mpcn
from hf_mpcn.cli import main
from hf_mpcn.data.vectors import read_vectors
from hf_mpcn.generation import labelling
from hf_mpcn.generation.generator import Generator
from hf_mpcn.generation.teacher import Teacher
from hf_mpcn.hub import write_card
from tests.helpers.pipeline_models import SIZES, VOCABULARY, bert_tokenizer
from tests.helpers.samples import ROWS
from tests.helpers.tiny_generator import save_tiny_generator

ROOT, BUNDLED = Path(__file__).parents[2], Path(hf_mpcn.BUNDLED_READER)


def block(language):
    return re.search(rf"^```{language}\n(.*?)^```", (BUNDLED / "README.md").read_text("utf-8"), re.S | re.M)[1]


def run_script(monkeypatch, script, *flags):
    monkeypatch.setattr(sys, "argv", [script, *flags])
    try:
        runpy.run_path(str(ROOT / script), run_name="__main__")
    except SystemExit as stop:
        assert not stop.code


def save(model, folder):
    for part in (model, bert_tokenizer()):
        part.save_pretrained(folder)


@pytest.mark.parametrize(
    "card", [BUNDLED / "README.md", *sorted(ROOT.glob("model_cards/*/README.md"))], ids=lambda card: card.parent.name
)
def test_a_card_is_what_its_records_and_notes_give(card, tmp_path):
    for file in card.parent.glob("*.json"):
        shutil.copy(file, tmp_path)
    notes = ROOT / "model_cards/notes" / ("bundled.md" if card.parent == BUNDLED else "glove.md")
    write_card(tmp_path, notes.read_text("utf-8"))
    assert (tmp_path / "README.md").read_text("utf-8") == card.read_text("utf-8")


def test_the_bundled_cards_usage_runs(capsys):
    exec(block("python"), {})
    assert main(shlex.split(block("bash"))[1:]) == 0
    assert re.search(r"'answer': '(at )?dawn'.*dawn  \(score", capsys.readouterr().out, re.S)


@pytest.fixture
def own_process_settings():
    """A run sets these for its whole process."""
    logger = logging.getLogger("hf_mpcn")
    threads, level = torch.get_num_threads(), logger.level
    with mock.patch.dict(os.environ):
        yield
    torch.set_num_threads(threads)
    logger.setLevel(level)


def commands_of(script):
    """The arguments of each call of `python` in a shell script that calls no other program but `mv`."""
    stand_ins = 'python() { echo "$@"; }; mv() { echo mv "$@"; }; source "$0" data'
    lines = subprocess.run(["bash", "-c", stand_ins, script], capture_output=True, text=True, check=True).stdout
    return list(map(str.split, lines.splitlines()))


SMALL = {
    "generate_forms": "--rows 5",
    "tune": "--device cpu --epochs 0.1 --batch-size 8",
    "write": "--device cpu --workers 1 --per-passage 1",
    "label": "--device cpu --workers 1",
    "soften": "--device cpu",
    "run_squad": "--use_cpu --max_steps 2 --per_device_train_batch_size 4 --tf32 false --dataloader_num_workers 1 "
    "--held_out_share 0",
}


@pytest.fixture
def run_small(tmp_path, monkeypatch, own_process_settings):
    """Runs a shell script's commands on the CPU, on a few rows. Folders with the Hub's names stand in for models."""
    if not shutil.which("bash"):
        pytest.skip("needs bash")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(labelling, "INT8", "torch")
    config = BertConfig(vocab_size=len(VOCABULARY), **SIZES)
    save(BertModel(config), "sentence-transformers/all-MiniLM-L6-v2")
    for teacher in ("tinyroberta", "roberta-base"):
        save(BertForQuestionAnswering(config), f"deepset/{teacher}-squad2")
    Path("data/more/prose").mkdir(parents=True)
    Path("data/more/prose/mill.txt").write_text("The mill by the river ground rye and barley until the great flood.")
    Path("data/squad").mkdir()

    def run(shell_script):
        commands = commands_of(ROOT / shell_script)
        for file in {word for words in commands for word in words if word.endswith(".xz")}:
            rows = [row | {"context": f"{row['context']} {Path(file).name}"} for row in ROWS[:3]]
            Path(file).write_bytes(lzma.compress("\n".join(map(json.dumps, rows)).encode()))
        for script, *flags in commands:
            if script == "mv":
                shutil.move(*flags)
            else:
                name = flags[0] if "questions" in script else Path(script).stem
                run_script(monkeypatch, script, *flags, *SMALL.get(name, "").split())

    return run


def test_the_bundled_cards_training_commands_run(run_small, monkeypatch):
    making, keeping = map(shlex.split, block("sh").replace("\\\n", "").splitlines())
    run_small(making[1])
    flags = [str(ROOT / word) if word.startswith("model_cards") else word for word in keeping[1:]]
    run_script(monkeypatch, *flags, "--validation_file", "data/squad/train-v1.1.json.xz")
    made, bundled = (AutoConfig.from_pretrained(folder) for folder in ("runs/pretrained", BUNDLED))
    differences = {name for name in [*made.field_types(), "credits"] if getattr(made, name) != getattr(bundled, name)}
    assert differences == {"vocab_size", "embedding_size", "vocab_fingerprint"}


def test_the_distilling_script_trains_on_what_it_generates(run_small, monkeypatch):
    monkeypatch.setattr(Generator, "__call__", lambda _, prompts, *__: ["What is it about?"] * len(prompts))
    monkeypatch.setattr(Teacher, "_answers", lambda _, case: bool(case.span))
    save_tiny_generator(Path("google/flan-t5-small"))
    run_small("examples/distil_reader.sh")
    assert "prose.parquet" in json.loads(Path("runs/distilled/run.json").read_text())["train_data"]


def test_make_vectors_takes_the_principal_components_of_the_word_pieces(tmp_path, monkeypatch):
    """Around their mean, the rows lie in a plane. Two components must then preserve every cosine."""
    torch.manual_seed(0)
    encoder, plane = BertModel(BertConfig(vocab_size=len(VOCABULARY), **SIZES)), torch.randn(len(VOCABULARY), 2)
    encoder.get_input_embeddings().weight.data = plane @ torch.linalg.qr(torch.randn(8, 2)).Q.T + torch.randn(8)
    save(encoder, tmp_path / "encoder")
    output = tmp_path / "new/vectors.txt"
    run_script(
        monkeypatch, "examples/make_vectors.py", f"--encoder={tmp_path}/encoder", f"--output={output}", "--size=2"
    )

    words, table = read_vectors(output)
    assert words == VOCABULARY[5:]  # in order, without the special tokens
    centred = (plane[5:] - plane[5:].mean(0)).numpy()
    directions = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    np.testing.assert_allclose(table @ table.T, 0.5 * directions @ directions.T, atol=1e-3)  # each number is about 0.5
