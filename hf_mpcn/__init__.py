"""Small, fast extractive question answering. Importing this registers the readers and the pipeline task."""

from typing import TYPE_CHECKING, Any

from .configuration_match_lstm import MatchLSTMConfig
from .configuration_mpcn import MPCNConfig
from .glove import from_glove
from .modeling_match_lstm import MatchLSTMForQuestionAnswering
from .modeling_mpcn import MPCNForQuestionAnswering
from .question_answering import QuestionAnsweringPipeline
from .registration import BUNDLED_READER, register
from .tokenization_glove import GloveTokenizer

if TYPE_CHECKING:
    from .metric import SquadMetric

__all__ = [
    "BUNDLED_READER",
    "GloveTokenizer",
    "MPCNConfig",
    "MPCNForQuestionAnswering",
    "MatchLSTMConfig",
    "MatchLSTMForQuestionAnswering",
    "QuestionAnsweringPipeline",
    "SquadMetric",
    "from_glove",
]

register()


def __getattr__(name: str) -> Any:
    if name == "SquadMetric":  # `evaluate` takes seconds to import
        from .metric import SquadMetric

        return SquadMetric
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
