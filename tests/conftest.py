import os
import random
import re
from pathlib import Path

os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"

import pytest
import torch
from hypothesis import HealthCheck, settings

import hf_mpcn
from tests.helpers.samples import ARTICLES

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("HF_MPCN_DATA"):
        pytest.skip("set HF_MPCN_DATA to a folder with squad/ and glove/")
    return Path(os.environ["HF_MPCN_DATA"])


@pytest.fixture(scope="session")
def glove_file(tmp_path_factory):
    """Random 16-number vectors for the words of the sample articles, and a few more."""
    texts = [text for context, pairs in ARTICLES.values() for text in (context, *dict(pairs))]
    words = [*re.findall(r"\w+|\S", " ".join([*texts, "a b c d e f do stop red green blue"]).lower()), "n't", "'s"]
    numbers = random.Random(0)
    lines = [" ".join([word, *(f"{numbers.gauss(0, 0.6):.4f}" for _ in range(16))]) for word in dict.fromkeys(words)]
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


@pytest.fixture(params=[hf_mpcn.MPCNConfig, hf_mpcn.MatchLSTMConfig], ids=["mpcn", "match_lstm"])
def reader(request, glove_file):
    """A tiny untrained model of each kind, with its tokenizer."""
    torch.manual_seed(0)
    model, tokenizer = hf_mpcn.from_glove(request.param(hidden_size=10), glove_file)
    return model.eval(), tokenizer
