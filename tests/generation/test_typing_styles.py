import random

from hypothesis import given
from hypothesis import strategies as st

from hf_mpcn.generation.typing_styles import STYLES, about_the_writer, as_keywords, as_search, with_greeting, with_typo


def outcomes(style, question):
    return {style(question, random.Random(seed)) for seed in range(50)}


def test_keywords_keep_what_changes_the_answer():
    assert outcomes(as_keywords, "When is the ferry not running?") == {"when ferry not running"}
    assert outcomes(as_keywords, "What does the lamp do?") == {"what does the lamp do"}
    assert outcomes(as_keywords, "How do I reset the lamp?") == {"reset lamp", "how to reset lamp"}


def test_a_search_has_no_capitals_or_question_mark():
    assert outcomes(as_search, "Who is Ada?") == {"who is ada", "who's ada", "whos ada"}


def test_a_typo_spares_numbers_and_the_ends_of_words():
    slips = {"lmp", "laamp", "lmap", "lsmp"}
    assert outcomes(with_typo, "Is lamp 1902 on?") == {f"Is {slip} 1902 on?" for slip in slips}


def test_a_greeting_comes_before_the_whole_question():
    assert all(typed.index("Who kept it?") > 0 for typed in outcomes(with_greeting, "Who kept it?"))


@given(st.sampled_from(list(STYLES)), st.text("theWAéq' 1", max_size=20), st.integers(0, 99))
def test_no_style_leaves_an_empty_question(style, question, seed):
    assert STYLES[style][0](f"{question}a?", random.Random(seed)).strip()


def test_a_question_about_oneself_is_asked_about_the_writer():
    assert "Why does the author clean the author's lamp?" in outcomes(about_the_writer, "Why do I clean my lamp?")
    assert "What did the reviewer buy?" in outcomes(about_the_writer, "What did I buy?")
    assert outcomes(about_the_writer, "When did World War I end?") == {"When did World War I end?"}
