"""What starts a new process: importing the package, a first answer, and each `hf-mpcn` command."""

import json
from collections.abc import Sequence
from functools import partial
from statistics import median

from .measure import ROOT, Sample, at_most, print_table, race, run_python
from .setting import Setting

IMPORT_TARGET, COLD_START_TARGET = 0.3, 0.2
STOCK_IMPORT = "from transformers import AutoModelForQuestionAnswering, AutoTokenizer, pipeline"
# The parts of a start are timed in one process: between two, their difference would drown in noise.
FIRST_ANSWER = f"""
import sys, time
start = time.perf_counter()
{STOCK_IMPORT}
stock = time.perf_counter()
import hf_mpcn
print(stock - start, time.perf_counter() - stock)
pipeline("question-answering", model=sys.argv[1])(*sys.argv[2:])
"""
CLI = ("-m", "hf_mpcn.cli")


def run(setting: Setting) -> None:
    _cold_start(setting)
    _commands(setting)


def _cold_start(setting: Setting) -> None:
    pair, imports = (setting.dev[0].question, setting.dev[0].context), []

    def pipeline(_turn: int) -> Sample:
        cost, printed = run_python("-c", FIRST_ANSWER, setting.bundled, *pair)
        imports.append([float(seconds) for seconds in printed.split()])
        return cost

    onnx = partial(_cost, [ROOT / "examples" / "answer_onnx.py", setting.exported("bundled"), *pair])
    slow, fast = race({"pipeline": pipeline, "onnx": onnx}, setting.rounds, warm_up=False).values()
    stock, ours = map(median, zip(*imports, strict=True))
    share = fast.seconds / slow.seconds
    verdict = f"{share:.2f} of the pipeline's time, {at_most(share, COLD_START_TARGET)}"
    rows = [
        ("Import transformers' pipeline and Auto classes", stock, "", ""),
        ("`import hf_mpcn` after that", ours, at_most(ours, IMPORT_TARGET, " s"), ""),
        ("One answer from the pipeline, launch to exit", slow.seconds, "", round(slow.megabytes)),
        ("One answer from answer_onnx.py, launch to exit", fast.seconds, verdict, round(fast.megabytes)),
    ]
    print_table("Cold start", "The bundled reader, in a new process.", ["Job", "Seconds", "Target", "Peak MB"], rows)


def _commands(setting: Setting) -> None:
    rows, data, scratch = setting.dev[: setting.size(1000, 8)], setting.scratch / "rows.jsonl", setting.scratch
    records = ({"id": r.id, "question": r.question, "context": r.context, "answer": r.answers[0].text} for r in rows)
    data.write_text("".join(json.dumps(record) + "\n" for record in records))
    model, predictions = ("--model", setting.bundled), scratch / "predictions.json"
    commands: dict[str, Sequence[object]] = {
        "--help": [],
        "answer": [rows[0].question, "--context", rows[0].context, *model],
        "predict": [data, *model, "--output", predictions],
        "evaluate": [data, *model],
        "evaluate --predictions": [predictions, data],
        "report": [data, *model, "--output", scratch / "report.html"],
        "export": [setting.bundled, "--output", scratch / "command-onnx"],
    }
    for weights in sorted(ROOT.glob("model_cards/*/model.safetensors"))[:1]:
        commands["assemble"] = [weights.parent, "--glove", setting.vectors, "--output", scratch / "assembled"]
    costs = {name: _cost([*CLI, *name.split(), *arguments]) for name, arguments in commands.items()}
    note = (
        f"One run each, launch to exit, with the bundled reader and {len(rows):,} dev rows. `publish` is left out: "
        f"its time is the upload's.{'' if 'assemble' in costs else ' `assemble` is skipped: no model_cards/.'}"
    )
    table = [(f"`hf-mpcn {name}`", cost.seconds, round(cost.megabytes)) for name, cost in costs.items()]
    print_table("Commands", note, ["Command", "Seconds", "Peak MB"], table)


def _cost(arguments: Sequence[object], _turn: int = 0) -> Sample:
    return run_python(*arguments)[0]
