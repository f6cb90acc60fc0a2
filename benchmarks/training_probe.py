"""Run examples/run_squad.py as it is, and note when each step ends and how many real passage tokens it read.

python -m benchmarks.training_probe REPORT_FOLDER FLAGS...
"""

import json
import runpy
import sys
import time
from pathlib import Path
from typing import Any

from transformers import TrainerCallback, trainer

from .measure import ROOT
from .textbook import passage_tokens


class Probe(TrainerCallback):
    folder: Path

    def __init__(self) -> None:
        self.report: dict[str, Any] = {"times": [], "tokens": []}
        self.tokens = 0

    def on_train_begin(self, *_: Any, **given: Any) -> None:
        given["model"].register_forward_pre_hook(self._count, with_kwargs=True)

    def on_step_end(self, *_: Any, **given: Any) -> None:
        self.report["times"].append(time.time())
        self.report["tokens"].append(self.tokens)

    def on_evaluate(self, *_: Any, **given: Any) -> None:
        self.report["evaluation"] = given["metrics"]["eval_samples_per_second"]

    def on_train_end(self, args: Any, *_: Any, **given: Any) -> None:
        (self.folder / f"probe-{args.process_index}.json").write_text(json.dumps(self.report))

    def _count(self, model: Any, _: Any, batch: dict[str, Any]) -> None:
        self.tokens += passage_tokens(batch) if model.training else 0


if __name__ == "__main__":
    Probe.folder = Path(sys.argv.pop(1))
    trainer.DEFAULT_CALLBACKS.append(Probe)  # type: ignore[arg-type]
    runpy.run_path(str(ROOT / "examples" / "run_squad.py"), run_name="__main__")
