"""A checkpoint gives the same answers however it was uploaded, and with or without the package."""

import re
from pathlib import Path

import pytest
import torch
from transformers import pipeline
from transformers.dynamic_module_utils import get_relative_import_files, get_relative_imports

import hf_mpcn
from tests.helpers.loopback_hub import LoopbackHub
from tests.helpers.samples import ROWS

PACKAGE = Path(hf_mpcn.__file__).parent
CONFIGS = {"mpcn": hf_mpcn.MPCNConfig, "match_lstm": hf_mpcn.MatchLSTMConfig}
ROW = {name: ROWS[0][name] for name in ("question", "context")}
STOCK_REPOS = ["tester/mpcn-parts", "tester/mpcn-pipeline", "tester/mpcn-trainer"]

# Each entry of `found` is a list of best answers, under a label whose first word names the source.
COMMON = f"""
import json, sys, warnings
from transformers import AutoModelForQuestionAnswering, AutoTokenizer, pipeline

found, row = dict(), {ROW!r}

def load(source, **trust):
    model = AutoModelForQuestionAnswering.from_pretrained(source, **trust)
    return model, AutoTokenizer.from_pretrained(source, **trust)

def ask(source, label, **trust):
    answer = pipeline("question-answering", model=source, **trust)
    found[f"{{source}} {{label}}"] = answer(row, top_k=3)
    return answer

def round_trip(source, label, **trust):
    again = f"{{source}}-{{label}}".replace("/", "-")
    for part in load(source, **trust):
        part.save_pretrained(again)
    ask(again, label, **trust)
    return ask(source, label, **trust)
"""

WITH_PACKAGE = f"""
import hf_mpcn, hf_mpcn.hub
{COMMON}
from transformers import Trainer, TrainingArguments

model, tokenizer = load("mpcn")
with warnings.catch_warnings(record=True) as caught:
    model.push_to_hub("mpcn-parts")
assert any("tokenizer.push_to_hub" in str(warning.message) for warning in caught)
try:
    ask("tester/mpcn-parts", "before its tokenizer")
except (OSError, ValueError):
    pass
tokenizer.push_to_hub("mpcn-parts")
ask("mpcn", "installed").push_to_hub("mpcn-pipeline")
arguments = TrainingArguments("trainer", hub_model_id="mpcn-trainer", use_cpu=True)
Trainer(model, arguments, processing_class=tokenizer).push_to_hub()

for name in {list(CONFIGS)}:
    hf_mpcn.hub.publish(name, name)
    assert type(round_trip(f"tester/{{name}}", "installed").model).__module__ == f"hf_mpcn.readers.modeling_{{name}}"
assert not any(name.startswith("transformers_modules") for name in sys.modules)
for source in ("mpcn", "tester/mpcn"):
    round_trip(source, "both", trust_remote_code=True)
print(json.dumps(found))
"""

WITHOUT_PACKAGE = f"""
import sys
sys.modules["hf_mpcn"] = sys.modules["numba"] = None
{COMMON}
try:
    ask("tester/mpcn", "untrusted", trust_remote_code=False)
except ValueError as error:
    assert "trust_remote_code" in str(error)
for name in {list(CONFIGS)}:
    round_trip(name, "remote", trust_remote_code=True)
    round_trip(f"tester/{{name}}", "remote", trust_remote_code=True).push_to_hub(f"{{name}}-again")
    ask(f"tester/{{name}}-again", "remote", trust_remote_code=True)
for source in {[*STOCK_REPOS, "mpcn-both"]}:
    ask(source, "remote", trust_remote_code=True)
print(json.dumps(found))
"""


def test_every_route_gives_the_same_answers(glove_file, tmp_path):
    expected = {}
    for name, config in CONFIGS.items():
        torch.manual_seed(0)
        model, tokenizer = hf_mpcn.from_glove(config(hidden_size=10, exact_match=True), glove_file)
        answer = pipeline("question-answering", model=model, tokenizer=tokenizer)
        answer.save_pretrained(tmp_path / name)
        expected[name] = [best | {"score": pytest.approx(best["score"], rel=1e-3)} for best in answer(ROW, top_k=3)]
    with LoopbackHub(tmp_path) as hub:
        found = hub.run_python(WITH_PACKAGE) | hub.run_python(WITHOUT_PACKAGE)
    assert not [label for label in found if label.endswith(("before its tokenizer", "untrusted"))]
    assert len(found) == 23
    for label, answers in found.items():
        assert answers == expected["mpcn" if "mpcn" in label else "match_lstm"], label


@pytest.mark.parametrize(
    "entry",
    [
        *(f"{kind}_{name}" for kind in ("configuration", "modeling") for name in CONFIGS),
        "question_answering",
        "tokenization_glove",
    ],
)
def test_an_entry_module_names_every_file_that_it_needs(entry):
    """From a local folder, transformers 5.2 copies only the files that the entry module imports itself."""
    file = PACKAGE / "readers" / f"{entry}.py"
    assert {Path(needed).stem for needed in get_relative_import_files(file)} == set(get_relative_imports(file))


def test_readers_holds_exactly_what_checkpoints_carry(glove_file, tmp_path):
    for config in CONFIGS.values():
        for part in hf_mpcn.from_glove(config(hidden_size=4), glove_file):
            part.save_pretrained(tmp_path)
    ours = {file.name for file in (PACKAGE / "readers").iterdir() if file.is_file()} - {"__init__.py"}
    assert {file.name for file in tmp_path.iterdir() if file.suffix not in (".json", ".safetensors")} == ours


def test_the_package_never_trusts_remote_code_by_itself():
    sources = [file.read_text(encoding="utf-8") for file in PACKAGE.rglob("*.py")]
    assert not any(re.search(r"[(,]\s*trust_remote_code=True", source) for source in sources)
