"""A reader's attention around its answer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from ..readers.pipeline_windows import WindowEncoder
from ..readers.question_answering import QuestionAnsweringPipeline
from .analyses import Outcome, worst_errors

COLUMNS = 40  # the passage tokens that fit across the page

# Each of a reader's two maps: its title, and whether its weights sum to 1 over the question.
MAPS = {
    "mpcn": (("Each passage word over the question", True), ("Each question word over the passage", False)),
    "match_lstm": (("Reading forward, each passage word over the question", True), ("Reading backward", True)),
}


class Attention(NamedTuple):
    outcome: Outcome
    question: list[str]
    passage: list[str]
    in_answer: list[bool]  # for each passage token
    maps: dict[str, np.ndarray]  # each (question, passage)


def attention_examples(pipeline: QuestionAnsweringPipeline, outcomes: Sequence[Outcome]) -> list[Attention]:
    """For the surest right answer and the worst error. Models other than our readers give none."""
    if pipeline.model.config.model_type not in MAPS:
        return []
    answered = [outcome for outcome in outcomes if outcome.answer["answer"]]
    right = sorted((one for one in answered if one.exact_match), key=lambda one: one.answer["score"])
    return [read_attention(pipeline, outcome) for outcome in right[-1:] + worst_errors(answered, 1)]


def read_attention(pipeline: QuestionAnsweringPipeline, outcome: Outcome) -> Attention:
    """The maps of the window that holds the answer, cut to the tokens around it."""
    model, context = pipeline.model, outcome.row.context
    tokenizer: Any = pipeline.tokenizer
    encoder = WindowEncoder(model.config, tokenizer)
    [example] = encoder.encode([outcome.row.question], [context])
    in_answer = (example.offsets[:, 1] > outcome.answer["start"]) & (example.offsets[:, 0] < outcome.answer["end"])
    focus = int(in_answer.argmax())
    holding = [window for window in example.windows if 0 <= focus - window.first < len(window.tokens)]
    window = min(holding, key=lambda window: abs(window.first + len(window.tokens) // 2 - focus))
    with torch.inference_mode():
        inputs = {name: torch.from_numpy(ids).to(pipeline.device) for name, ids in encoder.collate([window]).items()}
        attentions = model(**inputs, output_attentions=True, return_dict=True).attentions

    first = max(min(focus - window.first - COLUMNS // 2, len(window.tokens) - COLUMNS), 0)
    columns = np.arange(first, min(first + COLUMNS, len(window.tokens)))
    maps = {
        title: (weights[0].T if over_question else weights[0]).float().numpy(force=True)[:, columns]
        for (title, over_question), weights in zip(MAPS[model.config.model_type], attentions, strict=True)
    }
    question = tokenizer.convert_ids_to_tokens(window.head[0, 1:-1].tolist())
    passage = [context[start:end] for start, end in example.offsets[window.first + columns]]
    return Attention(outcome, question, passage, in_answer[window.first + columns].tolist(), maps)
