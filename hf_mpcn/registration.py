"""The only code that touches transformers' registries."""

from pathlib import Path

from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer, pipelines

from .readers.configuration_match_lstm import MatchLSTMConfig
from .readers.configuration_mpcn import MPCNConfig
from .readers.modeling_match_lstm import MatchLSTMForQuestionAnswering
from .readers.modeling_mpcn import MPCNForQuestionAnswering
from .readers.question_answering import QuestionAnsweringPipeline
from .readers.tokenization_glove import GloveTokenizer

BUNDLED_READER = str(Path(__file__).parent / "pretrained")
TASK = "question-answering"


def register() -> None:
    """Make the Auto classes and `pipeline()` know us, and every checkpoint carry its code."""
    GloveTokenizer.register_for_auto_class()
    for config, model in ((MPCNConfig, MPCNForQuestionAnswering), (MatchLSTMConfig, MatchLSTMForQuestionAnswering)):
        AutoConfig.register(config.model_type, config, exist_ok=True)
        AutoModelForQuestionAnswering.register(config, model, exist_ok=True)
        AutoTokenizer.register(config, GloveTokenizer, exist_ok=True)
        config.register_for_auto_class()
        model.register_for_auto_class("AutoModelForQuestionAnswering")

    getattr(pipelines, "REMOVED_TASKS", {}).pop(TASK, None)  # from 5.19 on, it is consulted before the registry
    pipelines.PIPELINE_REGISTRY.supported_tasks.pop(TASK, None)  # 5.2 has its own, and warns when it is replaced
    pipelines.PIPELINE_REGISTRY.register_pipeline(
        TASK,
        QuestionAnsweringPipeline,
        pt_model=AutoModelForQuestionAnswering,
        default={"model": (BUNDLED_READER, "main")},
        type="text",
    )
