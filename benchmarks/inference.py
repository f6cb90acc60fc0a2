"""Many questions and one question: every reader and interface beside DistilBERT."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from examples.answer_onnx import Reader
from hf_mpcn.data.rows import Row

from .distilbert import BARE, OLD, OURS, DistilBERT
from .measure import Contestant, Sample, at_least, on_rows, print_table, race
from .old_pipeline import old_pipeline
from .pipeline_accuracy import DISTILBERT
from .setting import PAPERS, READERS, Setting, ask_all
from .textbook import Textbook

EXPORTED = (*PAPERS, "bundled")
MANY_TARGETS = {"mpcn-paper": 60, "match-lstm-paper": 45, "bundled": 30}
ONE_TARGETS = {"mpcn-paper": 20, "match-lstm-paper": 20, "bundled": 12}
OLD_TARGET = 1.1

Entries = dict[str, tuple[Contestant, float | None]]  # each with its target, in times bare DistilBERT


def run_many(setting: Setting) -> None:
    with _distilbert(setting) as distilbert:
        found = _race(setting, distilbert.many(), _many(setting))
    sizes = "; ".join(f"{name}: {size}" for name, size in distilbert.batch_sizes.items())
    note = (
        "Dev rows, unseen in each round. Shared passages: all questions of each passage, in dev order. Distinct "
        "passages: one question on each. Bare and textbook forms time the model alone, on rows already tokenized. "
        f"Best batch sizes: {sizes}. {_against_old(found, OLD_TARGET)}"
    )
    _print("Many questions", note, "Questions/s", lambda sample: sample.rate, found)


def run_one(setting: Setting) -> None:
    with _distilbert(setting) as distilbert:
        found = _race(setting, distilbert.one(), _one(setting))
    note = f"One call a question, each on a new passage. {_against_old(found, None)}"
    _print("One question", note, "ms", lambda sample: 1000 * sample.seconds, found)


@contextmanager
def _distilbert(setting: Setting) -> Iterator[DistilBERT]:
    with old_pipeline(setting.old, DISTILBERT) if setting.old else nullcontext() as old:
        yield DistilBERT(setting, old)


def _against_old(found: dict[str, tuple[Sample, float | None]], target: float | None) -> str:
    if OLD not in found:
        return "The 5.2.0 pipeline is skipped: give --old."
    ratio = found[OLD][0].seconds / found[OURS][0].seconds
    verdict = f" ({at_least(ratio, target)})" if target else ""
    return f"With DistilBERT, our pipeline is {ratio:.2f} times as fast as 5.2.0's{verdict}."


def _many(setting: Setting) -> Entries:
    entries: Entries = {}
    distinct = partial(setting.distinct, count=setting.size(500, 8))
    orders: dict[str, Callable[[int], list[Row]]] = {"shared": setting.shared, "distinct": distinct}
    for name in READERS:
        for order, pick in orders.items():
            contestant = on_rows(partial(ask_all, setting.reader(name)), pick)
            entries[f"`{name}` in our pipeline, {order} passages"] = contestant, MANY_TARGETS.get(name)
    for name in PAPERS:
        textbook = Textbook(setting.reader(name))
        entries[f"`{name}`, textbook form"] = partial(_textbook, setting, textbook, setting.size(96, 2), 32), None
    return entries


def _one(setting: Setting) -> Entries:
    entries: Entries = {}
    pick = partial(setting.distinct, count=setting.size(150, 2))
    for name in READERS:
        contestant = on_rows(partial(_ask_each, setting.reader(name)), pick)
        entries[f"`{name}` in our pipeline"] = contestant, ONE_TARGETS.get(name)
    for name in EXPORTED:
        entries[f"`{name}` in answer_onnx.py"] = on_rows(partial(_ask_each, Reader(setting.exported(name))), pick), None
    for name in PAPERS:
        textbook = Textbook(setting.reader(name))
        entries[f"`{name}`, textbook form"] = partial(_textbook, setting, textbook, setting.size(16, 1), 1), None
    return entries


def _ask_each(answer: Callable[[str, str], Any], rows: list[Row]) -> None:
    for row in rows:
        answer(row.question, row.context)


def _textbook(setting: Setting, textbook: Textbook, count: int, batch_size: int, turn: int) -> Sample:
    return textbook.infer(setting.distinct(turn, count), batch_size)


def _race(setting: Setting, baselines: dict[str, Contestant], ours: Entries) -> dict[str, tuple[Sample, float | None]]:
    entries: Entries = {name: (contestant, None) for name, contestant in baselines.items()}
    entries |= ours
    samples = race({name: contestant for name, (contestant, _) in entries.items()}, setting.rounds)
    return {name: (samples[name], target) for name, (_, target) in entries.items()}


def _print(
    title: str, note: str, unit: str, figure: Callable[[Sample], float], found: dict[str, tuple[Sample, float | None]]
) -> None:
    rows = []
    for name, (sample, target) in found.items():
        ratio = found[BARE][0].seconds / sample.seconds
        rows.append((name, figure(sample), ratio, at_least(ratio, target), round(sample.megabytes)))
    print_table(title, note, ["Contestant", unit, "Times DistilBERT", "Target", "Added MB"], rows)
