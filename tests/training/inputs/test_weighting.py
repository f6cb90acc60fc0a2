from collections import Counter

import pytest

from hf_mpcn.training import Features, parse_arguments
from hf_mpcn.training.inputs.splits import load_splits
from tests.helpers.samples import ROWS, write_rows
from tests.helpers.training_runs import TINY, many_rows, read, run_squad


def test_each_file_comes_up_by_its_weight_and_a_light_one_takes_turns(glove_file, tmp_path, out, monkeypatch):
    seen, collate = Counter(), Features.__call__

    def spy(self, features):
        seen.update(len(feature["input_ids"].tokens) for feature in features)
        return collate(self, features)

    monkeypatch.setattr(Features, "__call__", spy)
    answers = {"answers": {"text": ["a"], "answer_start": [0]}}
    rows = [ROWS[0] | answers | {"id": str(length), "context": "a " * length} for length in range(1, 7)]
    files = write_rows(tmp_path / "light.jsonl", rows[:4]), write_rows(tmp_path / "heavy.jsonl", rows[4:])
    flags = ["--train_file", *files, "--train_weights", 0.5, 3, "--num_train_epochs=2", "--held_out_share=0"]
    run_squad(*TINY, *flags, "--glove", glove_file, "--output_dir", out)
    assert seen == {1: 1, 2: 1, 3: 1, 4: 1, 5: 6, 6: 6}
    assert "--train_file light.jsonl heavy.jsonl --train_weights 0.5 3" in read(out, "run")["flags"]


def test_each_file_holds_rows_out_and_none_trains_on_anothers(tmp_path):
    files = [str(write_rows(tmp_path / f"{count}.jsonl", many_rows(count))) for count in (8, 40)]
    splits = load_splits(*parse_arguments(["--train_file", *files, "--output_dir=run"]))
    assert {row.id[0] for row in splits.held_out} == {"1", "2"}
    assert not {row.context for row in splits.train} & {row.context for row in splits.held_out}


@pytest.mark.parametrize("weights", ["1", "1 0", "1 nan"])
def test_weights_must_fit_the_files(weights):
    with pytest.raises(ValueError, match="--train_weights is"):
        parse_arguments(["--train_file", "a.csv", "b.csv", "--output_dir=run", "--train_weights", *weights.split()])


def test_each_file_has_its_own_f1_and_abstains_only_if_it_has_blank_rows(glove_file, tmp_path, out):
    blank = [row | {"answers": []} for row in many_rows(8)]
    files = write_rows(tmp_path / "answered.jsonl", many_rows(8)), write_rows(tmp_path / "blank.jsonl", blank)
    flags = ["--train_file", *files, "--max_steps=20", "--no_answer_shift=100", "--learning_rate=0.02"]
    run_squad(*TINY, *flags, "--glove", glove_file, "--output_dir", out)
    scores = read(out, "eval_results")
    assert (scores["eval_HasAns_f1"], scores["eval_f1_blank"]) == (0, 100) and scores["eval_f1_answered"] > 0
    assert any("eval_f1_answered" in entry for entry in read(out, "trainer_state")["log_history"])
