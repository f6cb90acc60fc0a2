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
Device = Annotated[str | None, Option(metavar="NAME", help="Where the model runs: cpu, cuda, cuda:1, mps.")]
Backend = Annotated[
    str | None, Option(metavar="B", help="torch, onnx or onnx-int8. The default is the model's fastest.")
]
MaxAnswerLen = Annotated[int | None, Option(min=1, metavar="N", help="The longest answer, in tokens.")]
NoAnswerShift = Annotated[float | None, Option(metavar="X", help="Above 0 the model abstains more, and below 0 less.")]
Encoding = Annotated[
    str | None, Option(metavar="E", help="The encoding of text files, such as cp1252. The default is UTF-8.")
]
Columns = Annotated[
    str | None, Option(metavar="FIELD=NAME,...", help="Your columns' names, as in context=Body,answer=Label.")
]


def load_model(model: str | None, **flags: Any) -> Any:
    """The question answerer that the flags describe. A flag that is `None` was not given."""
    from ..predicting import load_answerer

    return load_answerer(model, **{name: value for name, value in flags.items() if value is not None})
