"""Chunks, worker processes, packed features and their lengths."""

import os
import sys
from functools import partial

import pytest
import torch
from transformers import TrainerState

from hf_mpcn.data.rows import Row, read_rows
from hf_mpcn.training import Features, parse_arguments
from hf_mpcn.training.inputs import preparation
from hf_mpcn.training.inputs.augmentation import augment
from hf_mpcn.training.inputs.packing import PackedFeatures
from hf_mpcn.training.inputs.splits import load_splits
from hf_mpcn.training.inputs.training_set import training_set
from hf_mpcn.training.inputs.workers import run_forked
from tests.helpers.samples import write_rows
from tests.helpers.training_runs import TINY, many_rows, run_squad, weights, with_teacher

forks = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")


@pytest.fixture
def file(tmp_path):
    return str(write_rows(tmp_path / "rows.jsonl", with_teacher(many_rows(6))))


@pytest.fixture
def features(reader):
    reader[0].config.update({"no_answer": True, "piece_len": 30, "piece_overlap": 8})
    return Features(reader[0].config, reader[1])


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(preparation, "MANY_ROWS", 20)
    monkeypatch.setattr(preparation, "CHUNK_ROWS", 12)


def assert_same(features, first, second):
    first, second = (features([each[index] for index in range(len(each))]) for each in (first, second))
    assert first.keys() == second.keys() and all(torch.equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize("taught", [True, False])
def test_packed_features_come_back_as_they_were(features, file, taught):
    rows = [row if taught else row._replace(soft_label=None) for row in read_rows(file)]
    made = features.for_training(augment(rows, 0.5, 0.5, 0))
    made[0]["input_ids"].tokens = made[0]["input_ids"].tokens + 70_000 * taught
    assert_same(features, made, PackedFeatures(made))


def test_a_chunk_splits_no_passage_and_only_an_overlong_article(small_chunks):
    titles = [*"abcde" * 5, *[""] * 40]
    rows = [Row(str(n), title, "?", f"{title} {n % 8}", ()) for n, title in enumerate(titles)]
    found = preparation.chunks(rows)
    assert sorted(row for chunk in found for row in chunk) == sorted(rows) and max(map(len, found)) < 24
    for whole in (lambda row: row.context, lambda row: row.title or row.id):
        assert sum(len(set(map(whole, chunk))) for chunk in found) == len(set(map(whole, rows)))


@forks
def test_features_do_not_depend_on_the_count_of_processes(features, file, small_chunks, monkeypatch):
    flags = ["--joined_share=0.5", "--mismatched_share=0.5", "--hard_mismatches", "--wrapped_share=0.5"]
    run, args = parse_arguments(["--train_file", file, "--output_dir=run", *flags])
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "true")
    sets = []
    for threads in (1, 3):  # the first starts the tokenizer's threads
        monkeypatch.setattr(torch, "get_num_threads", lambda threads=threads: threads)
        sets.append(training_set(run, args, load_splits(run, args), features).dataset)
    assert_same(features, *sets)


@forks
def test_jobs_run_elsewhere_and_their_failures_come_home():
    assert os.getpid() not in run_forked([os.getpid] * 3, 2)
    with pytest.raises(ValueError, match="invalid literal"):
        run_forked([partial(int, "x")] * 2, 2)
    with pytest.raises(OSError, match="--num_threads"):
        run_forked([partial(os._exit, 1)] * 2, 2)


def test_without_fork_jobs_run_here(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert run_forked([os.getpid] * 2, 2) == [os.getpid()] * 2


def test_each_epochs_lengths_are_those_of_its_features(features, file, small_chunks):
    flags = ["--train_weights", "0.3", "2", "--cropped_share=0.7", "--crop_len=2", "--num_train_epochs=3"]
    run, args = parse_arguments(["--train_file", file, file, "--output_dir=run", "--mismatched_share=0.5", *flags])
    data, seen = training_set(run, args, load_splits(run, args), features), set()
    for epoch in range(3):
        data.callbacks[0].on_epoch_begin(args, TrainerState(epoch=epoch, num_train_epochs=3))
        assert data.lengths() == [len(data.dataset[index]["input_ids"]) for index in range(len(data.dataset))]
        seen.add(tuple(data.lengths()))
    assert len(seen) == 3


@forks
def test_a_run_makes_each_feature_once_and_lasting_loaders_follow_the_epochs(file, glove_file, tmp_path, monkeypatch):
    made, get = [], PackedFeatures.__getitem__
    monkeypatch.setattr(PackedFeatures, "__getitem__", lambda *given: made.append(given) or get(*given))
    flags = [*TINY, "--glove", glove_file, "--train_file", file, "--train_weights=0.3", "--num_train_epochs=2"]
    flags += ["--config_overrides=hidden_size=8,dropout=0,inner_dropout=0,word_dropout=0", "--cropped_share=0.5"]
    run_squad(*flags, "--crop_len=6", "--output_dir", tmp_path / "here")
    assert len(made) == len(set(made)) > 0
    loaders = ["--dataloader_num_workers=1", "--dataloader_persistent_workers", "--dataloader_prefetch_factor=3"]
    run_squad(*flags, *loaders, "--crop_len=6", "--output_dir", tmp_path / "there")
    torch.testing.assert_close(weights(tmp_path / "here"), weights(tmp_path / "there"))
