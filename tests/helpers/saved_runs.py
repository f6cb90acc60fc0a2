"""The folder of a finished run, without the run."""

import json

RECORDS = {"README.md", "run.json", "trainer_state.json", "train_results.json", "eval_results.json"}
RUN = {
    "recipe": "mpcn",
    "flags": "--seed 3",
    "base_model": None,
    "vectors": "glove.6B.100d",
    "train_data": "rajpurkar/squad",
    "validation_data": "rajpurkar/squad",
    "rows": {"train": 9000, "held_out": 400, "validation": 1200},
    "hardware": "Some CPU (AVX2)",
    "processes": 1,
    "threads": 2,
    "versions": {"torch": "2.13.0"},
}
TRAINING = {"train_runtime": 5400.0, "cpu_seconds": 9000.0, "epoch": 6.0}
SCORES = {"eval_exact_match": 61.234, "eval_f1": 72.345678, "eval_total": 1200}


def write_records(folder, run=RUN, scores=SCORES):
    for name, content in {"run": run, "train_results": TRAINING, "eval_results": scores}.items():
        (folder / f"{name}.json").write_text(json.dumps(content))


def save_run(reader, folder, **changes):
    for part in reader:
        part.save_pretrained(folder)
    write_records(folder, RUN | changes)
    state = {"best_model_checkpoint": str(folder / "checkpoint-3"), "log_history": [{"step": 3, "loss": 2.5}]}
    (folder / "trainer_state.json").write_text(json.dumps(state))
    return folder


def names(folder):
    return {file.name for file in folder.iterdir()}
