"""Saving, loading, and what a damaged or foreign checkpoint does."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForQuestionAnswering, AutoTokenizer, pipeline

import hf_mpcn
from tests.helpers.variants import VARIANTS, build

RELOAD = """
import json, sys, pathlib, torch, hf_mpcn
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

found = {}
for folder in pathlib.Path(sys.argv[1]).iterdir():
    for _ in range(2):
        model, tokenizer = AutoModelForQuestionAnswering.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
        folder = folder / "again"
        model.save_pretrained(folder), tokenizer.save_pretrained(folder)
    batch = tokenizer("Don't stop", "The ferry [SEP] crosses.", return_tensors="pt")
    found[folder.parent.parent.name] = {
        "classes": [type(model).__name__, type(tokenizer).__name__],
        "ids": batch["input_ids"].tolist(),
        "logits": model(**batch).end_logits.tolist(),
        "values": torch.cat([tensor.flatten() for tensor in model.state_dict().values()]).unique()[:2].tolist(),
        "table_trains": model.get_input_embeddings().weight.requires_grad,
    }
print(json.dumps(found))
"""


def test_save_and_load_twice_in_a_new_process(glove_file, tmp_path):
    names = [name for name in VARIANTS if name.endswith(("paper", "everything", "all_vectors"))]
    readers = {name + suffix: build(name, glove_file) for name in names for suffix in ("", "-filled")}
    for name, (model, tokenizer) in readers.items():
        for tensor in model.state_dict().values() if name.endswith("filled") else ():
            tensor.fill_(0.25)
        model.save_pretrained(tmp_path / name)
        tokenizer.save_pretrained(tmp_path / name)
    found = json.loads(subprocess.run([sys.executable, "-c", RELOAD, tmp_path], check=True, capture_output=True).stdout)
    for name, (model, tokenizer) in readers.items():
        batch = tokenizer("Don't stop", "The ferry [SEP] crosses.", return_tensors="pt")
        assert found[name]["classes"] == [type(model).__name__, "GloveTokenizer"]
        assert found[name]["ids"] == batch["input_ids"].tolist()
        torch.testing.assert_close(torch.tensor(found[name]["logits"]), model(**batch).end_logits)
        assert (found[name]["values"] == [0.25]) == name.endswith("filled")
        assert found[name]["table_trains"] == ("all_vectors" in name)


@pytest.fixture
def folder(reader, tmp_path):
    for part in reader:
        part.save_pretrained(tmp_path)
    return tmp_path


def rewrite_weights(folder, change):
    weights = {name: tensor.clone() for name, tensor in load_file(folder / "model.safetensors").items()}
    save_file(change(weights), folder / "model.safetensors", metadata={"format": "pt"})


def test_a_float16_file_loads_as_float32(folder):
    rewrite_weights(folder, lambda weights: {name: tensor.half() for name, tensor in weights.items()})
    assert AutoModelForQuestionAnswering.from_pretrained(folder).dtype == torch.float32


@pytest.mark.parametrize(
    ("lost", "message"), [("encoder.weight_hh_l0", "lack encoder.weight_hh_l0"), ("embeddings.weight", "assemble")]
)
def test_a_missing_tensor_is_an_error(folder, lost, message):
    rewrite_weights(folder, lambda weights: {name: tensor for name, tensor in weights.items() if name != lost})
    with pytest.raises(OSError, match=message):
        AutoModelForQuestionAnswering.from_pretrained(folder)


def test_a_truncated_or_missing_weights_file_is_an_error(folder):
    file = folder / "model.safetensors"
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(OSError, match="cut short"):
        AutoModelForQuestionAnswering.from_pretrained(folder)
    file.unlink()
    with pytest.raises(OSError, match=r"model\.safetensors"):
        AutoModelForQuestionAnswering.from_pretrained(folder)


def test_a_tokenizer_of_other_words_is_refused(reader):
    model, tokenizer = reader
    words = tokenizer.convert_ids_to_tokens(list(range(4, len(tokenizer))))
    for other in (words[::-1], words[:-1]):
        with pytest.raises(ValueError, match="does not belong"):
            pipeline("question-answering", model=model, tokenizer=hf_mpcn.GloveTokenizer.from_words(other))


def test_an_added_token_needs_a_vector(reader):
    model, tokenizer = reader
    tokenizer.add_tokens(["e12"])
    with pytest.raises(ValueError, match="does not belong"):
        pipeline("question-answering", model=model, tokenizer=tokenizer)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    assert pipeline("question-answering", model=model, tokenizer=tokenizer)("Who?", "E12")["answer"] == "E12"


def test_a_newer_format_is_refused_by_name(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"format_version": 3, "hidden_sizes": [1]}))
    with pytest.raises(ValueError, match=r"`format_version` is 3.*Upgrade"):
        AutoModelForQuestionAnswering.from_pretrained(folder)


@pytest.mark.parametrize(
    "name", ["mpcn-paper", "mpcn-everything", "match_lstm-paper", "match_lstm-everything", "mpcn-log_odds"]
)
def test_a_released_checkpoint_gives_its_saved_logits(name):
    folder = Path(__file__).parents[1] / "checkpoints" / name
    expected = json.loads((folder / "expected.json").read_text())
    batch = AutoTokenizer.from_pretrained(folder)(*expected["pair"], return_tensors="pt")
    output = AutoModelForQuestionAnswering.from_pretrained(folder)(**batch)
    assert batch["input_ids"][0].tolist() == expected["input_ids"]
    for key in ("start_logits", "end_logits"):
        assert output[key][0].tolist() == pytest.approx(expected[key], abs=1e-4)
