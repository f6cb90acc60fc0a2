"""The pipeline's input forms, keywords and result shapes."""

from collections.abc import Iterator
from itertools import count, islice
from types import SimpleNamespace

import pytest
import torch
from datasets import Dataset
from evaluate.evaluator.utils import DatasetColumn

from hf_mpcn.readers import pipeline_core
from hf_mpcn.readers.pipeline_inputs import CHUNK_ROWS, in_chunks
from hf_mpcn.readers.pipeline_tokens import MAX_CHARACTERS
from tests.helpers.pipeline_models import scripted

QUESTIONS, CONTEXTS = ["who", "what"], ["Mia saw Tom", "Tom left"]
ROWS = [{"question": "who", "context": CONTEXTS[0], "id": 7}, {"question": "what", "context": CONTEXTS[1], "id": 8}]
TABLE = Dataset.from_list(ROWS)


class Endless(torch.utils.data.Dataset):
    """Has a length, but never raises IndexError."""

    def __len__(self):
        return 2

    def __getitem__(self, index):
        return ROWS[index % 2]


@pytest.fixture(scope="module")
def pipe():
    return scripted({"Tom": 9})


def starts(answers):
    return [answer["start"] for answer in answers]


def test_one_question_gives_a_dict(pipe):
    answer = pipe(question="who", context=CONTEXTS[0])
    assert {key: type(value) for key, value in answer.items()} == {
        "score": float,
        "start": int,
        "end": int,
        "answer": str,
    }
    assert answer == pipe("who", CONTEXTS[0]) == pipe("who", context=CONTEXTS[0]) == pipe(ROWS[0]) == pipe(X=ROWS[0])
    assert answer == pipe(SimpleNamespace(question_text="who", context_text=CONTEXTS[0]))  # a SquadExample
    assert answer == pipe(pipe.create_sample("who", CONTEXTS[0]))


@pytest.mark.parametrize(
    "call",
    [
        lambda pipe: pipe(question=QUESTIONS, context=CONTEXTS),
        lambda pipe: pipe(tuple(QUESTIONS), CONTEXTS),
        lambda pipe: pipe(question="who", context=CONTEXTS),
        lambda pipe: pipe(question=TABLE["question"], context=TABLE["context"]),
        lambda pipe: pipe(question=DatasetColumn(TABLE, "question"), context=DatasetColumn(TABLE, "context")),
        lambda pipe: pipe(ROWS),
        lambda pipe: pipe(*ROWS),
        lambda pipe: pipe(data=ROWS),
        lambda pipe: pipe.predict(ROWS),
        lambda pipe: pipe(TABLE[:]),
        lambda pipe: pipe(TABLE.to_pandas()),
    ],
)
def test_a_list_gives_a_list(pipe, call):
    answers = call(pipe)
    assert type(answers) is list
    assert starts(answers) == [8, 0]


@pytest.mark.parametrize(
    "call",
    [
        lambda pipe: pipe(row for row in ROWS),
        lambda pipe: pipe(question=iter(QUESTIONS), context=CONTEXTS),
        lambda pipe: pipe(TABLE),
        lambda pipe: pipe(TABLE.to_iterable_dataset()),
        lambda pipe: pipe(Endless()),
    ],
)
def test_a_generator_or_dataset_gives_an_iterator(pipe, call):
    answers = call(pipe)
    assert isinstance(answers, Iterator)
    assert starts(answers) == [8, 0]


def test_the_shape_follows_from_the_call_alone(pipe):
    answer = pipe("who", "Tom")
    assert pipe(["who"], "Tom") == pipe("who", "Tom", top_k=5) == [answer]
    assert pipe(["who", "what"], "Tom", top_k=5) == [[answer], [answer]]
    assert pipe([]) == pipe(question=[], context=[]) == list(pipe(iter([]))) == []


def test_a_stream_is_read_a_little_at_a_time(pipe):
    numbers = count()
    answers = pipe({"question": "who", "context": "a " * (number % 7) + "Tom"} for number in numbers)
    assert starts(islice(answers, 50)) == [2 * (number % 7) for number in range(50)]
    assert next(numbers) < 100


def test_chunks_are_bounded_in_rows_and_in_text():
    assert max(map(len, in_chunks([("who", "red")] * 5000))) == CHUNK_ROWS
    assert max(map(len, in_chunks(("who", str(number) * 1_000_000) for number in range(5)))) == 2


def test_rows_come_back_in_order_across_groups_and_batches(monkeypatch):
    monkeypatch.setattr(pipeline_core, "GROUP_TOKENS", 100)
    pipe, sizes = scripted({"Tom": 9}, batch_size=3), [number * 7 % 11 for number in range(60)]
    assert starts(pipe("who", ["a " * size + "Tom" for size in sizes])) == [2 * size for size in sizes]
    assert max(rows for rows, _ in pipe.model.shapes) <= 3


@pytest.mark.parametrize("field", ["question", "context"])
@pytest.mark.parametrize("value", ["", " \n", None, 1990, b"red"])
def test_a_bad_field_is_named_with_its_row(pipe, field, value):
    with pytest.raises(ValueError, match=f"The {field} in row 1"):
        pipe([ROWS[0], ROWS[1] | {field: value}])
    with pytest.raises(ValueError, match=f"The {field} in row 0"):
        pipe(**{"question": "who", "context": "red", field: value})


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((QUESTIONS, ["red"]), "as many questions as contexts"),
        (("who",), "str alone"),
        ((QUESTIONS,), "Row 0 is a str"),
    ],
)
def test_other_shapes_are_refused(pipe, args, message):
    with pytest.raises(ValueError, match=message):
        pipe(*args)


def test_an_oversized_context_is_refused_before_any_work():
    pipe = scripted({})
    with pytest.raises(ValueError, match=r"context in row 1 .* limit of 20,000,000"):
        pipe("who", ["red", "a" * (MAX_CHARACTERS + 1)])
    assert not pipe.model.shapes


def test_a_calls_keywords_override_the_constructors_for_that_call():
    pipe = scripted({}, top_k=2, batch_size=4, num_workers=1, local_files_only=True)
    assert len(pipe("who", "a b c", top_k=3, padding="longest", num_workers=2)) == 3
    assert len(pipe("who", "a b c", top_k=None)) == 2


def test_misspelt_keywords_are_refused(pipe):
    with pytest.raises(TypeError, match=r"'topk'\. Did you mean 'top_k'"):
        pipe("who", "red", topk=2)
    with pytest.raises(TypeError, match="Did you mean 'doc_stride'"):
        scripted({}, docstride=2)


@pytest.mark.parametrize(
    ("name", "value"), [("top_k", 0), ("doc_stride", -1), ("max_seq_len", 9.5), ("batch_size", "2")]
)
def test_impossible_values_are_refused(pipe, name, value):
    with pytest.raises(ValueError, match=f"{name} must be a whole number"):
        pipe("who", "red", **{name: value})
