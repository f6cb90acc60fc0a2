"""What a model card says about a run."""

import json

import pytest
from huggingface_hub import ModelCard

from hf_mpcn.hub import write_card

RUN = {
    "recipe": "mpcn",
    "flags": "--seed 3",
    "base_model": None,
    "vectors": "glove.6B.100d",
    "train_data": "rajpurkar/squad",
    "validation_data": "rajpurkar/squad",
    "rows": {"train": 9000, "held_out": 400, "validation": 1200},
    "hardware": "Some CPU (AVX2)",
    "processes": 1,
    "threads": 2,
    "versions": {"torch": "2.13.0"},
}
TRAINING = {"train_runtime": 5400.0, "cpu_seconds": 9000.0, "epoch": 6.0}
SCORES = {"eval_exact_match": 61.234, "eval_f1": 72.345678, "eval_total": 1200}


def write_records(folder, run=RUN, scores=SCORES):
    for name, content in {"run": run, "train_results": TRAINING, "eval_results": scores}.items():
        (folder / f"{name}.json").write_text(json.dumps(content))


@pytest.fixture
def card_of(tmp_path):
    def card_of(scores=SCORES, notes="", config=None, **changes):
        settings = {"model_type": "mpcn", "embedding_size": 100, "max_answer_len": 15} | (config or {})
        (tmp_path / "config.json").write_text(json.dumps(settings))
        write_records(tmp_path, RUN | changes, scores)
        write_card(tmp_path, notes)
        return ModelCard.load(tmp_path / "README.md")

    return card_of


def test_a_card_has_the_metadata_and_the_facts_of_its_run(card_of):
    card = card_of()
    assert (card.data.pipeline_tag, card.data.library_name) == ("question-answering", "transformers")
    assert card.data.datasets == ["rajpurkar/squad"]
    assert card.data.license is None
    found = [(result.metric_type, result.metric_value, result.dataset_type) for result in card.data.eval_results]
    assert found == [("exact_match", 61.23, "rajpurkar/squad"), ("f1", 72.35, "rajpurkar/squad")]
    for fact in (
        "| All | 61.23 | 72.35 | 1,200 |",
        "the 1,200 rows of the validation split of `rajpurkar/squad`",
        "accelerate launch examples/run_squad.py --seed 3 --output_dir OUTPUT",
        "90 minutes of training by the clock; 150 minutes of CPU time,",
        "Some CPU (AVX2)",
        "at most 15 tokens",
        "always picks a span",
    ):
        assert fact in card.text


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"max_eval_samples": 1200}, "a subset, the first 1,200 rows of the validation split"),
        ({"validation_data": "mine.csv", "max_eval_samples": 5000}, "on the 1,200 rows of `mine.csv`"),
        ({"validation_data": None}, "1,200 rows held out of `rajpurkar/squad`"),
    ],
)
def test_scores_on_other_rows_do_not_pass_for_squad_scores(card_of, changes, words):
    card = card_of(**changes)
    assert words in card.text
    assert {result.dataset_type for result in card.data.eval_results} == {"custom"}


@pytest.mark.parametrize("scores", [{}, SCORES | {"eval_total": 7}])
def test_missing_or_undescribed_scores_are_not_reported(card_of, scores):
    card = card_of(scores)
    assert not card.data.eval_results
    assert "No scores" in card.text


def test_a_resumed_fine_tuning_in_two_processes_with_unanswerable_rows(card_of):
    scores = SCORES | {"eval_NoAns_exact": 50, "eval_NoAns_f1": 50, "eval_NoAns_total": 600}
    card = card_of(scores, config={"no_answer": True}, base_model="tester/base", processes=2, resumed=True)
    assert card.data.base_model == "tester/base"
    for fact in ("| Unanswerable | 50.00 | 50.00 | 600 |", "--num_processes 2", "last resumed", "in the first process"):
        assert fact in card.text
    assert "handle_impossible_answer=True" in card.text


def test_names_and_flags_stay_text(card_of):
    name = "<b>`x`\n---\nlicense: mit\n| é.csv"
    card = card_of(train_data=name, validation_data=name, flags="--run_name '\n```\n<b>'")
    assert card.data.license is card.data.datasets is None
    assert card.text.count("`` <b>`x` --- license: mit | é.csv ``") == 2
    assert (
        "````sh\naccelerate launch examples/run_squad.py --run_name '\n```\n<b>' --output_dir OUTPUT\n````" in card.text
    )


def test_notes_add_prose_and_metadata(card_of):
    notes = "---\nlicense: mit\nmodel_name: Ours\nscored_on: {type: tester/rows, name: Rows}\n---\n\n## Credit\n"
    card = card_of(notes=notes, validation_data="dev.json")
    assert (card.data.license, card.data.model_name) == ("mit", "Ours")
    assert card.data.eval_results[0].dataset_type == "tester/rows"
    assert card.text.index("# Ours") < card.text.index("## Credit") < card.text.index("## Use")
    assert "scored_on" not in card.content
    with pytest.raises(ValueError, match="front matter"):
        card_of(notes="---\n[unclosed\n---\n")
