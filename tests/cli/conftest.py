from types import SimpleNamespace

import pytest

from hf_mpcn import cli
from tests.helpers.commands import use_model
from tests.helpers.pipeline_models import scripted
from tests.helpers.samples import write_rows


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in a folder that holds `rows.jsonl`."""
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "rows.jsonl")

    def run(*arguments):
        capsys.readouterr()
        status = cli.main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def finds_tom(monkeypatch):
    """A model that answers `Tom`, or else `Mia`, or else abstains if it may."""
    use_model(monkeypatch, lambda *_, **__: scripted({"Tom": 12, "Mia": 8, "[CLS]": 4}))
