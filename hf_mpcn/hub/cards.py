"""The one writer of model cards. A card states what its folder's config, run record and results hold, and no more."""

import json
import re
import shlex
import shutil
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ..readers.configuration_reader import CODE_LICENSE
from ..readers.model_traits import is_reader
from .credits import BUNDLED, card_metadata, credits_in, is_hub_name, with_terms
from .folders import CARD, CONFIG, EVAL_RESULTS, RECORD, TRAIN_RESULTS, read_json
from .markdown import bullets, code, fence, front_matter, one_line, plain, split_notes

Json = dict[str, Any]

TASK = "question-answering"
UNNAMED = "PATH_OR_HUB_ID"  # `publish` puts the repo's name here
READERS = {
    "mpcn": ("MPCN", "coattention-based multi-perspective matching network (Jin and Ma)"),
    "match_lstm": ("Match-LSTM", "Match-LSTM with Answer Pointer (Haigh, van de Graaf and Rachleff)"),
}
USE = f"""```python
import hf_mpcn  # registers the pipeline task
from transformers import pipeline

answer = pipeline("{TASK}", model="{UNNAMED}")
answer(question="When does the bakery open?", context="The bakery opens at dawn.")
```"""
WITHOUT_PACKAGE = """A checkpoint that holds its `.py` files also runs without the `hf_mpcn` package: read them, leave
out the first import and pass `trust_remote_code=True`."""
CODE_CREDIT = f"The code is from hf_mpcn, under the Apache License 2.0, which {CODE_LICENSE.name} holds beside it."


def write_card(folder: Path, notes: str = "") -> None:
    """Write the folder's README.md.

    `notes` is Markdown that follows the results. Its front matter adds metadata, and a section of it that has the
    heading of a generated one takes that one's place.
    """
    config, run, training, scores = (read_json(folder / name) for name in (CONFIG, RECORD, TRAIN_RESULTS, EVAL_RESULTS))
    if not run or scores.get("eval_total") != run["rows"]["validation"]:
        scores = {}  # a later --do_eval left them, on rows that the record does not describe
    extra, prose = split_notes(notes)
    title, summary = _introduction(config, run)
    title = extra.pop("model_name", title)
    metadata = _metadata(config, run, scores, title, extra.pop("scored_on", None)) | extra
    sections = {
        "Results": _results(run, scores),
        "Before and after fine-tuning": _comparison(run["fine_tuning"]) if run.get("fine_tuning") else "",
        "": prose,
        "Use": f"{USE}\n\n{WITHOUT_PACKAGE}" if _is_reader(config) else USE,
        "Limits": _limits(config),
        "Training": _training(config, run, training) if run and training else "",
        "Training command": _command(run) if run and training else "",
        "Credits and licences": bullets(map(plain, _credits(config))),
    }
    given = re.findall(r"^## (.+)", prose, re.MULTILINE)
    body = [f"## {name}\n\n{text}" if name else text for name, text in sections.items() if text and name not in given]
    _write(folder, front_matter(metadata), f"# {title}", summary, *body)


def complete_card(folder: Path) -> None:
    """Write a card if the folder has none, and add to one that others wrote whichever credits it lacks."""
    if not (folder / CARD).exists():
        return write_card(folder)
    card = (folder / CARD).read_bytes()
    if missing := [line for line in map(plain, _credits(read_json(folder / CONFIG))) if line.encode() not in card]:
        (folder / CARD).write_bytes(card + f"\n\n## Credits and licences\n\n{bullets(missing)}\n".encode())


def write_export_card(folder: Path, config: Any, source: str | Path) -> None:
    """Write the README.md of a graph that was exported from `source`, and the licence of a reader's code."""
    settings, metadata = config.to_dict(), card_metadata(source)
    name = Path(source).resolve().name if Path(source).exists() else str(source)
    credits = bullets(map(plain, [*_credits(settings), f"Exported from {with_terms(name, metadata)}."]))
    inherited = {key: metadata[key] for key in ("license", "datasets") if key in metadata}
    head = front_matter({"pipeline_tag": TASK, "tags": ["hf_mpcn", "onnx"]} | inherited)
    _write(folder, head, f"# {plain(name)} as an ONNX graph", "## Credits and licences", credits)
    if _is_reader(settings):
        shutil.copyfile(CODE_LICENSE, folder / CODE_LICENSE.name)


def _write(folder: Path, *parts: str) -> None:
    (folder / CARD).write_text("\n\n".join(parts) + "\n", encoding="utf-8", errors="replace")


def _is_reader(config: Json) -> bool:
    return is_reader(SimpleNamespace(**config))


def _credits(config: Json) -> list[str]:
    return [*credits_in(config), *([CODE_CREDIT] if _is_reader(config) else [])]


def _introduction(config: Json, run: Json) -> tuple[str, str]:
    """The title, and the sentence below it."""
    kind, job = config["model_type"], "that marks a question's answer in a passage"
    if not _is_reader(config):
        return f"{plain(kind)} for question answering", f"A {code(kind)} model {job}."
    name, description = READERS[kind]
    recipe = f" ({run['recipe']})" if re.fullmatch(r"[a-z\d-]+", run.get("recipe") or "") else ""  # not a file's name
    return f"{name} reader{recipe}", f"A small recurrent reader {job}: a {description}."


def _metadata(config: Json, run: Json, scores: Json, name: str, scored_on: Json | None) -> Json:
    """No licence: that of new weights is their owner's to choose, within the terms that the credits state."""
    metadata: Json = {"pipeline_tag": TASK, "library_name": "transformers"}
    if _is_reader(config):
        metadata["language"] = "en"
    metadata["tags"] = ["hf_mpcn", config["model_type"]]
    if is_hub_name(run.get("train_data")):
        metadata["datasets"] = [run["train_data"]]
    if is_hub_name(run.get("base_model")):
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
    if is_hub_name(source) and not _is_subset(run):
        return {"type": source, "name": source, "split": "validation"}
    rows = f"rows of {source}" if source else f"held-out rows of {run['train_data']}"
    return {"type": "custom", "name": one_line(f"{count:,} {rows}")}


def _results(run: Json, scores: Json) -> str:
    if not scores:
        return "No scores were recorded for this checkpoint. `hf-mpcn evaluate` measures them."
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
    backend = f", with `backend={json.dumps(run['backend'])}`" if run.get("backend") else ""
    rounded = f" The weights are rounded to float16, and were scored so{backend}." if run.get("rounded") else ""
    return "\n".join([*table, "", f"SQuAD's metric on {_scored_rows(run)}.{rounded}"])


def _scored_rows(run: Json) -> str:
    source, count = run["validation_data"], run["rows"]["validation"]
    if not source:
        return (
            f"{count:,} rows held out of {code(run['train_data'])}. They were not trained on, but they were there to "
            "choose the checkpoint, so expect somewhat less on new rows"
        )
    place = f"the validation split of {code(source)}" if is_hub_name(source) else code(source)
    return f"a subset, the first {count:,} rows of {place}" if _is_subset(run) else f"the {count:,} rows of {place}"


def _is_subset(run: Json) -> bool:
    return bool(run.get("max_eval_samples") == run["rows"]["validation"])


def _comparison(tuning: Json) -> str:
    if not tuning.get("before") or not tuning.get("after"):
        return "No rows were held out, so whether fine-tuning helped was not measured."
    table = ["| | Exact match | F1 |", "|---|---|---|"]
    for when in ("before", "after"):
        table.append(f"| {when.title()} | {tuning[when]['exact_match']:.2f} | {tuning[when]['f1']:.2f} |")
    no_gain = " Fine-tuning gained nothing on them." if tuning["after"]["f1"] <= tuning["before"]["f1"] else ""
    return "\n".join([*table, "", f"On {tuning['held_out']:,} held-out rows, which also chose the weights.{no_gain}"])


def _limits(config: Json) -> str:
    longest = f", of at most {config['max_answer_len']} tokens" if config.get("max_answer_len") else ""
    if not _is_reader(config):
        inherited = "It inherits the limits and the biases of its base model and of its training text."
        return bullets([f"Extractive: an answer is one span of the passage{longest}.", inherited])
    limits = [
        f"English and extractive: an answer is one span of the passage{longest}.",
        "With `handle_impossible_answer=True` it may give the empty answer, when it finds none in the passage."
        if config.get("no_answer")
        else "It always picks a span, even when the passage holds no answer.",
        "It is less accurate than a fine-tuned transformer, and less accurate on text unlike its training rows.",
        "It inherits the biases of its training text and of its word vectors.",
    ]
    return bullets(limits)


def _training(config: Json, run: Json, training: Json) -> str:
    processes, rows, base, teacher = run["processes"], run["rows"], run["base_model"], run.get("teacher")
    blend = (run.get("fine_tuning") or {}).get("blend", 1)
    kept = "but for `--no_answer_shift`" if "--no_answer_shift" in run["flags"] else "unchanged"
    if not base:
        start = f"new weights, and {config['embedding_size']}-dimensional word vectors from {code(run['vectors'])}"
    else:
        start = BUNDLED if run.get("base_is_bundled") else code(base)
    facts = [
        f"Start: {start}.",
        f"Recipe: {code(run['recipe'])}." if run.get("recipe") else "",
        f"Data: {rows['train']:,} rows of {code(run['train_data'])}, and {rows['held_out']:,} more held out.",
        f"Bad rows skipped: {run['skipped_rows']:,}." if run.get("skipped_rows") else "",
        f"Teacher: {'the starting model' if teacher == base else code(teacher)}. Its soft labels joined the gold ones."
        if teacher
        else "",
        f"Weights: {blend:.0%} of the way from the starting ones to the trained ones." if 0 < blend < 1 else "",
        f"Weights: the starting ones, {kept}, since training did not improve on them." if blend == 0 else "",
        f"Epochs: {training['epoch']:.3g}.",
        f"Hardware: {code(run['hardware'])}; processes: {processes}; threads in each: {run['threads']}.",
        f"Time{' since the run was last resumed' if run.get('resumed') else ''}: "
        f"{_duration(training['train_runtime'])} of training by the clock; {_duration(training['cpu_seconds'])} of "
        f"CPU time{' in the first process' if processes > 1 else ''}, with loading and scoring.",
        f"Software: {', '.join(f'{name} {version}' for name, version in run['versions'].items())}.",
    ]
    return bullets(facts)


def _command(run: Json) -> str:
    """`hf-mpcn train` where it would do the same, since the script is not in the wheel."""
    launcher = f"--multi_gpu --num_processes {run['processes']} " if run["processes"] > 1 else ""
    start, flags, end = f"accelerate launch {launcher}examples/run_squad.py", shlex.split(run["flags"]), "--output_dir"
    if run.get("fine_tuning") and not launcher and {"--train_file", "--model_name_or_path"} <= set(flags):
        data, base = _pop_values(flags, "--train_file"), _pop_values(flags, "--model_name_or_path")
        model = [] if run.get("base_is_bundled") else ["--model", *base]
        start, flags, end = "hf-mpcn train", [*data, *model, *flags], "--output"
    command = f"{start} {shlex.join([*flags, end, 'OUTPUT'])}"
    return f"{fence(command, 3)}sh\n{command}\n{fence(command, 3)}\n\nFiles are named without their folders."


def _pop_values(flags: list[str], flag: str) -> list[str]:
    place = flags.index(flag)
    values = list(takewhile(lambda word: not word.startswith("--"), flags[place + 1 :]))
    del flags[place : place + 1 + len(values)]
    return values


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} seconds" if seconds < 120 else f"{seconds / 60:.0f} minutes"
