"""Saving, loading, and what a damaged or foreign checkpoint does."""

import json
import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForQuestionAnswering, pipeline

import hf_mpcn
from hf_mpcn.readers.configuration_reader import FORMAT_VERSION
from tests.helpers.variants import VARIANTS, build

RELEASED = sorted(file.parent for file in Path(__file__).parents[1].glob("checkpoints/*/config.json"))
RELEASED_LOGITS = """
import json, pathlib, sys
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

def report(**trust):
    for folder in sys.argv[1:]:
        pair = json.loads(pathlib.Path(folder, "expected.json").read_text())["pair"]
        batch = AutoTokenizer.from_pretrained(folder, **trust)(*pair, return_tensors="pt")
        model = AutoModelForQuestionAnswering.from_pretrained(folder, **trust)
        tensors = {**batch, **model(**batch)}
        print(json.dumps({key: tensor[0].tolist() for key, tensor in tensors.items()} | {"module": model.__module__}))

sys.modules["hf_mpcn"] = sys.modules["numba"] = None
report(trust_remote_code=True)
del sys.modules["hf_mpcn"], sys.modules["numba"]
import hf_mpcn
report()
"""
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
    (folder / "config.json").write_text(json.dumps(config | {"format_version": 99, "hidden_sizes": [1]}))
    with pytest.raises(ValueError, match=r"`format_version` is 99.*Upgrade"):
        AutoModelForQuestionAnswering.from_pretrained(folder)


def test_released_checkpoints_give_their_logits_with_the_package_and_without(tmp_path):
    """tests/checkpoints/ has every format. Each gets today's code, and keeps its own config, weights and words."""
    for folder in RELEASED:
        AutoModelForQuestionAnswering.from_pretrained(folder).save_pretrained(tmp_path / folder.name)
        shutil.copytree(folder, tmp_path / folder.name, dirs_exist_ok=True)
    environment = os.environ | {"HF_MODULES_CACHE": str(tmp_path / "modules"), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-c", RELEASED_LOGITS, *(tmp_path / folder.name for folder in RELEASED)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    found = [json.loads(line) for line in done.stdout.splitlines()]
    formats = {json.loads((folder / "config.json").read_text())["format_version"] for folder in RELEASED}
    assert formats == set(range(1, FORMAT_VERSION + 1))
    for (origin, folder), each in zip(product(("transformers_modules", "hf_mpcn"), RELEASED), found, strict=True):
        expected = json.loads((folder / "expected.json").read_text())
        assert each["module"].startswith(origin)
        for key in ("input_ids", "start_logits", "end_logits"):
            assert each[key] == pytest.approx(expected[key], abs=1e-4), (origin, folder.name)
