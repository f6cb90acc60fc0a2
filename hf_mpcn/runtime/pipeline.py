"""The package's `question-answering` pipeline: the one that checkpoints carry, with a choice of back end."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np
import torch

from ..readers import question_answering
from ..readers.cpu_threads import core_count
from ..readers.model_traits import is_reader
from ..readers.pipeline_windows import Window
from .backends import INT8, ONNX, TORCH, AssistedAnswerer, check_backend, has_bundled_weights
from .snapshot import ChangedModelError, Snapshot, obstacle, outline

FEW_WINDOWS = 2  # for each core. With more, torch's batches and fused kernel make it the faster for Match-LSTM.


class _Choice(NamedTuple):
    backend: str
    snapshot: Snapshot | None = None  # of the model for which this was chosen
    session: Any = None
    obstacle: str | None = None  # why a graph was wanted in vain


class QuestionAnsweringPipeline(AssistedAnswerer, question_answering.QuestionAnsweringPipeline):  # type: ignore[misc]
    """Finds the span of a context that answers a question.

    An answer is `{"score", "start", "end", "answer"}`, where `answer == context[start:end]` and `score` is a
    probability over the whole context. These keywords go in the constructor alone:

    - `backend`: "torch", "onnx" (float32 on ONNX Runtime) or "onnx-int8". On the CPU, the default is int8 for the
      bundled reader, ONNX Runtime for our other readers, and torch for anyone else's model.
    - `assistant_model`: a small reader that picks the sentences which `model` then reads.

    These go in the constructor or in a call:

    - `top_k` (1): above 1, each question gets a list of different spans, best first.
    - `handle_impossible_answer` (False): lets the empty answer compete.
    - `no_answer_shift` (0): added to the no-answer logits. Below 0, the model abstains less.
    - `align_to_words` (True): an answer never cuts a number, word, address or path.
    - `max_answer_len` (a reader's own setting, or 15) and `max_question_len` (512, or what fits), in tokens.
    - `max_seq_len` and `doc_stride`: a window's tokens, and how many it shares with the next.
    - `batch_size`: the most windows in a batch on torch. ONNX Runtime reads one at a time on each core.

    >>> qa = transformers.pipeline("question-answering")
    >>> qa(question="When was the mill built?", context="The mill was built in 1871.")["answer"]
    '1871'
    """

    _choice: _Choice | None = None

    def __init__(
        self,
        model: Any,
        tokenizer: Any = None,
        task: str = "question-answering",
        *,
        backend: str | None = None,
        assistant_model: Any = None,
        **kwargs: Any,
    ) -> None:
        check_backend(backend)
        if backend in (ONNX, INT8) and kwargs.get("device") is None and not hasattr(model, "hf_device_map"):
            kwargs["device"] = model.device  # the base class would move it to any accelerator
        super().__init__(model, tokenizer, task, **kwargs)
        self._wanted = backend
        if backend and (reason := self._choose().obstacle):
            raise ValueError(f"backend={backend!r} cannot run this model: {reason}. Use backend='torch'.")
        self.add_assistant(assistant_model)

    @property
    def backend(self) -> str:
        """The back end in use. It becomes "torch" while the model has a hook, or anything else that no graph holds."""
        with self._unless_changed() as choice:
            if choice:
                _check(choice)
                return choice.backend
        return self._choose().backend

    def read(self, windows: list[Window], batch_size: int | None = None) -> list[np.ndarray]:
        cores = core_count()
        many = self.config.model_type == "match_lstm" and len(windows) > FEW_WINDOWS * cores
        if many and not self._wanted and not self.model.training:  # a graph has no dropout
            return super().read(windows, batch_size)
        with self._unless_changed() as choice:
            if choice and choice.session:
                choice.snapshot.check_table()
                return choice.session.read(windows, cores, choice.snapshot.check)
            if choice:
                _check(choice)
                return super().read(windows, batch_size)
        session = self._choose().session
        return session.read(windows, cores) if session else super().read(windows, batch_size)

    def __getstate__(self) -> dict[str, Any]:
        """Without the graph, which is made again on first use. `datasets` then finds the same fingerprint each time."""
        return {name: value for name, value in vars(self).items() if name != "_choice"}

    @contextmanager
    def _unless_changed(self) -> Iterator[Any]:
        """The last choice, if it was for this model. The block ends early if its snapshot finds a change."""
        choice = self._choice
        with suppress(ChangedModelError):
            yield choice if choice and (not choice.snapshot or choice.snapshot.model is self.model) else None

    def _choose(self) -> _Choice:
        """Pick the back end for the model as it now is, and make its graph."""
        reader = is_reader(self.model.config)
        if self._wanted == TORCH or not (self._wanted or reader):
            choice = _Choice(TORCH)
        elif reason := obstacle(self.model) or (_unlike_its_config(self.model) if reader else None):
            choice = _Choice(TORCH, Snapshot(self.model), obstacle=reason)
        else:
            choice = self._reader_graph() if reader else self._transformer_graph()
        self._choice = choice
        return choice

    def _reader_graph(self) -> _Choice:
        from .reader_graph import TABLE
        from .sessions import ReaderSession

        snapshot = Snapshot(self.model)
        snapshot.add_weights(table=self.model.get_parameter(TABLE))
        weights = {name: tensor.numpy() for name, tensor in self.model.state_dict().items()}
        backend = self._wanted or (INT8 if has_bundled_weights(weights) else ONNX)
        return _Choice(backend, snapshot, ReaderSession(self.model.config, weights, backend == INT8))

    def _transformer_graph(self) -> _Choice:
        from .transformer_graph import open_transformer

        snapshot = Snapshot(self.model)
        session = open_transformer(snapshot, self.encoder, self._wanted == INT8)
        return _Choice(str(self._wanted), snapshot, session)


def _check(choice: _Choice) -> None:
    if choice.snapshot:
        choice.snapshot.check()


def _unlike_its_config(reader: Any) -> str | None:
    """A reader's graph is built from its config and weights, so it must have just the layers that its config gives."""
    from .reader_graph import GRAPHS

    homes = (type(reader).__module__, getattr(type(reader).forward, "__globals__", {}).get("__name__", ""))
    if reader.config.model_type not in GRAPHS or not all(home.startswith("hf_mpcn.readers.") for home in homes):
        return f"{type(reader).__name__} has code of its own"
    with suppress(ValueError), torch.device("meta"):
        if outline(type(reader)(reader.config)) == outline(reader):
            return None
    return "its layers are not those that its config describes"
