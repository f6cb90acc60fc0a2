"""The settings of the coattention-based multi-perspective matching network."""

from typing import TYPE_CHECKING, Any

from .configuration_reader import ReaderConfig

if TYPE_CHECKING:  # transformers 5.2 copies only the files that this one names
    from .pipeline_edges import whole_characters  # noqa: F401
    from .pipeline_layout import Layout  # noqa: F401
    from .pipeline_lookup import Lookup  # noqa: F401
    from .pipeline_tokens import check_size  # noqa: F401
    from .tokenization_glove import GloveTokenizer  # noqa: F401


class MPCNConfig(ReaderConfig):
    """The settings of an MPCN reader. With no arguments, the architecture of Jin and Ma.

    Args:
        num_perspectives: How many weighted cosines each of the six kinds of matching takes.
        learned_affinity: Score coattention on word vectors and encoder states, through a projection.
        decoder_self_attention: The passage attends to itself before the decoder: `self_attention` without its BiLSTM.
        feed_forward_size: The inner width of a feed-forward block after the context BiLSTM, and one after the decoder.
        **kwargs: The fields that both readers have. `ReaderConfig` describes them.

    Example:
        >>> config = MPCNConfig(hidden_size=64, exact_match=True, dropout=0.15)
        >>> model, tokenizer = from_glove(config, "glove.6B.100d")
    """

    model_type = "mpcn"

    num_perspectives: int = 30
    learned_affinity: bool = False
    decoder_self_attention: bool = False
    feed_forward_size: int | None = None

    def __init__(self, **kwargs: Any) -> None:  # or transformers generates one that skips ours
        super().__init__(**kwargs)
