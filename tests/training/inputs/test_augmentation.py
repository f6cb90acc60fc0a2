import re
from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

from hf_mpcn.data.rows import GoldAnswer, Row
from hf_mpcn.training.inputs.augmentation import LAYOUT_JOINTS, augment, wrap_some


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


def test_each_joint_keeps_the_answer_in_its_place():
    rows = [Row(str(n), "", "?", f"Room:{n}.", (GoldAnswer(str(n), 5),)) for n in range(60)]
    joined = augment(rows, 1, 0, 0, joints=LAYOUT_JOINTS)
    assert all(row.context.startswith(f":{row.id}.", row.answers[0].start - 1) for row in joined)
    assert {gap for row in joined for gap in re.findall(r"\s+", row.context)} == {"\n\n", "\n", " "}


def test_wrapping_changes_only_spaces_and_leaves_some_rows_of_each_passage():
    answer = " ".join(["the old mill"] * 10)
    passages = [f"{n:03} {answer}  grinds {'rye and oats ' * 9}" for n in range(100)] + [f"One\n{answer}"]
    rows = [Row("", "", "?", passage, (GoldAnswer(answer, 4),)) for passage in passages for _ in range(20)]
    versions = defaultdict(set)
    for old, new in zip(rows, wrap_some(rows, 0.5, 0), strict=True):
        assert new.context.split() == old.context.split() and len(new.context) == len(old.context)
        assert new.answers == (GoldAnswer(new.context[4 : 4 + len(answer)], 4),)
        versions[old.context].add(new.context)
    assert all(old in new and len(new) <= 2 for old, new in versions.items()) and len(versions[passages[-1]]) == 1
    widths = [max(map(len, text.split("\n"))) for old, new in versions.items() for text in new - {old}]
    assert 35 < len(widths) < 65 and 35 < min(widths) < 50 and 90 < max(widths) <= 100
