"""Containers' quotas, and forked children."""

import multiprocessing
import os
import subprocess
import sys

import pytest
import torch

from hf_mpcn.readers import cpu_cores
from hf_mpcn.readers.cpu_threads import core_count, run_on_cores

FORKS = """
import multiprocessing, signal, datasets, torch, transformers, hf_mpcn
from hf_mpcn.loading import load_checkpoint
from hf_mpcn.readers.question_answering import QuestionAnsweringPipeline as OnTorch
from tests.helpers.pipeline_models import SIZES, bert_tokenizer

torch.set_num_threads(2)
text = "The mill was built in {}. " + "It is old. " * 30
rows = [{"question": "When was it built?", "context": text.format(1500 + n)} for n in range(300)]
config = transformers.BertConfig(vocab_size=200, **SIZES | {"intermediate_size": 512})
pipes = [
    transformers.pipeline("question-answering"),
    OnTorch(*load_checkpoint(hf_mpcn.BUNDLED_READER)),
    hf_mpcn.QuestionAnsweringPipeline(transformers.BertForQuestionAnswering(config), bert_tokenizer(), device="cpu"),
]

def starts(pipes):
    return [[answer["start"] for answer in pipe(rows[:count])] for pipe in pipes for count in (1, 20)]

def child():
    signal.alarm(100)
    assert starts(pipes) == expected
    assert starts([transformers.pipeline("question-answering")]) == expected[:2]

def answer(batch):
    signal.alarm(100)
    return {"answer": [found["answer"] for found in pipes[0](batch["question"], batch["context"])]}

expected = starts(pipes)
torch.ones(10**6).exp()
process = multiprocessing.get_context("fork").Process(target=child)
process.start()
process.join()
assert process.exitcode == 0
mapped = datasets.Dataset.from_list(rows).map(answer, batched=True, num_proc=2)
assert list(mapped["answer"]) == [str(1500 + n) for n in range(300)]
"""


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"cpu.max": "150000 100000\n"}, 2),
        ({"cpu.max": "max 100000\n"}, 64),
        ({"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
    ],
)
def test_a_quota_bounds_the_threads(files, expected, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(cpu_cores, "CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    threads = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        assert (cpu_cores.usable_cores(), core_count()) == (expected, min(expected, 3))
        assert run_on_cores(lambda _: torch.get_num_threads(), [0]) == [1 if expected < 3 else 3]
    finally:
        torch.set_num_threads(threads)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child_answers_whatever_its_parent_did(pytestconfig):
    done = subprocess.run(
        [sys.executable, "-c", FORKS], capture_output=True, text=True, cwd=pytestconfig.rootpath, timeout=300
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells")
def test_a_child_that_is_first_to_import_the_package_knows_of_its_fork():
    script = "import os; os.fork() and os.wait(); from hf_mpcn.readers.cpu_cores import is_forked; print(is_forked())"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["True", "False"], done.stderr
