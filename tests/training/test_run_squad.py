"""Whole training runs, good days and bad."""

import subprocess

import pytest
import torch

from tests.helpers.samples import ROWS, write_rows
from tests.helpers.training_runs import TINY, assert_pipeline_agrees, launch_command, read, run_squad, weights


@pytest.mark.parametrize("recipe", ["mpcn", "match-lstm", "mpcn-paper", "match-lstm-paper", "bundled", "distilled"])
def test_each_recipe_leaves_a_whole_run_with_the_pipelines_answers(recipe, flags, out):
    run_squad(*flags, "--recipe", recipe, "--num_train_epochs", 1, "--teacher=")
    assert_pipeline_agrees(out)
    assert read(out, "train_results")["train_samples"] == 70
    assert {file.suffix for file in out.iterdir() if file.is_file()} == {"", ".json", ".py", ".safetensors", ".md"}
    assert any(entry.get("eval_total") == 10 for entry in read(out, "trainer_state")["log_history"])


def test_passages_longer_than_a_window_train_and_agree(flags, out):
    awkward = ["--bf16", "--dataloader_drop_last"]
    run_squad(*flags, "--max_steps", 3, "--config_overrides", "hidden_size=8,piece_len=12,piece_overlap=4", *awkward)
    assert_pipeline_agrees(out)


def test_the_papers_rate_falls_once_an_epoch(flags, out):
    run_squad(*flags, "--recipe", "mpcn-paper", "--num_train_epochs", 3, "--logging_steps", 1)
    rates = [entry["learning_rate"] for entry in read(out, "trainer_state")["log_history"] if "loss" in entry]
    assert rates == pytest.approx([0.01 * 0.618034**epoch for epoch in range(3) for _ in range(9)])


def test_the_best_held_out_checkpoint_is_kept(flags, out):
    run_squad(*flags, "--max_steps", 7, "--eval_steps", 2, "--held_out_share", 0.25, "--metric_for_best_model", "loss",
              "--greater_is_better", "true")  # fmt: skip
    losses = {entry["step"]: entry["eval_loss"] for entry in read(out, "trainer_state")["log_history"][:-1]}
    assert list(losses) == [2, 4, 6, 7] and max(losses, key=losses.get) == 2
    torch.testing.assert_close(weights(out), weights(out / "checkpoint-2"))


def test_accumulation_gives_the_same_update(flags, tmp_path):
    step = [
        "--recipe",
        "mpcn-paper",
        "--max_steps",
        1,
        "--max_train_samples",
        4,
        "--optim",
        "sgd",
        "--learning_rate",
        1,
    ]
    for size in (4, 2):
        sizes = ["--per_device_train_batch_size", size, "--gradient_accumulation_steps", 4 // size]
        run_squad(*flags, *step, *sizes, "--output_dir", tmp_path / str(size))
    torch.testing.assert_close(weights(tmp_path / "4"), weights(tmp_path / "2"))


def test_fine_tuning_on_unanswerable_rows_keeps_the_vectors(flags, out, tmp_path):
    run_squad(*flags, "--max_steps", 1)
    impossible = {"question": "Who is red?", "answers": {"text": [], "answer_start": []}}
    rows = ROWS + [row | impossible | {"id": f"no-{row['id']}"} for row in ROWS]
    file, tuned = write_rows(tmp_path / "v2.jsonl", rows), tmp_path / "tuned"
    tuning = ["--model_name_or_path", out, "--train_file", file, "--validation_file", file, "--output_dir", tuned]
    tuning += ["--config_overrides"]
    with pytest.raises(SystemExit, match=r"hidden_size.*do not fit"):
        run_squad(*tuning, "hidden_size=9")
    run_squad(*tuning, "train_word_vectors=unknown", "--num_train_epochs", 2, "--learning_rate", 0.02)
    assert_pipeline_agrees(tuned, rows, handle_impossible_answer=True)
    assert read(tuned, "eval_results")["eval_NoAns_exact"] > 50
    assert torch.equal(weights(tuned)["embeddings.weight"], weights(out)["embeddings.weight"])


def test_one_row_without_a_title_trains_and_can_be_scored_later(glove_file, tmp_path, out):
    (file := tmp_path / "one.csv").write_text("question,context,answer\nWho visits?,Bees visit.,Bees\n")
    run_squad(*TINY, "--glove", glove_file, "--train_file", file, "--output_dir", out, "--num_train_epochs", 1)
    run_squad("--model_name_or_path", out, "--do_eval", "--validation_file", file, "--output_dir", tmp_path / "scores")
    assert read(tmp_path / "scores", "eval_results")["eval_total"] == 1


def test_two_processes_connect_and_score_each_row_once(flags, out):
    command, environment = launch_command(*flags, "--max_steps", 3, "--per_device_eval_batch_size", 3, processes=2)
    subprocess.run(command, env=environment, check=True, timeout=200)
    assert read(out, "run")["processes"] == 2
    assert_pipeline_agrees(out)


def test_with_no_network_the_error_names_what_to_give_instead(flags, out, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr("datasets.config.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "empty")
    with pytest.raises(SystemExit, match=r"data set rajpurkar/squad.*network, or give local files"):
        run_squad("--output_dir", out)
    with pytest.raises(SystemExit, match=r"glove\.6B\.100d.*network, or give a local file"):
        run_squad(*flags, "--glove", "glove.6B.100d")


def test_a_nan_loss_stops_the_run_before_it_is_saved(flags, out):
    with pytest.raises(SystemExit, match=r"NaN.*--learning_rate"):
        run_squad(*flags, "--recipe", "mpcn-paper", "--learning_rate", "inf", "--save_steps", 1)
    assert not list(out.rglob("*.safetensors"))


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["--output_dir", __file__ + "/run"], "cannot be written"),
        (["--max_train_passage_len", 3], "None of the 70 training rows is usable: 70 exceed"),
        (["--config_overrides", "dropout=2"], "`dropout` is 2"),
        (["--config_overrides", "width=2"], "no field `width`"),
        (["--recipe", "mcpn"], "neither a file nor one of"),
        (["--validation_file", "nowhere.json"], "nowhere.json"),
        (["--metric_for_best_model", "exact"], "one of f1"),
        (["--epoch_decay", 0.5], "--lr_scheduler_type constant"),
        (["--max_train_samples", 0], "--max_train_samples is 0"),
    ],
)
def test_a_mistake_is_one_line_before_training(extra, message, flags, out):
    with pytest.raises(SystemExit, match=message):
        run_squad(*flags, *extra)
    assert not list(out.glob("*"))


def test_a_shift_moves_the_saved_no_answer_logits_and_nothing_else(flags, out, tmp_path):
    flags += ["--max_steps=2", "--mismatched_share=0.5", "--hard_mismatches"]
    run_squad(*flags)
    run_squad(*flags, "--no_answer_shift=-2", "--output_dir", tmp_path / "shifted")
    expected = weights(out)
    expected["no_answer.2.bias"] -= 2
    torch.testing.assert_close(weights(tmp_path / "shifted"), expected)
