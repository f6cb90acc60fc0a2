"""An untrained reader and its tokenizer, from word vectors."""

import copy
import os

import torch
from transformers import AutoModelForQuestionAnswering

from .data.vectors import read_vectors
from .readers.configuration_reader import ReaderConfig
from .readers.modeling_reader import ReaderForQuestionAnswering
from .readers.tokenization_glove import SPECIAL_TOKENS, GloveTokenizer, fingerprint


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
        The untrained model and its tokenizer. The special tokens, `[UNK]` among them, have zero vectors.

    Example:
        >>> model, tokenizer = from_glove(MPCNConfig(exact_match=True), "glove.6B.100d", max_words=100_000)
    """
    words, table = read_vectors(glove, max_words)
    rows = [row for row, word in enumerate(words) if word not in SPECIAL_TOKENS]
    tokenizer = GloveTokenizer.from_words([words[row] for row in rows], word_pieces)
    config = copy.deepcopy(config)
    config.vocab_size, config.embedding_size = len(SPECIAL_TOKENS) + len(rows), table.shape[1]
    config.vocab_fingerprint = fingerprint(tokenizer)
    model = AutoModelForQuestionAnswering.from_config(config)
    special, ordinary = model.embeddings.weight.detach().split([len(SPECIAL_TOKENS), len(rows)])
    special.zero_()
    torch.index_select(torch.from_numpy(table), 0, torch.tensor(rows, dtype=torch.long), out=ordinary)
    return model, tokenizer
