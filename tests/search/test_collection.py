import hashlib
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

import hf_mpcn
from hf_mpcn.search import calibration, collection
from hf_mpcn.search.calibration import Calibration
from hf_mpcn.search.collection import Collection
from tests.helpers.documents import TEXTS, bundled
from tests.helpers.pipeline_models import random_pipeline, scripted
from tests.helpers.samples import ROWS

BUILT = "When was the lighthouse built?"
ABSENT = "Who won the chess tournament in Lisbon?"
FILLER = [f"Crate {number} of salt was loaded on wagon {number % 7} and sent to the depot." for number in range(300)]


@pytest.fixture(scope="module")
def harbour():
    return Collection([*TEXTS, *FILLER])


def test_answers_are_found_with_their_places(harbour):
    for row in ROWS[:2] + ROWS[5:7]:
        [found] = bundled().rank(row["question"], harbour, handle_impossible_answer=True)
        assert list(found) == ["score", "start", "end", "answer", "document"]
        assert harbour.text(found["document"]) == row["context"]
        assert row["answers"]["text"][0] in found["answer"] == row["context"][found["start"] : found["end"]]


def test_only_a_few_passages_are_read_but_a_list_is_read_whole(harbour):
    for documents, windows in [(harbour, collection.READ), (FILLER, len(FILLER))]:
        qa = scripted({})
        qa.rank("Which crate of salt?", documents)
        assert sum(shape[0] for shape in qa.model.shapes) == windows


def test_offsets_point_into_a_long_text():
    text = " ".join([*FILLER[:150], "🌞", TEXTS[0], *FILLER[150:]])
    found = bundled().rank(BUILT, Collection([text]), top_k=30)
    assert found[0]["answer"] == "1871" and all(one["answer"] == text[one["start"] : one["end"]] for one in found)
    assert len({(one["start"], one["end"]) for one in found}) == 30
    assert [one["score"] for one in found] == sorted((one["score"] for one in found), reverse=True)


def test_copies_and_other_documents_do_not_dilute_a_score(harbour):
    def score(texts):
        return bundled().rank(BUILT, Collection(texts))[0]["score"]

    assert score(TEXTS) == pytest.approx(score(TEXTS * 40), abs=1e-3)
    assert score([TEXTS[0]]) - 0.05 < score([*TEXTS, *FILLER]) > 0.6
    assert score([f"{TEXTS[0]} Note {number}." for number in range(20)]) > score([TEXTS[0]]) - 0.1


def test_it_abstains_by_the_score(harbour):
    def ask(question, **keywords):
        return bundled().rank(question, harbour, **keywords)

    [guess] = ask(ABSENT)
    empty, second = ask(ABSENT, handle_impossible_answer=True, top_k=2)
    assert guess["answer"] == second["answer"] and guess["score"] < 0.1
    assert empty == {"score": pytest.approx(1, abs=0.1), "start": 0, "end": 0, "answer": "", "document": None}
    assert ask(ABSENT, handle_impossible_answer=True, no_answer_shift=-30) == [guess]
    assert ask(BUILT, handle_impossible_answer=True, no_answer_shift=30)[0]["answer"] == ""


@pytest.mark.parametrize(
    "question", ["lighthouse built year", "When was the lighthuose biult?", 'lighthouse: +built" (when']
)
def test_keywords_typos_and_punctuation_find_the_passage(harbour, question):
    assert "1871" in bundled().rank(question, harbour)[0]["answer"]


def test_a_word_that_the_documents_lack_is_no_typo():
    texts = Collection(["The capital of Zambia is Lusaka."])
    right, typo, other = (
        bundled().rank(f"What is the capital of {name}?", texts)[0] for name in ("Zambia", "Zambbia", "Gambia")
    )
    assert right["score"] > typo["score"] > other["score"] + 0.1


@pytest.mark.parametrize("heading", ["1.7 Who is Tom and who saw him?", "1.7 Keepers"])
def test_a_heading_is_read_but_its_number_or_question_is_no_answer(heading):
    qa = scripted({"1": 20, "7": 20, "Tom": 15, "Mia": 9})
    assert qa.rank("Who?", Collection([f"{heading}\n\nIt was Mia."]))[0]["answer"] == "Mia"


def test_a_title_tells_like_passages_apart():
    def manual(name, years):
        return f"{name}\n\n{' '.join(FILLER[:8])}\n\nWarranty\n\nThe warranty lasts {years} years. {TEXTS[3] * 3}"

    manuals = Collection([manual("Heron kettle", "two"), manual("Otter kettle", "five"), manual("Puffin fan", "two")])
    for number, name in enumerate(["Heron", "Otter", "Puffin"]):
        assert bundled().rank(f"How long does the warranty of the {name} last?", manuals)[0]["document"] == number


@pytest.mark.parametrize("question", ["Who?", "???", "\ud800 京都", "word " * 5000], ids=range(4))
def test_any_model_answers_any_question(question, reader):
    texts = Collection(["", "Mia saw \ud800 Tom.", "\x07", "red green"])
    for qa in (random_pipeline("roberta"), hf_mpcn.QuestionAnsweringPipeline(*reader)):
        found = qa.rank(question, texts, top_k=3)
        assert len(found) == 3 and all(0 <= one["score"] <= 1 for one in found)


def test_threads_and_other_processes_can_share_it(harbour):
    questions = [row["question"] for row in ROWS[:4]]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda question: bundled().rank(question, harbour)[0]["answer"], questions))
    copy = pickle.loads(pickle.dumps(harbour))
    assert together == [bundled().rank(question, copy)[0]["answer"] for question in questions]


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        ("one text", "list of texts"),
        ([], "no text"),
        ([" "], "no text"),
        (["a", None], "Text 1"),
        (["a" * 101], "limit"),
    ],
)
def test_unusable_texts_are_refused(texts, words, monkeypatch):
    monkeypatch.setattr(collection, "MAX_CHARACTERS", 100)
    with pytest.raises((TypeError, ValueError), match=words):
        Collection(texts)


def test_bad_questions_and_keywords_are_refused(harbour):
    with pytest.raises(ValueError, match="question is empty"):
        bundled().rank(" ", harbour)
    with pytest.raises(TypeError, match="top_k"):
        bundled().rank(BUILT, harbour, topk=2)


def test_the_bundled_calibration_was_fitted_on_the_bundled_weights():
    weights = Path(hf_mpcn.BUNDLED_READER, "model.safetensors").read_bytes()
    fitted_on = json.loads(calibration.BUNDLED.read_text())["weights_sha256"]
    assert fitted_on == hashlib.sha256(weights).hexdigest(), "Fit it again: docs/documents.md has the command."


def test_each_model_gets_its_calibration(tmp_path):
    def bias(**fields):
        return Calibration.for_model(SimpleNamespace(name_or_path=str(tmp_path), **fields)).bias

    own, general = (json.loads(path.read_text()) for path in (calibration.BUNDLED, calibration.GENERAL))
    assert (
        bias(piece_len=8, log_odds=True, no_answer=True, line_breaks=True) == own["bias"] != general["bias"] == bias()
    )
    assert bias(piece_len=8, log_odds=True, no_answer=True) == -3.2759  # saved readers must keep their scores
    (tmp_path / "calibration.json").write_text(json.dumps(own | {"bias": 7}))
    assert bias() == 7


def test_any_top_k_reads_a_bounded_number_of_passages(harbour, monkeypatch):
    monkeypatch.setattr(collection, "MOST_READ", 12)
    assert len({one["document"] for one in bundled().rank("Which crate?", harbour, top_k=10**12)}) == 12


def test_a_high_top_k_leaves_the_best_answer_as_it_is(monkeypatch):
    monkeypatch.setattr(collection, "READ", 1)
    texts = Collection(["Lighthouse built, lighthouse built, lighthouse built.", TEXTS[0]])
    [best], several = (bundled().rank(BUILT, texts, top_k=top_k) for top_k in (1, 5))
    assert best["document"] == several[0]["document"] == 0 and 1 in {one["document"] for one in several}
