"""No run loses another's work, or leaves a false record."""

import json
import os
import shutil
import subprocess
import time
import zipfile

import pytest
import torch
from safetensors import SafetensorError
from transformers import Trainer

from hf_mpcn.readers.cpu_cores import usable_cores
from tests.helpers.samples import write_rows
from tests.helpers.training_runs import (
    TINY,
    launch_command,
    read,
    run_squad,
    weights,
)


def test_a_finished_run_is_replaced_only_on_request(flags, out):
    run_squad(*flags, "--max_steps", 2)
    before = weights(out)
    with pytest.raises(SystemExit, match="--overwrite_output_dir"):
        run_squad(*flags, "--max_steps", 1)
    torch.testing.assert_close(weights(out), before)
    run_squad(*flags, "--max_steps", 1, "--overwrite_output_dir")
    assert [folder.name for folder in out.glob("checkpoint-*")] == ["checkpoint-1"]
    shutil.rmtree(out / "checkpoint-1")
    with pytest.raises(SystemExit, match="no whole checkpoint"):
        run_squad(*flags, "--resume_from_checkpoint", "true")
    assert (out / "train_results.json").exists()


@pytest.mark.parametrize("name", ["README.md", "inputs.py", "checkpoint-5/adapter.safetensors"])
def test_other_peoples_files_are_left_alone(name, flags, out):
    (out / name).parent.mkdir(parents=True)
    (out / name).write_text("mine")
    with pytest.raises(SystemExit, match="--overwrite_output_dir"):
        run_squad(*flags)
    assert (out / name).read_text() == "mine"


@pytest.mark.parametrize("cut", ["trainer_state.json", "model.safetensors", "optimizer.pt"])
def test_a_kill_during_a_save_resumes_exactly_from_the_checkpoint_before(cut, flags, out, tmp_path, caplog):
    flags += ["--max_steps", 14, "--save_steps", 4, "--save_total_limit", 9]
    run_squad(*flags, "--output_dir", whole := tmp_path / "whole")
    for name in ("checkpoint-4", "checkpoint-8"):
        shutil.copytree(whole / name, out / name)
    shutil.copy(whole / "run.json", out)
    (out / "checkpoint-8" / cut).write_bytes((whole / "checkpoint-8" / cut).read_bytes()[:200])
    flag, value, named = {
        "trainer_state.json": ("--max_train_samples", 20, "training data"),
        "model.safetensors": ("--config_overrides", "hidden_size=9", "reader"),
        "optimizer.pt": ("--learning_rate", 0.1, "--learning_rate"),
    }[cut]
    with pytest.raises(SystemExit, match=f"a run with another {named}"):
        run_squad(*flags, flag, value)
    run_squad(*flags, *["--overwrite_output_dir"] * (cut == "optimizer.pt"))
    assert f"Resuming from {out / 'checkpoint-4'}" in caplog.text
    torch.testing.assert_close(weights(out), weights(whole))


def test_a_killed_launch_used_all_cores_and_resumes(flags, out, caplog):
    flags += ["--max_steps", 40, "--save_steps", 2, "--save_total_limit", 99]
    command, environment = launch_command(*flags)
    with subprocess.Popen(command, env=environment, start_new_session=True, stdout=subprocess.PIPE) as process:
        while not (out / "checkpoint-4").exists():
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, 9)
        process.communicate()  # until the launcher's child is gone too
    assert not (out / "train_results.json").exists()
    assert read(out, "run")["threads"] == usable_cores()
    run_squad(*flags)
    assert "Resuming from" in caplog.text and read(out, "trainer_state")["global_step"] == 40


def contents(folder):
    files = [file for file in folder.rglob("*") if file.is_file() and "/." not in f"/{file.relative_to(folder)}"]
    return {file.relative_to(folder): file.read_bytes() for file in files}


def fail_at_step(monkeypatch, step, error):
    def training_step(trainer, *given, plain=Trainer.training_step):
        if trainer.state.global_step == step:
            raise error
        return plain(trainer, *given)

    monkeypatch.setattr(Trainer, "training_step", training_step)


def test_a_second_run_is_refused_while_the_first_lives(flags, out, monkeypatch):
    def start(trainer, plain=Trainer.__init__, **given):
        monkeypatch.setattr(Trainer, "__init__", plain)
        with pytest.raises(SystemExit, match="Another run is using"):
            run_squad(*flags, "--max_steps=1", "--overwrite_output_dir")
        plain(trainer, **given)

    monkeypatch.setattr(Trainer, "__init__", start)
    run_squad(*flags, "--max_steps=2")
    assert Trainer.__init__ is not start
    assert read(out, "trainer_state")["global_step"] == 2 and not list(out.glob(".*"))


def test_an_old_run_is_whole_until_its_replacement_is(trained, out, monkeypatch, caplog):
    before = contents(shutil.copytree(trained, out))
    flags = ["--model_name_or_path", out / "checkpoint-2", "--train_file", trained.parent / "rows.jsonl"]
    flags += ["--output_dir", out, "--overwrite_output_dir", "--max_steps=4", "--save_steps=3", "--held_out_share=0.25"]
    flags += ["--load_best_model_at_end", "--metric_for_best_model=loss"]
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"out of memory\. Lower --per_device"):
        fail_at_step(patch, 3, torch.OutOfMemoryError("CUDA out of memory.\nTried to allocate 2 GiB"))
        run_squad(*flags)
    assert contents(out) == before
    run_squad(*flags)
    assert "Resuming from" in caplog.text and not list(out.glob(".*"))
    assert sorted(folder.name for folder in out.glob("checkpoint-*")) == ["checkpoint-3", "checkpoint-4"]
    for folder in (out, out / "checkpoint-4"):
        assert read(folder, "trainer_state")["best_model_checkpoint"] == str(out / "checkpoint-4")


@pytest.mark.parametrize(
    ("writer", "error", "saves"),
    [
        ("transformers.modeling_utils.safe_save_file", SafetensorError("No space left on device"), "no"),
        ("torch.save", RuntimeError("No space left on device\nframe #0"), "epoch"),
    ],
)
def test_a_failed_write_is_one_line_and_spares_the_old_run(writer, error, saves, trained, flags, out, monkeypatch):
    def fail(*_, **__):
        raise error

    before = contents(shutil.copytree(trained, out))
    monkeypatch.setattr(writer, fail)
    with pytest.raises(SystemExit, match=r"^error: Cannot write .*run: No space left on device\. Make room"):
        run_squad(*flags, "--max_steps=1", "--overwrite_output_dir", "--save_strategy", saves)
    assert contents(out) == before


def test_scores_go_only_into_the_run_of_the_model_that_earned_them(trained, out, tmp_path):
    before = contents(shutil.copytree(trained, out))
    flags = ["--do_eval", "--validation_file", write_rows(tmp_path / "rows.jsonl"), "--output_dir", out]
    flags += ["--overwrite_output_dir", "--model_name_or_path"]
    for model in ([trained], [out / "checkpoint-2"], [out, "--config_overrides=max_answer_len=1"]):
        with pytest.raises(SystemExit, match="holds a model other than"):
            run_squad(*flags, *model)
    assert contents(out) == before
    run_squad(*flags, out)
    assert read(out, "run")["validation_data"] == "rows.jsonl"


@pytest.mark.parametrize("flag", ["--adam_beta1", "--adam_beta2", "--adam_epsilon", "--learning_rate"])
def test_a_resumed_optimiser_takes_no_new_setting(flag, trained, flags, tmp_path):
    moved = shutil.copytree(trained / "checkpoint-2", tmp_path / "checkpoint-2")
    with pytest.raises(SystemExit, match=f"another {flag} "):
        run_squad(*flags, "--max_steps=3", "--resume_from_checkpoint", moved, flag, 0.5)


def test_a_run_with_an_earlier_releases_record_resumes(trained, flags, out):
    shutil.copytree(trained / "checkpoint-2", out / "checkpoint-2")
    record = read(trained, "run")
    del record["identity"]["--optim_args"]
    (out / "run.json").write_text(json.dumps(record))
    with pytest.raises(SystemExit, match=r"another --seed \(42\), or of an earlier release"):
        run_squad(*flags, "--max_steps=3", "--seed=1")
    run_squad(*flags, "--max_steps=3")
    assert read(out, "run")["resumed"]


def test_no_flag_carries_a_local_path_into_the_record_or_the_card(glove_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "clients" / "Acme Ltd").mkdir(parents=True)
    with zipfile.ZipFile(folder / "data.zip", "w") as archive:
        archive.write(write_rows(tmp_path / "rows.jsonl"), "export/2026/train.jsonl")
    (folder / "mine.yaml").write_text("arguments: {max_steps: 1}")
    member = "clients/Acme Ltd/data.zip/export/2026/train.jsonl"
    flags = ["--train_f", member, f"--validation-file={member}", "--recipe", "clients/Acme Ltd/mine.yaml"]
    run_squad(*TINY, *flags, "--glove", glove_file, "--run_name", r"clients\Acme", "--output_d=clients/Acme")
    assert read(tmp_path / "clients/Acme", "run")["train_data"] == "train.jsonl"
    for name in ("run.json", "README.md", "config.json"):
        text = (tmp_path / "clients/Acme" / name).read_text()
        assert not any(word in text for word in ("clients", "Acme", "data.zip", str(glove_file.parent)))
    assert "--train_file train.jsonl" in read(tmp_path / "clients/Acme", "run")["flags"]
