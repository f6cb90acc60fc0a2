"""Give a trained reader the tokens for line breaks. Train the copy, or they only confuse it.

python examples/add_line_breaks.py my-reader --output runs/start
"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hf_mpcn.atomic import atomic_folder
from hf_mpcn.glove import add_line_breaks
from hf_mpcn.loading import load_reader


def main(reader: str, output: Annotated[Path, typer.Option(help="A new or empty folder.")]) -> None:
    with atomic_folder(output) as staged:
        for part in add_line_breaks(*load_reader(reader)):
            part.save_pretrained(staged)


if __name__ == "__main__":
    try:
        typer.run(main)
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")
