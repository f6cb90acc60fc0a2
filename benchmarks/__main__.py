"""Time every interface beside its peer, and print the tables of docs/performance.md.

Run it on an idle Linux machine:

pip install --target transformers-5.2.0 transformers==5.2.0
python -m benchmarks --data DATA --old transformers-5.2.0
"""

import argparse
import os
import platform
import sys
import tempfile
import time
import traceback
from importlib.metadata import version
from pathlib import Path

import transformers

from hf_mpcn.readers.cpu_cores import usable_cores
from hf_mpcn.training import processor_name

from . import commands, inference, limit, loading, scaling, training
from .setting import Setting

SECTIONS = {
    "many": inference.run_many,
    "one": inference.run_one,
    "commands": commands.run,
    "scaling": scaling.run,
    "limit": limit.run,
    "loading": loading.run,
    "training": training.run,
}


def main() -> None:
    args, failed = _arguments(), []
    transformers.logging.disable_progress_bar()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            setting = Setting(args, Path(scratch))
        except OSError as error:
            sys.exit(f"error: {error}")
        _print_hardware(setting)
        for name in args.only:
            start = time.perf_counter()
            try:
                SECTIONS[name](setting)
            except Exception:  # the other sections' figures are still worth having
                traceback.print_exc()
                failed.append(name)
            print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    if failed:
        sys.exit(f"error: {', '.join(failed)} failed, as shown above. Run again with --only {' '.join(failed)}.")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("benchmarks", None, __doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    data = "a folder with squad/train-v1.1.json, squad/dev-v1.1.json and 100d vectors in glove/, compressed or not"
    parser.add_argument("--data", type=Path, required=True, help=data)
    parser.add_argument("--old", type=Path, help="a folder, or a Python, with transformers 5.2.0")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS), help="the sections to run")
    parser.add_argument("--quick", action="store_true", help="tiny samples: shows that it runs, and measures nothing")
    args = parser.parse_args()
    if args.old and not args.old.exists():
        parser.error(f"--old {args.old} does not exist.")
    return args


def _print_hardware(setting: Setting) -> None:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    libraries = ", ".join(f"{name} {version(name)}" for name in ("torch", "transformers", "numba", "onnxruntime"))
    print(
        f"## The machine\n\n{processor_name()}, {usable_cores()} cores, "
        f"{memory:.0f} GB. Python {platform.python_version()}, {libraries}. Vectors: {setting.vectors.name}.\n\n"
        f"Unless a table says otherwise, a time is the median of {setting.rounds} rounds in which the contestants take "
        'turns. "Added MB" is the most that a call, the warm-up among them, raised its process\'s resident memory.'
        f"{' This is a --quick run: its figures mean nothing.' if setting.quick else ''}\n",
        flush=True,
    )


if __name__ == "__main__":
    main()
