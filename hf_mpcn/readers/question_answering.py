"""The `question-answering` pipeline, for our readers and any other extractive checkpoint."""

import difflib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from transformers import Pipeline

from .cpu_linear import USE_ONEDNN, FastDenseLayers
from .cpu_threads import run_on_cores
from .pipeline_inputs import Pair, in_chunks, read_inputs
from .pipeline_spans import Prediction, SpanOptions, empty_answer, find_answers, rank_answers
from .pipeline_windows import Example, Window, WindowEncoder, batches_by_length, position_limit

if TYPE_CHECKING:  # transformers 5.2 copies only the files that this one names
    from .tokenization_glove import plain_backend  # noqa: F401

CPU_BATCH_TOKENS = 2048  # a batch's activations stay in one core's cache
ACCELERATOR_BATCH_TOKENS = 32_768
GROUP_TOKENS = 1_000_000  # logits are turned into answers, and freed, this often

_WINDOW_KEYWORDS = ("max_seq_len", "doc_stride", "max_question_len")
_FORWARD_KEYWORDS = ("batch_size",)
_SPAN_KEYWORDS = ("top_k", "max_answer_len", "handle_impossible_answer", "align_to_words")
_KEYWORDS = (*_WINDOW_KEYWORDS, *_FORWARD_KEYWORDS, *_SPAN_KEYWORDS)
_ROW_KEYWORDS = ("inputs", "X", "data")
_WITHOUT_EFFECT = ("padding", "num_workers", "local_files_only")
_MINIMUM = {"max_seq_len": 1, "doc_stride": 0, "max_question_len": 1, "batch_size": 1, "top_k": 1, "max_answer_len": 1}


class QuestionAnsweringPipeline(Pipeline):
    """Finds the span of a context that answers a question.

    An answer is `{"score", "start", "end", "answer"}`, where `answer == context[start:end]` and `score` is a
    probability over the whole context. These keywords go in the constructor or in a call:

    - `top_k` (1): above 1, each question gets a list of different spans, best first.
    - `handle_impossible_answer` (False): lets the empty answer compete.
    - `align_to_words` (True): widens spans to whole words.
    - `max_answer_len` (a reader's own setting, or 15) and `max_question_len` (64), in tokens.
    - `max_seq_len` and `doc_stride`: a window's tokens, and how many it shares with the next.
    - `batch_size`: the most windows in a batch. Batches are sized by their tokens without it.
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
        batch_size = kwargs.pop("batch_size", None)  # the base class would keep it from _sanitize_parameters
        super().__init__(model=model.eval(), tokenizer=tokenizer, task=task, **kwargs)
        self._forward_params = self._sanitize_parameters(batch_size=batch_size)[1]
        self._encoder = WindowEncoder(model.config, tokenizer)

    def __call__(self, *args: Any, question: Any = None, context: Any = None, **kwargs: Any) -> Any:
        """One result for one question, a list for a list, and a lazy iterator for a generator or a dataset."""
        args += tuple(kwargs.pop(name) for name in _ROW_KEYWORDS if name in kwargs)
        settings = self._settings(kwargs)
        form, pairs = read_inputs(args, question, context)
        if form == "stream":
            return (result for chunk in in_chunks(pairs) for result in self._answer(chunk, *settings))
        results = self._answer(list(pairs), *settings)
        return results[0] if form == "one" else results

    def rank(self, question: str, documents: Iterable[str], **kwargs: Any) -> list[Prediction]:
        """The `top_k` best answers in any of `documents`, with scores normalised over all of them.

        Each answer has one more key, `document`: its text's index, or None for the empty answer.
        """
        if not isinstance(question, str):
            raise ValueError(f"rank takes one question as a string, not a {type(question).__name__}.")
        windowing, batching, decoding = self._settings(kwargs)
        examples = self.preprocess(list(read_inputs((), question, documents)[1]), **windowing)
        logits = self.forward(examples, **batching)["logits"]
        return rank_answers(examples, logits, SpanOptions.for_model(self.model.config, **decoding))

    def preprocess(self, input_: Sequence[Pair], **windowing: Any) -> list[Example]:  # type: ignore[override]
        return self._encoder.encode([pair[0] for pair in input_], [pair[1] for pair in input_], **windowing)

    def forward(self, model_inputs: list[Example], **forward_params: Any) -> dict[str, Any]:
        with self.device_placement(), torch.inference_mode():
            return self._forward(model_inputs, **forward_params)

    def _forward(self, examples: list[Example], batch_size: int | None = None) -> Any:  # type: ignore[override]
        windows = [window for example in examples for window in example.windows]
        lengths = [len(window) for window in windows]
        on_cpu = self.device.type == "cpu"
        share = sum(lengths) // torch.get_num_threads()  # a small job still has a batch for each core
        budget = min(CPU_BATCH_TOKENS, share) if on_cpu else ACCELERATOR_BATCH_TOKENS
        batches = batches_by_length(lengths, budget, batch_size)
        # Allocated beforehand: small results left among freed activations would keep the heap from shrinking.
        logits = [np.empty((2, length), np.float32) for length in lengths]

        def read(batch: list[int]) -> None:
            for place, row in zip(batch, self._read([windows[place] for place in batch]), strict=True):
                logits[place][:] = row[:, : lengths[place]]

        if on_cpu:
            # Our readers' steps are too small to split: on a busy machine each would wait for a second core.
            run_on_cores(read, batches, inline_one=not self._encoder.piece_len)
        else:
            for batch in batches:
                read(batch)
        return {"examples": examples, "logits": logits}

    def postprocess(self, model_outputs: dict[str, Any], **decoding: Any) -> list[Any]:
        options = SpanOptions.for_model(self.model.config, **decoding)
        found = find_answers(model_outputs["examples"], model_outputs["logits"], options)
        return found if options.top_k > 1 else [answers[0] if answers else empty_answer() for answers in found]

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

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], ...]:
        for name, value in kwargs.items():
            _check_keyword(name, value)
        groups = (_WINDOW_KEYWORDS, _FORWARD_KEYWORDS, _SPAN_KEYWORDS)
        return tuple({name: kwargs[name] for name in group if kwargs.get(name) is not None} for group in groups)

    def _settings(self, kwargs: dict[str, Any]) -> list[dict[str, Any]]:
        """A call's keywords over the constructor's: those for windows, for batches and for spans."""
        defaults = (self._preprocess_params, self._forward_params, self._postprocess_params)
        return [default | given for default, given in zip(defaults, self._sanitize_parameters(**kwargs), strict=True)]

    def _answer(
        self, pairs: Sequence[Pair], windowing: dict[str, Any], batching: dict[str, Any], decoding: dict[str, Any]
    ) -> list[Any]:
        groups = _groups(self.preprocess(pairs, **windowing))
        return [result for group in groups for result in self.postprocess(self.forward(group, **batching), **decoding)]

    def _read(self, windows: list[Window]) -> np.ndarray:
        """The (windows, 2, positions) start and end logits of one batch."""
        inputs = {name: tensor.to(self.device) for name, tensor in self._encoder.collate(windows).items()}
        try:
            with FastDenseLayers() if USE_ONEDNN and not self._encoder.piece_len else nullcontext():
                output = self.model(**inputs)
        except (IndexError, RuntimeError) as error:
            length = max(map(len, windows))
            if length > position_limit(self.model.config):  # not refused up front: relative positions go further
                raise ValueError(
                    f"{type(self.model).__name__} failed on {length} tokens. Lower max_seq_len."
                ) from error
            raise
        if isinstance(output, dict):
            if "start_logits" not in output:
                raise ValueError(
                    f"{type(self.model).__name__} returns no start_logits. "
                    "Load an extractive checkpoint with AutoModelForQuestionAnswering."
                )
            output = output["start_logits"], output["end_logits"]
        return torch.stack(output[:2], dim=1).float().numpy(force=True)


def _groups(examples: list[Example]) -> Iterator[list[Example]]:
    first = tokens = 0
    for end, example in enumerate(examples, 1):
        tokens += len(example.offsets)
        if tokens >= GROUP_TOKENS or end == len(examples):
            yield examples[first:end]
            first, tokens = end, 0


def _check_keyword(name: str, value: Any) -> None:
    if name not in _KEYWORDS and name not in _WITHOUT_EFFECT:
        close = difflib.get_close_matches(name, ["question", "context", *_KEYWORDS], n=1)
        hint = f"Did you mean {close[0]!r}?" if close else f"It takes {', '.join(_KEYWORDS)}."
        raise TypeError(f"The question-answering pipeline has no keyword {name!r}. {hint}")
    if name in _MINIMUM and value is not None and not (isinstance(value, Integral) and int(value) >= _MINIMUM[name]):
        raise ValueError(f"{name} must be a whole number of at least {_MINIMUM[name]}, not {value!r}.")
