import json

import pytest

from benchmarks import domains, everyday_set
from benchmarks.domain_sets import MORE, load_sets
from benchmarks.everyday_set import FOLDER, everyday_rows
from hf_mpcn.predicting import answer_rows, load_pipeline

KINDS = sorted(path.stem for path in FOLDER.glob("*.yaml"))


def write_mills(path, answerable=True):
    """Forty articles of one question each."""
    path.parent.mkdir(exist_ok=True)
    rows = [
        {
            "id": f"{path.stem}-{year}",
            "title": f"Mill {year}",
            "context": f"The mill was built in {year}.",
            "question": "When was the mill built?" if answerable else "Who painted the chapel?",
            "answer": str(year) if answerable else "",
        }
        for year in range(1801, 1841)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture
def train_files(tmp_path):
    for stem in ("squad/train-v1.1", *(f"more/{name}-train" for name in MORE)):
        write_mills(tmp_path / f"{stem}.jsonl")
    write_mills(tmp_path / "more/squad2-unanswerable-train.jsonl", answerable=False)
    return tmp_path


def printed_table(capsys, data, *flags):
    domains.main(["--data", str(data), "--held_out", *flags])
    lines = [line[2:-2].split(" | ") for line in capsys.readouterr().out.splitlines() if line.startswith("|")]
    return {label: cells for label, *cells in lines}


@pytest.mark.parametrize("kind", KINDS)
def test_the_halves_are_of_one_size_and_share_no_document(kind):
    tune, test = ({row.context for row in everyday_rows(half, kind)} for half in ("tune", "test"))
    assert not tune & test
    assert tune and abs(len(tune) - len(test)) <= 1


def test_an_answer_that_the_text_lacks_is_named(tmp_path, monkeypatch):
    (tmp_path / "notes.yaml").write_text("test:\n- text: Room 12\n  questions:\n    Which room?: 21\n")
    monkeypatch.setattr(everyday_set, "FOLDER", tmp_path)
    with pytest.raises(ValueError, match=r"notes\.yaml, test document 1, 'Which room\?'.*'21'"):
        everyday_rows("test", "notes")


def test_held_out_rows_need_no_dev_file_and_no_reported_document(train_files):
    sets = load_sets(train_files, held_out=True, every=1)
    assert len(sets["squad"]) == 2
    assert [row.title for row in sets["squad2"] if not row.answers] == [row.title for row in sets["squad"]]
    assert sets["posts"] == everyday_rows("tune", "posts")
    assert "templates" not in sets
    with pytest.raises(FileNotFoundError, match=r"dev-v1\.1"):
        load_sets(train_files, held_out=False, every=1)


def test_reading_once_gives_the_answers_of_a_call_for_each_decoding(monkeypatch):
    monkeypatch.setattr(domains, "CHUNK", 7)
    rows, decodings = everyday_rows("tune", "posts"), [{"no_answer_shift": 4}, {"max_answer_len": 1}]
    abstaining = [decoding | {"handle_impossible_answer": True} for decoding in decodings]
    called = [[each["answer"] for each in answer_rows(load_pipeline(**one), rows, abstain=True)] for one in decodings]
    assert domains.answer_each_way(load_pipeline(), rows, abstaining) == called
    assert called[0] != called[1]


def test_a_shift_moves_only_the_rows_that_abstain(train_files, capsys):
    table = printed_table(capsys, train_files, "--no_answer_shift", "-100", "100")
    assert table["SQuAD 1.1, F1"] == ["2", "100", "100"]
    assert table["SQuAD 2.0, abstaining, F1"] == ["4", "50", "50"]
    assert table["SQuAD 2.0, answerable, F1"] == ["2", "100", "0"]
    assert table["SQuAD 2.0, unanswerable, % refused"] == ["2", "0", "100"]
    assert table["Answerable posts, % not refused"][1:] == ["100", "0"]


def test_a_model_that_cannot_abstain_has_no_figure_for_it(train_files, capsys):
    table = printed_table(capsys, train_files, "--cannot_abstain", "bundled")
    blank = {label for label, cells in table.items() if not cells[-1]}
    assert blank == {measure.label for measure in domains.MEASURES if measure.abstaining}
