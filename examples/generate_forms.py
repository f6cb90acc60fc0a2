"""Write questions on templated invoices, e-mails, tickets, forms, lists and Markdown, as JSON Lines.

python examples/generate_forms.py --output runs/forms.jsonl
"""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hf_mpcn.cli.terminal import format_error
from hf_mpcn.generation.forms import form_rows
from hf_mpcn.generation.shards import write_lines


def main(
    output: Annotated[Path, Option(metavar="F", help="The .jsonl file to write.")],
    rows: Annotated[int, Option(min=1)] = 30_000,
    split: Annotated[str, Option(help="train, or test for layouts that train never uses.")] = "train",
    seed: int = 0,
) -> None:
    """Write questions on templated documents. The same flags give the same file."""
    if output.suffix != ".jsonl":
        raise ValueError(f"{output}: the rows are JSON Lines, so end the name in .jsonl.")
    write_lines(output, form_rows(rows, split=split, seed=seed))


if __name__ == "__main__":
    try:
        typer.run(main)
    except (ValueError, OSError) as error:
        sys.exit(format_error(error))
