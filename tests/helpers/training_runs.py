"""examples/run_squad.py, in this process or under `accelerate launch`."""

import json
import os
import runpy
import socket
import sys
from pathlib import Path
from unittest import mock

import pytest
import torch
from safetensors.torch import load_file
from transformers import pipeline

from hf_mpcn.scoring import score_predictions
from tests.helpers.samples import ROWS

SCRIPT = Path(__file__).parents[2] / "examples" / "run_squad.py"
TINY = ["--config_overrides=hidden_size=8", "--disable_tqdm=true", "--per_device_train_batch_size=8"]


def many_rows(articles):
    """The sample rows over and over, each copy an article with passages of its own."""
    return [
        row | {"id": f"{row['id']}-{copy}", "title": f"Article {copy}", "context": row["context"] + " a" * copy}
        for copy in range(articles)
        for row in ROWS
    ]


def with_teacher(rows, runner_up=-3):
    """The rows with teacher columns that prefer the gold answer, and then the whole passage."""
    taught = []
    for row in rows:
        start, logits = row["answers"]["answer_start"][0], [0, runner_up]
        ends = [start + len(row["answers"]["text"][0]), len(row["context"])]
        columns = {"starts": [start, 0], "start_logits": logits, "ends": ends, "end_logits": logits}
        taught.append(row | {f"teacher_{name}": value for name, value in columns.items()})
    return taught


def run_squad(*flags):
    threads = torch.get_num_threads()
    try:
        with mock.patch.object(sys, "argv", [str(SCRIPT), "--num_threads=1", *map(str, flags)]):
            runpy.run_path(str(SCRIPT), run_name="__main__")
    finally:
        torch.set_num_threads(threads)


def launch_command(*flags, processes=1):
    """The command and environment of a real launch."""
    command = [sys.executable, "-m", "accelerate.commands.launch", "--num_processes", str(processes)]
    if processes > 1:
        with socket.create_server(("127.0.0.1", 0)) as free:
            command += ["--multi_gpu", "--main_process_ip", "127.0.0.1", "--main_process_port", free.getsockname()[1]]
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    return [*map(str, [*command, SCRIPT, *flags])], environment


def read(folder, name):
    return json.loads((folder / f"{name}.json").read_text())


def weights(folder):
    return {name: tensor.clone() for name, tensor in load_file(folder / "model.safetensors").items()}


def assert_pipeline_agrees(folder, rows=ROWS, **options):
    found = pipeline("question-answering", model=folder)(rows, **options)
    answers = {row["id"]: answer["answer"] for row, answer in zip(rows, found, strict=True)}
    assert read(folder, "eval_predictions") == answers
    expected = score_predictions(answers, {row["id"]: row["answers"]["text"] for row in rows})
    results = read(folder, "eval_results")
    assert (results["eval_f1"], results["eval_total"]) == (pytest.approx(expected["f1"]), len(rows))
