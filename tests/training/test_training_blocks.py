import logging

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from hf_mpcn import training
from hf_mpcn.data.rows import GoldAnswer, Row, read_rows
from hf_mpcn.training import sharing
from hf_mpcn.training.features import token_span
from hf_mpcn.training.optimization import _orthogonalise
from hf_mpcn.training.splits import hold_out
from tests.helpers.samples import write_rows
from tests.helpers.training_runs import many_rows
from tests.helpers.variants import MAIN_VARIANTS, build


def row(context, answer, start, question="Who?"):
    return Row("id", "", question, context, (GoldAnswer(answer, start),))


@pytest.fixture
def features(reader, caplog):
    caplog.set_level(logging.INFO, "hf_mpcn")
    return training.Features(reader[0].config, reader[1])


@pytest.mark.parametrize(
    ("context", "answer", "start", "span", "widened"),
    [
        ("A jade-green door cost $40.", "gre", 7, (7, 12), 1),
        ("\n Zoë  met  Bo.", "Bo", 12, (12, 14), 0),
        ("\n Zoe\u0308  met  Bo.", "Bo", 13, (13, 15), 0),
        ("Red and green", " and ", 3, (4, 7), 0),
    ],
)
def test_answers_align_to_the_smallest_covering_span(features, caplog, context, answer, start, span, widened):
    rows = [row(context, answer, start)]
    (example,), (feature,) = features.encode(rows), features.for_training(rows)
    first, last = token_span(rows[0].answers[0], example)
    assert (example.offsets[first, 0], example.offsets[last, 1]) == span
    assert (feature["start_positions"], feature["end_positions"]) == (first + 4, last + 4)
    assert f"widened to whole tokens: {widened}." in caplog.text


def test_caps_drop_or_cut_and_are_counted(features, caplog):
    rows = [row("a b c d", "a", 0), row("a b c", "a", 0, "a b c"), row("a b c", "a", 0, "a b")]
    assert len(features.for_training(rows, 3, 2)) == 1
    assert "1 for a long passage, 1 for a long question" in caplog.text
    cut = features(features.for_training(rows, 3, 2, cut_long_questions=True))["input_ids"]
    assert len(cut) == 2 and torch.equal(cut[0], cut[1])


@given(st.lists(st.tuples(st.sampled_from(["", "A", "B", "C", "D", "E"]), st.integers(0, 9)), min_size=1, max_size=80))
def test_holding_out_splits_no_passage_and_leaves_most_rows(places):
    rows = [Row(str(index), title, "?", f"{title}{passage}", ()) for index, (title, passage) in enumerate(places)]
    train, held_out = hold_out(rows, 0.05)
    assert sorted(train + held_out) == sorted(rows) and len(train) >= 0.75 * len(rows)
    assert not {row.context for row in train} & {row.context for row in held_out}


def test_whole_articles_are_held_out_before_the_rest_is_cut(tmp_path):
    file = str(write_rows(tmp_path / "rows.jsonl", many_rows(40)))
    flags = ["--train_file", file, "--validation_file", file, "--output_dir", str(tmp_path)]
    whole = training.load_splits(*training.parse_arguments(flags))
    assert len(whole.held_out) == 20 and not {row.title for row in whole.train} & {row.title for row in whole.held_out}
    cut = training.load_splits(*training.parse_arguments([*flags, "--max_train_samples=7", "--max_eval_samples=5"]))
    assert [len(rows) for rows in cut] == [7, 5, 5] and set(cut.held_out) < set(whole.held_out)


def test_flags_override_a_recipe_file_which_overrides_the_defaults(tmp_path):
    (recipe := tmp_path / "mine.yaml").write_text("arguments: {learning_rate: 1e-2, max_words: 9, seed: 3}")
    run, args = training.parse_arguments(["--recipe", str(recipe), "--seed", "5", "--output_dir", str(tmp_path)])
    assert (args.learning_rate, run.max_words, args.seed, args.per_device_train_batch_size) == (0.01, 9, 5, 32)
    recipe.write_text("arguments: {learning_rat: 1}")
    with pytest.raises(ValueError, match="learning_rat"):
        training.parse_arguments(["--recipe", str(recipe)])


@pytest.mark.parametrize("name", MAIN_VARIANTS)
def test_sharing_a_batch_between_cores_keeps_the_gradients_and_the_seed(name, glove_file, tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "PART_TOKENS", 70)
    model, tokenizer = build(name, glove_file)
    features = training.Features(model.config, tokenizer)
    batch = features(features.for_training(read_rows(write_rows(tmp_path / "rows.jsonl"))[:9]))

    def gradients():
        torch.manual_seed(0)
        return torch.autograd.grad(
            model(**batch).loss, [weight for weight in model.parameters() if weight.requires_grad]
        )

    threads, whole = torch.get_num_threads(), gradients()
    expected = model(**batch)
    training.parallelize_batches(model)
    torch.set_num_threads(2)
    try:
        torch.testing.assert_close(gradients(), whole, atol=1e-4, rtol=1e-4)
        with torch.no_grad():
            torch.testing.assert_close(dict(model(**batch)), dict(expected))
        model.train()
        torch.testing.assert_close(gradients(), gradients(), atol=0, rtol=0)
    finally:
        torch.set_num_threads(threads)


@pytest.mark.parametrize("shape", [(20, 50), (50, 20)])
def test_muon_evens_out_singular_values_and_keeps_the_direction(shape):
    torch.manual_seed(0)
    matrix = torch.randn(shape) * 100
    result = _orthogonalise(matrix).float()
    assert 0.6 < torch.linalg.svdvals(result).min() < torch.linalg.svdvals(result).max() < 1.3
    assert torch.cosine_similarity(result.flatten(), matrix.flatten(), dim=0) > 0.9


@given(st.integers(0, 10_000))
def test_augmented_rows_keep_their_answers_and_stay_in_their_article(seed):
    rows = [
        Row(f"{title}{n}", title, "?", f"It is {title}{n % 7}.", (GoldAnswer(f"{title}{n % 7}", 6),))
        for title in "xy"
        for n in range(14)
    ]
    assert training.augment(rows, 0, 0, seed) == rows
    augmented = training.augment(rows, 1, 1, seed)
    for old, new in zip(rows, augmented, strict=False):
        ((text, start),) = new.answers
        assert text == old.answers[0].text == new.context[start : start + len(text)]
        assert set(new.context) & set("xy") == {old.title}
    assert sum("\n" in new.context for new in augmented) > 14 and len(augmented) > len(rows) + 14
    originals = {f"{old.id}-mismatched": old for old in rows}
    for new in augmented[len(rows) :]:
        assert not new.answers and new.title in new.context and new.context != originals[new.id].context


@given(st.integers(0, 59), st.integers(1, 30), st.integers(1, 3))
def test_a_long_row_teaches_its_answer_and_only_a_few_empty_pieces(glove_file, first, length, most):
    model, tokenizer = build("mpcn-no_answer", glove_file, piece_len=10, piece_overlap=4)
    words = sorted(filter(str.isalpha, tokenizer.get_vocab()))[:60]
    answer = " ".join(words[first : first + length])
    rows = [row(" ".join(words), answer, sum(len(word) + 1 for word in words[:first]))]
    features = training.Features(model.config, tokenizer)
    batch = features(features.for_training(rows, max_empty_pieces=most))
    spans = zip(batch["input_ids"].tolist(), batch["start_positions"], batch["end_positions"], strict=True)
    taught = [" ".join(tokenizer.convert_ids_to_tokens(ids[start : end + 1])) for ids, start, end in spans]
    assert set(taught) == {answer, "[CLS]"} and taught.count("[CLS]") <= most


def test_a_hard_mismatch_shares_the_questions_rare_words_and_lacks_the_answer():
    passages = ["The mill grinds rye.", "Who is the man?", "The mill burnt.", "Who was the cook?", "A mill grinds rye."]
    rows = [Row(text, "", "Who grinds at the mill?", text, ()) for text in passages]
    rows[0] = rows[0]._replace(answers=(GoldAnswer("rye", 16),))
    rows += [Row(text, "", "?", text, ()) for text in ("Who knows?", "Who came?")]
    (added,) = training.augment(rows, 0, 1, 0, hard=True)[len(rows) :]
    assert (added.context, added.answers) == ("The mill burnt.", ())
