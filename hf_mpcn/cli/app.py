"""The list of commands, and the one place where a failure becomes a line and an exit status."""

import os
import sys
from collections.abc import Sequence

import typer

from .answer import answer
from .checkpoints import assemble, export, publish
from .evaluate import evaluate, report
from .predict import predict
from .terminal import format_error, own_messages_only
from .train import PASSES_ON_FLAGS, train

app = typer.Typer(
    help="Find the words in a text that answer a question.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (answer, predict, evaluate, report, assemble, publish, export):
    app.command()(command)
app.command(context_settings=PASSES_ON_FLAGS)(train)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. A failure is one line on standard error."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        with own_messages_only():
            return app(arguments or ["--help"], prog_name="hf-mpcn", standalone_mode=False) or 0
    except Exception as error:  # a full disk or device surfaces as any library's own type
        if os.environ.get("HF_MPCN_TRACEBACK"):
            raise
        typer.echo(format_error(error), err=True)
        return getattr(error, "exit_code", 1)
