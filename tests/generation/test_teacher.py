from types import SimpleNamespace

import pytest

from hf_mpcn.generation import teacher
from hf_mpcn.generation.neighbours import Neighbours
from hf_mpcn.generation.verdicts import Judge, Verdict

FIRST = "The keeper was Ada Moreno."
SECOND = "Ships passed the point every night on their way south."
OTHER = "Keepers must climb ninety steps."
TEXT = f"{FIRST} {SECOND}"
SOFT = {"teacher_starts": [15]}


class Scripted:
    """Gives `answer` where the passage holds it, with the chance `doubt` of none. Elsewhere that is `refusal`."""

    def __init__(self, answer, doubt=0.01, refusal=0.99):
        self.answer, self.doubt, self.refusal, self.asked = answer, doubt, refusal, []

    def __call__(self, pairs):
        self.asked += [question for question, _ in pairs]
        starts = [context.find(self.answer) for _, context in pairs]
        return [
            Verdict((at, at + len(self.answer)), self.doubt, SOFT) if at >= 0 else Verdict((0, 2), self.refusal, SOFT)
            for at in starts
        ]


@pytest.fixture(autouse=True)
def every_question_is_moved(monkeypatch):
    monkeypatch.setattr(teacher, "MOVED_SHARE", 1)


def whole_rows(judge, questions=("Who was the keeper?",), text=TEXT, name="shard", near_miss=False):
    drafts = [{"question": words, "near_miss": near_miss, "start": 0, "end": len(FIRST)} for words in questions]
    record = {"source": "a.txt", "title": "Lights", "text": text, "questions": drafts}
    search = Neighbours([text, "The keeper, the keeper! It was ADA MORENO.", "Ships need oil.", OTHER])
    return list(teacher.Teacher(judge, search, 0.85).rows([record], name))


def rows(*args, **options):
    found = whole_rows(*args, **options)
    return [(row["origin"], row["as_written"], row["context"], tuple(row["answers"]["text"])) for row in found]


def test_an_answered_question_is_also_asked_where_its_answer_is_not():
    assert {row for name in "abcdefghijkl" for row in rows(Scripted("Ada Moreno"), name=name)} == {
        ("answered", "Who was the keeper?", TEXT, ("Ada Moreno",)),
        ("answer removed", "Who was the keeper?", SECOND, ()),
        ("searched", "Who was the keeper?", OTHER, ()),
    }


def test_but_not_if_the_rest_might_answer_it():
    assert [row[0] for row in rows(Scripted("Ada Moreno", refusal=0.7))] == ["answered"]


def test_only_an_answered_row_has_soft_labels():
    assert [row.get("teacher_starts") for row in whole_rows(Scripted("Ada Moreno"))] == [[15], None]


@pytest.mark.parametrize(
    ("answer", "doubt", "near_miss", "kept"),
    [
        ("Ada Moreno", 0.6, False, True),
        ("Ada Moreno", 0.9, False, False),
        ("Ada Moreno", 0.6, True, False),
        ("Ada Moreno", 0.01, True, True),
        ("Ships", 0.6, False, False),
        ("Ships", 0.01, False, True),
        ("The keeper", 0.01, False, False),
    ],
)
def test_an_answer_is_kept_if_it_was_meant_or_is_sure(answer, doubt, near_miss, kept):
    assert ("answered" in [row[0] for row in rows(Scripted(answer, doubt), near_miss=near_miss)]) is kept


def test_a_refusal_is_kept_only_if_the_question_was_meant_to_miss():
    questions = ["Who lit the lamp?"]
    assert rows(Scripted("absent"), questions, near_miss=True) == [("refused", "Who lit the lamp?", TEXT, ())]
    assert rows(Scripted("absent", refusal=0.7), questions, near_miss=True) == []
    assert rows(Scripted("absent"), questions) == []


def test_poor_and_repeated_questions_never_reach_the_teacher():
    poor = ["Who is?", "What is in the passage?", "Is it the lamp or the lamp?", "Which was the keeper?"]
    judge = Scripted("absent")
    rows(judge, ["What was the keeper?", *poor])
    assert judge.asked == ["What was the keeper?"]


def test_a_reader_that_cannot_abstain_is_no_teacher():
    with pytest.raises(ValueError, match="cannot abstain"):
        Judge(SimpleNamespace(config=SimpleNamespace(piece_len=64, no_answer=False)))


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("To reset your\nlamp, hold the switch down, then let go.", "hold the switch down, then let go"),
        ("You can reset your lamp by holding the switch down.", "by holding the switch down"),
    ],
)
def test_an_instruction_is_answered_whole_if_the_teacher_points_into_it(text, steps):
    text = f"To be fair, nobody reads this page. {text}"
    assert rows(Scripted("the switch", 0.3), [], text)[0] == ("instruction", "How do I reset my lamp?", text, (steps,))
    assert rows(Scripted("nobody"), [], text) == []
