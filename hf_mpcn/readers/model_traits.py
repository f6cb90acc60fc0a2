"""What a config says about its model, whether that is one of our readers or anyone's transformer."""

from typing import Any


def is_reader(config: Any) -> bool:
    """Whether this is an MPCN or a Match-LSTM. Not `isinstance`: a checkpoint may bring a second copy of the class."""
    return hasattr(config, "piece_len")


def can_abstain(config: Any) -> bool:
    """Whether the model scores "no answer". A transformer always does, though it may never have learnt to."""
    return not is_reader(config) or bool(config.no_answer)
