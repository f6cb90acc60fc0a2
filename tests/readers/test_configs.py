"""Which values a config takes, by each route."""

import json

import numpy as np
import pytest
from transformers import AutoConfig, AutoModelForQuestionAnswering

from hf_mpcn import MatchLSTMConfig, MPCNConfig


@pytest.fixture
def folder(reader, tmp_path):
    reader[0].save_pretrained(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hidden_size", 0),
        ("hidden_size", 7.5),
        ("hidden_size", True),
        ("dropout", 1.0),
        ("dropout", "0.1"),
        ("exact_match", "no"),
        ("train_word_vectors", True),
        ("max_answer_len", -1),
        ("piece_overlap", 5000),
        ("hidden_size", np.float32(7.5)),
        ("log_odds", True),
    ],
)
def test_an_impossible_value_is_refused_on_both_routes(reader, folder, name, value):
    with pytest.raises(ValueError, match=name):
        type(reader[0].config)(**{name: value})
    with pytest.raises(ValueError, match=name):
        AutoModelForQuestionAnswering.from_pretrained(folder, **{name: value})


def test_configs_compare_by_our_fields_and_catch_typos(reader, folder):
    config = type(reader[0].config)
    assert config() == config() != config(exact_match=True)
    assert not hasattr(AutoConfig.from_pretrained(folder), "custom_pipelines")
    assert "question-answering" in json.loads((folder / "config.json").read_text())["custom_pipelines"]
    with pytest.raises(ValueError, match="Did you mean `hidden_size`"):
        config(hiden_size=3)


@pytest.mark.parametrize(("log_odds", "version"), [(False, 1), (True, 2)])
def test_a_checkpoint_is_saved_in_the_oldest_format_that_holds_it(folder, log_odds, version):
    AutoConfig.from_pretrained(folder, log_odds=log_odds, no_answer=True).save_pretrained(folder)
    assert json.loads((folder / "config.json").read_text())["format_version"] == version


def test_numpy_numbers_are_taken_and_saved_as_plain_ones(tmp_path):
    config = MPCNConfig(dropout=np.float64(0.1), hidden_size=np.int64(5), exact_match=np.True_)
    config.inner_dropout = np.float32(0.25)
    config.save_pretrained(tmp_path)
    loaded = AutoConfig.from_pretrained(tmp_path)
    assert (loaded.dropout, loaded.hidden_size, loaded.exact_match, loaded.inner_dropout) == (0.1, 5, True, 0.25)


@pytest.mark.parametrize(
    ("kind", "name"),
    [(MatchLSTMConfig, "learned_affinity"), (MPCNConfig, "share_directions"), (MPCNConfig, "log_odds")],
)
def test_a_setting_that_would_do_nothing_is_refused_by_every_route(kind, name, tmp_path):
    kind().save_pretrained(tmp_path)
    for route in (
        lambda: kind(**{name: True}),
        lambda: kind().with_fields(**{name: True}),
        lambda: kind().update({name: True}),
        lambda: AutoConfig.from_pretrained(tmp_path, **{name: True}),
    ):
        with pytest.raises(ValueError, match=name):
            route()


def test_an_unknown_name_is_refused_and_transformers_own_are_not():
    for route in (MPCNConfig, MPCNConfig().with_fields):
        with pytest.raises(ValueError, match="no field `width`"):
            route(width=3)
    assert not MPCNConfig(return_dict=False, dtype="float32", name_or_path="mine", num_labels=2).return_dict
    changed = MPCNConfig(exact_match=True, credits=["Ours."]).with_fields(log_odds=True, no_answer=True)
    assert (changed.exact_match, changed.log_odds, changed.credits) == (True, True, ["Ours."])


def test_a_config_that_was_saved_with_idle_settings_still_opens(folder):
    saved = json.loads((folder / "config.json").read_text())
    idle = {"learned_affinity": False, "share_directions": False, "log_odds": True, "format_version": 2, "team": "a"}
    (folder / "config.json").write_text(json.dumps(saved | idle))
    config = AutoModelForQuestionAnswering.from_pretrained(folder).config
    assert (config.log_odds, config.team) == (False, "a")
