"""The `hf-mpcn` command. docs/cli.md is its manual."""

import json
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..atomic import atomic_file
from ..data.rows import Row, read_predictions, read_rows
from ..extras import require_extra
from ..hub.folders import write_json
from ..predicting import abstains, answer_rows, load_pipeline
from ..readers.pipeline_spans import Prediction, empty_answer
from ..scoring import score_predictions
from .documents import read_documents
from .terminal import format_answer, format_error, format_scores, own_messages_only, printable

app = typer.Typer(
    help="Find the words in a text that answer a question.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Data = Annotated[Path, Argument(metavar="DATA", help="Questions, as SQuAD JSON, JSON Lines, CSV, TSV or Parquet.")]
Model = Annotated[str | None, Option(metavar="M", help="A folder or a Hub id. The default is the bundled reader.")]
Checkpoint = Annotated[str, Argument(metavar="MODEL", help="The reader's folder.")]
OutputFile = Annotated[Path, Option(metavar="F", help="The file to write.")]
OutputFolder = Annotated[Path, Option(metavar="D", help="The folder to write. It must be new or empty.")]
Limit = Annotated[int | None, Option(min=1, metavar="N", help="Take only the first N questions.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Abstain = Annotated[bool, Option("--abstain", help="Let the model say that there is no answer.")]


@app.command()
def answer(
    question: Annotated[str, Argument(metavar="QUESTION", help="In quotes, and before --file.")],
    more_files: Annotated[list[Path] | None, Argument(metavar="F", hidden=True)] = None,
    context: Annotated[str | None, Option(metavar="TEXT", help="The text to search.")] = None,
    file: Annotated[list[Path] | None, Option(metavar="F ...", help="Text files to search together.")] = None,
    model: Model = None,
    top_k: Annotated[int, Option(min=1, metavar="N", help="How many answers to give.")] = 1,
    abstain: Abstain = False,
    as_json: AsJson = False,
) -> None:
    """Answer a question from a text, from files or from standard input."""
    if not question.strip():
        raise ValueError("The question is empty. Give it in quotes, right after `answer`.")
    # An option takes one value, so the rest of `--file a b c` arrives as arguments.
    if more_files and (not file or os.path.lexists(question)):
        raise ValueError("Put the whole question first and in quotes, and any files after --file.")
    documents = read_documents(context, [*(file or []), *(more_files or [])])
    pipeline = load_pipeline(model)
    texts = [document.text for document in documents]
    found = pipeline.rank(question, texts, top_k=top_k, handle_impossible_answer=abstains(pipeline, abstain))
    results = []
    for result in found or [empty_answer()]:
        index = result.pop("document", None)
        text, name = ("", None) if index is None else documents[index]
        results.append(result | {"file": name} if file else result)
        if not as_json:
            typer.echo(format_answer(result, text, name))
    if as_json:
        typer.echo(json.dumps(results if top_k > 1 else results[0]))


@app.command()
def predict(data: Data, output: OutputFile, model: Model = None, abstain: Abstain = False) -> None:
    """Write the answers to a file of questions as {id: answer} JSON."""
    _check_apart(data, output)
    rows = read_rows(data, require_answers=False)
    with atomic_file(output) as temporary:
        write_json(temporary, _by_id(rows, answer_rows(load_pipeline(model), rows, abstain)))
    _say_written(output)


@app.command()
def evaluate(
    data: Data,
    model: Model = None,
    predictions: Annotated[Path | None, Option(metavar="F", help="Score this {id: answer} file, not a model.")] = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """Score a model, or a file of predictions, by exact match and F1."""
    if predictions and model is not None:
        raise ValueError("Both --model and --predictions were given. Choose one.")
    rows, abstain = _rows_to_score(data, limit)
    if predictions:
        predicted = read_predictions(predictions)
    else:
        predicted = _by_id(rows, answer_rows(load_pipeline(model), rows, abstain))
    scores = score_predictions(predicted, {row.id: [gold.text for gold in row.answers] for row in rows})
    typer.echo(json.dumps(scores) if as_json else format_scores(scores))


@app.command()
def report(
    data: Data,
    output: OutputFile,
    model: Model = None,
    limit: Limit = None,
    numbers: Annotated[Path | None, Option("--json", metavar="F", help="Also write the numbers to this file.")] = None,
) -> None:
    """Write one HTML page on where a model is right and where it is wrong."""
    require_extra("report", "matplotlib", "jinja2")
    from ..report.analyses import judge, summarize
    from ..report.page import render_page

    _check_apart(data, output)
    if numbers:
        _check_apart(data, numbers)
        _check_apart(output, numbers)
    rows, abstain = _rows_to_score(data, limit)
    with atomic_file(output) as page_file, atomic_file(numbers) if numbers else nullcontext() as numbers_file:
        pipeline = load_pipeline(model)
        outcomes = list(map(judge, rows, answer_rows(pipeline, rows, abstain)))
        summary = summarize(outcomes)
        page_file.write_text(render_page(pipeline, data.name, outcomes, summary), "utf-8", errors="replace")
        if numbers_file:
            write_json(numbers_file, summary)
    _say_written(output)


@app.command()
def assemble(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A reader's weights without its word vectors.")],
    glove: Annotated[str, Option(metavar="G", help="The vectors: a file, or a name such as glove.6B.100d.")],
    output: OutputFolder,
) -> None:
    """Join a reader's weights and GloVe into a whole checkpoint."""
    from ..hub import assemble

    assemble(folder, glove, output)
    _say_written(output)


@app.command()
def publish(
    model: Checkpoint,
    repo_id: Annotated[str, Argument(metavar="REPO_ID", help="The repo on the Hub, as owner/name.")],
    public: Annotated[bool, Option("--public", help="Make a new repo public. The default is private.")] = False,
) -> None:
    """Upload a reader, its tokenizer, code and card to the Hub."""
    from ..hub import publish

    typer.echo(publish(model, repo_id, private=not public))


@app.command()
def export(model: Checkpoint, output: OutputFolder) -> None:
    """Export a reader to ONNX."""
    from ..export import export_onnx

    export_onnx(model, output)
    _say_written(output)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. A user's mistake is one line on standard error."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        with own_messages_only():
            return app(arguments or ["--help"], prog_name="hf-mpcn", standalone_mode=False) or 0
    except (typer.TyperException, ValueError, OSError, ImportError) as error:
        typer.echo(format_error(error), err=True)
        return getattr(error, "exit_code", 1)


def _rows_to_score(data: Path, limit: int | None) -> tuple[list[Row], bool]:
    """The rows, and whether a model may abstain. The whole file decides that, so a limit changes no answer."""
    rows = read_rows(data)
    return rows[:limit], any(not row.answers for row in rows)


def _by_id(rows: Sequence[Row], answers: Sequence[Prediction]) -> dict[str, str]:
    return {row.id: found["answer"] for row, found in zip(rows, answers, strict=True)}


def _check_apart(used: Path, output: Path) -> None:
    holders = (used.resolve(), *used.resolve().parents)  # `used` may be a member of a zip
    if not output.is_dir() and output.resolve() in holders:
        raise ValueError(f"Writing {output} would overwrite {used}. Choose another output.")


def _say_written(path: Path) -> None:
    typer.echo(printable(f"Wrote {path}"), err=True)
