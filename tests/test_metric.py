"""SQuAD scoring, as plain functions and as an `evaluate.Metric`."""

import evaluate
import pytest
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st

from hf_mpcn.metric import SquadMetric
from hf_mpcn.scoring import score_answer, score_predictions

PREDICTIONS = [{"id": "a", "prediction_text": "blue"}, {"id": "b", "prediction_text": "Bo"}]
REFERENCES = [{"id": "b", "answers": {"text": ["Bo"]}}, {"id": "a", "answers": {"text": ["blue whale"]}}]
FIGURES = pytest.approx({"exact_match": 50, "f1": 250 / 3, "total": 2})


@pytest.fixture
def metric(tmp_path, monkeypatch):
    monkeypatch.setattr(evaluate.config, "HF_METRICS_CACHE", tmp_path)
    return SquadMetric()


@pytest.mark.parametrize(
    ("prediction", "golds", "scores"),
    [
        ("the Blue, whale", ["blue whale"], (1, 1)),
        ("blue", ["blue whale"], (0, 2 / 3)),
        ("whale blue", ["blue whale"], (0, 1)),
        ("blue blue", ["blue whale"], (0, 0.5)),
        ("blue-whale", ["blue whale"], (0, 0)),
        ("theory", ["ory"], (0, 0)),
        ("blue", ["red", "blue whale", "Blue"], (1, 1)),
        ("", ["blue"], (0, 0)),
        ("", [".", "blue"], (0, 0)),
        ("", [], (1, 1)),
        ("blue", [], (0, 0)),
    ],
)
def test_conventions(prediction, golds, scores):
    assert score_answer(prediction, golds) == pytest.approx(scores)


@given(st.text(), st.text())
def test_scores_are_bounded_symmetric_and_full_for_the_gold_itself(one, other):
    exact, f1 = score_answer(one, [other])
    assert 0 <= exact <= f1 <= 1
    assert score_answer(other, [one]) == (exact, f1)
    assert score_answer(one, [one]) == (1, 1)


def test_a_bare_string_is_not_taken_for_its_letters():
    with pytest.raises(TypeError, match="list of answers"):
        score_answer("b", "blue")


def test_nothing_to_score():
    with pytest.raises(ValueError, match="no questions"):
        score_predictions({"a": "Bo"}, {})


def test_missing_predictions_score_zero_even_when_unanswerable(caplog):
    figures = score_predictions({"a": "Bo", "c": "", "extra": "Bo"}, {"a": ["Bo"], "b": ["Bo"], "c": [], "d": []})
    assert figures == {"exact_match": 50, "f1": 50, "total": 4} | {
        f"{kind}_{name}": value
        for kind in ("HasAns", "NoAns")
        for name, value in {"exact": 50, "f1": 50, "total": 2}.items()
    }
    [message] = caplog.messages
    assert "2 of 4" in message


@pytest.mark.parametrize("extra", [{}, {"no_answer_probability": 0.9}])
@pytest.mark.parametrize(
    "shape",
    [
        lambda texts: {"text": texts},
        lambda texts: {"text": texts, "answer_start": [0]},
        lambda texts: [{"text": text, "answer_start": 0} for text in texts],
    ],
)
def test_inputs_of_squad_and_squad_v2(metric, extra, shape):
    references = [row | {"answers": shape(row["answers"]["text"])} for row in REFERENCES]
    assert metric.compute(predictions=[row | extra for row in PREDICTIONS], references=references) == FIGURES


def test_rows_added_one_by_one_and_then_again(metric):
    for _ in range(2):
        for prediction, reference in zip(PREDICTIONS, REFERENCES, strict=True):
            metric.add(prediction=prediction, reference=reference)
        assert metric.compute() == FIGURES


@pytest.mark.parametrize(("threshold", "exact"), [(0.5, 100), (0.8, 0)])
def test_no_answer_threshold(metric, threshold, exact):
    figures = metric.compute(
        predictions=[{"id": 1, "prediction_text": "Bo", "no_answer_probability": 0.8}],
        references=[{"id": 1, "answers": {"text": [], "answer_start": []}}],
        no_answer_threshold=threshold,
    )
    assert figures["exact_match"] == figures["NoAns_exact"] == exact


@pytest.mark.parametrize(
    ("predictions", "references", "message"),
    [
        (["blue", "Bo"], REFERENCES, "prediction must be a dict with 'id' and 'prediction_text'"),
        (PREDICTIONS, [{"id": "a"}] * 2, "reference must be a dict with 'id' and 'answers'"),
        (PREDICTIONS, [{"id": "a", "answers": "Bo"}] * 2, "'answers' of id 'a' must be"),
        (PREDICTIONS, [{"id": "a", "answers": {"text": "Bo"}}] * 2, "'answers' of id 'a' must be"),
        (PREDICTIONS, REFERENCES[:1] * 2, "2 references have the id 'b'"),
    ],
)
def test_malformed_inputs(metric, predictions, references, message):
    with pytest.raises(ValueError, match=message):
        metric.compute(predictions=predictions, references=references)


def test_as_the_metric_of_the_evaluator(metric, monkeypatch):
    def first_words(question, context, **_):
        return [{"answer": passage.split()[0], "score": 0.5} for passage in context]

    evaluator = evaluate.QuestionAnsweringEvaluator()
    monkeypatch.setattr(evaluator, "prepare_pipeline", lambda **_: first_words)
    data = {"id": ["a", "b"], "question": ["Who?"] * 2, "context": ["Bo left.", "It rained."]}
    answers = [{"text": ["Bo"], "answer_start": [0]}, {"text": [], "answer_start": []}]
    figures = evaluator.compute(data=Dataset.from_dict(data | {"answers": answers}), metric=metric)
    assert (figures["exact_match"], figures["HasAns_f1"], figures["NoAns_f1"]) == (50, 100, 0)
