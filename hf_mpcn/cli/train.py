"""`hf-mpcn train`: examples/run_squad.py with the names, the defaults and the quiet of the other commands."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .options import Columns, Device, Encoding, Model
from .terminal import format_error, format_scores, say_written

PASSES_ON_FLAGS = {"allow_extra_args": True, "ignore_unknown_options": True}
_OWN_NAMES = {"--train_file": "DATA", "--output_dir": "--output", "--model_name_or_path": "--model"}


def _show_all_flags(wanted: bool) -> None:
    if wanted:
        from ..training.settings.arguments import flag_parser

        typer.echo(flag_parser().format_help())
        raise typer.Exit


def train(
    context: typer.Context,
    data: Annotated[Path, Argument(metavar="DATA ...", help="Rows with a question, a context and an answer or none.")],
    output: Annotated[Path, Option(metavar="D", help="The folder for the trained model.")],
    model: Model = None,
    columns: Columns = None,
    encoding: Encoding = None,
    device: Device = None,
    help_all: Annotated[
        bool, Option("--help-all", callback=_show_all_flags, is_eager=True, help="List the other flags, and exit.")
    ] = False,
) -> None:
    """Fine-tune a model on your own rows, and show whether that helped.

    It also takes the flags of examples/run_squad.py, such as --num_train_epochs or --validation_file.
    """
    if str(data).startswith("--"):
        raise ValueError(f"Give DATA right after `train`, and {data} after that.")
    for word in context.args:
        if (flag := "--" + word.partition("=")[0][2:].replace("-", "_")) in _OWN_NAMES and word.startswith("--"):
            raise ValueError(f"This command takes {_OWN_NAMES[flag]} in place of {flag}.")
    from ..training import parse_arguments, train_and_score

    given = {"model_name_or_path": model, "columns": columns, "encoding": encoding, "device": device}
    flags = [f"--{name}={value}" for name, value in given.items() if value is not None]
    try:  # any more files come first among the other words
        run, args = parse_arguments(["--train_file", str(data), *context.args, *flags, f"--output_dir={output}"], True)
        scores, comparison = train_and_score(run, args, quiet=True)
    except (ValueError, OSError, FloatingPointError, MemoryError) as error:
        message = format_error(error).removeprefix("error: ")
        for theirs, ours in _OWN_NAMES.items():
            message = message.replace(theirs, ours)
        raise ValueError(message) from error
    say_written(output)
    if scores and (run.validation_file or not comparison):
        typer.echo(format_scores({name.removeprefix("eval_"): value for name, value in scores.items()}))
    if comparison:
        typer.echo(str(comparison))
