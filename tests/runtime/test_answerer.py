import json
import os
import pickle
import shutil
import subprocess
import sys

import pytest
from safetensors.numpy import load_file, save_file

import hf_mpcn
from hf_mpcn.predicting import load_answerer, load_pipeline
from hf_mpcn.runtime.answerer import ARCHITECTURE, OnnxAnswerer, is_like_bundled
from tests.helpers.samples import ROWS

PAIRS = [{"question": row["question"], "context": row["context"] + " [SEP] Andre\u0301"} for row in ROWS]


@pytest.fixture
def copied(tmp_path):
    return shutil.copytree(hf_mpcn.BUNDLED_READER, tmp_path / "reader")


def test_it_gives_the_pipelines_answers():
    answerer, pipeline = load_answerer(top_k=3), load_pipeline(top_k=3)
    assert isinstance(answerer, OnnxAnswerer)
    assert answerer(PAIRS) == pipeline(PAIRS) == pickle.loads(pickle.dumps(answerer))(PAIRS)
    for name in set(ARCHITECTURE) & pipeline.config.field_types().keys() - {"format_version"}:
        assert getattr(answerer.config, name, getattr(hf_mpcn.MPCNConfig, name)) == getattr(pipeline.config, name)


def test_it_imports_neither_torch_nor_transformers_and_writes_nothing(tmp_path):
    script = (
        "import sys; from hf_mpcn.predicting import load_answerer;"
        "print(load_answerer()('When?', 'It was built in 1871.')['answer'], {'torch', 'transformers'} & {*sys.modules})"
    )
    ours = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "XDG_", "ORT_"))}
    environment = ours | {"HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("1871 set()\n", "")
    assert not list(tmp_path.iterdir())


def test_a_replaced_weights_file_is_read_anew_and_in_float32(copied):
    first = load_answerer(str(copied))
    weights = load_file(copied / "model.safetensors")
    save_file(weights | {"span.weight": -weights["span.weight"]}, copied / "model.safetensors", {"format": "pt"})
    second = load_answerer(str(copied))
    assert isinstance(second, OnnxAnswerer)
    assert (first.backend, second.backend) == ("onnx-int8", "onnx")
    assert first(PAIRS) != second(PAIRS) == load_pipeline(str(copied))(PAIRS)


def test_a_copy_that_transformers_saved_needs_no_torch_either(tmp_path):
    pipeline = load_pipeline()
    pipeline.model.span.weight.data *= 2
    pipeline.config.max_answer_len = 2
    pipeline.save_pretrained(tmp_path)
    answerer = load_answerer(str(tmp_path))
    assert isinstance(answerer, OnnxAnswerer)
    assert answerer(PAIRS) == pipeline(PAIRS)


@pytest.mark.parametrize("change", [{"normalizer": None}, {"pre_tokenizer": {"type": "Whitespace"}}])
def test_a_copy_that_splits_text_otherwise_is_not_like_the_bundled_reader(copied, change):
    assert is_like_bundled(copied)
    saved = json.loads((copied / "tokenizer.json").read_bytes())
    (copied / "tokenizer.json").write_text(json.dumps(saved | change))
    assert not is_like_bundled(copied)


@pytest.mark.parametrize("change", [{"format_version": 99}, {"max_answer_len": 0}, {"piece_overlap": 10**6}])
def test_a_bad_config_gets_the_full_loaders_error(copied, change):
    config = json.loads((copied / "config.json").read_text())
    (copied / "config.json").write_text(json.dumps(config | change))
    with pytest.raises((OSError, ValueError), match=next(iter(change))):
        load_answerer(str(copied))


def test_a_damaged_weights_file_gets_the_full_loaders_error(copied):
    (copied / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(OSError, match="damaged"):
        load_answerer(str(copied))
