"""Make model-labelled training rows from your own documents. Stop either stage at any time, and run it again to go on.

python examples/generate_questions.py write handbook/ --output runs/handbook
python examples/generate_questions.py label --output runs/handbook

docs/generating.md is the manual.
"""

import sys
from pathlib import Path
from typing import Annotated

import torch
import typer
from typer import Argument, Option

from hf_mpcn.cli.options import check_device
from hf_mpcn.cli.terminal import format_error, own_messages_only
from hf_mpcn.generation import labelling, tuning, writing

Output = Annotated[Path, Option(metavar="D", help="The run's folder, the same for both stages.")]
Rows = Annotated[list[Path], Argument(help="Files of questions with their answers.")]
Generator = Annotated[str, Option(metavar="M", help="An instruction-tuned T5, or what `tune` made of one.")]
Teacher = Annotated[str, Option(metavar="M", help="An extractive model that can abstain.")]
Device = Annotated[str, Option(help="cpu, or an accelerator such as cuda.")]
Workers = Annotated[int, Option(min=1, help="Processes, each with a copy of the model.")]

app = typer.Typer(help=__doc__.partition("\n")[0], add_completion=False, rich_markup_mode=None)


@app.command()
def tune(
    files: Rows,
    output: Annotated[Path, Option(metavar="D", help="A new folder for the generator.")],
    generator: Generator = writing.GENERATOR,
    epochs: Annotated[float, Option(min=0.001)] = tuning.EPOCHS,
    batch_size: Annotated[int, Option(min=1)] = tuning.BATCH_SIZE,
    device: Device = "cpu",
) -> None:
    """Teach a generator to ask as the people behind these files did."""
    styles = tuning.tune_generator(
        files, output, generator=generator, epochs=epochs, batch_size=batch_size, device=device
    )
    print(f"{output}: tuned on {_listed(styles)}.")


@app.command()
def write(
    output: Output,
    documents: Annotated[list[Path] | None, Argument(help="Documents, JSON Lines files, and folders of them.")] = None,
    rows: Annotated[list[Path] | None, Option(metavar="F", help="Ask about a training file's passages too.")] = None,
    generator: Generator = writing.GENERATOR,
    per_passage: Annotated[int, Option(min=1, help="The most questions on a passage.")] = writing.PER_PASSAGE,
    shard_passages: Annotated[int, Option(min=1, help="More give a GPU larger batches.")] = writing.SHARD_PASSAGES,
    seed: int = 0,
    device: Device = "cpu",
    workers: Workers = 1,
) -> None:
    """Have a generator write questions on the documents."""
    check_device(device)
    writing.write_questions(
        documents or [],
        output,
        row_files=rows or [],
        generator=generator,
        per_passage=per_passage,
        shard_passages=shard_passages,
        seed=seed,
        device=device,
        workers=workers,
    )


@app.command()
def label(
    output: Output,
    teacher: Teacher = labelling.TEACHER,
    min_refusal: Annotated[float, Option(min=0, max=1, help="How sure a refusal must be.")] = labelling.MIN_REFUSAL,
    device: Device = "cpu",
    workers: Workers = 1,
) -> None:
    """Have a teacher answer or refuse the questions written so far, and write D/train.parquet."""
    check_device(device)
    counts = labelling.label_questions(output, teacher=teacher, min_refusal=min_refusal, device=device, workers=workers)
    print(f"{output / labelling.TRAIN}: {_listed(counts)}.")


@app.command()
def soften(
    files: Rows,
    output: Annotated[Path, Option(metavar="D", help="The folder for the copies.")],
    teacher: Teacher = labelling.TEACHER,
    device: Device = "cpu",
) -> None:
    """Copy files of rows to D/NAME.parquet, with a teacher's soft labels beside their answers."""
    check_device(device)
    labelling.add_soft_labels(files, output, teacher=teacher, device=device)


def _listed(counts: dict[str, int]) -> str:
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in sorted(counts.items()))
    return f"{sum(counts.values()):,} rows ({kinds})"


if __name__ == "__main__":
    try:
        with own_messages_only():
            app()
    except (ValueError, OSError, ImportError, MemoryError, torch.OutOfMemoryError) as error:
        sys.exit(format_error(error))
