"""Join a compact reader, which is saved without its frozen table, with a copy of the word vectors."""

import hashlib
import logging
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers.models import WordPiece

from ..atomic import atomic_folder
from ..data.files import StrPath
from ..data.vectors import read_vectors
from ..glove import COMMON_ROWS, from_glove, word_ids, word_rows
from ..loading import load_reader_config
from ..readers.configuration_reader import ReaderConfig
from ..readers.modeling_reader import TABLE, ReaderForQuestionAnswering
from ..readers.pipeline_layout import LAYOUT_TOKENS
from ..readers.tokenization_glove import SPECIAL_TOKENS
from .folders import WEIGHTS, copy_records, read_json, writing

logger = logging.getLogger(__name__)

VECTORS = "vectors.json"


def assemble(folder: StrPath, glove: StrPath, output: StrPath) -> Path:
    """Write a whole checkpoint to `output`, from a compact reader and a Stanford name or a file of its vectors.

    Example:
        >>> assemble("model_cards/mpcn", "glove.6B.100d", "readers/mpcn")
    """
    folder = Path(folder)
    config, vectors = load_reader_config(folder), read_json(folder / VECTORS)
    if not vectors:
        raise ValueError(f"{folder} has no {VECTORS}, so it does not lack its vectors. Load it as it is.")
    with atomic_folder(output) as staged:
        _check_vectors(glove, vectors, config, folder)
        model, tokenizer = from_glove(config, glove, max_words=vectors["max_words"], word_pieces=vectors["word_pieces"])
        try:
            model.load_state_dict(load_file(folder / WEIGHTS) | {TABLE: model.embeddings.weight})
        except (SafetensorError, RuntimeError) as error:
            raise OSError(f"{folder / WEIGHTS} is damaged, or does not fit its config. Copy both again.") from error
        with writing(Path(output)):
            model.save_pretrained(staged)
            tokenizer.save_pretrained(staged)
        copy_records(folder, staged)
    if model.config.vocab_size != config.vocab_size:
        sizes = (f"{len(word_ids(each)):,}" for each in (model.config, config))
        logger.warning("This copy has %s words, and the card's scores rest on one with %s. They may move.", *sizes)
    return Path(output)


def describe_vectors(model: ReaderForQuestionAnswering, tokenizer: Any, run: dict[str, Any]) -> dict[str, Any]:
    """What `assemble` needs in order to know the model's vectors again, and to read them as its run did."""
    ids = list(word_ids(model.config)[:COMMON_ROWS])
    return {
        "name": run["vectors"],
        "width": model.config.embedding_size,
        "rows": len(ids),
        "sha256": _digest(tokenizer.convert_ids_to_tokens(ids), model.embeddings.weight[ids].numpy(force=True)),
        "max_words": run.get("max_words"),
        "word_pieces": isinstance(tokenizer.backend_tokenizer.model, WordPiece),
    }


def _check_vectors(glove: StrPath, vectors: dict[str, Any], config: ReaderConfig, folder: Path) -> None:
    words, table = read_vectors(glove, vectors["rows"] + len(SPECIAL_TOKENS) + len(LAYOUT_TOKENS))
    rows = word_rows(words, config)[: vectors["rows"]]
    if table.shape[1] != vectors["width"]:
        difference = f"it has {table.shape[1]} numbers a word, not {vectors['width']}"
    elif _digest([words[row] for row in rows], table[rows]) != vectors["sha256"]:
        difference = f"its first {vectors['rows']:,} rows differ"
    else:
        return
    raise ValueError(
        f"{glove} is not the vectors that {folder} was trained on: {difference}. "
        f"Its README.md says which those are; the run read them from {vectors['name']}."
    )


def _digest(words: list[str], table: np.ndarray) -> str:
    numbers = (table + 0.0).astype("<f4")  # copies may differ in the sign of a zero
    return hashlib.sha256("\n".join(words).encode() + numbers.tobytes()).hexdigest()
