"""`hf-mpcn assemble`, `publish` and `export`: a reader in, a reader in another form or place out."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .options import OutputFolder
from .terminal import say_written

Checkpoint = Annotated[str, Argument(metavar="MODEL", help="The model's folder.")]


def assemble(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A compact reader: weights without word vectors.")],
    glove: Annotated[str, Option(metavar="G", help="The vectors: a file, or a name such as glove.6B.100d.")],
    output: OutputFolder,
) -> None:
    """Join a compact reader and GloVe into a whole checkpoint."""
    from ..hub import assemble

    assemble(folder, glove, output)
    say_written(output)


def publish(
    model: Checkpoint,
    repo_id: Annotated[str, Argument(metavar="REPO_ID", help="The repo on the Hub, as owner/name.")],
    public: Annotated[bool, Option("--public", help="Make a new repo public. The default is private.")] = False,
    revision: Annotated[
        str | None, Option(metavar="BRANCH", help="Commit to this branch, which is made if need be.")
    ] = None,
) -> None:
    """Upload a model, its tokenizer, code and card to the Hub."""
    from ..hub import publish

    typer.echo(publish(model, repo_id, private=not public, revision=revision))


def export(
    model: Checkpoint,
    output: OutputFolder,
    int8: Annotated[bool, Option("--int8", help="Quantize the weights to 8 bits.")] = False,
) -> None:
    """Export a reader to ONNX."""
    from ..export import export_onnx

    export_onnx(model, output, int8=int8)
    say_written(output)
