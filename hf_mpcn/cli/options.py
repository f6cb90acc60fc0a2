"""The arguments and flags that several commands share, and the model that they describe."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from ..data.files import check_encoding


def _check_shift(number: float | None) -> float | None:
    if number is not None and not -100 <= number <= 100:
        raise BadParameter(f"{number} is not from -100 to 100.")
    return number


Data = Annotated[Path, Argument(metavar="DATA", help="Questions: CSV, TSV, Excel, JSON, JSON Lines or Parquet.")]
Model = Annotated[str | None, Option(metavar="M", help="A folder or a Hub id. The default is the bundled reader.")]
OutputFolder = Annotated[Path, Option(metavar="D", help="The folder to write. It must be new or empty.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Abstain = Annotated[bool, Option("--abstain", help="Let the model say that there is no answer.")]
Device = Annotated[str | None, Option(metavar="NAME", help="Where the model runs: cpu, cuda, cuda:1, mps.")]
Backend = Annotated[
    str | None, Option(metavar="B", help="torch, onnx or onnx-int8. The default is the model's fastest.")
]
MaxAnswerLen = Annotated[int | None, Option(min=1, metavar="N", help="The longest answer, in tokens.")]
NoAnswerShift = Annotated[
    float | None, Option(metavar="X", callback=_check_shift, help="Let the model abstain: more above 0, less below it.")
]
Encoding = Annotated[
    str | None,
    Option(
        metavar="E", callback=check_encoding, help="The encoding of text files, such as cp1252. The default is UTF-8."
    ),
]
Columns = Annotated[
    str | None, Option(metavar="FIELD=NAME,...", help="Your columns' names, as in context=Body,answer=Label.")
]


def load_model(model: str | None, *, as_pipeline: bool = False, **flags: Any) -> Any:
    """The question answerer that the flags describe. A flag that is `None` was not given."""
    from ..predicting import load_answerer, load_pipeline

    check_device(flags.get("device"))
    load = load_pipeline if as_pipeline else load_answerer
    return load(model, **{name: value for name, value in flags.items() if value is not None})


def check_apart(used: Path, output: Path) -> None:
    holders = (used.resolve(), *used.resolve().parents)  # `used` may be a member of a zip, or a sheet
    same_file = output.is_file() and any(holder.is_file() and holder.samefile(output) for holder in holders)
    if same_file or output.resolve() == holders[0]:
        raise ValueError(f"Writing {output} would overwrite {used}. Choose another output.")


def check_device(name: str | None) -> None:
    """Refuse a device that this machine lacks. transformers would fall back to the CPU, or fail much later."""
    if name in (None, "cpu"):
        return
    import torch

    try:
        torch.ones(1, device=name).item()
    except Exception as error:  # each kind of device fails with a type of its own
        reason = str(error).strip().partition("\n")[0]
        raise ValueError(
            f"--device {name} cannot be used here. Give cpu, or one that torch sees. ({reason:.100})"
        ) from None


def may_abstain(answerer: Any, abstain: bool, no_answer_shift: float | None) -> bool:
    """Whether the flags let the empty answer compete. A shift does too, since it would otherwise do nothing."""
    from ..readers.model_traits import can_abstain

    wanted = abstain or no_answer_shift is not None
    if wanted and not can_abstain(answerer.config):
        raise ValueError(
            "This reader cannot abstain, since it was trained on answerable questions alone. "
            f"Leave out {'--abstain' if abstain else '--no-answer-shift'}, or choose another model."
        )
    return wanted
