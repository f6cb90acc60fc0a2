"""A reader and its tokenizer, from word vectors."""

import copy
import os

import numpy as np
import torch
from tokenizers.models import WordPiece
from transformers import AutoModelForQuestionAnswering

from .data.vectors import read_vectors
from .readers.configuration_reader import ReaderConfig
from .readers.modeling_reader import TABLE, ReaderForQuestionAnswering
from .readers.pipeline_layout import LAYOUT_TOKENS
from .readers.tokenization_glove import SPECIAL_TOKENS, GloveTokenizer, fingerprint

COMMON_ROWS = 1000  # the most frequent words, which a trimmed copy of the vectors has too


def from_glove(
    config: ReaderConfig, glove: str | os.PathLike[str], *, max_words: int | None = None, word_pieces: bool = False
) -> tuple[ReaderForQuestionAnswering, GloveTokenizer]:
    """Build the reader that `config` describes on a table of word vectors.

    Args:
        config: An `MPCNConfig` or a `MatchLSTMConfig`. The model gets a copy, with the table's sizes filled in.
        glove: A Stanford name such as "glove.6B.100d", which is downloaded once, or a file of vectors.
        max_words: Take only so many rows from the top of the file, where the most frequent words are.
        word_pieces: Spell unknown words from the file's `##` rows.

    Returns:
        The untrained model and its tokenizer. The special tokens, `[UNK]` among them, have zero vectors. Those
        that `config.line_breaks` adds have random ones, which are the same on every call.

    Example:
        >>> model, tokenizer = from_glove(MPCNConfig(exact_match=True), "glove.6B.100d", max_words=100_000)
    """
    return _on_table(config, *read_vectors(glove, max_words), word_pieces)


def add_line_breaks(
    model: ReaderForQuestionAnswering, tokenizer: GloveTokenizer
) -> tuple[ReaderForQuestionAnswering, GloveTokenizer]:
    """A copy of a trained reader with the tokens of `line_breaks`, which mean nothing to it until it trains again."""
    if model.config.line_breaks:
        raise ValueError("This reader has `line_breaks` already.")
    config = model.config.with_fields(vocab_fingerprint=None, line_breaks=True)
    words = list(tokenizer.convert_ids_to_tokens(list(range(tokenizer.vocab_size))))
    weights = model.state_dict()
    table = weights.pop(TABLE).float().numpy(force=True)
    grown, tokenizer = _on_table(config, words, table, isinstance(tokenizer.backend_tokenizer.model, WordPiece))
    grown.load_state_dict(weights, strict=False)
    grown.embeddings.weight.data[: len(SPECIAL_TOKENS)] = torch.from_numpy(table[: len(SPECIAL_TOKENS)])
    return grown, tokenizer


def _on_table(
    config: ReaderConfig, words: list[str], table: np.ndarray, word_pieces: bool
) -> tuple[ReaderForQuestionAnswering, GloveTokenizer]:
    rows = word_rows(words, config)
    tokenizer = GloveTokenizer.from_words([words[row] for row in rows], word_pieces, config.line_breaks)
    config = copy.deepcopy(config)
    config.vocab_size, config.embedding_size = tokenizer.vocab_size, table.shape[1]
    config.vocab_fingerprint = fingerprint(tokenizer)
    ids = word_ids(config)
    model = AutoModelForQuestionAnswering.from_config(config)
    special, ordinary, layout = model.embeddings.weight.detach().tensor_split([ids.start, ids.stop])
    special.zero_()
    torch.index_select(torch.from_numpy(table), 0, torch.tensor(rows, dtype=torch.long), out=ordinary)
    if config.line_breaks:
        layout.copy_(torch.from_numpy(_layout_vectors(table[rows[:COMMON_ROWS]])))
    return model, tokenizer


def word_rows(words: list[str], config: ReaderConfig) -> list[int]:
    """The rows of a file of vectors that a reader takes: all but those that spell one of its own tokens."""
    own = {*SPECIAL_TOKENS, *(LAYOUT_TOKENS if config.line_breaks else ())}
    return [row for row, word in enumerate(words) if word not in own]


def word_ids(config: ReaderConfig) -> range:
    """Where those rows lie in the reader's table."""
    return range(len(SPECIAL_TOKENS), config.vocab_size - len(LAYOUT_TOKENS) * config.line_breaks)


def _layout_vectors(common: np.ndarray) -> np.ndarray:
    """As long as a typical word's. `assemble` makes them again, and NumPy never changes what `RandomState` draws."""
    vectors = np.random.RandomState(0).standard_normal((len(LAYOUT_TOKENS), common.shape[1]))
    vectors *= np.median(np.linalg.norm(common.astype(float), axis=1)) / np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors.astype(np.float16)  # a table that float16 holds exactly is stored at half the size
