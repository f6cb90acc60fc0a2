"""`publish` and `run_squad.py`, with the real clients and a Hub on loopback."""

import re
import shlex
import socket
from contextlib import nullcontext
from pathlib import Path

import pytest
from huggingface_hub import ModelCard, constants
from transformers import BertConfig

import hf_mpcn
from hf_mpcn.cli import main
from hf_mpcn.hub import check_access, publish, save_compact
from tests.helpers.loopback_hub import READ_TOKEN, TOKEN, Repo
from tests.helpers.samples import ROWS, write_rows
from tests.helpers.saved_runs import RECORDS, names, save_run

RUNS = """
import json, os, runpy, sys

script, home = sys.argv[1], os.getcwd()
del os.environ["HF_TOKEN"]

def run(name, *flags):
    sys.argv = [script, "--output_dir", f"{home}/{name}", *flags]
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        return stop.code

short = ["--max_steps", "2", "--max_eval_samples", "2", "--config_overrides", "hidden_size=4", "--push_to_hub"]
pushed = [*short, "--hub_token", sys.argv[2]]
print(json.dumps({
    "plain": run("plain"),
    "no token": run("refused", *short),
    "bad name": run("refused", *pushed, "--hub_model_id", "a/b/c"),
    "no training": run("refused", *pushed, "--do_eval", "--model_name_or_path", "plain"),
    "pushed": run("pushed", *pushed),
    "failed": run("failed", *pushed, "--hub_model_id", "team/is-full", "--hub_private_repo", "false"),
}))
"""


@pytest.fixture
def run(glove_file, tmp_path):
    return save_run(hf_mpcn.from_glove(hf_mpcn.MPCNConfig(hidden_size=4), glove_file), tmp_path / "run")


def test_one_private_commit_holds_the_checkpoint_and_nothing_else(hub, run, tmp_path):
    wanted = names(run) | {"README.md"}
    (run / "checkpoint-3").mkdir()
    for name in ("training_args.bin", "eval_predictions.json", "rows.csv", "notes.py", "checkpoint-3/optimizer.pt"):
        (run / name).write_text("private")
    before = names(run)
    assert publish(run, "reader") == f"{hub.url}/tester/reader"
    repo = hub.models["tester/reader"]
    assert (repo.private, repo.commits, set(repo.files)) == (True, ["main"], wanted)
    assert not any(str(tmp_path).encode() in content for content in repo.files.values())
    card = ModelCard(repo.files["README.md"].decode())
    assert card.data.eval_results
    assert 'model="tester/reader"' in card.text
    assert names(run) == before


def test_an_edited_card_and_an_existing_repos_visibility_are_kept(hub, run):
    (run / "README.md").write_text("My own words.")
    hub.models |= {"tester/open": Repo(private=False), "tester/closed": Repo(private=True)}
    publish(run, "tester/open", revision="next")
    publish(run, "tester/closed", private=False)
    publish(run, "tester/new", private=False)
    assert [repo.private for repo in hub.models.values()] == [False, True, False]
    assert hub.models["tester/open"].commits == ["next"]
    assert hub.models["tester/open"].files["README.md"].startswith(b"My own words.\n\n## Credits and licences")


def test_a_folder_without_records_or_without_code_is_published_whole(hub, run, tmp_path):
    save_compact(run, tmp_path / "compact", write_rows(tmp_path / "dev.jsonl"), with_vectors=True)
    publish(tmp_path / "compact", "compact")
    assert set(hub.models["tester/compact"].files) == names(run) | RECORDS
    assert b"auto_map" in hub.models["tester/compact"].files["config.json"]
    for name in RECORDS:
        (run / name).unlink(missing_ok=True)
    publish(run, "unrecorded")
    assert b"No scores" in hub.models["tester/unrecorded"].files["README.md"]


def test_what_is_not_a_whole_reader_makes_no_repo(hub, run, tmp_path):
    save_compact(run, tmp_path / "bare", write_rows(tmp_path / "dev.jsonl"))
    BertConfig().save_pretrained(tmp_path / "bert")
    (run / "tokenizer.json").unlink()
    reasons = {"bare": "hf-mpcn assemble", "bert": "Cannot load", "run": "no tokenizer", "absent": "neither a folder"}
    for name, message in reasons.items():
        with pytest.raises((OSError, ValueError), match=message):
            publish(tmp_path / name, "reader")
    assert not hub.models


def test_a_token_that_cannot_write_is_found_beforehand(hub, run, monkeypatch):
    check_access("reader")
    for token, message in {"hf_unknown": "does not accept", READ_TOKEN: "only read"}.items():
        with pytest.raises(PermissionError, match=message):
            check_access("reader", token)
    with pytest.raises(OSError, match="hf auth login"):
        publish(run, "reader", token="hf_unknown")
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(PermissionError, match="needs a Hub token"):
        publish(run, "reader")


@pytest.mark.parametrize(
    ("kind", "name", "right", "repo", "allowed"),
    [
        ("user", "tester", "repo.write", "reader", True),
        ("org", "team", "repo.write", "Team/reader", True),
        ("model", "tester/reader", "repo.write", "reader", True),
        ("user", "tester", "repo.content.read", "reader", False),
        ("user", "tester", "discussion.write", "reader", False),
        ("user", "tester", "repo.write", "team/reader", False),
        ("model", "tester/other", "repo.write", "reader", False),
        ("dataset", "tester/reader", "repo.write", "reader", False),
    ],
)
def test_a_fine_grained_token_must_cover_the_repo(hub, kind, name, right, repo, allowed):
    scope = {"entity": {"type": kind, "name": name}, "permissions": [right]}
    hub.tokens["hf_fine"] = {"role": "fineGrained", "fineGrained": {"scoped": [scope]}}
    with nullcontext() if allowed else pytest.raises(PermissionError, match="may not write to"):
        check_access(repo, "hf_fine")


def test_the_retry_command_goes_to_the_same_branch(hub, run):
    with pytest.raises(OSError, match="Storage limit") as failure:
        publish(run, "reader-full", revision="next")
    command = re.search("`hf-mpcn (.*)`", str(failure.value))[1]
    assert main(shlex.split(command.replace("reader-full", "reader"))) == 0
    assert hub.models["tester/reader"].commits == ["next"]


def test_without_a_network_training_may_start_and_an_upload_says_how_to_retry(hub, run, monkeypatch, caplog):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        check_access("reader")
        assert "could not be checked" in caplog.text
        with pytest.raises(
            OSError, match=r"^The upload to reader failed: .* Retry with `hf-mpcn publish .*run reader`"
        ):
            publish(run, "reader")


def test_run_squad_downloads_by_name_and_uploads(hub, glove_file, tmp_path):
    hub.add_glove(glove_file)
    hub.add_squad(train=ROWS, validation=ROWS[:4])
    errors = hub.run_python(RUNS, Path(__file__).parents[2] / "examples/run_squad.py", TOKEN)

    assert errors["plain"] is errors["pushed"] is None
    card = ModelCard.load(tmp_path / "plain/README.md")
    assert card.data.datasets == [card.data.eval_results[0].dataset_type] == ["rajpurkar/squad"]
    assert "the 4 rows of the validation split" in card.text
    assert "`glove.6B.100d`" in card.text

    assert "needs a Hub token" in errors["no token"]
    assert "cannot name a Hub repo" in errors["bad name"]
    assert "hf-mpcn publish" in errors["no training"]
    assert not (tmp_path / "refused").exists()

    repo = hub.models["tester/pushed"]
    assert (repo.private, repo.commits) == (True, ["main"])
    assert set(repo.files) == names(tmp_path / "pushed") - {"eval_predictions.json", "checkpoint-1", "checkpoint-2"}
    assert b"a subset, the first 2 rows" in repo.files["README.md"]
    for secret in (TOKEN, str(tmp_path), "whale oil"):
        assert not any(secret.encode() in content for content in repo.files.values())

    assert "Storage limit reached" in errors["failed"]
    assert f"`hf-mpcn publish {tmp_path}/failed team/is-full --public`" in errors["failed"]
    assert not hub.models["team/is-full"].private
    publish(tmp_path / "failed", "team/roomy")
    assert set(hub.models["team/roomy"].files) == set(repo.files)
