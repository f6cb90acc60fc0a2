"""Saving a reader without its vectors, and making it whole again."""

import gzip
import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest
import torch
from huggingface_hub import ModelCard
from safetensors.torch import load_file
from transformers import AutoModelForQuestionAnswering, AutoTokenizer, pipeline

import hf_mpcn
from hf_mpcn.cli import main
from hf_mpcn.hub import assemble, assembling, save_compact
from tests.helpers.samples import ROWS, write_rows
from tests.helpers.saved_runs import RECORDS, names, save_run


@pytest.fixture
def dev(tmp_path):
    return write_rows(tmp_path / "dev.jsonl")


@pytest.fixture
def compact(glove_file, dev, tmp_path, monkeypatch):
    monkeypatch.setattr(assembling, "COMMON_ROWS", 20)
    reader = hf_mpcn.from_glove(hf_mpcn.MPCNConfig(hidden_size=4, train_word_vectors="unknown"), glove_file)
    save_compact(save_run(reader, tmp_path / "run"), tmp_path / "compact", dev)
    return tmp_path / "compact"


def test_compact_then_assemble_gives_the_rounded_reader_and_its_card(reader, glove_file, dev, tmp_path, monkeypatch):
    run, compact, notes = save_run(reader, tmp_path / "run"), tmp_path / "compact", tmp_path / "notes.md"
    notes.write_text("A caveat.")
    flags = [run, "--output", compact, "--validation_file", dev, "--notes", notes]
    monkeypatch.setattr(sys, "argv", ["keep_reader.py", *map(str, flags)])
    runpy.run_path(str(Path(__file__).parents[2] / "examples/keep_reader.py"), run_name="__main__")
    assert names(compact) == RECORDS | {"config.json", "model.safetensors", "vectors.json"}
    assert not any(str(tmp_path).encode() in file.read_bytes() for file in compact.iterdir())
    stored = load_file(compact / "model.safetensors")
    assert "embeddings.weight" not in stored
    assert {tensor.dtype for tensor in stored.values()} == {torch.float16}

    whole = assemble(compact, glove_file, tmp_path / "whole")
    assert names(whole) == names(run) | RECORDS
    assert (whole / "config.json").read_text() == (run / "config.json").read_text()
    loaded = AutoModelForQuestionAnswering.from_pretrained(whole).state_dict()
    for name, tensor in reader[0].state_dict().items():
        assert torch.equal(loaded[name], tensor if name == "embeddings.weight" else tensor.half().float())
    for words in ("A caveat.", "the 10 rows of `dev.jsonl`", "float16"):
        assert words in (whole / "README.md").read_text()


def test_the_cards_scores_are_those_worked_out_by_hand(tmp_path):
    """The bundled reader answers "1871" twice. Against "in 1871", that has precision 1 and recall 1/2."""
    run = shutil.copytree(hf_mpcn.BUNDLED_READER, tmp_path / "run")
    longer = {"text": ["in 1871"], "answer_start": [ROWS[0]["context"].index("in 1871")]}
    dev = write_rows(tmp_path / "dev.jsonl", [ROWS[0], ROWS[0] | {"id": "longer", "answers": longer}])
    save_compact(run, tmp_path / "compact", dev, with_vectors=True)
    card = ModelCard.load(tmp_path / "compact/README.md")
    assert [result.metric_value for result in card.data.eval_results] == [50, 83.33]
    assert '`backend="onnx-int8"`' in card.text  # as users run these weights


def test_the_vectors_of_line_breaks_are_made_again(glove_file, dev, tmp_path):
    reader = hf_mpcn.from_glove(hf_mpcn.MPCNConfig(hidden_size=4, line_breaks=True), glove_file)
    save_compact(save_run(reader, tmp_path / "run"), tmp_path / "compact", dev)
    whole = assemble(tmp_path / "compact", glove_file, tmp_path / "whole")
    assert torch.equal(load_file(whole / "model.safetensors")["embeddings.weight"], reader[0].embeddings.weight)
    assert AutoTokenizer.from_pretrained(whole).encode("a\nb") == reader[1].encode("a\nb")


def test_a_trimmed_or_longer_copy_serves(compact, glove_file, tmp_path, caplog):
    lines = glove_file.read_text().splitlines(keepends=True)
    for name, copy in {"trimmed": lines[:20] + lines[40::2], "longer": [*lines, "zebra" + " 1" * 16]}.items():
        file = tmp_path / f"{name}.txt.gz"
        file.write_bytes(gzip.compress("".join(copy).encode()))
        answer = pipeline("question-answering", model=str(assemble(compact, file, tmp_path / name)))
        assert answer(ROWS[0])["answer"]
        assert len(answer.tokenizer) == len(copy) + 4
        assert f"This copy has {len(copy)} words" in caplog.text


def test_other_vectors_are_refused_by_their_first_rows(compact, glove_file, tmp_path):
    lines = glove_file.read_text().splitlines()
    others = [
        ([*lines[:19], lines[19].split()[0] + " 0" * 16, *lines[20:], "a line that is never read"], "20 rows differ"),
        (["zebra " + lines[0].partition(" ")[2], *lines[1:]], "20 rows differ"),
        (lines[:10], "20 rows differ"),
        ([line + " 0" for line in lines], "17 numbers a word, not 16"),
    ]
    for copy, message in others:
        (tmp_path / "other.txt").write_text("\n".join(copy))
        with pytest.raises(ValueError, match=rf"{message}.*glove\.6B\.100d"):
            assemble(compact, tmp_path / "other.txt", tmp_path / "whole")
        assert not (tmp_path / "whole").exists()


def test_the_runs_way_of_reading_its_vectors_is_remembered(glove_file, dev, tmp_path):
    reader = hf_mpcn.from_glove(hf_mpcn.MPCNConfig(hidden_size=4), glove_file, max_words=30, word_pieces=True)
    save_compact(save_run(reader, tmp_path / "run", max_words=30), tmp_path / "compact", dev)
    whole = assemble(tmp_path / "compact", glove_file, tmp_path / "whole")
    assert (whole / "tokenizer.json").read_bytes() == (tmp_path / "run/tokenizer.json").read_bytes()


def test_a_failed_write_is_one_line(compact, glove_file, tmp_path, capsys):
    resource = pytest.importorskip("resource")
    words = "".join(f"w{number}{' 1' * 16}\n" for number in range(6000))
    (tmp_path / "long.txt").write_text(glove_file.read_text() + words)
    before, limits = names(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, limits[1]))
    try:
        status = main(
            ["assemble", str(compact), "--glove", str(tmp_path / "long.txt"), "--output", f"{tmp_path}/whole"]
        )
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == 1
    assert re.fullmatch(r"error: Cannot write \S+whole: .*too large.*\n", capsys.readouterr().err)
    assert names(tmp_path) == before


def test_loading_the_bare_folder_names_assemble(compact):
    with pytest.raises(OSError, match="hf-mpcn assemble"):
        AutoModelForQuestionAnswering.from_pretrained(compact)
    with pytest.raises((OSError, ValueError), match="hf-mpcn assemble"):
        pipeline("question-answering", model=str(compact))


def test_wrong_folders_are_refused(compact, glove_file, dev, tmp_path):
    with pytest.raises(ValueError, match=r"config\.json|neither a folder"):
        assemble(tmp_path / "nothing", glove_file, tmp_path / "whole")
    with pytest.raises(ValueError, match="Load it as it is"):
        assemble(tmp_path / "run", glove_file, tmp_path / "whole")
    with pytest.raises(FileExistsError):
        assemble(compact, glove_file, compact)
    (compact / "model.safetensors").write_bytes(b"short")
    with pytest.raises(OSError, match="damaged"):
        assemble(compact, glove_file, tmp_path / "whole")
    trained_table = hf_mpcn.from_glove(hf_mpcn.MPCNConfig(hidden_size=4, train_word_vectors="all"), glove_file)
    with pytest.raises(ValueError, match="--with_vectors"):
        save_compact(save_run(trained_table, tmp_path / "all"), tmp_path / "whole", dev)


def test_a_compact_reader_with_vectors_loads_and_gets_its_code_back(reader, dev, tmp_path):
    run, compact, again = save_run(reader, tmp_path / "run"), tmp_path / "compact", tmp_path / "again"
    save_compact(run, compact, dev, with_vectors=True)
    assert names(compact) == RECORDS | {"config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}
    assert not any(b"auto_map" in file.read_bytes() for file in compact.iterdir())
    assert "\n" not in (compact / "tokenizer.json").read_text(encoding="utf-8")
    assert {tensor.dtype for tensor in load_file(compact / "model.safetensors").values()} == {torch.float16}

    model = AutoModelForQuestionAnswering.from_pretrained(compact)
    assert model.dtype == torch.float32
    model.save_pretrained(again)
    AutoTokenizer.from_pretrained(compact).save_pretrained(again)
    assert names(again) == names(run) - RECORDS
    assert (again / "config.json").read_text() == (run / "config.json").read_text()
    assert "auto_map" in (again / "tokenizer_config.json").read_text()
