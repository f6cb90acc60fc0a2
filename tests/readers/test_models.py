"""One suite that both readers pass, with each of their options."""

import copy

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from hf_mpcn.readers.layers import MASKED, Dropout, MaskedLSTM
from hf_mpcn.readers.modeling_mpcn import relevancy_filter
from hf_mpcn.readers.perspectives import MultiPerspectiveMatching
from tests.helpers.samples import ROWS
from tests.helpers.variants import MAIN_VARIANTS, VARIANTS, build, labelled_batch

every_variant = pytest.mark.parametrize("name", VARIANTS)
main_variants = pytest.mark.parametrize("name", MAIN_VARIANTS)
UNKNOWN_WORDS = {"question": "xyzzy", "context": "plugh quux", "answers": {"text": ["quux"], "answer_start": [6]}}


def logits(output):
    return torch.stack([output.start_logits, output.end_logits], dim=-1)


def assert_rows_are_independent(model, tokenizer, questions, contexts, **padding):
    batch = tokenizer(questions, contexts, return_tensors="pt", **padding)
    together = logits(model(**batch))
    for row, pair in enumerate(zip(questions, contexts, strict=True)):
        real = batch["attention_mask"][row].bool()
        assert_close(together[row, real], logits(model(**tokenizer(*pair, return_tensors="pt")))[0], atol=1e-5, rtol=0)
        assert (together[row, ~real] == MASKED).all()


@every_variant
@pytest.mark.parametrize("side", ["right", "left"])
def test_padding_and_other_rows_change_nothing(name, side, glove_file):
    rows = [ROWS[0], UNKNOWN_WORDS, ROWS[5], ROWS[8]]
    texts = [row["question"] for row in rows], [row["context"] for row in rows]
    assert_rows_are_independent(
        *build(name, glove_file), *texts, padding="max_length", max_length=70, padding_side=side
    )


@main_variants
def test_padding_changes_nothing_for_any_lengths(name, glove_file):
    model, tokenizer = build(name, glove_file)
    texts = st.lists(st.sampled_from(["the", "ferry", "bees", "xyzzy", "?", "[SEP]"]), min_size=1, max_size=12)

    @settings(max_examples=10)
    @given(st.lists(st.tuples(texts.map(" ".join), texts.map(" ".join)), min_size=2, max_size=5))
    def check(pairs):
        assert_rows_are_independent(model, tokenizer, *map(list, zip(*pairs, strict=True)), padding=True)

    check()


def test_padding_does_not_win_when_all_cosines_are_negative():
    passage, mask = torch.ones(1, 2, 4), torch.tensor([[True, False]])
    question = torch.stack([-torch.ones(4), torch.ones(4)])[None]
    assert_close(relevancy_filter(passage, question, mask), -passage)
    matching = MultiPerspectiveMatching(2, 3)
    matching.initialize()
    assert_close(torch.cat(matching(passage, question, mask), -1), -torch.ones(1, 2, 18))


@every_variant
def test_each_trained_parameter_gets_a_gradient(name, glove_file):
    model, tokenizer = build(name, glove_file)
    model.train()(**labelled_batch(tokenizer, [*ROWS, ROWS[0] | {"question": "When was xyzzy built?"}])).loss.backward()
    for key, weight in model.named_parameters():
        if key == "embeddings.weight" and model.config.train_word_vectors != "all":
            assert not weight.requires_grad
        else:
            assert weight.grad.isfinite().all() and weight.grad.abs().max() > 1e-7, key


@pytest.mark.parametrize("kind", ["mpcn", "match_lstm"])
def test_no_two_variants_are_the_same_model(kind, glove_file):
    """Or the suite would test one model under two names."""
    seen = {}
    for name in (name for name in VARIANTS if name.startswith(kind)):
        model, tokenizer = build(name, glove_file)
        output = logits(model(**labelled_batch(tokenizer, ROWS[:2])))
        trained = model.num_parameters(only_trainable=True)
        assert seen.setdefault((output.detach().numpy().tobytes(), trained), name) == name


@every_variant
def test_only_the_passage_and_an_enabled_cls_can_be_picked(name, glove_file):
    model, tokenizer = build(name, glove_file)
    batch = tokenizer("Who visits?", "Bees visit it.", return_tensors="pt")
    open_positions = (logits(model(**batch))[0] > MASKED).all(-1).tolist()
    assert open_positions == [model.config.no_answer, *(part == 1 for part in batch.sequence_ids()[1:])]


@main_variants
def test_a_tiny_set_is_memorised(name, glove_file):
    model, tokenizer = build(name, glove_file, hidden_size=24)
    batch, table = labelled_batch(tokenizer, ROWS), model.embeddings.weight.clone()
    optimizer = torch.optim.AdamW(model.train().parameters(), lr=0.01)
    for _ in range(100):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
    output = model.eval()(**batch)
    assert output.start_logits.argmax(1).tolist() == batch["start_positions"].tolist()
    assert output.end_logits.argmax(1).tolist() == batch["end_positions"].tolist()
    assert torch.equal(model.embeddings.weight, table)


@main_variants
def test_zero_vectors_give_a_finite_loss_and_gradients(name, glove_file):
    model, tokenizer = build(name, glove_file)
    loss = model(**labelled_batch(tokenizer, [UNKNOWN_WORDS])).loss
    loss.backward()
    assert 0 < loss < 5
    assert all(weight.grad.isfinite().all() for weight in model.parameters() if weight.requires_grad)


@pytest.mark.parametrize("label", [-100, 0, 1, 999], ids=["ignored", "masked_cls", "question", "beyond"])
def test_labels_that_cannot_be_answers_are_ignored(reader, label):
    model, tokenizer = reader
    labels = torch.full((2,), label)
    loss = model(**labelled_batch(tokenizer, ROWS[:2]) | {"start_positions": labels, "end_positions": labels}).loss
    loss.backward()
    assert loss == 0
    assert all((weight.grad == 0).all() for weight in model.parameters() if weight.requires_grad)


@main_variants
@pytest.mark.parametrize("pair", [("Who?", ""), ("", "Bees.")])
def test_an_empty_text_gives_finite_logits(name, pair, glove_file):
    model, tokenizer = build(name, glove_file)
    assert logits(model(**tokenizer(*pair, return_tensors="pt"))).isfinite().all()


def test_attentions_are_distributions_over_real_words(reader):
    model, tokenizer = reader
    batch = tokenizer(["Who visits?", "Who"], ["Bees", "Bees visit the orchard."], padding=True, return_tensors="pt")
    assert model(**batch).attentions is None
    first, second = model(**batch, output_attentions=True).attentions
    assert first.shape == (2, 5, 3)
    assert second.shape == ((2, 3, 5) if model.config.model_type == "mpcn" else (2, 5, 3))
    assert_close(first[0, 0].sum(), torch.tensor(1.0))
    assert_close(first[1], torch.tensor([[1.0, 0, 0]] * 5))


def test_tuple_output_and_missing_inputs(reader):
    model, tokenizer = reader
    batch = tokenizer("Who?", "Bees.", return_tensors="pt")
    start, _ = model(batch["input_ids"], token_type_ids=batch["token_type_ids"], return_dict=False)
    assert torch.equal(start, model(**batch).start_logits)
    with pytest.raises(ValueError, match="token_type_ids"):
        model(batch["input_ids"])


@pytest.mark.parametrize("locked", [False, True])
def test_dropout_keeps_the_mean_and_can_lock_its_mask(locked):
    torch.manual_seed(0)
    dropped = Dropout(0.25, locked)(torch.ones(50, 9, 100))
    assert dropped.mean().item() == pytest.approx(1, abs=0.03)
    assert torch.equal(dropped[:, 0], dropped[:, 1]) == locked


cuda = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))


@main_variants
@pytest.mark.parametrize("device", ["cpu", cuda])
@pytest.mark.parametrize("precision", ["float32", "autocast", "bfloat16"])
def test_other_devices_and_precisions_agree(name, device, precision, glove_file, tmp_path):
    model, tokenizer = build(name, glove_file)
    batch = labelled_batch(tokenizer, ROWS)
    expected = logits(model(**batch))
    copy.deepcopy(model).to(device).save_pretrained(tmp_path)
    moved = type(model).from_pretrained(tmp_path).to(device, torch.bfloat16 if precision == "bfloat16" else None)
    batch = {key: tensor.to(device) for key, tensor in batch.items()}
    with torch.autocast(device, torch.bfloat16, enabled=precision == "autocast"):
        assert_close(logits(moved(**batch)).cpu(), expected, atol=1e-3 if precision == "float32" else 0.1, rtol=0)
        loss = moved.train()(**batch).loss
    loss.backward()
    assert all(weight.grad.isfinite().all() for weight in moved.parameters() if weight.requires_grad)


def test_off_the_cpu_an_lstm_gets_one_dtype_and_nothing_is_pooled(monkeypatch):
    """The meta device stands in for one that has no autocast for LSTMs."""
    dtypes, lstm = set(), torch.lstm

    def spy(inputs, states, weights, *options):
        dtypes.update(tensor.dtype for tensor in (inputs, *states, *weights))
        return lstm(inputs, states, weights, *options)

    monkeypatch.setattr(torch, "lstm", spy)
    monkeypatch.delattr(torch.nn.functional, "max_pool2d")
    with torch.device("meta"):
        mask = torch.ones(1, 3, dtype=torch.bool)
        states = MaskedLSTM(5, 2)([torch.ones(1, 3, 5, dtype=torch.bfloat16)], mask)
        assert MultiPerspectiveMatching(2, 3)(states, states, mask)[0].shape == (1, 3, 9)
    assert dtypes == {torch.float32}


def test_words_are_compared_by_id_by_rarity_and_by_cosine(glove_file):
    model, _ = build("mpcn-everything", glove_file)
    model.embeddings.weight[4:7] = 0
    model.embeddings.weight[4:7, :2] = torch.tensor([[2.0, 0.0], [3.0, 4.0], [-1.0, 0.0]])
    passage, question = torch.tensor([[4, 5, 4, 6, 1, 4]]), torch.tensor([[4, 1]])
    real = torch.tensor([True] * 5 + [False])[None, :, None].expand(1, 6, 2)
    exact, rare, cosine = model._compare_words(passage, question, real)[0].mT.tolist()
    assert exact == [[1, 0, 1, 0, 0, 0], [0, 0, 0, 0, 1, 0]]
    assert rare == [[0.5, 0, 0.5, 0, 0, 0], [0, 0, 0, 0, 1, 0]]
    assert cosine == [pytest.approx([1, 0.6, 1, 0, 0, 0]), [0] * 6]


def test_an_untrained_mpcn_encodes_a_word_alike_in_any_context(glove_file):
    model, _ = build("mpcn-paper", glove_file, hidden_size=32)
    words = model.embeddings(torch.tensor([[4, 5, 6, 7], [8, 9, 10, 7]]))
    first, second = model.encoder([words], torch.ones(2, 4, dtype=torch.bool))[:, -1]
    assert torch.cosine_similarity(first, second, dim=0) > 0.99


def test_long_padding_changes_no_gradient():
    """Recurrent weights as large as trained ones, which amplify a gradient at each step from a zero state."""
    torch.manual_seed(0)
    lstm, words = MaskedLSTM(3, 8), torch.randn(1, 4, 3)
    lstm.weight_hh_l0_reverse.data[16:24] = 4 * torch.eye(8)

    def gradients(length):
        padded, mask = torch.nn.functional.pad(words, (0, 0, 0, length - 4)), torch.arange(length)[None] < 4
        return torch.autograd.grad(lstm([padded], mask)[:, :4].sum(), list(lstm.parameters()))

    assert_close(gradients(1000), gradients(4))
    with torch.no_grad():
        inferred = lstm([words], torch.ones(1, 4, dtype=torch.bool))
    assert_close(lstm([words], torch.ones(1, 4, dtype=torch.bool)), inferred)


@pytest.mark.parametrize("kind", ["mpcn", "match_lstm"])
def test_log_odds_move_each_row_until_its_no_answer_is_zero(kind, glove_file):
    (plain, tokenizer), (moved, _) = (build(f"{kind}-everything", glove_file, log_odds=on) for on in (False, True))
    batch = labelled_batch(tokenizer, ROWS)
    before, after = plain(**batch), moved(**batch)
    assert_close(after.loss, before.loss)
    for name in ("start_logits", "end_logits"):
        assert before[name][:, 0].all() and not after[name][:, 0].any()
        assert torch.equal(after[name] == MASKED, before[name] == MASKED)
        assert_close(after[name].softmax(-1), before[name].softmax(-1))
