"""Loading a PEFT adapter. tests/cli has the models that are refused."""

import json
import sys

import pytest
import torch

from hf_mpcn.loading import load_checkpoint
from tests.helpers.pipeline_models import random_pipeline


@pytest.fixture
def adapt(tmp_path):
    """Saves a BERT with no answer head and an adapter of it, and returns the adapted model."""
    peft = pytest.importorskip("peft")
    bert = random_pipeline("bert")
    bert.model.bert.save_pretrained(tmp_path / "base")
    bert.tokenizer.save_pretrained(tmp_path / "base")

    def adapt(task_type):
        torch.manual_seed(0)
        base = type(bert.model).from_pretrained(tmp_path / "base")
        adapted = peft.get_peft_model(base, peft.LoraConfig(task_type=task_type, r=2, init_lora_weights=False))
        adapted.save_pretrained(tmp_path / "adapter")
        return adapted.eval()

    return adapt


def test_an_adapter_is_merged_into_its_base(adapt, tmp_path):
    adapted = adapt("QUESTION_ANS")
    model, tokenizer = load_checkpoint(tmp_path / "adapter")
    inputs = tokenizer("who left ?", "Mia saw Tom .", return_tensors="pt")
    expected = adapted.base_model(**inputs).start_logits  # the outer wrapper drops token_type_ids
    torch.testing.assert_close(model(**inputs).start_logits, expected, atol=1e-4, rtol=1e-4)
    assert not model.training and all(weights.requires_grad for weights in model.parameters())


def test_an_adapter_that_brings_no_answer_head_is_refused(adapt, tmp_path):
    adapt(None)
    with pytest.raises(ValueError, match="not trained for question answering"):
        load_checkpoint(tmp_path / "adapter")


def test_what_an_adapter_lacks_is_named(tmp_path, monkeypatch):
    random_pipeline("bert").save_pretrained(tmp_path / "base")
    monkeypatch.setitem(sys.modules, "peft", None)
    for base, kind, words in [("gone", ValueError, "no usable base"), ("base", ImportError, "pip install peft")]:
        (tmp_path / "adapter_config.json").write_text(json.dumps({"base_model_name_or_path": str(tmp_path / base)}))
        with pytest.raises(kind, match=words):
            load_checkpoint(tmp_path)
