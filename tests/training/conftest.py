import pytest

from tests.helpers.samples import write_rows
from tests.helpers.training_runs import TINY, many_rows, run_squad


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def flags(glove_file, tmp_path, out):
    train, validation = write_rows(tmp_path / "train.jsonl", many_rows(8)), write_rows(tmp_path / "validation.jsonl")
    return [*TINY, "--glove", glove_file, "--train_file", train, "--validation_file", validation, "--output_dir", out]


@pytest.fixture(autouse=True)
def teacher_cache(tmp_path, monkeypatch):
    def folder(*names):
        (path := tmp_path.joinpath("cache", *names)).mkdir(parents=True, exist_ok=True)
        return path

    monkeypatch.setattr("hf_mpcn.training.distillation.teacher.cached_assets_path", folder)


@pytest.fixture(scope="session")
def trained(glove_file, tmp_path_factory):
    """A finished run of a tiny MPCN that cannot abstain. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("trained")
    rows = write_rows(folder / "rows.jsonl", many_rows(8))
    run_squad(*TINY, "--glove", glove_file, "--train_file", rows, "--max_steps=2", "--output_dir", folder / "run")
    return folder / "run"
