"""How the pipeline's time grows with its input."""

from collections.abc import Callable
from functools import partial

from hf_mpcn.data.rows import Row

from .measure import at_most, on_rows, print_table, race, run_python
from .setting import PAPERS, Setting, ask_all

TENFOLD_TARGET = 12
DOCUMENT_MEGABYTES = 2000
DOCUMENT = """
import pathlib, sys, time, hf_mpcn, transformers
answer = transformers.pipeline("question-answering", model=sys.argv[1], device="cpu")
text = pathlib.Path(sys.argv[3]).read_text(encoding="utf-8")
answer(sys.argv[2], text[:1000])
start = time.perf_counter()
answer(sys.argv[2], text)
print(time.perf_counter() - start)
"""

Pick = Callable[[int], list[Row]]


def run(setting: Setting) -> None:
    _inputs(setting)
    _documents(setting)


def _inputs(setting: Setting) -> None:
    count = setting.size(40, 1)
    usual = partial(setting.distinct, count=count)
    changes: dict[str, tuple[Pick, int | None]] = {
        "10 times the rows": (partial(setting.distinct, count=10 * count), TENFOLD_TARGET),
        "10 times the passage length": (partial(_longer_passages, setting, usual), TENFOLD_TARGET),
        "questions of 64 tokens": (lambda turn: [_longer_question(row) for row in usual(turn)], None),
    }
    contestants = {}
    for name in (*PAPERS, "bundled"):
        ask = partial(ask_all, setting.reader(name))
        contestants[name, ""] = on_rows(ask, usual)
        contestants |= {(name, change): on_rows(ask, pick) for change, (pick, _) in changes.items()}
        if name in PAPERS:
            wide = setting.untrained(name, setting.vectors_300d)
            contestants[name, "300d vectors"] = on_rows(partial(ask_all, wide), usual)
    samples, rows = race(contestants, setting.rounds), []
    for (name, change), sample in samples.items():
        pick, target = changes.get(change, (usual, None))
        seconds = sample.seconds * len(pick(0))
        ratio = seconds / (samples[name, ""].seconds * count)
        label = f"`{name}`, {change or f'{count} dev rows'}"
        rows.append((label, 1000 * seconds, ratio, at_most(ratio, target), round(sample.megabytes)))
    note = "One pipeline call, with one question a passage. The 300d vectors are random numbers."
    print_table("Scaling", note, ["Call", "ms", "Times the first", "Target", "Added MB"], rows)


def _longer_passages(setting: Setting, pick: Pick, turn: int) -> list[Row]:
    """Each passage, followed by other dev text up to ten times its words."""
    rows = []
    for index, row in enumerate(pick(turn)):
        others = (paragraph[0].context for paragraph in setting.paragraphs[40 * index + turn :][:80])
        words = " ".join([row.context, *others]).split()[: 10 * len(row.context.split())]
        rows.append(row._replace(context=" ".join(words)))
    return rows


def _longer_question(row: Row) -> Row:
    return row._replace(question=" ".join([row.question] * 64))  # the pipeline reads the first 64 tokens


def _documents(setting: Setting) -> None:
    words = " ".join(dict.fromkeys(row.context for row in setting.train)).split()
    short, path, rows, times = setting.size(100_000, 500), setting.scratch / "document.txt", [], []
    for count in (short, 10 * short):
        path.write_text(" ".join(words[:count]), encoding="utf-8")
        cost, printed = run_python("-c", DOCUMENT, setting.bundled, setting.train[0].question, path)
        times.append(float(printed))
        ratio, targets = times[-1] / times[0], (TENFOLD_TARGET, DOCUMENT_MEGABYTES) if count > short else (None, None)
        memory = (round(cost.megabytes), at_most(cost.megabytes, targets[1]))
        rows.append((f"{count:,}", times[-1], ratio, at_most(ratio, targets[0]), *memory))
    note = "One question to the bundled reader, on training passages joined into one text. One new process each."
    print_table("Long documents", note, ["Words", "Seconds", "Times the first", "Target", "Peak MB", "Target"], rows)
