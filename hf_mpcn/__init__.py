"""Small, fast extractive question answering.

Importing this, before or after transformers, registers the readers and the `question-answering` task. It imports
neither torch nor transformers itself: each name below loads when it is first used.

>>> import hf_mpcn, transformers
>>> qa = transformers.pipeline("question-answering")
>>> qa(question="When was the mill built?", context="The mill was built in 1871.")["answer"]
'1871'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .import_hook import after_import
from .readers import cpu_cores  # noqa: F401  (it notes this process, to know a forked child later)
from .registration import BUNDLED_READER, register

if TYPE_CHECKING:
    from .glove import from_glove as from_glove
    from .metric import SquadMetric as SquadMetric
    from .readers.configuration_match_lstm import MatchLSTMConfig as MatchLSTMConfig
    from .readers.configuration_mpcn import MPCNConfig as MPCNConfig
    from .readers.modeling_match_lstm import MatchLSTMForQuestionAnswering as MatchLSTMForQuestionAnswering
    from .readers.modeling_mpcn import MPCNForQuestionAnswering as MPCNForQuestionAnswering
    from .readers.tokenization_glove import GloveTokenizer as GloveTokenizer
    from .runtime.pipeline import QuestionAnsweringPipeline as QuestionAnsweringPipeline
    from .search.collection import Collection as Collection

_HOMES = {
    "Collection": "search.collection",
    "GloveTokenizer": "readers.tokenization_glove",
    "MPCNConfig": "readers.configuration_mpcn",
    "MPCNForQuestionAnswering": "readers.modeling_mpcn",
    "MatchLSTMConfig": "readers.configuration_match_lstm",
    "MatchLSTMForQuestionAnswering": "readers.modeling_match_lstm",
    "QuestionAnsweringPipeline": "runtime.pipeline",
    "SquadMetric": "metric",
    "from_glove": "glove",
}
__all__ = ["BUNDLED_READER", *_HOMES]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in ("export", "hub"):  # for `hf_mpcn.hub.publish(...)` after a plain `import hf_mpcn`
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})


after_import("transformers", register)
