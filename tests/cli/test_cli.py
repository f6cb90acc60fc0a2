import errno
import json
import os
import subprocess
import sys
from unittest.mock import Mock

import pytest
import torch
import transformers
from safetensors import SafetensorError

from hf_mpcn.atomic import atomic_file, atomic_folder
from hf_mpcn.extras import require_extra
from hf_mpcn.predicting import load_pipeline
from tests.helpers.commands import assert_refused, use_model
from tests.helpers.pipeline_models import random_pipeline
from tests.helpers.samples import ARTICLES, ROWS, write_rows

TEXT = "The sun is red. Mia saw Tom. Japan is green."
UNANSWERABLE = {"id": "none", "question": "Who left?", "context": "red green", "answers": []}


def test_commands_agree_with_the_pipeline(run, reader, tmp_path, monkeypatch):
    pipeline = transformers.pipeline("question-answering", model=reader[0], tokenizer=reader[1])
    pipeline.save_pretrained(tmp_path / "reader")
    use_model(monkeypatch, lambda name, **flags: load_pipeline(name or "reader", **flags))
    expected = pipeline(ROWS)

    single = run("answer", ROWS[0]["question"], "--context", ROWS[0]["context"], "--json")
    assert json.loads(single.out) == expected[0] | {"score": pytest.approx(expected[0]["score"], rel=1e-4)}
    assert single.err == ""
    for flags in (["--abstain"], ["--no-answer-shift", 1]):
        assert_refused(run("predict", "rows.jsonl", "--output", "out.json", *flags), "cannot abstain")
    run("predict", "rows.jsonl", "--output", "out.json")
    predicted = json.loads((tmp_path / "out.json").read_text())
    assert predicted == {row["id"]: answer["answer"] for row, answer in zip(ROWS, expected, strict=True)}
    scored = run("evaluate", "rows.jsonl", "--model", "reader", "--json")
    assert scored.out == run("evaluate", "rows.jsonl", "--predictions", "out.json", "--json").out
    assert "10/10" in scored.err


def test_evaluate_scores_the_first_rows_of_a_predictions_file(run, tmp_path):
    (tmp_path / "out.json").write_text(json.dumps({"Lighthouse-0": "1871"}))
    result = run("evaluate", "rows.jsonl", "--predictions", "out.json", "--limit", 2)
    assert result.out.splitlines()[1].split() == ["All", "50.00", "50.00", "2"]
    assert result.err.startswith("warning: No prediction for 1 of 2")


def test_evaluate_abstains_by_itself_and_predict_on_request(run, finds_tom, tmp_path):
    write_rows(tmp_path / "rows.jsonl", [UNANSWERABLE])
    assert json.loads(run("evaluate", "rows.jsonl", "--json").out)["NoAns_exact"] == 100
    for flags, abstained in [([], False), (["--abstain"], True)]:
        run("predict", "rows.jsonl", "--output", "out.json", *flags)
        assert (json.loads((tmp_path / "out.json").read_text())["none"] == "") == abstained


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("answr", "answr"),
        ("evaluate gone.json", "gone.json: No such file"),
        ("evaluate rows.jsonl --model m --predictions p", "Choose one"),
        ("predict rows.jsonl --output ./rows.jsonl", "would overwrite"),
        ("predict all.zip/dev.json --output all.zip", "would overwrite"),
        ("predict rows.jsonl --output out.xls", "end its name in .csv"),
        ("predict wide.txt --output out.csv", "--encoding utf-16-le"),
        ("predict rows.jsonl --output out.csv --columns context=Body", "--columns names 'Body'"),
        ("predict rows.jsonl --output out.csv --columns Body=context", "no field 'body'"),
        ("predict rows.jsonl --output out.csv --columns context", "Give each field once"),
        ("predict rows.jsonl --output out.csv --encoding ansi-ish", "no text encoding"),
        ("predict rows.jsonl --output out.csv --no-answer-shift nan", "from -100 to 100"),
        ("predict rows.jsonl --output out.csv --device gpu", "--device gpu cannot be used"),
        ("evaluate rows.jsonl --device cuda:99", "--device cuda:99 cannot be used"),
        ("evaluate rows.jsonl --predictions rows.jsonl", "that `predict` wrote"),
        ("evaluate .", "is a folder"),
        ("predict rows.jsonl --output .", "is a folder"),
        ("predict rows.jsonl --output wide.txt/out.json", "Cannot write"),
    ],
)
def test_a_mistake_is_one_line_before_any_model_is_loaded(run, tmp_path, monkeypatch, command, words):
    use_model(monkeypatch, Mock(side_effect=AssertionError))
    (tmp_path / "wide.txt").write_text(TEXT, encoding="utf-16-le")
    (tmp_path / "all.zip").touch()
    assert_refused(run(*command.split()), words)


def test_a_bad_model_is_one_line(run, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("builtins.input", Mock(side_effect=SystemExit("prompted")))
    bert = random_pipeline("bert")
    bert.model.bert.save_pretrained("headless")
    bert.model.save_pretrained("wordless")
    bert.save_pretrained("cut")
    os.truncate("cut/model.safetensors", 100)
    configs = {"vit": {"model_type": "vit"}, "custom": {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}}
    for name, config in configs.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "config.json").write_text(json.dumps(config))
    faults = {
        "./gone": "neither a folder nor a Hub id",
        "rows.jsonl": "holds config.json",
        "owner/gone": "Check the name and the network",
        "headless": "not trained for question answering",
        "wordless": "no tokenizer",
        "cut": "Cannot load the model cut",
        "vit": "cannot pick answers",
        "custom": "code of its own",
    }
    for model, words in faults.items():
        assert_refused(run("answer", "Who?", "--context", ARTICLES["Ferry"][0], "--model", model), words)


def test_an_interrupted_command_keeps_the_earlier_output(run, tmp_path, monkeypatch):
    use_model(monkeypatch, Mock(side_effect=KeyboardInterrupt))
    (tmp_path / "out.json").write_text("earlier")
    assert run("predict", "rows.jsonl", "--output", "out.json").status == 130
    assert (tmp_path / "out.json").read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {"out.json", "rows.jsonl"}


def test_whole_outputs_have_the_usual_permissions(tmp_path):
    with atomic_folder(tmp_path / "new" / "folder") as folder, atomic_file(tmp_path / "file") as file:
        (folder / "part").write_text("x")
        file.write_text("x")
        assert not (tmp_path / "new" / "folder").exists() and not (tmp_path / "file").exists()
    assert (tmp_path / "file").stat().st_mode == (tmp_path / "new" / "folder" / "part").stat().st_mode
    assert (tmp_path / "new" / "folder").stat().st_mode == (tmp_path / "new").stat().st_mode
    with pytest.raises(FileExistsError, match="not an empty folder"), atomic_folder(tmp_path / "new"):
        pass


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r'needs matplotlib, .* pip install "\.\[report\]"'):
        require_extra("report", "json", "matplotlib")


def test_thin_commands_pass_their_arguments_on(run, monkeypatch):
    module = Mock(**{"publish.return_value": "URL"})
    monkeypatch.setitem(sys.modules, "hf_mpcn.hub", module)
    monkeypatch.setitem(sys.modules, "hf_mpcn.export", module)
    run("assemble", "card", "--glove", "vectors", "--output", "out")
    run("export", "reader", "--output", "out")
    assert list(map(str, module.assemble.call_args.args)) == ["card", "vectors", "out"]
    assert list(map(str, module.export_onnx.call_args.args)) == ["reader", "out"]
    for flags, private in [([], True), (["--public"], False)]:
        assert run("publish", "reader", "owner/name", *flags).out == "URL\n"
        module.publish.assert_called_with("reader", "owner/name", private=private, revision=None)


def test_no_arguments_show_the_help(run):
    result = run()
    assert result.status == 0 and "evaluate" in result.out


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (SafetensorError("Error while serializing: I/O error: No space left on device"), "No space left"),
        (torch.OutOfMemoryError("CUDA out of memory.\nTried to allocate 2 GiB."), "Out of memory. Use a smaller"),
        (MemoryError(), "Out of memory"),
        (OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), "Cannot write out.json: No space left"),
        (KeyError("odd"), "KeyError: 'odd'"),
    ],
)
def test_any_failure_is_one_line_and_writes_nothing(run, tmp_path, monkeypatch, error, words):
    use_model(monkeypatch, Mock(side_effect=error))
    assert_refused(run("predict", "rows.jsonl", "--output", "out.json"), words)
    assert [path.name for path in tmp_path.iterdir()] == ["rows.jsonl"]
    monkeypatch.setenv("HF_MPCN_TRACEBACK", "1")
    with pytest.raises(type(error)):
        run("evaluate", "rows.jsonl")


def test_deeply_nested_json_is_one_line(run, tmp_path):
    (tmp_path / "deep.json").write_text("[" * 50_000 + "]" * 50_000)
    assert_refused(run("evaluate", "deep.json"), "nested too deeply")
    assert_refused(run("evaluate", "rows.jsonl", "--predictions", "deep.json"), "nested too deeply")


def test_a_replaced_output_keeps_its_permissions(tmp_path):
    (tmp_path / "private").touch(0o600)
    mode = (tmp_path / "private").stat().st_mode
    with atomic_file(tmp_path / "private") as file:
        file.write_text("x")
    assert (tmp_path / "private").stat().st_mode == mode


def test_help_and_a_mistyped_flag_import_no_heavy_library():
    script = (
        "import sys; from hf_mpcn.cli import main; main(['--help']); main(['predict', '--outpt']); "
        "print(sorted({'torch', 'transformers', 'numpy', 'pyarrow', 'huggingface_hub', 'tqdm'} & set(sys.modules)))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.splitlines()[-1] == "[]"
