"""`hf-mpcn answer`: one question about a text, files or folders."""

import json
import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from ..registration import BUNDLED_READER
from .options import (
    Abstain,
    AsJson,
    Backend,
    Device,
    Encoding,
    MaxAnswerLen,
    Model,
    NoAnswerShift,
    load_model,
    may_abstain,
)
from .terminal import printable

if TYPE_CHECKING:
    from ..readers.pipeline_spans import Prediction

logger = logging.getLogger(__name__)

Files = Annotated[
    list[Path] | None, Option(metavar="PATH ...", help="Folders, or text, Markdown, HTML, PDF and Word files.")
]
Index = Annotated[Path | None, Option(metavar="DIR", help="Keep the files' index here, and read only what changed.")]
Assist = Annotated[bool, Option("--assist", help="The bundled reader picks the sentences that --model reads.")]


def answer(
    question: Annotated[str, Argument(metavar="QUESTION", help="In quotes, and before --file.")],
    more_files: Annotated[list[Path] | None, Argument(metavar="PATH", hidden=True)] = None,
    context: Annotated[str | None, Option(metavar="TEXT", help="The text to read.")] = None,
    file: Files = None,
    index: Index = None,
    encoding: Encoding = None,
    model: Model = None,
    assist: Assist = False,
    device: Device = None,
    backend: Backend = None,
    top_k: Annotated[int, Option(min=1, metavar="N", help="How many answers to give.")] = 1,
    max_answer_len: MaxAnswerLen = None,
    abstain: Abstain = False,
    no_answer_shift: NoAnswerShift = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question from a text, from files and folders, or from standard input."""
    from ..readers.pipeline_spans import empty_answer

    mistakes = {
        "The question is empty. Give it in quotes, right after `answer`.": not question.strip(),
        # An option takes one value, so the rest of `--file a b c` arrives as arguments.
        "Put the whole question first and in quotes, and any files after --file.": more_files
        and (not file or os.path.lexists(question)),
        "Both --context and --file were given. Choose one.": file and context is not None,
        "--index keeps the index of files. Name them with --file.": index and not file,
        "--encoding is for files and standard input. Leave it out with --context.": encoding and context is not None,
        "--assist speeds up a larger model. Name one with --model.": assist and model is None,
    }
    if mistake := next((message for message, made in mistakes.items() if made), None):
        raise ValueError(mistake)
    if file:
        from ..search.collection import Collection

        documents: Any = Collection.from_files([*file, *(more_files or [])], index, encoding)
    else:
        documents = [_text(context, encoding)]
    helper = BUNDLED_READER if assist else None
    answerer = load_model(model, device=device, backend=backend, assistant_model=helper)
    # A collection abstains by its own score, which any model has.
    abstain = abstain or no_answer_shift is not None if file else may_abstain(answerer, abstain, no_answer_shift)
    keywords = {"top_k": top_k, "max_answer_len": max_answer_len, "no_answer_shift": no_answer_shift}
    found = answerer.rank(question, documents, handle_impossible_answer=abstain, **keywords)
    results = found or [empty_answer() | ({"file": None} if file else {})]
    for result in results:
        result.pop("document", None)
    if as_json:
        typer.echo(json.dumps(results if top_k > 1 else results[0]))
        return
    if file and not abstain and found:
        _warn_if_unlikely(found[0]["score"], answerer.config)
    for result in results:
        typer.echo(format_answer(result, None if file else documents[0]))


def format_answer(answer: "Prediction", text: str | None) -> str:
    """The answer with its score and place, and below it its sentence: that in `text`, or the one that it brings."""
    from ..search.sentences import sentence_around

    if not answer["answer"]:
        return f"No answer  (score {answer['score']:.3f})"
    span = printable(answer["answer"])
    if text is None:
        before, marked, after = printable(answer["sentence"]).partition(span)
        place = f", {printable(answer['file'])}" + (
            f", page {answer['page']}" if "page" in answer else f":{answer['line']}"
        )
    else:
        before, after = map(printable, sentence_around(text, answer["start"], answer["end"]))
        marked, place = span, ""
    span, marked = (typer.style(words, fg="green", bold=True) for words in (span, marked))
    return f"{span}  (score {answer['score']:.3f}{place})\n    {before}{marked}{after}"


def _text(context: str | None, encoding: str | None) -> str:
    if context is None and sys.stdin and not sys.stdin.isatty():
        from ..data.files import read_limited
        from ..readers.pipeline_tokens import MAX_CHARACTERS, check_size
        from ..search.documents import plain_text

        name = "Standard input"
        context = plain_text(read_limited(sys.stdin.buffer, name, 4 * MAX_CHARACTERS), name, encoding)
        check_size(context, name)
    if not context or context.isspace():
        raise ValueError("There is no text to search. Give it with --context or --file, or pipe it in.")
    return context


def _warn_if_unlikely(score: float, config: Any) -> None:
    from ..search.calibration import Calibration

    if Calibration.for_model(config).abstains(score):
        logger.warning("Not found: the documents probably do not answer this. Here is the closest match.")
