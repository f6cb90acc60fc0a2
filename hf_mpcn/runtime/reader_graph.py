"""Both readers as ONNX graphs of one window, built straight from a config and its weights.

This restates the modeling files, function for function, and the tests hold the two equal. It needs no torch, takes
milliseconds, and has neither padding nor a batch: so no graph is stored, and no row can sway another's int8 scales.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import onnx

from .graph import FLOAT, INT32, Graph, Value, concat
from .graph_layers import Layers, attend, lengths, norm

TABLE = "embeddings.weight"
MASKED, MATCH_SCALE, FEED_FORWARD_SCALE, UNKNOWN_ID = -1e4, 4.0, 0.25, 1  # as in the modeling files, which need torch


class Tokens(NamedTuple):
    ids: Value  # (tokens,), int32
    vectors: Value  # (tokens, embedding_size): their rows of the table


class Text(NamedTuple):
    words: Value  # (tokens, embedding_size)
    encoded: Value  # (tokens, encoded_size)


def window_model(config: Any, weights: Mapping[str, np.ndarray], int8: bool) -> onnx.ModelProto:
    """From a window's ids to its logits. The table of word vectors is an input too."""
    graph = Graph()
    table = graph.input("table", FLOAT, ["words", config.embedding_size])
    passage, question = (graph.input(text, INT32, [text]) for text in ("passage", "question"))
    logits = reader_graph(config, weights, int8).read(
        Tokens(passage, table[passage]), Tokens(question, table[question])
    )
    return graph.model(logits=(logits, FLOAT, [2, "places"]))


def reader_graph(config: Any, weights: Mapping[str, np.ndarray], int8: bool) -> "ReaderGraph":
    return GRAPHS[config.model_type](config, weights, int8)


class ReaderGraph(Layers):
    """`ReaderForQuestionAnswering`, in evaluation mode."""

    def __init__(self, config: Any, weights: Mapping[str, np.ndarray], int8: bool) -> None:
        super().__init__(weights, int8)
        self.config = config

    def match(self, passage: Text, question: Text) -> Value:
        raise NotImplementedError

    def point(self, states: Value) -> Value:
        raise NotImplementedError

    def read(self, passage: Tokens, question: Tokens) -> Value:
        """(2, 1 + passage) start and end logits: those of no answer, then each passage token's."""
        states = self.match(*self._encode(passage, question))
        if self.config.self_attention:
            gathered = self._self_attend("self_attention.queries_and_keys", states)
            states = states + self.lstm("self_attention.lstm", states, gathered)
        logits = self.point(states)
        if not self.config.no_answer:
            return logits.Pad([0, 1, 0, 0], MASKED)
        hidden = self.linear("no_answer.0", attend(logits, states).Reshape([1, -1]), exact=True).Tanh()
        null = self.linear("no_answer.2", hidden, exact=True).Reshape([2, 1])
        logits = concat([null, logits])
        return logits - null if self.config.log_odds else logits

    def _encode(self, passage_tokens: Tokens, question_tokens: Tokens) -> tuple[Text, Text]:
        passage, question = [self._embed(passage_tokens)], [self._embed(question_tokens)]
        if self.config.aligned_question:
            scores = self._align("word_alignment", passage[0], question[0])
            passage.append(attend(scores.T, question[0]))
            question.append(attend(scores, passage[0]))
        if measures := self._compare_words(passage_tokens, question_tokens):
            pairs = concat([measure.Unsqueeze([1]) for measure in measures], 1)  # (question, measure, passage)
            passage.append((pairs.ReduceMax(axes=[0], keepdims=0) * MATCH_SCALE).T)
            question.append(pairs.ReduceMax(axes=[2], keepdims=0) * MATCH_SCALE)
        question_encoder = "encoder" if self.config.share_encoder else "question_encoder"
        return (
            Text(passage[0], self.lstm("encoder", *passage)),
            Text(question[0], self.lstm(question_encoder, *question)),
        )

    def _compare_words(self, passage: Tokens, question: Tokens) -> list[Value]:
        """Each measure is (question, passage). Operators run fastest with the long axis last."""
        if not (self.config.exact_match or self.config.soft_match):
            return []
        same = question.ids.Unsqueeze([1]).Equal(passage.ids).Cast(to=FLOAT)
        measures = [same] if self.config.exact_match else []
        if self.config.soft_match:
            measures += [same / same.ReduceSum([1]).Clip(1.0), _cosines(passage.vectors, question.vectors).Relu()]
        return measures

    def _embed(self, tokens: Tokens) -> Value:
        if self.config.train_word_vectors != "unknown":
            return tokens.vectors
        is_unknown = tokens.ids.Equal(np.int32(UNKNOWN_ID)).Cast(to=FLOAT).Unsqueeze([1])
        return tokens.vectors + is_unknown * self.weights["unknown_vector"]

    def _align(self, name: str, passage: Value, question: Value) -> Value:
        """`Alignment`, but (question, passage)."""
        passage, question = (self.linear(f"{name}.projection", text).Relu() for text in (passage, question))
        return (passage @ question.T).T

    def _self_attend(self, name: str, states: Value) -> Value:
        queries, keys = np.split(self.weights[f"{name}.weight"].T, 2, axis=1)
        scores = self.product(states, queries * self.config.hidden_size**-0.5) @ self.product(states, keys).T
        return attend(scores, states)


class MPCNGraph(ReaderGraph):
    def match(self, passage: Text, question: Text) -> Value:
        relevance = _cosines(passage.encoded, question.encoded).ReduceMax(axes=[0]).Reshape([-1, 1])
        filtered = passage.encoded * relevance
        if self.config.learned_affinity:
            affinity = self._align("affinity", concat(passage), concat(question))
        else:
            affinity = (filtered @ question.encoded.T).T
        to_question = affinity.T.Softmax()
        passage_parts = [filtered, to_question @ question.encoded]
        question_parts = [question.encoded, attend(affinity, passage.encoded)]
        if self.config.skip_connections:
            passage_parts.append(passage.encoded)
            question_parts.append(question.encoded)

        passage_context, question_context = (
            self._feed_forward("after_context", self.lstm("context", *parts))
            for parts in (passage_parts, question_parts)
        )
        halves = (context.Split(axis=1, outputs=2) for context in (passage_context, question_context))
        directions = zip(*halves, (-1, 0), np.square(self.weights["matching.weight"]), strict=True)
        matches = [_match_perspectives(*direction) for direction in directions]
        if self.config.skip_connections:
            matches += [passage_context, to_question @ question_context]
        if "queries_and_keys.weight" in self.weights:
            matches.append(self._self_attend("queries_and_keys", passage_context))
        states = self.lstm("decoder", *matches)
        return self._feed_forward("after_decoder", states + passage_context if self.config.skip_connections else states)

    def point(self, states: Value) -> Value:
        return self.linear("span", states, exact=True).T

    def _feed_forward(self, name: str, states: Value) -> Value:
        if f"{name}.inward.weight" not in self.weights:
            return states
        inner = self.linear(f"{name}.inward", states.LayerNormalization(np.ones(2 * self.config.hidden_size))).Relu()
        return states + self.product(inner, FEED_FORWARD_SCALE * self.weights[f"{name}.outward.weight"].T)


class MatchLSTMGraph(ReaderGraph):
    def match(self, passage: Text, question: Text) -> Value:
        skip = self.config.skip_connections
        words, asked = (concat([text.encoded, text.words]) if skip else text.encoded for text in (passage, question))
        backward = "directions.0" if self.config.share_directions else "directions.1"
        return concat(
            [self._recur("directions.0", words, asked), _reverse(self._recur(backward, _reverse(words), asked))]
        )

    def point(self, states: Value) -> Value:
        projected = self.linear("pointer.states", states)
        start = self.linear("pointer.score", projected.Tanh(), exact=True).T
        matrix = self.weights["pointer.gates.weight"][:, : 2 * self.config.hidden_size].T  # the rest meets zeros
        gates = self.product(attend(start, states), matrix, self.weights["pointer.gates.bias"])
        write, _, candidate, read = gates.Split(axis=1, outputs=4)
        answer = self.linear("pointer.answer", read.Sigmoid() * (write.Sigmoid() * candidate.Tanh()).Tanh())
        return concat([start, self.linear("pointer.score", (projected + answer).Tanh(), exact=True).T], 0)

    def _recur(self, name: str, passage: Value, question: Value) -> Value:
        """`MatchDirection` and `plain_recurrence`, from the first word on."""
        size, graph = self.config.hidden_size, passage.graph
        weights = {
            part: self.weights[f"{name}.{part}"] for part in ("passage", "question", "recurrent", "bias", "score")
        }
        keys, values = self.product(question, weights["question"].T).Split([size, 4 * size], axis=1, outputs=2)

        def step(hidden: Value, cell: Value, word: Value) -> list[Value]:
            """In as few nodes as can be, since a node's fixed cost outweighs its work. `a.Gemm(b, c)` is a @ b + c."""
            query, gates = hidden.Gemm(weights["recurrent"], word).Split([size, 4 * size], axis=1, outputs=2)
            attention = graph.constant(weights["score"][None]).Gemm((keys + query).Tanh(), transB=1).Softmax()
            write, keep, candidate, read = attention.Gemm(values, gates).Split(axis=1, outputs=4)
            cell = keep.Sigmoid() * cell + write.Sigmoid() * candidate.Tanh()
            hidden = read.Sigmoid() * cell.Tanh()
            return [hidden, cell, hidden.Flatten(axis=0)]  # a result must be another tensor than a state

        zeros, words = np.zeros((1, size), np.float32), self.product(passage, weights["passage"].T, weights["bias"])
        return graph.scan(step, [zeros, zeros], words).Reshape([-1, size])


GRAPHS: dict[str, type[ReaderGraph]] = {"mpcn": MPCNGraph, "match_lstm": MatchLSTMGraph}


def _cosines(passage: Value, question: Value) -> Value:
    """(question, passage)."""
    return (passage @ (question / lengths(question)).T).T / lengths(passage).Reshape([1, -1])


def _match_perspectives(passage: Value, question: Value, end: int, squares: np.ndarray) -> Value:
    """One direction's full, max and mean matches, (passage, 3 * perspectives). It ends at question word `end`."""
    _, count, size = squares.shape
    all_squares = squares.reshape(-1, size).T
    norms = norm((question * question) @ all_squares).Unsqueeze([2])
    full_norm, max_norm, mean_norm = norms.Split(axis=1, outputs=3)  # each (question, perspectives, 1)
    question = question.Unsqueeze([1])
    full = question[end] * squares[0] / full_norm[end]  # (perspectives, hidden)
    mean = (question / mean_norm).ReduceMean(axes=[0], keepdims=0) * squares[2]
    each = question * squares[1] / max_norm  # (question, perspectives, hidden)

    products = concat([full, mean, each.Reshape([-1, size])], 0) @ passage.T
    best = products[2 * count :].Reshape(concat([question.length, [count, -1]])).ReduceMax(axes=[0], keepdims=0)
    return concat([products[:count], best, products[count : 2 * count]], 0).T / norm((passage * passage) @ all_squares)


def _reverse(sequence: Value) -> Value:
    return sequence.Slice([-1], [np.iinfo(np.int64).min], [0], [-1])
