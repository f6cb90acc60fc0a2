"""Peak memory of `hf-mpcn predict` on a small table and on a large one, for each format. It needs Linux.

python -m benchmarks.streaming --formats csv:csv csv:xlsx

A stub stands in for the model, so the figures are those of reading and writing. With --model they include it.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from hf_mpcn.data.writing import write_csv, write_excel, write_json_lines
from hf_mpcn.data.writing_parquet import write_parquet

HEADER = ["id", "question", "context"]
FORMATS = ["csv:csv", "csv:json", "csv:xlsx", "jsonl:jsonl", "parquet:parquet"]
PREDICT = """
import pathlib, re, sys
from hf_mpcn.cli import main, options
if "--model" not in sys.argv:
    found = {"answer": "1871", "score": 0.5, "start": 0, "end": 4}
    options.load_model = lambda *_, **__: lambda rows, **_: [found] * len(rows)
if main(sys.argv[1:]) == 0:
    print(re.findall(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[0])
"""


def write_questions(path: Path, count: int) -> None:
    rows = ([f"q{n}", f"When did mill {n} open?", f"Mill {n} opened in {1700 + n % 300}."] for n in range(count))
    writers = {
        ".csv": lambda: write_csv(path, HEADER, rows, ","),
        ".jsonl": lambda: write_json_lines(path, HEADER, rows),
        ".parquet": lambda: write_parquet(path, HEADER, rows, ["string"] * 3),
        ".xlsx": lambda: write_excel(path, HEADER, rows),
    }
    writers[path.suffix]()


def peak_megabytes(data: Path, output: Path, flags: list[str]) -> float:
    command = [sys.executable, "-c", PREDICT, "predict", str(data), "--output", str(output), *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr[-2000:])
    return int(done.stdout) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--formats", nargs="+", default=FORMATS, metavar="IN:OUT")
    parser.add_argument("--rows", nargs="+", type=int, default=[10_000, 1_000_000])
    parser.add_argument("--model", help="a model's folder, in place of the stub")
    args = parser.parse_args()
    print("| In | Out |", *(f"{count:,} rows, MB |" for count in args.rows))
    print("|---" * (2 + len(args.rows)) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for source, target in (pair.split(":") for pair in args.formats):
            peaks = []
            for count in args.rows:
                if not (data := Path(scratch, f"{count}.{source}")).exists():
                    write_questions(data, count)
                flags = ["--model", args.model] if args.model else []
                peaks.append(peak_megabytes(data, Path(scratch, f"out.{target}"), flags))
            print(f"| `.{source}` | `.{target}` |", *(f"{peak:.0f} |" for peak in peaks), flush=True)


if __name__ == "__main__":
    main()
