"""Write a reader and its span decoder as one ONNX graph, which answers without this package."""

import json
import os

import torch

from .atomic import atomic_folder
from .hub import write_export_card
from .loading import load_reader
from .readers.pipeline_tokens import composing_backend
from .runtime.standalone_graph import INPUTS, write_standalone


def export_onnx(model: str | os.PathLike[str], output: str | os.PathLike[str], int8: bool = False) -> None:
    """Write model.onnx, the tokenizer's files and a card with the reader's credits to a folder.

    Args:
        model: The folder or Hub id of an MPCN or a Match-LSTM.
        output: A folder that is new or empty. It appears whole or not at all.
        int8: Use int8 products, which are faster, but which only ONNX Runtime can run.

    >>> export_onnx(hf_mpcn.BUNDLED_READER, "reader-onnx", int8=True)
    """
    with atomic_folder(output) as folder:
        reader, tokenizer = load_reader(model, dtype=torch.float32)
        weights = {name: tensor.numpy() for name, tensor in reader.state_dict().items()}
        write_standalone(reader.config, weights, int8, folder / "model.onnx")
        composing_backend(tokenizer).save(str(folder / "tokenizer.json"), pretty=False)
        settings = {"tokenizer_class": "PreTrainedTokenizerFast", "model_input_names": INPUTS}
        settings |= tokenizer.special_tokens_map | {"split_special_tokens": True}
        (folder / "tokenizer_config.json").write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")
        write_export_card(folder, reader.config, os.fspath(model))
