"""The work around the model: reading vectors and rows, tokenizing, saving and loading."""

from collections.abc import Callable
from functools import partial

from hf_mpcn.data.rows import read_rows
from hf_mpcn.data.vectors import read_vectors
from hf_mpcn.predicting import load_pipeline
from hf_mpcn.training import Features

from .measure import print_table, race, repeated
from .setting import PAPERS, Setting

Jobs = dict[str, Callable[[], object]]


def run(setting: Setting) -> None:
    reader, rows = setting.reader(PAPERS[0]), setting.train[: 100 if setting.quick else None]
    features = Features(reader.model.config, reader.tokenizer)  # type: ignore[arg-type]
    files = [setting.vectors, *sorted(setting.data.glob("glove/glove.6B.50d.*")), setting.vectors_300d]
    slow: Jobs = {f"Read {path.name}": partial(read_vectors, path, setting.max_words) for path in files}
    slow[f"Read {setting.train_file.name}"] = partial(read_rows, setting.train_file)
    slow[f"Tokenize and label {len(rows):,} training rows"] = partial(features.for_training, rows)
    fast: Jobs = {}
    for name in (*PAPERS, "bundled"):
        folder = setting.scratch / f"{name}-again"
        fast[f"Save `{name}` with its tokenizer"] = partial(setting.reader(name).save_pretrained, folder)
        fast[f"Load `{name}` as a pipeline, and build its graph"] = partial(_load, str(folder))
    table = []
    for jobs, rounds in ((slow, 1), (fast, setting.rounds)):
        samples = race({name: repeated(job) for name, job in jobs.items()}, rounds, warm_up=False)
        table += [(name, sample.seconds, round(sample.megabytes)) for name, sample in samples.items()]
    note = "Reading and tokenizing are timed once. The synthetic file has 20,000 words."
    print_table("Loading and saving", note, ["Job", "Seconds", "Added MB"], table)


def _load(folder: str) -> str:
    return load_pipeline(folder).backend
