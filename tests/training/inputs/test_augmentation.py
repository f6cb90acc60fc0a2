from hypothesis import given
from hypothesis import strategies as st

from hf_mpcn.data.rows import GoldAnswer, Row
from hf_mpcn.training.inputs.augmentation import augment


@given(st.integers(0, 10_000))
def test_augmented_rows_keep_their_answers_and_stay_in_their_article(seed):
    rows = [
        Row(f"{title}{n}", title, "?", f"It is {title}{n % 7}.", (GoldAnswer(f"{title}{n % 7}", 6),))
        for title in "xy"
        for n in range(14)
    ]
    assert augment(rows, 0, 0, seed) == rows
    augmented = augment(rows, 1, 1, seed)
    for old, new in zip(rows, augmented, strict=False):
        ((text, start),) = new.answers
        assert text == old.answers[0].text == new.context[start : start + len(text)]
        assert set(new.context) & set("xy") == {old.title}
    assert sum("\n" in new.context for new in augmented) > 14 and len(augmented) > len(rows) + 14
    originals = {f"{old.id}-mismatched": old for old in rows}
    for new in augmented[len(rows) :]:
        assert not new.answers and new.title in new.context and new.context != originals[new.id].context


def test_a_hard_mismatch_shares_the_questions_rare_words_and_lacks_the_answer():
    passages = ["The mill grinds rye.", "Who is the man?", "The mill burnt.", "Who was the cook?", "A mill grinds rye."]
    rows = [Row(text, "", "Who grinds at the mill?", text, ()) for text in passages]
    rows[0] = rows[0]._replace(answers=(GoldAnswer("rye", 16),))
    rows += [Row(text, "", "?", text, ()) for text in ("Who knows?", "Who came?")]
    (added,) = augment(rows, 0, 1, 0, hard=True)[len(rows) :]
    assert (added.context, added.answers) == ("The mill burnt.", ())
