import json
import random
import runpy
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

import hf_mpcn
from hf_mpcn.export import export_onnx
from hf_mpcn.predicting import load_answerer
from hf_mpcn.readers import pipeline_edges, pipeline_windows
from hf_mpcn.readers.question_answering import QuestionAnsweringPipeline
from hf_mpcn.runtime import standalone_graph
from tests.helpers.samples import ROWS
from tests.helpers.variants import MAIN_VARIANTS, build

EXAMPLE = Path(__file__).parents[1] / "examples" / "answer_onnx.py"
NAMES = runpy.run_path(str(EXAMPLE))
Reader = NAMES["Reader"]

PAIRS = [
    *((row["question"], row["context"]) for row in ROWS),
    ("Who?", "Bees"),
    ("What is [SEP] or [CLS]?", "The ferry [SEP] carries [PAD] twelve [UNK] cars."),
    ("the ferry " * 40 + "when does the bakery open?", ROWS[3]["context"]),
    ("Who visits the café?", " \tThe “café” in 東京 isn’t open.\n"),
    ("Who keeps bees?", "\n\n".join(ROWS[0]["context"].split())),
    ("How cold?", "It is -12 °C, or .5 mg at a@b.org; Andre\u0301\r\n \r\nhas 10-12 \ud800 cars."),
    ("the ferry " * 300 + "when does the bakery open?", ROWS[3]["context"]),
    (ROWS[0]["question"], " ".join(row["context"] for row in ROWS)),
]


def exported(model, tokenizer, folder):
    model.save_pretrained(folder / "reader")
    tokenizer.save_pretrained(folder / "reader")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        export_onnx(folder / "reader", folder / "onnx")
    assert not caught
    return QuestionAnsweringPipeline(model, tokenizer), Reader(folder / "onnx"), folder / "onnx"


def assert_same(found, expected):
    assert found == expected | {"score": pytest.approx(expected["score"], rel=1e-3)}


@pytest.fixture(scope="module", params=MAIN_VARIANTS)
def both(request, glove_file, tmp_path_factory):
    return exported(*build(request.param, glove_file), tmp_path_factory.mktemp("export"))


@pytest.fixture(scope="module")
def word_pieces(tmp_path_factory):
    """A reader that spells every word letter by letter, so that most spans need widening."""
    folder, letters = tmp_path_factory.mktemp("pieces"), "abcdefghijklmnopqrstuvwxyz"
    numbers = np.random.default_rng(0)
    words = [*letters, *(f"##{letter}" for letter in letters), *".,?[]"]
    lines = [" ".join([word, *map(str, numbers.normal(size=8))]) for word in words]
    (folder / "vectors.txt").write_text("\n".join(lines))
    torch.manual_seed(0)
    config = hf_mpcn.MPCNConfig(hidden_size=8, max_answer_len=6, piece_len=100, piece_overlap=20)
    return exported(*hf_mpcn.from_glove(config, folder / "vectors.txt", word_pieces=True), folder)


@pytest.mark.parametrize("abstain", [False, True])
def test_the_example_gives_the_pipelines_answer(both, abstain):
    pipeline, example, _ = both
    for question, context in PAIRS:
        assert_same(example(question, context, abstain), pipeline(question, context, handle_impossible_answer=abstain))


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_padded_batch_gives_the_models_probabilities(both, side):
    pipeline, example, _ = both
    questions, contexts = map(list, zip(*PAIRS[:11], strict=True))
    batch = pipeline.tokenizer(questions, contexts, padding=True, padding_side=side, return_tensors="pt")
    first, last, probability, no_answer = example.session.run(None, {name: batch[name].numpy() for name in batch})
    with torch.no_grad():
        start, end = (logits.softmax(-1).numpy() for logits in pipeline.model(**batch).to_tuple())
    rows, cls = np.arange(len(questions)), batch["attention_mask"].argmax(1).numpy()
    np.testing.assert_allclose(no_answer, start[rows, cls] * end[rows, cls], rtol=1e-3)
    np.testing.assert_allclose(probability[:, 0], start[rows, first[:, 0]] * end[rows, last[:, 0]], rtol=1e-3)
    best = pipeline(questions, contexts, align_to_words=False)
    np.testing.assert_allclose(probability[:, 0], [answer["score"] for answer in best], rtol=1e-3)
    assert np.count_nonzero(probability[-1]) == 1  # a passage of one word has one span


def test_word_pieces_are_widened_and_summed(word_pieces):
    pipeline, example, _ = word_pieces
    for question, context in PAIRS:
        assert_same(example(question, context), pipeline(question, context))


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("mpcn-everything", {"piece_overlap": 4}),
        ("mpcn-no_answer", {"piece_overlap": 5, "answers_span_paragraphs": True}),
        ("match_lstm-paper", {"piece_overlap": 0}),
    ],
)
def test_the_graph_cuts_the_pipelines_windows(name, changes, glove_file, tmp_path):
    pipeline, example, _ = exported(*build(name, glove_file, piece_len=9, **changes), tmp_path)
    words, rng = sorted(filter(str.isalpha, pipeline.tokenizer.get_vocab())), random.Random(0)
    questions = [" ".join(rng.sample(words, rng.randint(1, 6))) for _ in range(40)]
    contexts = [" ".join(rng.sample(words, length)) for length in range(1, 41)]
    expected = pipeline(questions, contexts, top_k=1000, handle_impossible_answer=True, align_to_words=False)
    for side in ("left", "right"):
        batch = pipeline.tokenizer(questions, contexts, padding=True, padding_side=side, return_tensors="np")
        _, _, probabilities, no_answers = example.session.run(None, dict(batch))
        for answers, found, no_answer in zip(expected, probabilities, no_answers, strict=True):
            scores = [answer["score"] for answer in answers if answer["answer"]]
            assert found[found > 0] == pytest.approx(scores[:12], rel=1e-3)
            assert no_answer == pytest.approx(sum(each["score"] for each in answers if not each["answer"]), rel=1e-3)
    for question, context in zip(questions, contexts, strict=True):
        context = "".join(word + rng.choice([" ", " ", "\n\n"]) for word in context.split())
        assert_same(example(question, context, True), pipeline(question, context, handle_impossible_answer=True))


@pytest.mark.parametrize("word_pieces", [False, True])
def test_the_example_reads_line_breaks_as_the_pipeline_does(word_pieces, glove_file, tmp_path):
    torch.manual_seed(0)
    config = hf_mpcn.MPCNConfig(hidden_size=8, line_breaks=True, max_answer_len=3, piece_len=9, piece_overlap=4)
    pipeline, example, _ = exported(*hf_mpcn.from_glove(config, glove_file, word_pieces=word_pieces), tmp_path)
    rng, gaps = random.Random(0), [" ", "\n", " \r\n  ", "\t", "  ", "\n\n", "\r\n\r\n\r\n\t", "\f"]
    for row in ROWS * 3:
        pair = ["".join(word + rng.choice(gaps) for word in row[name].split()[:9]) for name in ("question", "context")]
        assert_same(example(*pair), pipeline(*pair))


def test_the_example_has_the_pipelines_rules():
    assert NAMES["UNIT"] == pipeline_edges.UNIT
    assert NAMES["REACH"] == pipeline_edges.REACH
    assert NAMES["BLANK_LINE"] == pipeline_windows.BLANK_LINE
    assert NAMES["MAX_QUESTION_LEN"] == pipeline_windows.MAX_QUESTION_LEN


@given(st.text("ab1 .,-–@/:$'\n北", min_size=1, max_size=30), st.data())
def test_the_example_moves_edges_as_the_pipeline_does(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    assert NAMES["widen"](text, start, end) == pipeline_edges.Edges(text).widen(start, end)


def test_the_float32_graph_is_standard_onnx(both):
    model = onnx.load(both[2] / "model.onnx")
    onnx.checker.check_model(model, full_check=True)
    assert [(each.domain, each.version) for each in model.opset_import] == [("", 17)]


def test_the_folder_has_a_whole_tokenizer_of_no_class_of_ours(both):
    pipeline, _, folder = both
    assert json.loads((folder / "tokenizer_config.json").read_text())["unk_token"] == "[UNK]"
    tokenizer, pair = AutoTokenizer.from_pretrained(folder), ("Who is Zzyzx?", "The [SEP] ferry.")
    assert not type(tokenizer).__module__.startswith("hf_mpcn")
    assert dict(tokenizer(*pair)) == dict(pipeline.tokenizer(*pair))


def test_the_bundled_reader_exports_as_int8_with_its_credits(tmp_path):
    export_onnx(hf_mpcn.BUNDLED_READER, tmp_path / "onnx", int8=True)
    example, answerer = Reader(tmp_path / "onnx"), load_answerer(backend="onnx-int8")
    for pair in PAIRS:
        assert_same(example(*pair), answerer(*pair))
    assert example("How cold was it?", "The low was -12 °C.")["answer"] == "-12 °C"
    assert "SQuAD" in (tmp_path / "onnx" / "README.md").read_text()
    assert "Apache License" in (tmp_path / "onnx" / "LICENSE-CODE").read_text()


def test_a_table_too_large_for_the_file_goes_beside_it(reader, tmp_path, monkeypatch):
    monkeypatch.setattr(standalone_graph, "LARGEST_FILE", 100)
    pipeline, example, folder = exported(*reader, tmp_path)
    assert (folder / "model.onnx.data").is_file()
    assert_same(example(*PAIRS[0]), pipeline(*PAIRS[0]))


def test_the_example_refuses_empty_and_endless_text(word_pieces):
    _, example, _ = word_pieces
    with pytest.raises(ValueError, match="1,000,001 characters, over the limit of 1,000,000"):
        example("Who?", "." * 1_000_001)
    for pair in [("Who?", " "), ("", "Bees")]:
        with pytest.raises(ValueError, match="empty"):
            example(*pair)


def test_the_example_runs_without_torch_or_our_package(word_pieces):
    pipeline, _, folder = word_pieces
    script = (
        "import runpy, sys; sys.modules.update(dict.fromkeys(['torch', 'transformers', 'hf_mpcn', 'onnx']));"
        "runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", script, EXAMPLE, folder, *PAIRS[0]], capture_output=True, text=True)
    assert done.stderr == ""
    assert_same(json.loads(done.stdout), pipeline(*PAIRS[0]))


@pytest.mark.parametrize(
    ("config", "message"),
    [('{"model_type": "bert"}', "holds a bert model"), (None, "folder that holds config"), ("{", "not a valid JSON")],
)
def test_anything_but_a_reader_is_refused_and_leaves_nothing(tmp_path, config, message):
    (tmp_path / "model").mkdir()
    if config:
        (tmp_path / "model" / "config.json").write_text(config)
    with pytest.raises((ValueError, OSError), match=message) as caught:
        export_onnx(tmp_path / "model", tmp_path / "onnx")
    assert "\n" not in str(caught.value)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
