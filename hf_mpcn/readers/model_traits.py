"""What a config says about its model, whether that is one of our readers or anyone's transformer."""

import sys
from typing import Any

LONGEST_WINDOW = 4096
_MASK_PADDING = ("bert", "distilbert", "electra", "roberta", "xlm-roberta")


def is_reader(config: Any) -> bool:
    """Whether this is an MPCN or a Match-LSTM. Not `isinstance`: a checkpoint may bring a second copy of the class."""
    return hasattr(config, "piece_len")


def can_abstain(config: Any) -> bool:
    """Whether the model scores "no answer". A transformer always does, though it may never have learnt to."""
    return not is_reader(config) or bool(config.no_answer)


def ignores_padding(config: Any) -> bool:
    """Whether padding is known to change nothing but the rounding. In FNet, ConvBERT and Funnel it changes more."""
    return is_reader(config) or config.model_type in _MASK_PADDING


def position_limit(config: Any) -> int:
    """The longest input that a model's position table is sure to cover. RoBERTa reserves two of its rows."""
    positions = getattr(config, "max_position_embeddings", None) or 0
    return positions - 2 if positions > 0 else sys.maxsize


def longest_window(config: Any) -> int:
    """The most passage tokens in a window. Attention takes memory by their square, so more must be the model's own."""
    own = config.piece_len if is_reader(config) else getattr(config, "max_position_embeddings", None) or 0
    return max(own, LONGEST_WINDOW)
