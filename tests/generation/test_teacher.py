from types import SimpleNamespace

import pytest

from hf_mpcn.generation.neighbours import Neighbours
from hf_mpcn.generation.teacher import Teacher

FIRST = "The keeper was Ada Moreno."
SECOND = "Ships passed the point every night on their way south."
OTHER = "Keepers must climb ninety steps."
TEXT = f"{FIRST} {SECOND}"


class Scripted:
    """Gives those of its `answers` that the passage holds, or else refuses with the score `refusal`."""

    config = SimpleNamespace()

    def __init__(self, answers, refusal=0.99):
        self.answers, self.refusal, self.asked = answers, refusal, []

    def __call__(self, inputs, **_):
        self.asked += [row["question"] for row in inputs]
        return [
            self._spans(row["context"]) or [{"answer": "", "start": 0, "end": 0, "score": self.refusal}]
            for row in inputs
        ]

    def _spans(self, context):
        return [
            {"answer": text, "start": context.index(text), "end": context.index(text) + len(text), "score": score}
            for text, score in self.answers.items()
            if text in context
        ]


def rows(answerer, questions=(("Who was the keeper?", -0.3),), text=TEXT, name="shard"):
    drafts = [{"question": words, "likelihood": odds, "start": 0, "end": len(FIRST)} for words, odds in questions]
    record = {"source": "a.txt", "title": "Lights", "text": text, "questions": drafts}
    search = Neighbours([text, "The keeper, the keeper! It was ADA MORENO.", "Ships need oil.", OTHER])
    found = Teacher(answerer, search, 0.6, 0.97).rows([record], name)
    return [(row["origin"], row["as_written"], row["context"], tuple(row["answers"]["text"])) for row in found]


def test_an_answered_question_is_also_asked_where_its_answer_is_not():
    assert {row for name in "abcdefgh" for row in rows(Scripted({"Ada Moreno": 0.9}), name=name)} == {
        ("answered", "Who was the keeper?", TEXT, ("Ada Moreno",)),
        ("answer removed", "Who was the keeper?", SECOND, ()),
        ("searched", "Who was the keeper?", OTHER, ()),
    }


@pytest.mark.parametrize(
    "answerer",
    [Scripted({"Ada Moreno": 0.9}, refusal=0.9), Scripted({"Ada Moreno": 0.9, "Ships": 0.05, "Keepers": 0.05})],
)
def test_but_not_if_the_rest_might_answer_it(answerer):
    assert [row[0] for row in rows(answerer)] == ["answered"]


@pytest.mark.parametrize(
    ("answers", "kept"),
    [
        ({"Ada Moreno": 0.4, "Moreno": 0.3}, True),
        ({"Ada Moreno": 0.4, "Ships": 0.3}, False),
        ({"Ships": 0.9}, False),
        ({"The keeper": 0.9}, False),
    ],
    ids=["unsure of the edges", "unsure of the answer", "outside the excerpt", "repeats the question"],
)
def test_which_answers_are_kept(answers, kept):
    assert ("answered" in [row[0] for row in rows(Scripted(answers))]) is kept


def test_a_passage_keeps_one_confident_refusal_of_a_likely_question():
    questions = [("Who built the tower?", -0.6), ("Who lit the lamp?", -0.4)]
    assert rows(Scripted({}), questions) == [("refused", "Who lit the lamp?", TEXT, ())]
    assert rows(Scripted({}, refusal=0.9), questions) == []
    assert rows(Scripted({}), [("Who built the tower?", -1.1)]) == []


def test_poor_and_repeated_questions_never_reach_the_teacher():
    poor = ["Who was the", "Who is?", "Who is the narrator?", "Is it the lamp or the lamp?", "Which was the keeper?"]
    answerer = Scripted({})
    rows(answerer, [("What was the keeper?", -0.2), ("Who is the sandbox?", -1.5), *((text, -0.3) for text in poor)])
    assert answerer.asked == ["What was the keeper?"]


def test_a_reader_that_cannot_abstain_is_no_teacher():
    with pytest.raises(ValueError, match="cannot abstain"):
        Teacher(SimpleNamespace(config=SimpleNamespace(piece_len=64, no_answer=False)), list, 0.6, 0.97)


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("To reset your\nlamp, hold the switch down, then let go.", "hold the switch down, then let go"),
        ("You can reset your lamp by holding the switch down.", "by holding the switch down"),
    ],
)
def test_an_instruction_is_answered_whole_if_the_teacher_points_into_it(text, steps):
    text = f"To be fair, nobody reads this page. {text}"
    assert rows(Scripted({"the switch": 0.3}), [], text)[0] == (
        "instruction",
        "How do I reset my lamp?",
        text,
        (steps,),
    )
    assert rows(Scripted({"nobody": 0.9}), [], text) == []
