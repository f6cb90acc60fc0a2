import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_mpcn import training
from hf_mpcn.readers.pipeline_windows import Window
from hf_mpcn.training.inputs.cropping import crop
from hf_mpcn.training.inputs.features import NO_ANSWER
from tests.helpers.samples import write_rows
from tests.helpers.training_runs import TINY, many_rows, run_squad


@given(st.data(), st.integers(1, 40), st.integers(1, 24), st.integers(0, 99))
def test_a_crop_keeps_the_answer_its_labels_and_a_margin(data, tokens, length, seed):
    first = data.draw(st.integers(0, tokens - 1))
    last = data.draw(st.integers(first, tokens - 1))
    window = Window(np.zeros((2, 3)), np.arange(tokens), np.zeros((2, 1)), 0, 0)
    feature = {"input_ids": window, "teacher_logits": np.stack([window.tokens] * 2)}
    cropped = crop(feature | {"start_positions": first + 3, "end_positions": last + 3}, length, random.Random(seed))
    kept = cropped["input_ids"].tokens
    assert len(kept) == (min(tokens, length) if last - first < length else tokens)
    assert (kept[cropped["start_positions"] - 3], kept[cropped["end_positions"] - 3]) == (first, last)
    assert (cropped["teacher_logits"] == kept).all()
    if last - first < length // 2:
        assert kept[0] <= max(0, first - length // 4) and kept[-1] >= min(tokens - 1, last + length // 4)

    unanswered = crop(feature | {"start_positions": NO_ANSWER, "end_positions": NO_ANSWER}, length, random.Random(seed))
    assert (unanswered["start_positions"], unanswered["end_positions"]) == (NO_ANSWER, NO_ANSWER)
    assert len(unanswered["input_ids"].tokens) == min(tokens, length)


@pytest.mark.parametrize(("epochs", "cropped"), [(2, 1), (4, 3)])
def test_early_epochs_are_cropped_and_the_last_is_whole(epochs, cropped, glove_file, tmp_path, monkeypatch):
    lengths, collate = [], training.Features.__call__

    def spy(self, features):
        lengths.extend(len(feature["input_ids"].tokens) for feature in features)
        return collate(self, features)

    monkeypatch.setattr(training.Features, "__call__", spy)
    flags = ["--train_file", write_rows(tmp_path / "rows.jsonl", many_rows(2)), "--held_out_share=0", "--do_train"]
    flags += ["--num_train_epochs", epochs, "--cropped_share=0.85", "--crop_len=6"]
    run_squad(*TINY, *flags, "--glove", glove_file, "--output_dir", tmp_path / "run")
    assert [length == 6 for length in lengths] == [True] * 20 * cropped + [False] * 20 * (epochs - cropped)
