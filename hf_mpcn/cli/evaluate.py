"""`hf-mpcn evaluate` and `hf-mpcn report`: how a model does on questions whose answers are known."""

import json
import logging
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from ..atomic import atomic_file
from ..data.answering import answer_each
from ..data.faults import MAX_BAD_SHARE
from ..data.predictions import read_predicted
from ..data.records import Table
from ..data.rows import CheckedRows, Row, check_rows, even_sample
from ..extras import require_extra
from ..scoring import score_rows
from . import options
from .terminal import format_scores, say_written, with_progress

logger = logging.getLogger(__name__)


def evaluate(
    data: options.Data,
    model: options.Model = None,
    predictions: Annotated[Path | None, Option(metavar="F", help="Score what `predict` wrote, not a model.")] = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="Take only the first N questions.")] = None,
    as_json: options.AsJson = False,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    max_answer_len: options.MaxAnswerLen = None,
    no_answer_shift: options.NoAnswerShift = None,
    backend: options.Backend = None,
    device: options.Device = None,
) -> None:
    """Score a model, or a file of predictions, by exact match and F1."""
    flags = _model_flags(model, device, backend, max_answer_len, no_answer_shift)
    if predictions and (given := [name for name, value in flags.items() if value is not None]):
        raise ValueError(f"Both --{given[0].replace('_', '-')} and --predictions were given. Choose one.")
    by_id = read_predicted(predictions, columns) if predictions else None
    checked = _rows_to_score(Table(data, encoding, columns))
    rows = checked.rows[:limit]
    if by_id is None:
        rows, answers = _answered(options.load_model(**flags), rows, checked, no_answer_shift)
        texts = [found["answer"] for found in answers]
    else:  # another program gives one answer for all the rows that share an id
        texts = [by_id.get(row.id, by_id.get(checked.repeats.get(row.id, row.id))) for row in rows]
    scores = score_rows(rows, texts) | _skipped(checked)
    typer.echo(json.dumps(scores) if as_json else format_scores(scores))


def report(
    data: options.Data,
    output: Annotated[Path, Option(metavar="F", help="The HTML page to write.")],
    model: options.Model = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="Take N questions, evenly spaced.")] = None,
    numbers: Annotated[Path | None, Option("--json", metavar="F", help="Also write the numbers to this file.")] = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    max_answer_len: options.MaxAnswerLen = None,
    no_answer_shift: options.NoAnswerShift = None,
    backend: options.Backend = None,
    device: options.Device = None,
) -> None:
    """Write one HTML page on where a model is right and where it is wrong."""
    require_extra("report", "matplotlib", "jinja2")
    options.check_apart(data, output)
    if numbers:
        options.check_apart(data, numbers)
        options.check_apart(output, numbers)
    with atomic_file(output) as page_file, atomic_file(numbers) if numbers else nullcontext() as numbers_file:
        checked = _rows_to_score(Table(data, encoding, columns))
        flags = _model_flags(model, device, backend, max_answer_len, no_answer_shift)
        pipeline = options.load_model(**flags, as_pipeline=True)
        from ..report.analyses import judge, summarize
        from ..report.page import render_page

        outcomes = list(map(judge, *_answered(pipeline, even_sample(checked.rows, limit), checked, no_answer_shift)))
        summary = summarize(outcomes) | _skipped(checked)
        page_file.write_text(render_page(pipeline, data.name, outcomes, summary), "utf-8", errors="replace")
        if numbers_file:
            numbers_file.write_text(json.dumps(summary, indent=2) + "\n")
    say_written(output)


def _model_flags(*values: Any) -> dict[str, Any]:
    return dict(zip(("model", "device", "backend", "max_answer_len", "no_answer_shift"), values, strict=True))


def _rows_to_score(table: Table) -> CheckedRows:
    checked = check_rows(table, table.name, table.columns, "texts")
    checked.faults.refuse_all(checked.total)
    return checked


def _answered(answerer: Any, rows: list[Row], checked: CheckedRows, shift: float | None) -> tuple[list[Row], list[Any]]:
    """The rows that the model took, and its answers. The others join the faults."""
    from ..predicting import abstains

    # The whole file decides whether the model may abstain, so a limit changes no answer.
    blanks = [checked.places[row.id] for row in checked.rows if not row.answers]
    abstain = options.may_abstain(answerer, False, shift) or abstains(answerer, bool(blanks))
    if abstain and shift is None and len(blanks) <= MAX_BAD_SHARE * checked.total:  # so few may be oversights
        logger.warning(
            "%s: the model may abstain on every question, which can lower its scores, because the answer is blank at "
            "%s. If that is an oversight, fill it in or remove the row.",
            checked.faults.source,
            ", ".join(blanks[:5]) + " and more" * (len(blanks) > 5),
        )
    with with_progress(answer_each(answerer, ((row.question, row.context) for row in rows), abstain), len(rows)) as bar:
        results = list(bar)
    taken, answers = [], []
    for result, row in zip(results, rows, strict=True):
        if isinstance(result, str):
            checked.faults.add(checked.places[row.id], result)
        else:
            taken.append(row)
            answers.append(result)
    if not taken:
        raise ValueError(f"{checked.faults.source}, {checked.faults.first[-1]}")
    return taken, answers


def _skipped(checked: CheckedRows) -> dict[str, float]:
    """Lists the rows that could not be scored, and counts them if there are any."""
    checked.faults.warn(checked.total, "not scored")
    return {"skipped": checked.faults.count} if checked.faults.count else {}
