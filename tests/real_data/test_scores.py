"""The shipped readers give their cards' figures on all of dev."""

import json
from pathlib import Path

import pytest
from huggingface_hub import metadata_load

import hf_mpcn
from hf_mpcn.cli import main

KEPT = sorted(card.parent for card in Path(__file__).parents[2].glob("model_cards/*/config.json"))


@pytest.mark.parametrize("folder", [Path(hf_mpcn.BUNDLED_READER), *KEPT], ids=lambda folder: folder.name)
def test_evaluate_gives_the_cards_figures(folder, real_data, tmp_path, capsys):
    model = folder
    if folder in KEPT:
        model, glove = tmp_path / "whole", real_data / "glove" / "glove-100d-squad.txt.gz"
        assert main(["assemble", str(folder), "--glove", str(glove), "--output", str(model)]) == 0
    assert main(["evaluate", str(real_data / "squad" / "dev-v1.1.json.xz"), "--model", str(model), "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    exact_match, f1 = metadata_load(folder / "README.md")["model-index"][0]["results"][0]["metrics"]
    expected = {"exact_match": exact_match["value"], "f1": f1["value"], "total": 10_570}
    assert scores == pytest.approx(expected, abs=0.03)  # another CPU may break a few near ties the other way
