"""The one writer of model cards. A card states what its folder's config, run record and results hold, and no more."""

import re
from pathlib import Path
from typing import Any

import yaml

from ..registration import TASK
from .folders import CARD, CONFIG, EVAL_RESULTS, RECORD, TRAIN_RESULTS, read_json

Json = dict[str, Any]

UNNAMED = "PATH_OR_HUB_ID"  # `publish` puts the repo's name here
READERS = {
    "mpcn": ("MPCN", "coattention-based multi-perspective matching network (Jin and Ma)"),
    "match_lstm": ("Match-LSTM", "Match-LSTM with Answer Pointer (Haigh, van de Graaf and Rachleff)"),
}
USE = f"""## Use

```python
import hf_mpcn  # registers the reader and the pipeline task
from transformers import pipeline

answer = pipeline("{TASK}", model="{UNNAMED}")
answer(question="When does the bakery open?", context="The bakery opens at dawn.")
```

A checkpoint that holds its `.py` files also runs without the `hf_mpcn` package: read them, leave out the first import
and pass `trust_remote_code=True`."""


def write_card(folder: Path, notes: str = "") -> None:
    """Write the folder's README.md. `notes` is Markdown that follows the results; its front matter adds metadata."""
    config, run, training, scores = (read_json(folder / name) for name in (CONFIG, RECORD, TRAIN_RESULTS, EVAL_RESULTS))
    if not run or scores.get("eval_total") != run["rows"]["validation"]:
        scores = {}  # a later --do_eval left them, on rows that the record does not describe
    extra, prose = split_notes(notes)
    short_name, description = READERS[config["model_type"]]
    recipe = f" ({run['recipe']})" if re.fullmatch(r"[a-z\d-]+", run.get("recipe") or "") else ""  # not a file's name
    name = extra.pop("model_name", f"{short_name} reader{recipe}")
    metadata = _metadata(config, run, scores, name, extra.pop("scored_on", None)) | extra
    sections = [
        f"---\n{yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True)}---",
        f"# {name}",
        f"A small recurrent reader that marks a question's answer in a passage: a {description}.",
        _results(run, scores),
        prose,
        USE,
        _limits(config),
        _training(config, run, training) if run and training else "",
    ]
    (folder / CARD).write_text("\n\n".join(filter(None, sections)) + "\n", encoding="utf-8", errors="replace")


def split_notes(notes: str) -> tuple[Json, str]:
    """The front matter of some Markdown, and the rest."""
    found = re.match(r"---\n(.*?)^---$", notes, re.DOTALL | re.MULTILINE)
    if not found:
        return {}, notes.strip()
    try:
        metadata = yaml.safe_load(found[1])
    except yaml.YAMLError:
        metadata = None
    if not isinstance(metadata, dict):
        raise ValueError("The notes' front matter is not a YAML mapping. Write lines such as `license: mit`.")
    return metadata, notes[found.end() :].strip()


def _metadata(config: Json, run: Json, scores: Json, name: str, scored_on: Json | None) -> Json:
    """No licence: that of the weights is their owner's to choose, given those of the data and the vectors."""
    metadata: Json = {"pipeline_tag": TASK, "library_name": "transformers", "language": "en"}
    metadata["tags"] = ["hf_mpcn", config["model_type"]]
    if _is_hub_name(run.get("train_data")):
        metadata["datasets"] = [run["train_data"]]
    if _is_hub_name(run.get("base_model")):
        metadata["base_model"] = run["base_model"]
    if scores:
        metrics = [
            {"type": kind, "name": label, "value": round(scores[f"eval_{kind}"], 2)}
            for kind, label in (("exact_match", "Exact match"), ("f1", "F1"))
        ]
        result = {"task": {"type": TASK}, "dataset": scored_on or _scored_dataset(run), "metrics": metrics}
        metadata["model-index"] = [{"name": name, "results": [result]}]
    return metadata


def _scored_dataset(run: Json) -> Json:
    """The model index's data set. Only a whole split goes under its Hub name, since the Hub ranks models by that."""
    source, count = run["validation_data"], run["rows"]["validation"]
    if _is_hub_name(source) and not _is_subset(run):
        return {"type": source, "name": source, "split": "validation"}
    rows = f"rows of {source}" if source else f"held-out rows of {run['train_data']}"
    return {"type": "custom", "name": _one_line(f"{count:,} {rows}")}


def _results(run: Json, scores: Json) -> str:
    if not scores:
        return "## Results\n\nNo scores were recorded for this checkpoint. `hf-mpcn evaluate` measures them."
    kinds = {
        "All": ("exact_match", "f1", "total"),
        "Answerable": ("HasAns_exact", "HasAns_f1", "HasAns_total"),
        "Unanswerable": ("NoAns_exact", "NoAns_f1", "NoAns_total"),
    }
    table = ["| Questions | Exact match | F1 | Count |", "|---|---|---|---|"]
    for kind, keys in kinds.items():
        exact, f1, total = (scores.get(f"eval_{key}") for key in keys)
        if total:
            table.append(f"| {kind} | {exact:.2f} | {f1:.2f} | {total:,.0f} |")
    rounded = " The weights are rounded to float16, and were scored so." if run.get("rounded") else ""
    return "\n".join(["## Results", "", *table, "", f"SQuAD's metric on {_scored_rows(run)}.{rounded}"])


def _scored_rows(run: Json) -> str:
    source, count = run["validation_data"], run["rows"]["validation"]
    if not source:
        return (
            f"{count:,} rows held out of {_code(run['train_data'])}. They were not trained on, but they were there to "
            "choose the checkpoint, so expect somewhat less on new rows"
        )
    place = f"the validation split of {_code(source)}" if _is_hub_name(source) else _code(source)
    return f"a subset, the first {count:,} rows of {place}" if _is_subset(run) else f"the {count:,} rows of {place}"


def _is_subset(run: Json) -> bool:
    return bool(run.get("max_eval_samples") == run["rows"]["validation"])


def _limits(config: Json) -> str:
    longest = f", of at most {config['max_answer_len']} tokens" if config.get("max_answer_len") else ""
    abstaining = (
        "With `handle_impossible_answer=True` it may give the empty answer, when it finds none in the passage."
        if config.get("no_answer")
        else "It always picks a span, even when the passage holds no answer."
    )
    limits = [
        f"English and extractive: an answer is one span of the passage{longest}.",
        abstaining,
        "It is less accurate than a fine-tuned transformer, and less accurate on text unlike its training rows.",
        "It inherits the biases of its training text and of its word vectors.",
    ]
    return "## Limits\n\n" + _bullets(limits)


def _training(config: Json, run: Json, training: Json) -> str:
    processes, rows = run["processes"], run["rows"]
    launcher = f"--multi_gpu --num_processes {processes} " if processes > 1 else ""
    command = " ".join(filter(None, [f"accelerate launch {launcher}examples/run_squad.py", run["flags"]]))
    fence = _fence(command, 3)
    start = (
        f"the reader {_code(run['base_model'])}"
        if run["base_model"]
        else f"new weights, and {config['embedding_size']}-dimensional word vectors from {_code(run['vectors'])}"
    )
    facts = [
        f"Recipe: {_code(run['recipe'])}, from {start}.",
        f"Data: {rows['train']:,} rows of {_code(run['train_data'])}, and {rows['held_out']:,} more held out.",
        *([f"Teacher: {_code(run['teacher'])}. Its soft labels joined the gold ones."] if run.get("teacher") else []),
        f"Epochs: {training['epoch']:.3g}.",
        f"Hardware: {_code(run['hardware'])}; processes: {processes}; threads in each: {run['threads']}.",
        f"Time{' since the run was last resumed' if run.get('resumed') else ''}: "
        f"{_duration(training['train_runtime'])} of training by the clock; {_duration(training['cpu_seconds'])} of "
        f"CPU time{' in the first process' if processes > 1 else ''}, with loading and scoring.",
        f"Software: {', '.join(f'{name} {version}' for name, version in run['versions'].items())}.",
    ]
    return (
        f"## Training\n\n{fence}sh\n{command} --output_dir OUTPUT\n{fence}\n\n"
        f"Files are named without their folders.\n\n{_bullets(facts)}"
    )


def _is_hub_name(name: str | None) -> bool:
    """The record keeps only the last part of a local path, so a slash marks `owner/name`."""
    return bool(name and re.fullmatch(r"[\w-]+/[\w.-]+", name, re.ASCII))


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} seconds" if seconds < 120 else f"{seconds / 60:.0f} minutes"


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _code(text: str) -> str:
    """A code span, in which Markdown and HTML have no effect."""
    fence, space = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{space}{_one_line(text)}{space}{fence}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
