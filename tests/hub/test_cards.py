"""What a model card says about a run."""

import json

import pytest
from huggingface_hub import ModelCard

from hf_mpcn.hub import write_card
from tests.helpers.saved_runs import RUN, SCORES, write_records


@pytest.fixture
def card_of(tmp_path):
    def card_of(scores=SCORES, notes="", config=None, **changes):
        settings = {"model_type": "mpcn", "embedding_size": 100, "max_answer_len": 15, "piece_len": 2048} | (
            config or {}
        )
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


def test_a_section_of_the_notes_replaces_the_generated_one(card_of):
    card = card_of(notes="## Use\n\nAsk it.")
    assert card.text.count("## Use") == 1
    assert "PATH_OR_HUB_ID" not in card.text


@pytest.mark.parametrize(
    ("after", "blend", "facts"),
    [
        ({"exact_match": 60, "f1": 75}, 0.5, ["| Before | 50.00 | 70.00 |", "| After | 60.00 | 75.00 |", "50% of"]),
        ({"exact_match": 50, "f1": 70}, 0, ["gained nothing", "the starting ones, unchanged"]),
        (None, 1, ["was not measured"]),
    ],
)
def test_a_fine_tuned_model_is_set_beside_its_start(card_of, after, blend, facts):
    tuning = {"held_out": 40, "before": after and {"exact_match": 50, "f1": 70}, "after": after, "blend": blend}
    card = card_of(base_model="pretrained", base_is_bundled=True, skipped_rows=3, fine_tuning=tuning)
    for fact in (*facts, "Start: the bundled reader", "Bad rows skipped: 3"):
        assert fact in card.text
    assert ("gained nothing" in card.text) == (blend == 0)


def test_a_transformer_is_not_described_as_a_reader(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "roberta"}')
    write_records(tmp_path, RUN | {"base_model": "tester/base", "vectors": None, "recipe": None})
    write_card(tmp_path)
    card = ModelCard.load(tmp_path / "README.md")
    assert (card.data.base_model, card.data.language) == ("tester/base", None)
    assert "A `roberta` model" in card.text
    for untrue in ("recurrent", "word vectors", "trust_remote_code", "always picks", "English", "Apache"):
        assert untrue not in card.text


@pytest.mark.parametrize(("bundled", "model"), [(True, ""), (False, "--model base ")])
def test_a_fine_tuning_command_needs_only_the_wheel(card_of, bundled, model):
    flags = "--train_file 'my rows.csv' --seed 3 --model_name_or_path base"
    card = card_of(flags=flags, base_model="base", base_is_bundled=bundled, fine_tuning={"blend": 1})
    assert f"hf-mpcn train 'my rows.csv' {model}--seed 3 --output OUTPUT" in card.text


def test_a_fine_tuning_command_names_all_its_files_first(card_of):
    flags = "--model_name_or_path base --max_answer_len 9 --train_file a.csv b.csv --train_weights 1 2"
    card = card_of(flags=flags, base_model="base", fine_tuning={"blend": 1})
    assert "hf-mpcn train a.csv b.csv --model base --max_answer_len 9 --train_weights 1 2 --output" in card.text


def test_shifted_weights_are_not_called_unchanged(card_of):
    card = card_of(flags="--no_answer_shift -2", base_model="base", fine_tuning={"blend": 0})
    assert "the starting ones, but for `--no_answer_shift`" in card.text
