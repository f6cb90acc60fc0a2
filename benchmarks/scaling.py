"""How the pipeline's time and memory grow with its input, and with the age of its process."""

from collections.abc import Callable
from functools import partial
from typing import Any

from hf_mpcn.data.rows import Row

from .measure import on_rows, print_table, race, run_python
from .setting import PAPERS, Setting, ask_all

DOCUMENT = """
import pathlib, sys, time
from hf_mpcn.predicting import load_pipeline
answer, text = load_pipeline(), pathlib.Path(sys.argv[2]).read_text(encoding="utf-8")
answer(sys.argv[1], text[:1000])
start = time.perf_counter()
answer(sys.argv[1], text)
print(time.perf_counter() - start)
"""
LONG_LIFE = """
import pathlib, random, sys
from benchmarks.measure import megabytes
from hf_mpcn.predicting import load_pipeline
answer, words, rng = load_pipeline(), pathlib.Path(sys.argv[1]).read_text(encoding="utf-8").split(), random.Random(0)
text = lambda longest: " ".join(rng.choices(words, k=rng.randint(1, longest)))
for _ in range(4):
    for _ in range(int(sys.argv[2])):
        answer(text(30), text(300))
    print(round(megabytes("VmRSS")))
"""

Pick = Callable[[int], list[Row]]


def run(setting: Setting) -> None:
    _inputs(setting)
    _documents(setting)


def _inputs(setting: Setting) -> None:
    count = setting.size(40, 1)
    usual = partial(setting.distinct, count=count)
    changes: dict[str, Pick] = {
        "10 times the rows": partial(setting.distinct, count=10 * count),
        "10 times the passage length": partial(_longer_passages, setting, usual),
        "10 times the question length": lambda turn: [_longer_question(row) for row in usual(turn)],
    }
    contestants = {}
    for name in ("bundled", *PAPERS):
        reader = setting.reader(name)
        contestants[name, f"{count} dev rows"] = on_rows(partial(ask_all, reader), usual)
        contestants |= {(name, change): on_rows(partial(ask_all, reader), pick) for change, pick in changes.items()}
        if name in PAPERS:
            wide = setting.untrained(name, setting.vectors_300d)
            contestants[name, "300d vectors"] = on_rows(partial(ask_all, wide), usual)
        else:
            contestants[name, "from a generator"] = on_rows(partial(_stream, reader), usual)
            contestants[name, "`top_k=20`"] = on_rows(partial(_stream, reader, top_k=20), usual)
            contestants[name, "`rank` over their passages"] = on_rows(partial(_rank, reader), usual)
    samples, rows = race(contestants, setting.rounds), []
    for (name, change), sample in samples.items():
        seconds = sample.seconds * len(changes.get(change, usual)(0))
        ratio = seconds / (samples[name, f"{count} dev rows"].seconds * count)
        rows.append((f"`{name}`, {change}", 1000 * seconds, ratio, round(sample.megabytes)))
    note = "One pipeline call, with one question a passage. The 300d vectors are random numbers."
    print_table("Scaling", note, ["Call", "ms", "Times the reader's first", "Added MB"], rows)


def _stream(reader: Any, rows: list[Row], **keywords: int) -> object:
    return list(reader(({"question": row.question, "context": row.context} for row in rows), **keywords))


def _rank(reader: Any, rows: list[Row]) -> object:
    return reader.rank(rows[0].question, [row.context for row in rows])


def _longer_passages(setting: Setting, pick: Pick, turn: int) -> list[Row]:
    """Each passage, followed by other dev text up to ten times its words."""
    rows = []
    for index, row in enumerate(pick(turn)):
        others = (paragraph[0].context for paragraph in setting.paragraphs[40 * index + turn :][:80])
        words = " ".join([row.context, *others]).split()[: 10 * len(row.context.split())]
        rows.append(row._replace(context=" ".join(words)))
    return rows


def _longer_question(row: Row) -> Row:
    return row._replace(question=" ".join([row.question] * 10))


def _documents(setting: Setting) -> None:
    words = " ".join(dict.fromkeys(row.context for row in setting.train)).split()
    short, path = setting.size(100_000, 500), setting.scratch / "document.txt"
    rows: list[tuple[str, float, int]] = []
    for count in (10 * short, short):
        path.write_text(" ".join(words[:count]), encoding="utf-8")
        cost, printed = run_python("-c", DOCUMENT, setting.train[0].question, path)
        rows.insert(0, (f"{count:,}", float(printed), round(cost.megabytes)))
    note = "One question to the bundled reader, on training passages joined into one text. One new process each."
    print_table("Long documents", note, ["Words", "Seconds", "Peak MB"], rows)

    calls = setting.size(1500, 5)
    sizes = run_python("-c", LONG_LIFE, path, calls)[1].split()
    note = "One process, whose every call has a question and a passage of random words and lengths."
    ages = [f"{calls * turn:,}" for turn in range(1, len(sizes) + 1)]
    print_table("A long-lived process", note, ["Calls", *ages], [["Resident MB", *sizes]])
