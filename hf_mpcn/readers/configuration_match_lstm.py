"""The settings of Match-LSTM with Answer Pointer."""

from typing import TYPE_CHECKING, Any

from .configuration_reader import ReaderConfig

if TYPE_CHECKING:  # transformers 5.2 copies only the files that this one names
    from .pipeline_edges import whole_characters  # noqa: F401
    from .pipeline_tokens import check_size  # noqa: F401
    from .tokenization_glove import GloveTokenizer  # noqa: F401


class MatchLSTMConfig(ReaderConfig):
    """With no arguments, the architecture of Haigh, van de Graaf and Rachleff."""

    model_type = "match_lstm"

    hidden_size: int = 150
    share_encoder: bool = False
    share_directions: bool = False  # one set of match weights for both directions
    max_answer_len: int | None = 21  # their i <= j <= i + 20

    def __init__(self, **kwargs: Any) -> None:  # or transformers generates one that skips ours
        super().__init__(**kwargs)
