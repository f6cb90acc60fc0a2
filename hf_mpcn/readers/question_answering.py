"""The `question-answering` pipeline on torch, for our readers and any other extractive checkpoint."""

import os
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from transformers import Pipeline

from .cpu_linear import USE_ONEDNN, FastDenseLayers
from .cpu_threads import core_count, run_on_cores
from .model_traits import ignores_padding, is_reader, position_limit
from .pipeline_core import QuestionAnswerer
from .pipeline_inputs import read_inputs
from .pipeline_isolation import call_isolated
from .pipeline_windows import Window, WindowEncoder, batches_by_length

if TYPE_CHECKING:  # transformers 5.2 copies only the files that this one names
    from .cpu_cores import usable_cores  # noqa: F401
    from .pipeline_edges import Edges  # noqa: F401
    from .pipeline_layout import Layout  # noqa: F401
    from .pipeline_lookup import Lookup  # noqa: F401
    from .pipeline_spans import Prediction  # noqa: F401
    from .pipeline_tokens import check_size  # noqa: F401

CPU_BATCH_TOKENS = 2048  # a batch's activations stay in one core's cache
ACCELERATOR_BATCH_TOKENS = 32_768


class QuestionAnsweringPipeline(QuestionAnswerer, Pipeline):  # type: ignore[misc]
    """Finds the span of a context that answers a question.

    An answer is `{"score", "start", "end", "answer"}`, where `answer == context[start:end]` and `score` is a
    probability over the whole context. These keywords go in the constructor or in a call:

    - `top_k` (1): above 1, each question gets a list of different spans, best first.
    - `handle_impossible_answer` (False): lets the empty answer compete.
    - `no_answer_shift` (0): added to the no-answer logits. Below 0, the model abstains less.
    - `align_to_words` (True): an answer never cuts a number, word, address or path.
    - `max_answer_len` (a reader's own setting, or 15) and `max_question_len` (512, or what fits), in tokens.
    - `max_seq_len` and `doc_stride`: a window's tokens, and how many it shares with the next.
    - `batch_size`: the most windows in a batch. Batches are sized by their tokens without it.

    >>> qa = transformers.pipeline("question-answering")
    >>> qa(question="When was the mill built?", context="The mill was built in 1871.")["answer"]
    '1871'
    """

    _load_processor: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False
    _load_feature_extractor: Any = False
    _load_tokenizer: Any = True
    default_input_names: Any = "question,context"

    def __init__(self, model: Any, tokenizer: Any = None, task: str = "question-answering", **kwargs: Any) -> None:
        if tokenizer is None:
            raise ValueError("The question-answering pipeline needs the model's tokenizer. Pass tokenizer=.")
        if hasattr(model.config, "check_tokenizer"):
            model.config.check_tokenizer(tokenizer)
        if is_reader(model.config) and kwargs.get("device") is None and not hasattr(model, "hf_device_map"):
            kwargs["device"] = model.device  # the base class would move it to any accelerator
        batch_size = kwargs.pop("batch_size", None)  # the base class would keep it from _sanitize_parameters
        Pipeline.__init__(self, model=model.eval(), tokenizer=tokenizer, task=task, **kwargs)
        keywords = self._preprocess_params | self._postprocess_params
        QuestionAnswerer.__init__(self, model.config, tokenizer, batch_size=batch_size, **keywords)

    def settings(self, kwargs: dict[str, Any]) -> list[dict[str, Any]]:
        if self.config is not self.model.config:  # every call starts here, and `model` may have been replaced
            self.encoder, self.config = WindowEncoder(self.model.config, self.tokenizer), self.model.config
        return super().settings(kwargs)

    def read(self, windows: list[Window], batch_size: int | None = None) -> list[np.ndarray]:
        lengths, reader = [len(window) for window in windows], is_reader(self.config)
        on_cpu = self.device.type == "cpu"
        share = sum(lengths) // core_count()  # a small job still has a batch for each core
        budget = min(CPU_BATCH_TOKENS, share) if on_cpu else ACCELERATOR_BATCH_TOKENS
        pad = reader if on_cpu else ignores_padding(self.config)  # on a CPU, a transformer gains nothing by it
        batches = batches_by_length(lengths, budget, batch_size, pad)
        # Allocated beforehand: small results left among freed activations would keep the heap from shrinking.
        logits = [np.empty((2, length), np.float32) for length in lengths]

        def read_batch(batch: list[int]) -> None:
            for place, row in zip(batch, self._logits([windows[place] for place in batch]), strict=True):
                logits[place][:] = row[:, : lengths[place]]

        with self.device_placement(), torch.inference_mode():
            if on_cpu:
                # Our readers' steps are too small to split: on a busy machine each would wait for a second core.
                run_on_cores(read_batch, batches, inline_one=not reader)
            else:
                for batch in batches:
                    read_batch(batch)
        return logits

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """Saves the model and tokenizer as they are. The base class would tie any model's config to this code."""
        Path(save_directory).mkdir(parents=True, exist_ok=True)
        self.model.save_pretrained(save_directory, **kwargs)
        self.tokenizer.save_pretrained(save_directory, **kwargs)  # type: ignore[union-attr]

    @staticmethod
    def create_sample(question: str | list[str], context: str | list[str]) -> Any:
        """The input dict, or list of them, for these texts."""
        form, pairs = read_inputs((), question, context)
        rows = [{"question": pair[0], "context": pair[1]} for pair in pairs]
        return rows[0] if form == "one" else rows

    def _logits(self, windows: list[Window]) -> np.ndarray:
        """The (windows, 2, positions) start and end logits of one batch."""
        inputs = {name: torch.from_numpy(ids).to(self.device) for name, ids in self.encoder.collate(windows).items()}
        output = self.model(**inputs) if is_reader(self.config) else self._call_transformer(inputs)
        if isinstance(output, dict):
            if "start_logits" not in output:
                raise ValueError(
                    f"{type(self.model).__name__} returns no start_logits. "
                    "Load an extractive checkpoint with AutoModelForQuestionAnswering."
                )
            output = output["start_logits"], output["end_logits"]
        return torch.stack(output[:2], dim=1).float().numpy(force=True)

    def _call_transformer(self, inputs: dict[str, torch.Tensor]) -> Any:
        try:
            with FastDenseLayers() if USE_ONEDNN else nullcontext():
                return call_isolated(self.model, inputs)
        except (torch.OutOfMemoryError, MemoryError):
            raise
        except Exception as error:  # each architecture fails in its own way
            name, length = type(self.model).__name__, inputs["input_ids"].shape[1]
            if length > position_limit(self.config):  # not refused up front: relative positions go further
                raise ValueError(f"{name} failed on {length} tokens. Lower max_seq_len.") from error
            reason = str(error).strip().partition("\n")[0] or type(error).__name__
            raise ValueError(
                f"{name} cannot read {length} tokens of a question and its context ({reason}). "
                "Check that the tokenizer is the model's own, and that the model needs nothing but text."
            ) from error
