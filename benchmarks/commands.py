"""What starts a new process: importing the package, a first answer, and each `hf-mpcn` command."""

import csv
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from hf_mpcn.data.rows import Row

from .measure import ROOT, Sample, print_table, race, run_python
from .setting import Setting

CLI = ("-m", "hf_mpcn.cli")
STOCK_IMPORT = "from transformers import pipeline"
FIRST_ANSWER = f"import sys, hf_mpcn; {STOCK_IMPORT}; pipeline('question-answering')(*sys.argv[1:])"


def run(setting: Setting) -> None:
    _cold_start(setting)
    _commands(setting)


def _cold_start(setting: Setting) -> None:
    question, context = setting.dev[0].question, setting.dev[0].context
    example = ROOT / "examples" / "answer_onnx.py"
    jobs = {
        f"`{STOCK_IMPORT}` alone": partial(_cost, ["-c", STOCK_IMPORT]),
        "`hf-mpcn answer`": partial(_cost, [*CLI, "answer", question, "--context", context]),
        "`hf-mpcn --help`": partial(_cost, [*CLI, "--help"]),
        "`hf-mpcn answer` with a mistyped flag": partial(_cost, [*CLI, "answer", "--contxt"], status=2),
        "`import hf_mpcn`": partial(_cost, ["-c", "import hf_mpcn"]),
        "One answer from the pipeline": partial(_cost, ["-c", FIRST_ANSWER, question, context]),
        "One answer from answer_onnx.py": partial(_cost, [example, setting.exported("bundled"), question, context]),
    }
    costs = race(jobs, setting.rounds, warm_up=False)
    stock = next(iter(costs.values())).seconds
    rows = [(name, cost.seconds, cost.seconds / stock, round(cost.megabytes)) for name, cost in costs.items()]
    note = "Launch to exit, with the bundled reader."
    print_table("Cold start", note, ["Job", "Seconds", "Share of the first", "Peak MB"], rows)


def _commands(setting: Setting) -> None:
    table, scratch = [], setting.scratch
    for count in (setting.size(50, 2), setting.size(2000, 8)):
        rows = setting.dev[:count]
        data, text = _write_table(rows, scratch / f"{count}.csv"), scratch / f"{count}.txt"
        text.write_text("\n\n".join(dict.fromkeys(row.context for row in rows)), encoding="utf-8")
        words = f"{len(text.read_text(encoding='utf-8').split()):,} words"
        commands: dict[str, Sequence[object]] = {
            "answer --file": [text, rows[0].question],
            "predict": [data, "--output", scratch / f"{count}-answers.csv"],
            "evaluate": [data],
            "report": [data, "--output", scratch / f"{count}.html"],
        }
        for name, arguments in commands.items():
            table.append((name, words if text in arguments else f"{count:,} rows", arguments))
    table.sort(key=lambda row: row[0])
    table.append(("export", "the bundled reader", [setting.bundled, "--output", scratch / "command-onnx"]))
    assembling = [ROOT / "model_cards" / "mpcn", "--glove", setting.vectors, "--output", scratch / "assembled"]
    table.append(("assemble", "`mpcn`", assembling))
    costs = [(name, size, _cost([*CLI, *name.split(), *arguments])) for name, size, arguments in table]
    lines = [(f"`hf-mpcn {name}`", size, cost.seconds, round(cost.megabytes)) for name, size, cost in costs]
    note = "One run each, launch to exit, with the bundled reader. `publish` is left out: its time is the upload's."
    print_table("Commands", note, ["Command", "Input", "Seconds", "Peak MB"], lines)


def _write_table(rows: Sequence[Row], path: Path) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "question", "context", "answer"])
        writer.writerows((row.id, row.question, row.context, row.answers[0].text) for row in rows)
    return path


def _cost(arguments: Sequence[object], _turn: int = 0, status: int = 0) -> Sample:
    return run_python(*arguments, status=status)[0]
