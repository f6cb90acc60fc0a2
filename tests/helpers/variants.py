"""Both readers as their papers have them, with each option alone, and with all options at once."""

import torch

import hf_mpcn

SHARED = {
    "exact_match": True,
    "soft_match": True,
    "aligned_question": True,
    "bidirectional_encoder": True,
    "skip_connections": True,
    "self_attention": True,
    "bottleneck": True,
    "no_answer": True,
    "log_odds": True,
    "train_word_vectors": "unknown",
}
DROPOUT = {"dropout": 0.1, "inner_dropout": 0.1, "locked_dropout": True, "word_dropout": 0.05}
# Without these, an option would change nothing.
NEEDS = {"log_odds": {"no_answer": True}, "bottleneck": {"self_attention": True}}
OPTIONS = {
    hf_mpcn.MPCNConfig: SHARED
    | {"share_encoder": False, "learned_affinity": True, "feed_forward_size": 12, "decoder_self_attention": True},
    hf_mpcn.MatchLSTMConfig: SHARED | {"share_encoder": True, "share_directions": True},
}

VARIANTS = {
    f"{config.model_type}-{name}": (config, fields)
    for config, options in OPTIONS.items()
    for name, fields in {
        "paper": {},
        "everything": options | DROPOUT,
        "all_vectors": {"train_word_vectors": "all"},
        **{name: {name: value} | NEEDS.get(name, {}) for name, value in options.items()},
    }.items()
}
MAIN_VARIANTS = [name for name in VARIANTS if name.endswith(("paper", "everything"))]


def build(name, glove_file, hidden_size=8, **changes):
    config, fields = VARIANTS[name]
    torch.manual_seed(0)
    model, tokenizer = hf_mpcn.from_glove(config(hidden_size=hidden_size, **fields | changes), glove_file)
    return model.eval(), tokenizer


def labelled_batch(tokenizer, rows, **options):
    questions, contexts = [row["question"] for row in rows], [row["context"] for row in rows]
    batch = tokenizer(questions, contexts, padding=True, return_tensors="pt", **options)
    spans = []
    for index, row in enumerate(rows):
        (start,), (text,) = row["answers"]["answer_start"], row["answers"]["text"]
        spans.append([batch.char_to_token(index, place, 1) for place in (start, start + len(text) - 1)])
    starts, ends = torch.tensor(spans).T
    return {**batch, "start_positions": starts, "end_positions": ends}
