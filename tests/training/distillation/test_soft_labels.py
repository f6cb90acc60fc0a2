"""Labels that rows bring with them, and tokens that stand for whitespace."""

import numpy as np
import pytest
import torch

from hf_mpcn.data.rows import read_rows
from hf_mpcn.data.soft_labels import soft_label
from hf_mpcn.readers.layers import MASKED
from hf_mpcn.training import Features
from hf_mpcn.training.distillation.soft_labels import SoftLabel, StoredLabel, Tokens
from hf_mpcn.training.inputs.augmentation import LAYOUT_JOINTS, augment, wrap_some
from tests.helpers.samples import write_rows
from tests.helpers.training_runs import TINY, many_rows, run_squad, weights, with_teacher


def stored(context, starts, ends, answer_start=0):
    fields = {"teacher_starts": list(starts), "teacher_start_logits": list(starts.values())}
    fields |= {"teacher_ends": list(ends), "teacher_end_logits": list(ends.values())}
    return StoredLabel(soft_label(fields, context, answer_start))


def test_listed_places_keep_their_best_logit_and_the_rest_lie_on_a_floor():
    label = stored("sunflower jade  ", {0: -1, 3: 0, 9: -2, 15: -4}, {9: 0, 3: -5, 14: -20}, answer_start=3)
    words = np.array([[0, 9], [10, 14]])
    assert label.on_tokens(words, 3).tolist() == [[0, -2], [0, -20]]
    among_others = np.concatenate([[[0, 5]], words + 6])
    assert label.on_tokens(among_others, 9).tolist() == [[-18, 0, -2], [-23, 0, -20]]


def test_the_floor_holds_little_at_temperature_two():
    offsets = np.arange(200)[:, None] + [0, 1]
    logits = stored("a" * 200, {5: 0, 6: -0.5}, {7: 0, 9: -1e30}).on_tokens(offsets, 0)
    chances = (torch.tensor(logits.copy()).float() / 2).softmax(1)
    assert chances[0, 5:7].sum() > 0.97 and chances[1, 6] > 0.97 and logits.min() > MASKED


def test_a_break_never_takes_the_logit_of_the_word_beside_it():
    tokens = Tokens("red\nfox", np.array([[0, 3], [3, 4], [4, 7]]), has_breaks=True)
    label = SoftLabel(np.array([[0, 3], [3, 7]]), np.array([[-1, 5], [4, 2]], "f2"))  # red| fox
    assert tokens.logits(label, 0).tolist() == [[-1, -1, 5], [4, 2, 2]]
    assert tokens.logits(stored("red fox", {3: 0}, {4: 0}), 0).tolist() == [[-18, -18, 0], [0, -18, -18]]


@pytest.mark.parametrize("windows", [{}, {"piece_len": 12, "piece_overlap": 4}])
def test_a_stored_label_still_points_at_the_answer_after_joining_and_wrapping(reader, tmp_path, windows):
    model, tokenizer = reader
    model.config.update(windows | {"no_answer": True})
    rows = read_rows(write_rows(tmp_path / "rows.jsonl", with_teacher(many_rows(2))))
    features = Features(model.config, tokenizer)
    batch = features(features.for_training(wrap_some(augment(rows, 0.5, 1, 0, joints=LAYOUT_JOINTS), 1, 0)))
    gold = torch.stack([batch["start_positions"], batch["end_positions"]], 1)
    answered = gold[:, 0] > 0
    assert answered.sum() >= len(rows) and not answered.all()
    assert torch.equal(batch["teacher_logits"].argmax(2)[answered], gold[answered])
    assert (batch["teacher_logits"][~answered] == MASKED).all()


def test_a_run_learns_from_stored_labels_and_knows_them_again(glove_file, tmp_path):
    file = write_rows(tmp_path / "rows.jsonl", with_teacher(many_rows(1)))
    flags = [*TINY, "--glove", glove_file, "--train_file", file, "--max_steps=2", "--do_train", "--output_dir"]
    run_squad(*flags, tmp_path / "light")
    run_squad(*flags, tmp_path / "heavy", "--teacher_weight=9")
    light, heavy = weights(tmp_path / "light"), weights(tmp_path / "heavy")
    assert any(not torch.equal(light[name], heavy[name]) for name in light)

    write_rows(file, with_teacher(many_rows(1), runner_up=-1))
    with pytest.raises(SystemExit, match="another --teacher"):
        run_squad(*flags, tmp_path / "light", "--resume_from_checkpoint=true")
    write_rows(file, many_rows(1))
    with pytest.raises(SystemExit, match="--teacher_weight would do nothing"):
        run_squad(*flags, tmp_path / "none", "--teacher_weight=9")
