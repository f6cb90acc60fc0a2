"""Every flag of ours either changes what a run leaves, or is refused before the run starts."""

import dataclasses
import itertools
from unittest import mock

import pytest
import torch
from transformers import Trainer

from hf_mpcn.training import RunArguments, parse_arguments
from tests.helpers.samples import ROWS, write_rows
from tests.helpers.training_runs import TINY, many_rows, read, run_squad

# A value for each flag, then any other flags that it needs. Words in capitals are the files in `Runs`.
EXAMPLES = {
    "recipe": "match-lstm-paper",
    "model_name_or_path": "OTHER_READER",
    "config_overrides": "hidden_size=8,max_answer_len=3",
    "max_answer_len": "3",
    "glove": "OTHER_VECTORS",
    "max_words": "20",
    "word_pieces": "true --glove OTHER_VECTORS",
    "train_file": "OTHER_ROWS",
    "train_weights": "0.5",
    "validation_file": "OTHER_ROWS",
    "columns": "question=title",
    "encoding": "cp1252",
    "version_2_with_negative": "true",
    "held_out_share": "0.5",
    "max_train_samples": "3",
    "max_eval_samples": "3",
    "max_train_passage_len": "20",
    "max_train_question_len": "6",
    "cut_long_questions": "true --max_train_question_len 6",
    "max_empty_windows": "3 --config_overrides hidden_size=8,no_answer=true,piece_len=8,piece_overlap=2",
    "joined_share": "1",
    "wrapped_share": "1 --config_overrides hidden_size=8,line_breaks=true",
    "mismatched_share": "1",
    "hard_mismatches": "true --mismatched_share 1",
    "no_answer_shift": "-2",
    "cropped_share": "1 --cropped_share 0.5 --max_steps 2 --crop_len 6",
    "crop_len": "6 --cropped_share 1",
    "teacher": "OTHER_READER",
    "teacher_weight": "5 --teacher OTHER_READER",
    "teacher_temperature": "5 --teacher OTHER_READER",
    "rehearsal_share": "0.5",
    "max_blend": "0.1",
    "fit_answers": "true",
    "max_batch_size": "4",
    "min_epoch_rows": "200",
    "epoch_decay": "0.1 --lr_scheduler_type constant --max_steps 2",
    "muon": "true",
    "num_threads": "2",
}
# These act on the Hub, the folder or the device, as test_publish.py, test_folder.py and test_train.py show.
ELSEWHERE = {"dataset_name", "dataset_config_name", "overwrite_output_dir", "device"}
LONG_ROWS = [row | {"context": row["context"] + " lamps" * 80 + " é"} for row in ROWS[::3]]


class Runs:
    def __init__(self, folder, glove_file, trained):
        self.folders, self.outcomes = (folder / str(number) for number in itertools.count()), {}
        (vectors := folder / "vectors.txt").write_text(glove_file.read_text() + "##s" + " 0.5" * 16 + "\n")
        (recipe := folder / "recipe.yaml").write_text("{config: {max_answer_len: 1}, arguments: {save_strategy: 'no'}}")
        rows = write_rows(folder / "rows.jsonl", many_rows(2) + LONG_ROWS)
        rows.write_text(rows.read_text().replace(r"\u00e9", "é"), "utf-8")
        self.files = {"OTHER_ROWS": write_rows(folder / "other.jsonl", ROWS[:4]), "OTHER_VECTORS": vectors}
        self.files["OTHER_READER"] = other = folder / "other"
        new = [*TINY, "--recipe", recipe, "--glove", glove_file, "--max_steps=1", "--per_device_train_batch_size=64"]
        run_squad(*new, "--train_file", rows, "--output_dir", other)
        training = ["--train_file", rows, "--validation_file", rows, "--save_strategy=no", "--eval_strategy=no"]
        self.kinds = {
            "new": [*new, *training],
            "fine-tuning": ["--model_name_or_path", trained, *training, "--max_steps=2", "--held_out_share=0"],
            "scoring": ["--model_name_or_path", trained, "--do_eval", "--validation_file", rows],
        }

    def outcome(self, kind, *words):
        """What the run leaves, but for the record of its flags, or None if it was refused before it started."""
        if (kind, *words) not in self.outcomes:
            self.outcomes[kind, *words] = self._run([*self.kinds[kind], *(self.files.get(w, w) for w in words)])
        return self.outcomes[kind, *words]

    def _run(self, flags):
        out, threads = next(self.folders), []

        def start(trainer, plain=Trainer.__init__, **given):
            threads.append(torch.get_num_threads())
            plain(trainer, **given)

        try:
            with mock.patch.object(Trainer, "__init__", start):
                run_squad(*flags, "--output_dir", out)
        except SystemExit as error:
            assert str(error).startswith("error: ") and not threads and not list(out.glob("*"))
            return None
        files = [
            file.read_bytes() for name in ("model.safetensors", "eval_predictions.json") for file in out.glob(name)
        ]
        return threads, files, read(out, "eval_results")["eval_loss"]


@pytest.fixture(scope="module")
def runs(tmp_path_factory, glove_file, trained):
    return Runs(tmp_path_factory.mktemp("flags"), glove_file, trained)


def test_every_flag_has_an_example():
    assert {field.name for field in dataclasses.fields(RunArguments) if field.init} == EXAMPLES.keys() | ELSEWHERE


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_flag_acts_with_what_it_needs_and_alone_acts_or_is_refused(name, runs):
    value, *needs = EXAMPLES[name].split()
    acts = False
    for kind in runs.kinds:
        if (name, kind) == ("fit_answers", "fine-tuning"):  # where it is the default
            continue
        alone = runs.outcome(kind, f"--{name}", value)
        assert alone != runs.outcome(kind), f"--{name} is ignored in {kind}"
        acts |= alone is not None
    if needs:
        qualified, plain = runs.outcome("new", *needs, f"--{name}", value), runs.outcome("new", *needs)
        acts = qualified is not None and qualified != plain
    assert acts


@pytest.mark.parametrize(
    "words",
    [
        "--hub_model_id me/reader",
        "--hub_revision next",
        "--hub_strategy end",
        "--dataset_config_name plain",
        "--dataset_name owner/rows",
        "--optim sgd --muon",
        "--bf16_full_eval",
        "--do_predict",
        "--validation_file rows.csv --do_train",
    ],
)
def test_a_flag_that_would_do_nothing_is_named(words):
    with pytest.raises(ValueError, match=words.split()[0]):
        parse_arguments(["--train_file=rows.csv", "--output_dir=run", *words.split()])


@pytest.mark.parametrize(
    ("kind", "words", "message"),
    [
        ("new", "--gradient_checkpointing", "--gradient_checkpointing would do nothing"),
        ("new", "--cropped_share=0.5", "one whole epoch"),
        ("new", "--config_overrides=embedding_size=8", "follows from --glove"),
        ("new", "--config_overrides=a=" + "[" * 5000, "write it as"),
        ("fine-tuning", "--recipe=match-lstm", "is for a match_lstm model"),
        ("scoring", "--version_2_with_negative", "no weights for `no_answer`"),
    ],
    ids=lambda text: text[:30],
)
def test_a_flag_that_does_not_suit_the_model_is_refused(kind, words, message, runs, out):
    with pytest.raises(SystemExit, match=message):
        run_squad(*runs.kinds[kind], words, "--output_dir", out)


def test_a_shift_acts_in_scoring(runs, trained, tmp_path, out):
    run_squad(*runs.kinds["new"], "--version_2_with_negative", "--output_dir", reader := tmp_path / "reader")
    run_squad(*runs.kinds["scoring"], "--model_name_or_path", reader, "--no_answer_shift=50", "--output_dir", out)
    assert set(read(out, "eval_predictions").values()) == {""}
