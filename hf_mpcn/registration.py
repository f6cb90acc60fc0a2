"""The only code that touches transformers' registries and names. Its imports wait until transformers is there."""

import copyreg
import logging
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

BUNDLED_READER = str(Path(__file__).parent / "pretrained")
TASK = "question-answering"
_OLD_MODULE = "transformers.pipelines.question_answering"


def register() -> None:
    """Make the Auto classes and `pipeline()` know us, and every checkpoint carry its code."""
    from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer, pipelines

    from . import (
        GloveTokenizer,
        MatchLSTMConfig,
        MatchLSTMForQuestionAnswering,
        MPCNConfig,
        MPCNForQuestionAnswering,
        QuestionAnsweringPipeline,
    )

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
    # Its warning is of default models that change on the Hub. Ours is part of the package.
    logging.getLogger(pipelines.__name__).addFilter(
        lambda record: f"defaulted to {BUNDLED_READER}" not in str(record.msg)
    )
    _restore_names(QuestionAnsweringPipeline, pipelines)


def _restore_names(pipeline_class: type, pipelines: Any) -> None:
    """Put back the names that transformers removed, and that programs and libraries around this task still use."""
    transformers, name = sys.modules["transformers"], pipeline_class.__name__
    module = sys.modules.setdefault(_OLD_MODULE, sys.modules[pipeline_class.__module__])
    pipelines.question_answering = module
    # transformers replaces its own module object as it loads. Its class reaches those who hold the first one.
    for holder in (type(transformers), transformers, pipelines, module):
        setattr(holder, name, pipeline_class)

    # `evaluate` and Gradio compare any pipeline with these, and Gradio takes only one from transformers' modules.
    removed = type("Removed", (), {"__doc__": "Stands for a class that transformers 5 lacks, in `isinstance` checks."})
    type(transformers).TFPreTrainedModel = removed  # type: ignore[attr-defined]
    for task in ("object_detection", "text_classification", "token_classification"):
        import_module(f"{pipelines.__name__}.{task}")
    if not hasattr(pipelines, "text2text_generation"):
        pipelines.text2text_generation = SimpleNamespace(
            Text2TextGenerationPipeline=removed, TranslationPipeline=removed
        )
    pipeline_class.__module__ = _OLD_MODULE
    copyreg.pickle(pipeline_class, lambda pipeline: (_blank_pipeline, (), pipeline.__getstate__()))


def _blank_pipeline() -> Any:
    """Pickles name this function, not the class, so that loading one imports our package."""
    from . import QuestionAnsweringPipeline

    return object.__new__(QuestionAnsweringPipeline)
