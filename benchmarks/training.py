"""`accelerate launch examples/run_squad.py` with both paper recipes, beside their textbook forms and the limit."""

import json
import socket
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hf_mpcn.training import read_recipe

from .limit import gigaflops
from .measure import Sample, print_table, race, run_python
from .setting import PAPERS, Setting
from .textbook import BATCH_SIZE, Textbook

MPCN, MATCH_LSTM = PAPERS
GIGAFLOP_A_TOKEN = {MPCN: 3 * 0.8e-3, MATCH_LSTM: 3 * 1.4e-3}
CYCLE = 50  # the sampler goes from the longest rows to the shortest in this many steps


class Launch(NamedTuple):
    first_step: float  # seconds from the launch to its end
    training: Sample  # the time a real passage token, in the second half of the steps
    evaluation: float  # rows a second


def run(setting: Setting) -> None:
    steps = 2 * setting.size(CYCLE, 1)
    first = _launch(setting, MATCH_LSTM, 2)  # the only reader with anything to cache: its kernel
    launches, textbooks = {}, {}
    for recipe in PAPERS:
        launches[recipe] = _launch(setting, recipe, steps)
        textbooks[recipe] = _textbook(setting, recipe)
    two = _launch(setting, MPCN, steps, processes=2)

    limits, rows = gigaflops(setting), []
    for recipe in PAPERS:
        forms = {"run_squad.py": launches[recipe].training, "textbook form": textbooks[recipe]}
        for form, sample in (forms | ({"two processes": two.training} if recipe == MPCN else {})).items():
            rate, ratio = sample.rate * GIGAFLOP_A_TOKEN[recipe], sample.rate / textbooks[recipe].rate
            cells = [*(f"{100 * rate / limit:.1f}%" for limit in limits.values()), ratio]
            rows.append((f"`{recipe}`, {form}", sample.rate, rate, *cells, round(sample.megabytes)))
    note = (
        f"Real passage tokens in steps {steps // 2 + 1} to {steps} of one launch, at 2.4 MFLOP a token for MPCN and "
        "4.2 for Match-LSTM. Two processes take half of the cores and of each batch. Memory is the largest process's "
        "peak, and for a textbook form what a step adds."
    )
    header = ["Run", "Tokens/s", "GFLOP/s", *(f"Share of {name}" for name in limits), "Times textbook", "MB"]
    print_table("Training", note, header, rows)

    starts = {
        f"`{MATCH_LSTM}`, first run": first,
        f"`{MATCH_LSTM}`, second run": launches[MATCH_LSTM],
        f"`{MPCN}`": launches[MPCN],
        f"`{MPCN}`, two processes": two,
    }
    print_table(
        "Launch to first step, and evaluation inside the Trainer",
        "All training rows are read and tokenized. A first run compiles the Match-LSTM kernel.",
        ["Run", "Seconds to the end of step 1", "Evaluation rows/s"],
        [(name, s.first_step, s.evaluation) for name, s in starts.items()],
    )


def _launch(setting: Setting, recipe: str, steps: int, processes: int = 1) -> Launch:
    folder = Path(tempfile.mkdtemp(dir=setting.scratch))
    launcher = ["-m", "accelerate.commands.launch", "--num_processes", processes]
    if processes > 1:
        launcher += ["--multi_gpu", "--main_process_ip", "127.0.0.1", "--main_process_port", _free_port()]
    flags: list[object] = ["--recipe", recipe, "--train_file", setting.train_file, "--glove", setting.vectors]
    flags += ["--do_train", "--use_cpu", "--max_steps", steps, "--save_strategy", "no", "--output_dir", folder / "run"]
    flags += ["--per_device_train_batch_size", BATCH_SIZE // processes, "--max_eval_samples", setting.size(1000, 8)]
    if setting.quick:
        flags += ["--max_words", setting.max_words, "--max_train_samples", 128, "--num_threads", 1]
    environment: dict[str, Any] = {"NUMBA_CACHE_DIR": str(setting.scratch / "kernels")}
    launched = time.time()
    cost, _ = run_python(*launcher, "--module", "benchmarks.training_probe", folder, *flags, **environment)
    reports = [json.loads((folder / f"probe-{rank}.json").read_text()) for rank in range(processes)]
    times, half = reports[0]["times"], steps // 2 - 1
    tokens = sum(report["tokens"][-1] - report["tokens"][half] for report in reports)
    training = Sample((times[-1] - times[half]) / tokens, cost.megabytes)
    return Launch(times[0] - launched, training, reports[0]["evaluation"])


def _textbook(setting: Setting, recipe: str) -> Sample:
    textbook, arguments = Textbook(setting.reader(recipe)), read_recipe(recipe).arguments
    step = partial(textbook.train, setting.train, arguments, setting.size(BATCH_SIZE, 2))
    return race({recipe: step}, setting.size(5, 1))[recipe]


def _free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]
