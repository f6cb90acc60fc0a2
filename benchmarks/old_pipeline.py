"""The pipeline of transformers 5.2.0, in a process of its own that waits between its turns."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .measure import ROOT, Sample, timed

OldPipeline = Callable[..., tuple[Any, Sample]]  # from a call's keywords to its answers, and their cost


@contextmanager
def old_pipeline(old: Path, model: str) -> Iterator[OldPipeline]:
    """`old` is a folder, or a Python, with transformers 5.2.0."""
    python, paths = (sys.executable, {"PYTHONPATH": str(old.resolve())}) if old.is_dir() else (old.absolute(), {})
    command, pipe = [str(python), "-m", __name__, model], subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | paths, stdin=pipe, stdout=pipe, text=True) as worker:
        assert worker.stdin and worker.stdout

        def reply(stream: Any = worker.stdout) -> Any:
            if not (line := stream.readline()):
                raise RuntimeError(f"The 5.2.0 pipeline stopped with the error above. Check --old {old}.")
            return json.loads(line)

        def ask(**call: Any) -> tuple[Any, Sample]:
            print(json.dumps(call), file=worker.stdin, flush=True)
            answers, cost = reply()
            return answers, Sample(*cost)

        reply()  # its start must not overlap another contestant's turn
        yield ask


def _serve(model: str) -> None:
    sys.modules["kernels"] = None  # type: ignore[assignment]  # optional, and its newer releases break 5.2.0
    import transformers

    if transformers.__version__ != "5.2.0":
        sys.exit(f"error: --old holds transformers {transformers.__version__}, not 5.2.0.")
    transformers.logging.disable_progress_bar()
    answer = transformers.pipeline("question-answering", model=model, device="cpu")  # type: ignore[call-overload]
    print(json.dumps("ready"), flush=True)
    for call in map(json.loads, sys.stdin):
        print(json.dumps(_timed_call(answer, call)), flush=True)


def _timed_call(answer: Any, call: dict[str, Any]) -> tuple[Any, Sample]:
    results = []
    cost = timed(lambda: results.append(answer(**call)), len(call["question"]))
    return results[0], cost


if __name__ == "__main__":
    _serve(sys.argv[1])
