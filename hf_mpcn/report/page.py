"""The analyses and the charts on one self-contained page."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..readers.question_answering import QuestionAnsweringPipeline
from ..registration import BUNDLED_READER
from .analyses import Outcome, marked_passage, word_counts, worst_errors
from .attention import attention_examples
from .curves import training_curves
from .plots import histogram, line_chart


def render_page(
    pipeline: QuestionAnsweringPipeline, data_name: str, outcomes: Sequence[Outcome], summary: Mapping[str, Any]
) -> str:
    """The HTML of a report on `outcomes`, whose numbers `summarize` gave."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    source = str(pipeline.model.name_or_path)
    lengths = word_counts([outcome.row for outcome in outcomes])
    return templates.get_template("page.html").render(
        model_name=_short_name(source),
        model=pipeline.model,
        data_name=data_name,
        summary=summary,
        histograms={name: histogram(counts) for name, counts in lengths.items() if counts},
        curves={title: line_chart(curves) for title, curves in training_curves(source).items()},
        errors=[(outcome, marked_passage(outcome)) for outcome in worst_errors(outcomes)],
        attentions=attention_examples(pipeline, outcomes),
    )


def _short_name(source: str) -> str:
    """A page gets passed around, so it names a folder without the path to it."""
    if source == BUNDLED_READER:
        return "The bundled reader"
    return Path(source).resolve().name if Path(source).is_dir() else source
