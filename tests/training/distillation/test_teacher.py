"""Distillation: labels carried between tokenizers, their cache, the loss, and whole runs."""

import logging
import math

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForQuestionAnswering, pipeline

from hf_mpcn import training
from hf_mpcn.data.rows import GoldAnswer, Row, read_rows
from hf_mpcn.readers.layers import MASKED
from hf_mpcn.training.distillation import teacher
from hf_mpcn.training.distillation.loss import Distillation
from hf_mpcn.training.distillation.soft_labels import SoftLabel
from hf_mpcn.training.distillation.teacher import Teacher
from hf_mpcn.training.inputs.augmentation import augment
from hf_mpcn.training.loop import parallel_batches
from tests.helpers.pipeline_models import random_pipeline
from tests.helpers.samples import ROWS, write_rows
from tests.helpers.training_runs import TINY, many_rows, read, run_squad
from tests.helpers.variants import build

CPU, DEFAULT_BACKEND = torch.device("cpu"), teacher.CPU_BACKEND


@pytest.fixture(autouse=True)
def no_export(monkeypatch):
    monkeypatch.setattr(teacher, "CPU_BACKEND", "torch")


@pytest.fixture
def source(tmp_path):
    random_pipeline("roberta").save_pretrained(tmp_path / "teacher")
    return str(tmp_path / "teacher")


@pytest.fixture
def rows(tmp_path):
    return read_rows(write_rows(tmp_path / "rows.jsonl"))


def retrain(source):
    model = AutoModelForQuestionAnswering.from_pretrained(source)
    model.qa_outputs.bias.data += 1
    model.save_pretrained(source)


def test_logits_cross_between_tokenizers_by_characters():
    # "sunflower  jade-green", which the teacher cuts as sun|flower| |jade-green
    label = SoftLabel(np.array([[0, 3], [3, 9], [10, 10], [11, 21]]), np.array([[1, 2, 9, 4], [6, 5, 9, 7]], "f2"))
    words = np.array([[0, 9], [11, 15], [15, 16], [16, 21]])
    expected = [[2, 4, MASKED, MASKED], [6, MASKED, MASKED, 7]]
    assert label.on_tokens(words, 0).tolist() == expected
    among_others = np.concatenate([[[0, 5]], words + 6, [[28, 30]]])
    assert label.on_tokens(among_others, 6).tolist() == [[MASKED, *side, MASKED] for side in expected]


@pytest.mark.parametrize("windows", [{}, {"piece_len": 12, "piece_overlap": 4}])
def test_a_teacher_that_knows_the_answers_points_at_the_gold_tokens(reader, rows, windows):
    model, tokenizer = reader
    model.config.update(windows)
    rows, labels = [row._replace(title="one") for row in rows], {}
    for row in rows:
        ((text, start),), characters = row.answers, np.arange(len(row.context))
        logits = np.stack([characters == start, characters == start + len(text) - 1]).astype("f2")
        labels[row.id] = SoftLabel(np.stack([characters, characters + 1], 1) - start, logits)
    model.config.no_answer = True
    features = training.Features(model.config, tokenizer)
    batch = features(features.for_training(augment(rows, 0.5, 1, 0), soft_labels=labels))
    gold = torch.stack([batch["start_positions"], batch["end_positions"]], 1)
    answered = gold[:, 0] > 0
    assert answered.sum() >= len(rows) - 1 and not answered.all()
    assert torch.equal(batch["teacher_logits"].argmax(2)[answered], gold[answered])
    assert (batch["teacher_logits"][~answered] == MASKED).all()


def test_labelling_resumes_and_a_changed_teacher_starts_again(source, rows, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "hf_mpcn")
    monkeypatch.setattr(teacher, "ROWS_A_COMMIT", 4)
    killed = Teacher(source, CPU)
    reads = iter([killed._read])
    monkeypatch.setattr(killed, "_read", lambda examples: next(reads)(examples))
    with pytest.raises(StopIteration):
        killed.label(rows)
    resumed, again = (Teacher(source, CPU).label(rows) for _ in range(2))
    assert "6 rows to label, and 4 in" in caplog.text and "0 rows to label, and 10 in" in caplog.text
    for row in rows:
        direct = random_pipeline("roberta")
        (example,) = direct.preprocess([(row.question, row.context)])
        (logits,), start = direct.forward([example])["logits"], example.windows[0].position
        np.testing.assert_allclose(resumed[row.id].logits, logits[:, start:-1], atol=0.2)
        np.testing.assert_array_equal(resumed[row.id].logits, again[row.id].logits)

    retrain(source)
    assert Teacher(source, CPU).cache != killed.cache


def test_a_long_or_empty_passage_is_labelled(source):
    rows = [Row("long", "", "Who?", "Mia saw Tom. " * 200, (GoldAnswer("Tom", 8),))]
    labels = Teacher(source, CPU).label([*rows, Row("empty", "", "Who?", "", (GoldAnswer("", 0),))])
    assert labels["long"].logits.shape == (2, len(labels["long"].offsets)) and labels["long"].offsets.max() > 2500
    assert labels["empty"].logits.shape == (2, 0)


def test_a_damaged_cache_is_named(source, rows):
    damaged = Teacher(source, CPU)
    damaged.cache.write_text("not a database, though long enough to be taken for one" * 9)
    with pytest.raises(OSError, match=r"logits\.sqlite.*Delete it"):
        damaged.label(rows)


def test_a_transformer_teaches_in_int8_with_nearly_its_own_logits(source, rows, monkeypatch):
    exact = Teacher(source, CPU).label(rows)
    monkeypatch.setattr(teacher, "CPU_BACKEND", DEFAULT_BACKEND)
    fast = Teacher(source, CPU)
    fast.cache.unlink()
    assert fast.pipeline.backend == "onnx-int8"
    for name, label in fast.label(rows).items():
        np.testing.assert_allclose(label.logits, exact[name].logits, atol=0.3)


def test_the_loss_is_the_softened_divergence_on_the_teachers_positions():
    student = torch.tensor([[50.0, 0.0, 0.0], [1.0, 2.0, 3.0]], requires_grad=True)
    logits = torch.tensor([[MASKED, 0, 2 * math.log(3)], [MASKED] * 3])[:, None].expand(-1, 2, -1)
    loss = Distillation(weight=0.5, temperature=2).loss(student, student, logits)
    divergence = 0.25 * math.log(0.25 / 0.5) + 0.75 * math.log(0.75 / 0.5)
    assert loss.item() == pytest.approx(0.5 * 2**2 * (2 * divergence) / 2)
    loss.backward()
    assert student.grad.flatten().tolist() == pytest.approx([0, 0.25, -0.25, 0, 0, 0])


def test_a_batch_has_one_distillation_loss_whole_or_in_parts(source, rows, glove_file, monkeypatch):
    monkeypatch.setattr(parallel_batches, "PART_TOKENS", 70)
    model, tokenizer = build("mpcn-everything", glove_file)
    features, distillation = training.Features(model.config, tokenizer), Distillation(2, 3)
    batch = features(features.for_training(rows, soft_labels=Teacher(source, CPU).label(rows[:7])))
    output = model(**{name: tensor for name, tensor in batch.items() if name != "teacher_logits"})
    soft = distillation.loss(output.start_logits, output.end_logits, batch["teacher_logits"])
    taught = distillation.added_to(model)
    assert soft > 0.1
    for forward in (taught, parallel_batches.parallelize_batches(taught, model)):
        torch.testing.assert_close(forward(**batch).loss, output.loss + soft)


def test_a_run_learns_what_its_teacher_prefers(glove_file, tmp_path):
    """The teacher is a reader that was trained to give a full stop, which no gold label does."""
    gold = many_rows(4)
    odd = [row | {"answers": {"text": ["."], "answer_start": [0]}} for row in gold]
    flags = [*TINY, "--glove", glove_file, "--do_train", "--num_train_epochs=8", "--held_out_share=0"]
    flags += ["--learning_rate=0.03", "--save_strategy=no", "--cropped_share=0"]
    run_squad(*flags, "--train_file", write_rows(tmp_path / "odd.jsonl", odd), "--output_dir", tmp_path / "odd")
    flags += ["--train_file", write_rows(tmp_path / "gold.jsonl", gold), "--output_dir", tmp_path / "student"]
    run_squad(*flags, "--teacher", tmp_path / "odd", "--teacher_weight", 20)

    found = pipeline("question-answering", model=tmp_path / "student")(ROWS)
    assert sum(answer["answer"] == "." for answer in found) >= 8
    assert "Teacher: `odd`" in (tmp_path / "student" / "README.md").read_text()
    assert str(tmp_path) not in str(read(tmp_path / "student", "run"))


def test_a_run_does_not_resume_under_a_retrained_teacher(source, glove_file, tmp_path):
    flags = [*TINY, "--glove", glove_file, "--train_file", write_rows(tmp_path / "rows.jsonl"), "--max_steps=1"]
    flags += ["--teacher", source, "--output_dir", tmp_path / "run"]
    run_squad(*flags)
    run_squad(*flags, "--resume_from_checkpoint=true", "--teacher", f"{source}/")
    retrain(source)
    with pytest.raises(SystemExit, match="another --teacher"):
        run_squad(*flags, "--resume_from_checkpoint=true")


def test_a_reader_with_other_windows_has_a_cache_of_its_own(reader, tmp_path):
    source = str(tmp_path / "reader")
    for part in reader:
        part.save_pretrained(source)
    before = Teacher(source, CPU).cache
    AutoConfig.from_pretrained(source, piece_len=200).save_pretrained(source)
    assert Teacher(source, CPU).cache != before
