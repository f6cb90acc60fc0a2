"""A flag either acts or is refused. These rules say what each one needs in order to act."""

from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

# `Evaluation` scores in float32, knows a row by its ids, and takes the batches unjoined, which spares copying them.
FIXED: dict[str, Any] = {
    "include_for_metrics": ["inputs"],
    "eval_do_concat_batches": False,
    "batch_eval_metrics": False,
    "bf16_full_eval": False,
    "fp16_full_eval": False,
    "remove_unused_columns": False,
    "label_names": ["start_positions", "end_positions"],
}
REFUSED = {
    "do_predict": "Run `hf-mpcn predict` on the trained reader.",
    "prediction_loss_only": "The script scores answers.",
    "label_smoothing_factor": "The Trainer smooths only class labels.",
    "hub_strategy": "--push_to_hub uploads once, at the end.",
    "hub_always_push": "--push_to_hub uploads once, at the end.",
}
# Any other flag of ours, a new one too, is taken to act in training alone.
ACT_WITHOUT_TRAINING = (
    *("model_name_or_path", "config_overrides", "dataset_name", "dataset_config_name", "validation_file"),
    *("version_2_with_negative", "max_eval_samples", "no_answer_shift", "num_threads", "overwrite_output_dir"),
    *("columns", "encoding", "device", "max_answer_len"),
)
# Flags, what they need, and whether the run's settings have it.
NEEDS: list[tuple[str, str, Callable[[Any], object]]] = [
    ("glove max_words word_pieces", "a new reader: a checkpoint has its words", lambda run: not run.model_name_or_path),
    ("rehearsal_share max_blend", "--model_name_or_path", lambda run: run.model_name_or_path),
    ("fit_answers", "no --max_answer_len", lambda run: not run.max_answer_len),
    ("encoding", "--train_file or --validation_file", lambda run: run.train_file or run.validation_file),
    ("hard_mismatches", "--mismatched_share", lambda run: run.mismatched_share),
    ("crop_len", "--cropped_share", lambda run: run.cropped_share),
    ("cut_long_questions", "--max_train_question_len", lambda run: run.max_train_question_len),
    ("epoch_decay", "--lr_scheduler_type constant", lambda run: run.lr_scheduler_type == "constant"),
    ("optim optim_args optim_target_modules", "--muon false", lambda run: not run.muon),
    ("hub_model_id hub_token hub_private_repo hub_revision", "--push_to_hub", lambda run: run.push_to_hub),
    ("push_to_hub", "--do_train. Upload a finished run with `hf-mpcn publish`", lambda run: run.do_train),
    ("validation_file", "--do_eval", lambda run: run.do_eval),
    ("max_eval_samples", "--do_eval or a --held_out_share", lambda run: run.do_eval or run.held_out_share),
    (
        "dataset_name dataset_config_name",
        "rows from the Hub, but files are given in their place",
        lambda run: not (run.train_file if run.do_train else run.validation_file),
    ),
]


def check_flags(typed: Mapping[str, Any], values: Mapping[str, Any], ours: list[str]) -> None:
    """Refuse a `typed` flag that would do nothing among the run's `values`, the recipe's and the defaults included."""
    for name, reason in REFUSED.items():
        if typed.get(name):
            raise ValueError(f"--{name} does not apply here. {reason}")
    for name, value in FIXED.items():
        if typed.get(name, value) != value:
            raise ValueError(f"--{name} does not apply here: answers are scored in one way, the pipeline's.")
    for names, need, is_met in NEEDS:
        require(is_met(SimpleNamespace(**values)), typed, names, need)
    require("per_device_train_batch_size" not in typed, typed, "max_batch_size", "no --per_device_train_batch_size")
    in_training = " ".join(name for name in ours if name not in ACT_WITHOUT_TRAINING)
    require(values["do_train"], typed, in_training, "--do_train")


def require(is_met: object, typed: Mapping[str, Any], names: str, need: str) -> None:
    """Unless `is_met`, refuse any of these flags that was typed. One that only turns something off may pass."""
    for name in names.split():
        if not is_met and typed.get(name) and (name, typed[name]) != ("epoch_decay", 1):
            raise ValueError(f"--{name} would do nothing. It needs {need}.")
