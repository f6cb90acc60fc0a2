"""The settings of Match-LSTM with Answer Pointer."""

from typing import TYPE_CHECKING, Any

from .configuration_reader import ReaderConfig

if TYPE_CHECKING:  # transformers 5.2 copies only the files that this one names
    from .pipeline_edges import whole_characters  # noqa: F401
    from .pipeline_layout import Layout  # noqa: F401
    from .pipeline_lookup import Lookup  # noqa: F401
    from .pipeline_tokens import check_size  # noqa: F401
    from .tokenization_glove import GloveTokenizer  # noqa: F401


class MatchLSTMConfig(ReaderConfig):
    """The settings of a Match-LSTM reader. With no arguments, the architecture of Haigh, van de Graaf and Rachleff.

    Args:
        share_directions: One set of match weights for both directions.
        **kwargs: The fields that both readers have. `ReaderConfig` describes them. Here `hidden_size` is 150 by
            default, `share_encoder` False and `max_answer_len` 21.

    Example:
        >>> config = MatchLSTMConfig(hidden_size=96, no_answer=True)
        >>> model, tokenizer = from_glove(config, "glove.6B.100d")
    """

    model_type = "match_lstm"

    hidden_size: int = 150
    share_encoder: bool = False
    share_directions: bool = False
    max_answer_len: int | None = 21  # their i <= j <= i + 20

    def __init__(self, **kwargs: Any) -> None:  # or transformers generates one that skips ours
        super().__init__(**kwargs)
