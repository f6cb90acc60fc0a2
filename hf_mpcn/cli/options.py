"""The arguments and flags that several commands share, and the model that they describe."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Data = Annotated[Path, Argument(metavar="DATA", help="Questions, as SQuAD JSON, JSON Lines, CSV, TSV or Parquet.")]
Model = Annotated[str | None, Option(metavar="M", help="A folder or a Hub id. The default is the bundled reader.")]
OutputFile = Annotated[Path, Option(metavar="F", help="The file to write.")]
OutputFolder = Annotated[Path, Option(metavar="D", help="The folder to write. It must be new or empty.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Abstain = Annotated[bool, Option("--abstain", help="Let the model say that there is no answer.")]


def load_model(model: str | None) -> Any:
    """The question answerer that the flags describe."""
    from .. import predicting

    return predicting.load_pipeline(model)
