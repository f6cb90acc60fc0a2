"""Shrink a finished run to a folder that fits in git or in a wheel."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors.torch import save_file

from ..atomic import atomic_folder
from ..data.files import StrPath, read_text
from ..data.rows import read_rows
from ..loading import load_reader
from ..predicting import answer_rows, load_answerer
from ..readers.configuration_reader import CODE_LICENSE
from ..readers.modeling_reader import TABLE
from ..scoring import score_rows
from .assembling import VECTORS, describe_vectors
from .cards import write_card
from .folders import CONFIG, EVAL_RESULTS, RECORD, WEIGHTS, copy_records, read_json, write_json, writing
from .markdown import split_notes

# Given a `tokenizer_class` and no `auto_map`, transformers 5.2 loads a plain tokenizer. Given neither, it loads ours.
_CODE_KEYS = ("auto_map", "custom_pipelines", "tokenizer_class")


def save_compact(
    run_folder: StrPath,
    output: StrPath,
    validation_file: StrPath,
    notes: StrPath | None = None,
    with_vectors: bool = False,
    backend: str | None = None,
    config: Mapping[str, Any] | None = None,
) -> dict[str, float]:
    """Write the run's reader in float16, without code, and with a card of the rounded weights' scores. Return those.

    The frozen table and the tokenizer are left for `assemble` to make again, unless `with_vectors` is set. The scores
    are on `backend`, which by default is the one that the pipeline and the commands choose for this reader.
    `config` has values to save in place of the run's.
    """
    run_folder = Path(run_folder)
    model, tokenizer = load_reader(run_folder)
    run = read_json(run_folder / RECORD)
    if not run:
        raise ValueError(f"{run_folder} has no {RECORD}. Give the --output_dir of a finished run_squad.py.")
    if not with_vectors and (model.config.train_word_vectors == "all" or not run["vectors"]):
        raise ValueError(f"{run_folder}: its word vectors did not come unchanged from a file. Add --with_vectors.")
    model.config.update(dict(config or {}))
    rows, prose = read_rows(validation_file), read_text(notes).replace("\r\n", "\n") if notes else ""
    split_notes(prose)  # a mistake in them is found before the slow work
    with atomic_folder(output) as staged:
        weights = {name: tensor.half() for name, tensor in model.state_dict().items() if with_vectors or name != TABLE}
        model.load_state_dict(weights, strict=False)
        with tempfile.TemporaryDirectory() as whole:  # loaded as a user's copy is, so on the same back end
            with writing(whole):
                model.save_pretrained(whole)
                tokenizer.save_pretrained(whole)
            answerer = load_answerer(whole, backend=backend)
            answers = answer_rows(answerer, rows, any(not row.answers for row in rows))
        scores = score_rows(rows, [answer["answer"] for answer in answers])

        with writing(Path(output)):
            save_file(weights, staged / WEIGHTS, metadata={"format": "pt"})
            model.config.save_pretrained(staged)
            if with_vectors:
                tokenizer.save_pretrained(staged)
        if not with_vectors:
            write_json(staged / VECTORS, describe_vectors(model, tokenizer, run))
        _remove_code(staged)

        copy_records(run_folder, staged)
        run |= {"validation_data": Path(validation_file).name, "max_eval_samples": None, "rounded": True}
        run["backend"] = getattr(answerer, "backend", None)
        run["rows"]["validation"] = len(rows)
        write_json(staged / RECORD, run)
        write_json(staged / EVAL_RESULTS, {f"eval_{name}": value for name, value in scores.items()})
        write_card(staged, prose)
    return scores


def _remove_code(folder: Path) -> None:
    """Copies beside the package would go stale. The next save puts the files and these keys back."""
    for file in (*folder.glob("*.py"), folder / CODE_LICENSE.name):
        file.unlink()
    for file in (folder / CONFIG, *folder.glob("tokenizer_config.json")):
        settings = read_json(file)
        write_json(file, {key: value for key, value in settings.items() if key not in _CODE_KEYS})
