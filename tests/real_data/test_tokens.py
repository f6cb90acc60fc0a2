"""How well the tokenizer fits the real GloVe and SQuAD."""

import hf_mpcn
from hf_mpcn.data.rows import read_rows
from hf_mpcn.readers.tokenization_glove import UNKNOWN_ID
from hf_mpcn.scoring import score_answer
from hf_mpcn.training.inputs.features import Features, token_span


def test_token_spans_reproduce_the_answers_and_glove_knows_the_tokens(real_data):
    model, tokenizer = hf_mpcn.from_glove(hf_mpcn.MPCNConfig(), real_data / "glove" / "glove.6B.50d.zip")
    rows = read_rows(real_data / "squad" / "dev-v1.1.json.xz")
    reproduced, unknown, tokens = [], 0, 0
    for row, example in zip(rows, Features(model.config, tokenizer).encode(rows), strict=True):
        for answer in row.answers:
            first, last = token_span(answer, example)
            text = row.context[example.offsets[first, 0] : example.offsets[last, 1]]
            reproduced.append(score_answer(text, [answer.text])[0])
        (window,) = example.windows
        for ids in (window.head[0, 1:-1], window.tokens):
            unknown, tokens = unknown + (ids == UNKNOWN_ID).sum(), tokens + len(ids)
    print(f"reproduced {sum(reproduced) / len(reproduced):.2%}, unknown {unknown / tokens:.2%}")
    assert sum(reproduced) / len(reproduced) >= 0.995
    assert unknown / tokens < 0.01
