"""One import is all that an old program adds, wherever it adds it."""

import logging
import pickle
import subprocess
import sys

import pandas
import pytest
import transformers
from datasets import Dataset

import hf_mpcn
from tests.helpers.samples import ROWS

ANSWERS = [row["answers"]["text"][0] for row in ROWS[:2]]


@pytest.fixture(scope="module")
def qa():
    return transformers.pipeline("question-answering", framework="pt")


@pytest.mark.parametrize(
    "imports",
    [
        "import hf_mpcn; assert not {'torch', 'transformers', 'numpy'} & set(sys.modules); import transformers",
        "import transformers; from transformers import pipeline; import hf_mpcn",
        "import hf_mpcn.readers.configuration_reader, transformers",
    ],
)
def test_any_order_of_imports_registers_everything(imports):
    script = f"""import sys; {imports}
from transformers import QuestionAnsweringPipeline
assert type(transformers.AutoConfig.for_model("mpcn")).__name__ == "MPCNConfig"
qa = transformers.pipeline("question-answering")
assert type(qa) is QuestionAnsweringPipeline is transformers.QuestionAnsweringPipeline
assert type(qa) is hf_mpcn.QuestionAnsweringPipeline
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_pickle_opens_in_a_process_that_has_imported_nothing(qa):
    script = "import pickle, sys; qa, row = pickle.load(sys.stdin.buffer); print(qa(row)['answer'])"
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps((qa, ROWS[0])), capture_output=True)
    assert done.stdout.decode().strip() == ANSWERS[0], done.stderr.decode()


def test_the_old_module_holds_our_class():
    from transformers.pipelines.question_answering import QuestionAnsweringPipeline

    assert QuestionAnsweringPipeline is hf_mpcn.QuestionAnsweringPipeline


def test_the_bundled_reader_loads_without_a_warning(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    transformers.pipeline("question-answering")
    assert not caplog.records


def test_only_the_framework_that_exists_is_taken():
    with pytest.raises(ValueError, match="only 'pt'"):
        transformers.pipeline("question-answering", framework="tf")


def test_a_pandas_table_row_by_row(qa):
    table = pandas.DataFrame(ROWS[:2])
    assert [found["answer"] for found in table.apply(qa, axis=1)] == ANSWERS
    assert [found["answer"] for found in qa(table["question"], table["context"])] == ANSWERS
    assert qa.rank(ROWS[0]["question"], table["context"])[0]["answer"] == ANSWERS[0]


def test_the_evaluator_takes_a_pipeline(qa):
    import evaluate

    figures = evaluate.evaluator("question-answering").compute(
        qa, Dataset.from_list(ROWS[:2]), metric=hf_mpcn.SquadMetric(), squad_v2_format=False
    )
    assert figures["exact_match"] == 100


def test_gradio_makes_a_page_of_a_pipeline(qa):
    gradio = pytest.importorskip("gradio")
    page = gradio.Interface.from_pipeline(qa, analytics_enabled=False)
    assert page.fn(ROWS[0]["context"], ROWS[0]["question"])[0] == ANSWERS[0]
