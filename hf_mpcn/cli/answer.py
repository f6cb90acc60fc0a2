"""`hf-mpcn answer`: one question about a text or files."""

import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from .options import Abstain, AsJson, Model, load_model
from .terminal import printable

if TYPE_CHECKING:
    from ..readers.pipeline_spans import Prediction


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
    from ..predicting import abstains
    from ..readers.pipeline_spans import empty_answer
    from .documents import read_documents

    if not question.strip():
        raise ValueError("The question is empty. Give it in quotes, right after `answer`.")
    # An option takes one value, so the rest of `--file a b c` arrives as arguments.
    if more_files and (not file or os.path.lexists(question)):
        raise ValueError("Put the whole question first and in quotes, and any files after --file.")
    documents = read_documents(context, [*(file or []), *(more_files or [])])
    pipeline = load_model(model)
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


def format_answer(answer: "Prediction", text: str, file: str | None) -> str:
    """The answer with its score and place, and below it the sentence that holds it."""
    from ..search.sentences import sentence_around

    if not answer["answer"]:
        return f"No answer  (score {answer['score']:.3f})"
    span = typer.style(printable(answer["answer"]), fg="green", bold=True)
    before, after = map(printable, sentence_around(text, answer["start"], answer["end"]))
    line = len(re.findall(r"\r\n?|\n", text[: answer["start"]])) + 1
    place = f", {printable(file)}:{line}" if file else ""
    return f"{span}  (score {answer['score']:.3f}{place})\n    {before}{span}{after}"
