"""Many questions and one question: every reader and back end beside the peers."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from examples.answer_onnx import Reader
from hf_mpcn.data.rows import Row
from hf_mpcn.predicting import load_pipeline
from hf_mpcn.runtime.pipeline import QuestionAnsweringPipeline

from .measure import Contestant, Sample, on_rows, print_table, race
from .old_pipeline import old_pipeline
from .peers import SHAPES, Peer
from .pipeline_accuracy import DISTILBERT, TINYROBERTA
from .setting import PAPERS, READERS, Setting, ask_all, columns
from .textbook import Textbook

BARE = "DistilBERT, bare float32 on torch"
PEER_ROWS = {"TinyBERT-4": 160, "MiniLM-L6": 80, "DistilBERT": 32}  # about half a second of each
Ask = Callable[[Any, list[Row]], object]


def peer_name(name: str) -> str:
    return f"{name}, bare int8 graph"


def in_pipeline(name: str, backend: str | None = None) -> str:
    return f"{name} in our pipeline" + (f", `{backend}`" if backend else "")


def run_many(setting: Setting) -> None:
    count = setting.size(500, 8)
    ours = _readers(setting, ask_all, count)
    shared = on_rows(partial(ask_all, setting.reader("bundled")), setting.shared)
    ours[in_pipeline("`bundled`") + ", all questions of each passage"] = shared
    ours |= _textbooks(setting, setting.size(64, 2), batch_size=32)
    with _transformers(setting, ask_all, setting.size(24, 2)) as transformers:
        peers, plans = _peers(setting, many=True)
        found = race(peers | ours | transformers, setting.rounds)
    note = f"One call with up to {count} dev questions, each on another passage, and new ones in each round. {plans}"
    _print("Many questions", note, "Questions/s", lambda sample: sample.rate, found)


def run_one(setting: Setting) -> None:
    count = setting.size(150, 2)
    ours = _readers(setting, _ask_each, count)
    for name in ("bundled", *PAPERS):
        example = partial(_ask_each, Reader(setting.exported(name)))
        label = f"`{name}` in answer_onnx.py{', int8' if name == 'bundled' else ''}"
        ours[label] = on_rows(example, partial(setting.distinct, count=count))
    ours |= _textbooks(setting, setting.size(12, 1), batch_size=1)
    with _transformers(setting, _ask_each, setting.size(8, 1)) as transformers:
        peers, plans = _peers(setting, many=False)
        found = race(peers | ours | transformers, setting.rounds)
    note = f"The mean of up to {count} calls, each with one question on a new passage. {plans}"
    _print("One question", note, "ms", lambda sample: 1000 * sample.seconds, found)


def _readers(setting: Setting, ask: Ask, count: int) -> dict[str, Contestant]:
    pipelines = {}
    for name in ("bundled", *READERS[:-1]):
        reader = pipelines[in_pipeline(f"`{name}`")] = setting.reader(name)
        for backend in ("onnx", "torch") if name in ("bundled", *PAPERS) else ():
            if backend != reader.backend or reader.config.model_type == "match_lstm":
                other = QuestionAnsweringPipeline(reader.model, reader.tokenizer, backend=backend)
                pipelines[in_pipeline(f"`{name}`", backend)] = other
    pick = partial(setting.distinct, count=count)
    return {name: on_rows(partial(ask, pipeline), pick) for name, pipeline in pipelines.items()}


def _textbooks(setting: Setting, count: int, batch_size: int) -> dict[str, Contestant]:
    def infer(textbook: Textbook, turn: int) -> Sample:
        return textbook.infer(setting.distinct(turn, count), batch_size)

    return {f"`{name}`, textbook form": partial(infer, Textbook(setting.reader(name))) for name in PAPERS}


@contextmanager
def _transformers(setting: Setting, ask: Ask, count: int) -> Iterator[dict[str, Contestant]]:
    pick = partial(setting.distinct, count=count)
    pipelines = {in_pipeline("tinyroberta", name): _load(TINYROBERTA, name) for name in (None, "onnx-int8")}
    pipelines[in_pipeline("DistilBERT")] = _load(DISTILBERT, None)
    contestants = {name: on_rows(partial(ask, pipeline), pick) for name, pipeline in pipelines.items()}
    with old_pipeline(setting.old, DISTILBERT) if setting.old else nullcontext() as old:

        def ask_old(turn: int) -> Sample:
            questions, contexts = columns(pick(turn))
            return old(question=questions, context=contexts)[1]  # type: ignore[misc]  # it reads one row at a time

        yield contestants | ({"DistilBERT in the 5.2.0 pipeline": ask_old} if old else {})


def _peers(setting: Setting, many: bool) -> tuple[dict[str, Contestant], str]:
    """Each at its best batch size and threads, and a sentence that gives those."""
    tokenizer = setting.reader("bundled").tokenizer  # it has BERT's word pieces

    def lengths(turn: int, count: int) -> list[int]:
        rows = setting.distinct(turn, setting.size(count if many else count // 2, 2))
        flat = ([" ".join(text.split()) for text in texts] for texts in columns(rows))  # a peer sees no line breaks
        return [len(ids) for ids in tokenizer(*flat)["input_ids"]]  # type: ignore[misc]

    def time(peer: Peer, count: int, plan: Any, turn: int) -> Sample:
        return peer.time(lengths(turn, count), plan, many)

    peers = {peer_name(name): (Peer.int8(shape), PEER_ROWS[name]) for name, shape in SHAPES.items()}
    peers[BARE] = Peer.on_torch(_load(DISTILBERT, None).model), 16
    plans = {name: peer.best_plan(lengths(0, count), many) for name, (peer, count) in peers.items()}
    contestants = {name: partial(time, peer, count, plans[name]) for name, (peer, count) in peers.items()}
    return dict(contestants), f"The peers' best settings: {'; '.join(f'{name}: {plans[name]}' for name in plans)}."


@functools.cache
def _load(model: str, backend: str | None) -> QuestionAnsweringPipeline:
    return load_pipeline(model, device="cpu", backend=backend)


def _ask_each(answer: Callable[[str, str], Any], rows: list[Row]) -> None:
    for row in rows:
        answer(row.question, row.context)


def _print(title: str, note: str, unit: str, figure: Callable[[Sample], float], found: dict[str, Sample]) -> None:
    bases = (found[peer_name("TinyBERT-4")].seconds, found[BARE].seconds)
    rows = [
        (name, figure(sample), *(base / sample.seconds for base in bases), round(sample.megabytes))
        for name, sample in found.items()
    ]
    print_table(title, note, ["Contestant", unit, "Times TinyBERT-4", "Times float32 DistilBERT", "Added MB"], rows)
