"""The readers and the metric on the real SQuAD and GloVe files."""

import time
import tracemalloc

import numpy as np
import pytest

from hf_mpcn.data.rows import read_predictions, read_rows
from hf_mpcn.data.vectors import read_vectors
from hf_mpcn.metric import SquadMetric


@pytest.mark.parametrize(
    ("name", "total", "unanswerable"), [("train-v1.1", 87_599, 0), ("dev-v1.1", 10_570, 0), ("dev-v2.0", 11_873, 5_945)]
)
def test_squad_is_read_whole(real_data, name, total, unanswerable):
    rows = read_rows(real_data / "squad" / f"{name}.json.xz")
    assert (len(rows), sum(not row.answers for row in rows)) == (total, unanswerable)
    assert all(row.context.startswith(text, start) for row in rows for text, start in row.answers)


@pytest.mark.parametrize(
    ("name", "system", "official"),
    [("dev-v1.1", "match-lstm-ensemble", (67.635, 76.756)), ("dev-v2.0", "bert-v2.0", (78.742, 81.775))],
)
def test_published_predictions_get_their_official_figures(real_data, tmp_path, name, system, official):
    rows = read_rows(real_data / "squad" / f"{name}.json.xz")
    answers = read_predictions(real_data / "squad" / f"{system}-predictions.json.xz")
    figures = SquadMetric(cache_dir=str(tmp_path)).compute(
        predictions=[{"id": row.id, "prediction_text": answers[row.id]} for row in rows],
        references=[{"id": row.id, "answers": {"text": [answer.text for answer in row.answers]}} for row in rows],
    )
    assert (figures["exact_match"], figures["f1"]) == pytest.approx(official, abs=5e-4)


def test_glove_loads_in_under_ten_seconds(real_data):
    started = time.thread_time()  # not the wall clock, which other processes stretch
    words, table = read_vectors(real_data / "glove" / "glove.6B.50d.zip")
    assert time.thread_time() - started < 10
    assert (len(words), table.shape, table.dtype) == (400_000, (400_000, 50), np.float32)
    assert {'"', "nan", "null", "##"} <= set(words)


def test_glove_takes_little_more_memory_than_its_table(real_data):
    tracemalloc.start()
    try:
        table = read_vectors(real_data / "glove" / "glove.6B.50d.zip", max_words=50_000).table
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3 * table.nbytes
