import random

import pytest

from hf_mpcn.data.rows import GoldAnswer, Row
from hf_mpcn.generation import generator, tuning
from hf_mpcn.generation.passages import Passage
from hf_mpcn.generation.plans import plans
from hf_mpcn.generation.prompts import UNANSWERABLE, prompt
from hf_mpcn.generation.shards import write_lines
from tests.helpers.tiny_generator import save_tiny_generator

TEXT = "the lamp is red"
QUESTIONS = {"short": "What is the lamp ?", "long": "Which keeper do I name When Why How Who was Where"}


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generator")
    for name, question in QUESTIONS.items():
        write_lines(folder / f"{name}.jsonl", [{"context": TEXT, "question": question, "answer": "red"}])
    files = [folder / f"{name}.jsonl" for name in QUESTIONS]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tuning, "LEARNING_RATE", 0.02)
        tuning.tune_generator(files, folder / "tuned", generator=str(save_tiny_generator(folder / "t5")), epochs=150)
    return generator.Generator(str(folder / "tuned"), "cpu")


def test_a_tuned_generator_asks_in_each_style_though_the_rows_end_at_different_steps(tuned, monkeypatch):
    monkeypatch.setattr(generator, "TOP_K", 1)
    styles = ["short", "long", "short", "short"]
    assert tuned.styles == {"short": 1, "long": 1}
    written = tuned([prompt(TEXT, 0, len(TEXT), style) for style in styles], [""] * 4, seed=0)
    assert [text.replace(" ", "") for text in written] == [QUESTIONS[style].replace(" ", "") for style in styles]


def test_a_question_starts_with_its_opening_and_a_seed_fixes_the_rest(tuned):
    arguments = [prompt(TEXT, 0, len(TEXT), "short")] * 2, ["Who", "Where is the"]
    written = tuned(*arguments, seed=1)
    assert all(map(str.startswith, written, arguments[1]))
    assert tuned(*arguments, seed=1) == written


def test_a_question_that_does_not_end_is_dropped(tuned, monkeypatch):
    monkeypatch.setattr(generator, "MAX_QUESTION_TOKENS", 3)
    assert tuned([prompt(TEXT, 0, len(TEXT), "long")], [""], seed=0) == [None]


def test_a_row_teaches_the_sentence_of_its_answer_or_the_one_that_it_nearly_asks_about():
    text = "The lamp is red. The keeper was Ada. Ships pass at night."
    answered = Row("a", "", "Do ships pass?", text, (GoldAnswer("Ada", text.index("Ada")),))
    assert text[slice(*tuning.excerpt_of(answered))] == "The keeper was Ada."
    assert text[slice(*tuning.excerpt_of(answered._replace(answers=())))] == "Ships pass at night."


def test_a_passage_is_asked_about_in_every_style_and_most_in_its_own():
    styles, rng = {"tales": 100, "searches": 100, UNANSWERABLE: 100}, random.Random(0)
    found = [plan for _ in range(100) for plan in plans(Passage("searches", "", TEXT), 4, styles, rng)]
    free = [plan.style for plan in found if not plan.opening]
    assert free.count("searches") > 2 * free.count("tales") > 0
    assert {plan.style for plan in found if plan.near_miss and not plan.opening} == {UNANSWERABLE}
