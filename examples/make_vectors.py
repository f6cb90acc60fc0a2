"""Compute the bundled reader's word vectors from an encoder's word-piece table, in GloVe's text format.

python examples/make_vectors.py --output runs/bundled-vectors.txt
"""

from pathlib import Path
from typing import Annotated

import torch
import typer
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

from hf_mpcn.atomic import atomic_file

GLOVE_SCALE = 0.5  # about the size of a number in GloVe 6B, which the readers' initialisation suits


def main(
    output: Annotated[Path, typer.Option()] = Path("runs/bundled-vectors.txt"),
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2",
    size: int = 192,
) -> None:
    """Centre and normalise the table's rows, and keep their `size` principal components."""
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    table = AutoModel.from_pretrained(encoder).get_input_embeddings().weight.detach().double()
    word_pieces = {
        index: word_piece
        for word_piece, index in sorted(tokenizer.get_vocab().items(), key=lambda entry: entry[1])
        if word_piece not in tokenizer.all_special_tokens and not word_piece.startswith("[unused")
    }
    rows = table[list(word_pieces)]
    rows = normalize(rows - rows.mean(0), dim=1)
    axes = torch.linalg.eigh(rows.T @ rows).eigenvectors.flip(1)[:, :size]
    axes *= axes.gather(0, axes.abs().argmax(0, keepdim=True)).sign()  # the solver's signs differ between machines
    vectors = normalize(rows @ axes, dim=1) * GLOVE_SCALE * size**0.5

    with atomic_file(output) as path, path.open("w", encoding="utf-8") as file:
        for word_piece, vector in zip(word_pieces.values(), vectors.tolist(), strict=True):
            print(word_piece, *(f"{number:.4f}" for number in vector), file=file)


if __name__ == "__main__":
    typer.run(main)
