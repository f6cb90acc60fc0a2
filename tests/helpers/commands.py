"""What the tests of the commands share."""

from hf_mpcn import predicting


def use_model(monkeypatch, load):
    """Make the commands call `load` for their model."""
    monkeypatch.setattr(predicting, "load_pipeline", load)
    monkeypatch.setattr(predicting, "load_answerer", load)


def assert_refused(result, words):
    assert result.status != 0 and result.out == ""
    assert result.err.startswith("error: ") and result.err.count("\n") == 1 and words in result.err
