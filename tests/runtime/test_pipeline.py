import copy
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import datasets
import pytest
import torch
from torch import nn

from hf_mpcn.predicting import load_pipeline
from hf_mpcn.readers.cpu_threads import core_count
from hf_mpcn.runtime.pipeline import FEW_WINDOWS, QuestionAnsweringPipeline
from hf_mpcn.runtime.sessions import share_jobs
from tests.helpers.samples import ROWS
from tests.helpers.variants import build, labelled_batch

PAIRS = [{"question": row["question"], "context": row["context"]} for row in ROWS]


@pytest.fixture(scope="module")
def bundled():
    return load_pipeline()


def on_torch(pipeline, rows):
    answers = QuestionAnsweringPipeline(pipeline.model, pipeline.tokenizer, backend="torch")(rows)
    return [answer | {"score": pytest.approx(answer["score"], rel=1e-4)} for answer in answers]


def test_only_the_bundled_weights_default_to_int8(reader):
    pipeline = load_pipeline()
    assert pipeline.backend == "onnx-int8"
    pipeline.model.span.weight.data[0, 0] += 0.01
    assert pipeline.backend == "onnx"
    assert QuestionAnsweringPipeline(*reader).backend == "onnx"


@pytest.mark.parametrize("backend", ["torch", "onnx", "onnx-int8"])
def test_each_back_end_answers_with_the_bundled_reader(backend):
    pipeline = load_pipeline(backend=backend)
    assert pipeline("When was the mill built?", "The mill was built in 1871.")["answer"] == "1871"
    assert pipeline.backend == backend


def test_a_row_has_the_same_int8_answer_in_any_company(bundled):
    alone = [bundled(row) for row in PAIRS]
    assert bundled(PAIRS) == alone
    assert bundled(PAIRS[::-1]) == alone[::-1]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(bundled, [PAIRS] * 8)) == [alone] * 8


def one_training_step(pipeline):
    pipeline.model(**labelled_batch(pipeline.tokenizer, ROWS)).loss.backward()
    torch.optim.SGD(pipeline.model.parameters(), 0.5).step()


def doubled(output):
    output.start_logits = 2 * output.start_logits
    return output


def replace_forward(pipeline):
    forward = pipeline.model.forward
    pipeline.model.forward = lambda **inputs: doubled(forward(**inputs))


CHANGES = {
    "training": one_training_step,
    "one weight through .data": lambda qa: qa.model.span.weight.data[0, 0].add_(1),
    "one weight through numpy": lambda qa: qa.model.span.weight.detach().numpy().put(0, 3),
    "the table": lambda qa: qa.model.embeddings.weight.data.mul_(-1),
    "a new table": lambda qa: qa.model.set_input_embeddings(nn.Embedding(*qa.model.embeddings.weight.shape)),
    "new data": lambda qa: setattr(qa.model.span.weight, "data", torch.randn(2, 16)),
    "a new parameter": lambda qa: setattr(qa.model.span, "weight", nn.Parameter(torch.randn(2, 16))),
    "a new layer": lambda qa: setattr(qa.model, "span", nn.Linear(16, 2, bias=False)),
    "another kind of layer": lambda qa: qa.model.no_answer.__setitem__(1, nn.Sigmoid()),
    "a layer's setting": lambda qa: setattr(qa.model.self_attention, "scale", 20.0),
    "a hook": lambda qa: qa.model.span.register_forward_hook(lambda module, inputs, output: 2 * output),
    "forward": replace_forward,
    "the config": lambda qa: setattr(qa.model.config, "self_attention", False),
    "the dtype": lambda qa: qa.model.bfloat16(),
    "the model": lambda qa: setattr(qa, "model", type(qa.model)(qa.model.config).eval()),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_graph_never_answers_for_a_model_that_has_changed(change, glove_file):
    pipeline = QuestionAnsweringPipeline(*build("mpcn-everything", glove_file), backend="onnx")
    before = pipeline(PAIRS[:1])
    CHANGES[change](pipeline)
    assert before != pipeline(PAIRS[:1]) == on_torch(pipeline, PAIRS[:1])


def test_a_replaced_model_brings_its_own_settings(reader):
    pipeline, other = QuestionAnsweringPipeline(*reader), copy.deepcopy(reader[0])
    other.config.update({"max_answer_len": 1, "piece_len": 8, "piece_overlap": 2})
    pipeline.model = other
    assert pipeline(PAIRS[:1]) == on_torch(pipeline, PAIRS[:1])


def test_no_graph_reads_word_vectors_that_have_moved(reader):
    pipeline = QuestionAnsweringPipeline(*reader)
    before = pipeline(PAIRS[0])
    pipeline._choice.session.read = lambda *_: pytest.fail("it would read freed memory")
    pipeline.model.share_memory()  # as when a pipeline is sent to a pool of processes
    assert pipeline(PAIRS[0]) == before


def test_a_reader_left_in_training_mode_answers_a_list_as_it_does_a_row(reader):
    model, tokenizer = reader
    pipeline = QuestionAnsweringPipeline(type(model)(model.config.with_fields(dropout=0.5)), tokenizer)
    pipeline.model.train()
    assert pipeline(PAIRS[:1] * (FEW_WINDOWS * core_count() + 1))[0] == pipeline(PAIRS[0])


def test_the_graph_returns_when_a_hook_is_removed(reader):
    pipeline, calls = QuestionAnsweringPipeline(*reader), []
    with pipeline.model.register_forward_hook(lambda *_: calls.append(1)):
        pipeline(PAIRS[0])
        assert pipeline.backend == "torch"
    pipeline(PAIRS[0])
    assert (pipeline.backend, calls) == ("onnx", [1])


def test_a_patched_class_is_obeyed(reader, monkeypatch):
    pipeline, forward = QuestionAnsweringPipeline(*reader), type(reader[0]).forward
    before = pipeline(PAIRS[:1])
    monkeypatch.setattr(type(reader[0]), "forward", lambda model, **inputs: doubled(forward(model, **inputs)))
    assert before != pipeline(PAIRS[:1]) == on_torch(pipeline, PAIRS[:1])


def test_damaged_weights_are_refused(reader):
    reader[0].encoder.weight_hh_l0.data[0, 0] = torch.nan
    with pytest.raises(ValueError, match=r"encoder\.weight_hh_l0 has NaN"):
        QuestionAnsweringPipeline(*reader, backend="onnx-int8")


def test_many_questions_get_torchs_answers(reader):
    pipeline = QuestionAnsweringPipeline(*reader)
    assert pipeline(PAIRS * 3) == on_torch(pipeline, PAIRS * 3)


def test_a_back_end_that_cannot_act_is_refused(reader):
    model, tokenizer = reader
    with pytest.raises(ValueError, match="backend is 'int8', but must be"):
        QuestionAnsweringPipeline(model, tokenizer, backend="int8")
    with pytest.raises(ValueError, match=r"bfloat16 weights.*backend='torch'"):
        QuestionAnsweringPipeline(model.bfloat16(), tokenizer, backend="onnx")
    with pytest.raises(ValueError, match="on the CPU only"):
        QuestionAnsweringPipeline(model.float(), tokenizer, backend="onnx", device="meta")


def test_copies_and_pickles_answer_alike_and_keep_their_fingerprint(reader):
    pipeline = QuestionAnsweringPipeline(*reader, backend="onnx-int8")
    fingerprint, answers = datasets.fingerprint.Hasher.hash(pipeline), pipeline(PAIRS)
    assert datasets.fingerprint.Hasher.hash(pipeline) == fingerprint
    for twin in (pickle.loads(pickle.dumps(pipeline)), copy.deepcopy(pipeline)):
        assert (twin(PAIRS), twin.backend) == (answers, "onnx-int8")


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_forked_children_answer_after_their_parent(bundled):
    expected, fork = bundled(PAIRS * 10), multiprocessing.get_context("fork")
    queue = fork.Queue()
    child = fork.Process(target=lambda: queue.put(bundled(PAIRS * 10)), daemon=True)
    child.start()
    assert queue.get(timeout=60) == expected
    child.join()

    def answer(rows):
        return {"found": bundled(question=rows["question"], context=rows["context"])}

    assert list(datasets.Dataset.from_list(PAIRS * 10).map(answer, batched=True, num_proc=2)["found"]) == expected


def test_a_failed_job_stops_those_that_wait():
    done = []
    with pytest.raises(ZeroDivisionError):
        share_jobs([lambda: done.append(0), lambda: 1 / 0, lambda: done.append(2)], cores=1)
    assert done == [0]
