"""`hf-mpcn evaluate` and `hf-mpcn report`: how a model does on questions whose answers are known."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ..atomic import atomic_file
from ..data.rows import Row, read_predictions, read_rows
from ..extras import require_extra
from ..scoring import score_rows
from .options import AsJson, Data, Model, OutputFile, load_model
from .predict import check_apart
from .terminal import format_scores, say_written

Limit = Annotated[int | None, Option(min=1, metavar="N", help="Take only the first N questions.")]


def evaluate(
    data: Data,
    model: Model = None,
    predictions: Annotated[Path | None, Option(metavar="F", help="Score this {id: answer} file, not a model.")] = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """Score a model, or a file of predictions, by exact match and F1."""
    from ..predicting import answer_rows

    if predictions and model is not None:
        raise ValueError("Both --model and --predictions were given. Choose one.")
    rows, abstain = _rows_to_score(data, limit)
    if predictions:
        predicted = list(map(read_predictions(predictions).get, (row.id for row in rows)))
    else:
        predicted = [found["answer"] for found in answer_rows(load_model(model), rows, abstain)]
    scores = score_rows(rows, predicted)
    typer.echo(json.dumps(scores) if as_json else format_scores(scores))


def report(
    data: Data,
    output: OutputFile,
    model: Model = None,
    limit: Limit = None,
    numbers: Annotated[Path | None, Option("--json", metavar="F", help="Also write the numbers to this file.")] = None,
) -> None:
    """Write one HTML page on where a model is right and where it is wrong."""
    require_extra("report", "matplotlib", "jinja2")
    from ..hub.folders import write_json
    from ..predicting import answer_rows
    from ..report.analyses import judge, summarize
    from ..report.page import render_page

    check_apart(data, output)
    if numbers:
        check_apart(data, numbers)
        check_apart(output, numbers)
    rows, abstain = _rows_to_score(data, limit)
    with atomic_file(output) as page_file, atomic_file(numbers) if numbers else nullcontext() as numbers_file:
        pipeline = load_model(model)
        outcomes = list(map(judge, rows, answer_rows(pipeline, rows, abstain)))
        summary = summarize(outcomes)
        page_file.write_text(render_page(pipeline, data.name, outcomes, summary), "utf-8", errors="replace")
        if numbers_file:
            write_json(numbers_file, summary)
    say_written(output)


def _rows_to_score(data: Path, limit: int | None) -> tuple[list[Row], bool]:
    """The rows, and whether a model may abstain. The whole file decides that, so a limit changes no answer."""
    rows = read_rows(data)
    return rows[:limit], any(not row.answers for row in rows)
