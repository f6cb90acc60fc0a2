"""Make model-labelled training rows from your own documents. Stop either stage at any time, and run it again to go on.

python examples/generate_questions.py write handbook/ --output runs/handbook
python examples/generate_questions.py label --output runs/handbook

docs/generating.md is the manual.
"""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hf_mpcn.cli.terminal import format_error, own_messages_only
from hf_mpcn.generation import labelling, writing

Output = Annotated[Path, Option(metavar="D", help="The run's folder, the same for both stages.")]

app = typer.Typer(help=__doc__.partition("\n")[0], add_completion=False, rich_markup_mode=None)


@app.command()
def write(
    documents: Annotated[list[Path], Argument(help="Text, Markdown or JSON Lines files, and folders of them.")],
    output: Output,
    generator: Annotated[str, Option(metavar="M", help="An instruction-tuned T5.")] = writing.GENERATOR,
    per_passage: Annotated[int, Option(min=1, help="The most questions on a passage.")] = writing.PER_PASSAGE,
    seed: int = 0,
    threads: Annotated[int | None, Option(min=1, help="The default is every usable core.")] = None,
) -> None:
    """Have a generator write questions on the documents."""
    writing.write_questions(documents, output, generator=generator, per_passage=per_passage, seed=seed, threads=threads)


@app.command()
def label(
    output: Output,
    teacher: Annotated[str, Option(metavar="M", help="An extractive model that can abstain.")] = labelling.TEACHER,
    backend: Annotated[str, Option(metavar="B", help="torch, onnx or onnx-int8.")] = labelling.BACKEND,
    min_answer_score: Annotated[float, Option(min=0, max=1)] = labelling.MIN_ANSWER_SCORE,
    min_refusal_score: Annotated[float, Option(min=0, max=1)] = labelling.MIN_REFUSAL_SCORE,
) -> None:
    """Have a teacher answer or refuse the questions written so far, and write D/train.jsonl."""
    counts = labelling.label_questions(
        output, teacher=teacher, backend=backend, min_answer_score=min_answer_score, min_refusal_score=min_refusal_score
    )
    origins = ", ".join(f"{count:,} {origin}" for origin, count in sorted(counts.items()))
    print(f"{output / 'train.jsonl'}: {sum(counts.values()):,} rows ({origins}).")


if __name__ == "__main__":
    try:
        with own_messages_only():
            app()
    except (ValueError, OSError, ImportError) as error:
        sys.exit(format_error(error))
