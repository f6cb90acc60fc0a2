from transformers import pipeline

from examples import plain_trainer
from tests.helpers.samples import ROWS, write_rows
from tests.helpers.training_runs import many_rows


def test_a_plain_trainer_teaches_a_reader_its_rows(glove_file, tmp_path, monkeypatch):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    rows = write_rows(tmp_path / "rows.jsonl", many_rows(1) * 16)
    plain_trainer.main(str(rows), str(glove_file), str(tmp_path / "run"))
    found = pipeline("question-answering", model=tmp_path / "run")(ROWS)
    assert sum(answer["answer"] in row["answers"]["text"] for row, answer in zip(ROWS, found, strict=True)) >= 8
