"""The bundled reader and its fine-tuned copies, without torch and transformers, which take seconds to import."""

import json
import os
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from ..readers.cpu_cores import usable_cores
from ..readers.pipeline_windows import Window
from .backends import BUNDLED, INT8, ONNX, WEIGHTS, AssistedAnswerer, has_bundled_weights
from .sessions import ReaderSession

# All that a config holds, but the dropout rates, the credits and what only the span decoder reads.
ARCHITECTURE = (
    *("model_type", "format_version", "vocab_size", "embedding_size", "vocab_fingerprint", "hidden_size"),
    *("train_word_vectors", "exact_match", "soft_match", "aligned_question", "bidirectional_encoder", "share_encoder"),
    *("skip_connections", "self_attention", "bottleneck", "no_answer", "log_odds", "piece_len", "piece_overlap"),
    *("num_perspectives", "learned_affinity", "share_directions", "line_breaks"),
    *("decoder_self_attention", "feed_forward_size"),
)


class OnnxAnswerer(AssistedAnswerer):
    """Is called as the pipeline is, and gives its answers. `folder` must pass `is_like_bundled`."""

    def __init__(self, folder: Path, backend: str | None = None, assistant_model: Any = None, **keywords: Any) -> None:
        config = SimpleNamespace(**_read_json(folder / "config.json") | {"name_or_path": str(folder)})
        super().__init__(config, _load_tokenizer(folder), **keywords)
        with safe_open(folder / WEIGHTS, "numpy") as file:
            weights = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
        self.backend = backend or (INT8 if folder == BUNDLED or has_bundled_weights(weights) else ONNX)
        self.session = ReaderSession(config, weights, self.backend == INT8)
        self.add_assistant(assistant_model)

    def read(self, windows: list[Window], batch_size: int | None = None) -> list[np.ndarray]:
        limit = os.environ.get("OMP_NUM_THREADS", "")  # as it limits the pipeline, through torch
        return self.session.read(windows, min(usable_cores(), int(limit)) if limit.isdigit() else usable_cores())


def is_like_bundled(folder: Path) -> bool:
    """Whether a folder has the bundled reader's architecture, tensors and words, which then need no other check."""
    try:
        return folder == BUNDLED or _describe(folder) == _describe(BUNDLED)
    except Exception:  # whatever is wrong with it, the full loader will say
        return False


def _describe(folder: Path) -> list[Any]:
    config = _read_json(folder / "config.json")
    longest = config["max_answer_len"]
    with safe_open(folder / WEIGHTS, "numpy") as file:
        tensors = {name: file.get_slice(name) for name in file.keys()}  # noqa: SIM118
        shapes = {name: (each.get_shape(), each.get_dtype() in ("F16", "F32")) for name, each in tensors.items()}
    words = json.loads(Tokenizer.from_file(str(folder / "tokenizer.json")).to_str())
    return [
        [config.get(name) or None for name in (*ARCHITECTURE, "dtype")],  # a switch that a config lacks is off
        type(longest) is int and longest > 0,
        shapes,
        [words[part] for part in ("normalizer", "pre_tokenizer", "model", "added_tokens", "post_processor")],
        (folder / "adapter_config.json").exists(),
    ]


def _load_tokenizer(folder: Path) -> Any:
    """As much of a `GloveTokenizer` as `WindowEncoder` looks at."""
    backend = Tokenizer.from_file(str(folder / "tokenizer.json"))
    ids = {f"{role}_token_id": backend.token_to_id(f"[{role.upper()}]") for role in ("pad", "unk", "cls")}
    return SimpleNamespace(backend_tokenizer=backend, **ids)


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
