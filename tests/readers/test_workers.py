import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from hf_mpcn.readers import cpu_threads
from hf_mpcn.readers.cpu_threads import core_count, cores_lent_to_workers, has_spare_core, run_on_cores, side_by_side
from tests.helpers.variants import MAIN_VARIANTS, build


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setattr(cpu_threads, "usable_cores", lambda: 3)
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)


def test_each_worker_has_one_thread_and_the_process_keeps_its_own():
    together = threading.Barrier(3, timeout=10)
    results = run_on_cores(lambda item: (item, together.wait(), torch.get_num_threads())[::2], range(6))
    assert results == [(item, 1) for item in range(6)]
    assert torch.get_num_threads() == 3
    with ThreadPoolExecutor(1) as new_thread:
        assert new_thread.submit(torch.get_num_threads).result() == 3


@pytest.mark.parametrize(("threads", "items"), [(3, 0), (3, 1), (1, 4)])
def test_one_thread_or_one_item_runs_inline(threads, items):
    torch.set_num_threads(threads)
    assert run_on_cores(lambda _: threading.get_ident(), range(items)) == [threading.get_ident()] * items


@pytest.mark.parametrize(
    "mode", [torch.enable_grad, torch.no_grad, torch.inference_mode, lambda: torch.autocast("cpu")]
)
def test_workers_take_the_callers_modes(mode):
    def state(_):
        product = torch.ones(2, 2) @ torch.ones(2, 2)
        return torch.is_grad_enabled(), product.is_inference(), product.dtype

    with mode():
        assert run_on_cores(state, range(4)) == [state(0)] * 4


def test_one_item_can_be_kept_to_one_core():
    assert run_on_cores(lambda _: torch.get_num_threads(), [0], inline_one=False) == [1]


def test_an_error_reaches_the_caller_and_the_pool_survives():
    with pytest.raises(ZeroDivisionError):
        run_on_cores(lambda item: 1 / item, [1, 0, 2])
    assert run_on_cores(abs, [-1, -2]) == [1, 2]


def test_calls_can_nest():
    assert run_on_cores(lambda row: run_on_cores(abs, row), [[-1, -2]] * 5) == [[1, 2]] * 5


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child_starts_its_own_pool():
    run_on_cores(abs, [-1, -2])
    child = multiprocessing.get_context("fork").Process(target=run_on_cores, args=(abs, [-1, -2]), daemon=True)
    child.start()
    child.join(20)
    assert child.exitcode == 0


def test_lent_cores_still_serve_the_workers_and_come_back():
    together = threading.Barrier(3, timeout=10)
    with cores_lent_to_workers():
        assert sorted(run_on_cores(lambda _: together.wait(), range(3))) == [0, 1, 2]
        assert (torch.get_num_threads(), core_count()) == (1, 3)
    assert torch.get_num_threads() == 3


def test_a_lone_item_has_a_second_core_in_the_same_modes():
    together = threading.Barrier(2, timeout=10)

    def half():
        together.wait()
        return torch.is_inference_mode_enabled(), has_spare_core()

    with torch.inference_mode():
        assert run_on_cores(lambda _: side_by_side(half, half), [0], inline_one=False) == [
            ((True, True), (True, False))
        ]
    assert run_on_cores(lambda _: has_spare_core(), range(6)) == [False] * 6


def test_workers_that_are_all_busy_do_both_halves_themselves():
    together = threading.Barrier(3, timeout=10)

    def work(item):
        together.wait()
        return side_by_side(lambda: item, lambda: -item)

    with ThreadPoolExecutor(3) as callers:
        found = callers.map(lambda item: run_on_cores(work, [item], inline_one=False), [1, 2, 3], timeout=20)
        assert list(found) == [[(1, -1)], [(2, -2)], [(3, -3)]]


@pytest.mark.parametrize("name", MAIN_VARIANTS)
def test_two_directions_on_two_cores_give_the_same_logits(name, glove_file):
    model, tokenizer = build(name, glove_file)
    batch = tokenizer(["Who?"] * 2, ["the ferry crosses " * 30, "a b c"], padding=True, return_tensors="pt")
    with torch.inference_mode():
        (shared,) = run_on_cores(lambda _: model(**batch), [0], inline_one=False)
        torch.testing.assert_close(dict(shared), dict(model(**batch)))


@pytest.mark.parametrize("before", ["", "run_on_cores(abs, [-1, -2])"])
def test_a_thread_that_outlives_the_main_one_is_still_served(before):
    script = f"""
import threading, torch
from hf_mpcn.readers.cpu_threads import run_on_cores

def serve():
    threading.main_thread().join()
    print(run_on_cores(abs, [-1, -2]))

torch.set_num_threads(2)
{before}
threading.Thread(target=serve).start()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[1, 2]\n", "")
