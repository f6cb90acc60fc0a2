"""Small, fast extractive question answering. Importing this registers the readers and the pipeline task."""

from typing import TYPE_CHECKING, Any

from .glove import from_glove
from .readers.configuration_match_lstm import MatchLSTMConfig
from .readers.configuration_mpcn import MPCNConfig
from .readers.modeling_match_lstm import MatchLSTMForQuestionAnswering
from .readers.modeling_mpcn import MPCNForQuestionAnswering
from .readers.question_answering import QuestionAnsweringPipeline
from .readers.tokenization_glove import GloveTokenizer
from .registration import BUNDLED_READER, register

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
