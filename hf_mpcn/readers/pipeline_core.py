"""A call from its inputs to its answers, for every back end. It imports neither torch nor transformers."""

import difflib
from collections.abc import Iterator, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from .pipeline_inputs import Pair, in_chunks, read_inputs
from .pipeline_spans import Prediction, SpanOptions, empty_answer, find_answers, rank_answers
from .pipeline_windows import Example, Window, WindowEncoder

GROUP_TOKENS = 1_000_000  # logits are turned into answers, and freed, this often

_WINDOW_KEYWORDS = ("max_seq_len", "doc_stride", "max_question_len")
_FORWARD_KEYWORDS = ("batch_size",)
_SPAN_KEYWORDS = ("top_k", "max_answer_len", "handle_impossible_answer", "no_answer_shift", "align_to_words")
_KEYWORDS = (*_WINDOW_KEYWORDS, *_FORWARD_KEYWORDS, *_SPAN_KEYWORDS)
_ROW_KEYWORDS = ("inputs", "X", "data")
_WITHOUT_EFFECT = ("padding", "num_workers", "local_files_only", "framework")
_MINIMUM = {"max_seq_len": 1, "doc_stride": 0, "max_question_len": 1, "batch_size": 1, "top_k": 1, "max_answer_len": 1}


class QuestionAnswerer:
    """Text to windows, and logits to answers. A subclass supplies `read`, which goes from windows to logits.

    `config` and `tokenizer` need only the attributes that `WindowEncoder` and `SpanOptions` look at.
    """

    def __init__(self, config: Any, tokenizer: Any, **keywords: Any) -> None:
        self.config, self.encoder = config, WindowEncoder(config, tokenizer)
        self._preprocess_params, self._forward_params, self._postprocess_params = self._sanitize_parameters(**keywords)

    def read(self, windows: list[Window], batch_size: int | None = None) -> list[np.ndarray]:
        """Each window's start and end logits, as (2, positions)."""
        raise NotImplementedError

    def __call__(self, *args: Any, question: Any = None, context: Any = None, **kwargs: Any) -> Any:
        """Answer one question or many.

        Args:
            args: In place of the next two, a dict with those keys, or a list, table, generator or data set of them.
            question: A string, or one for each row.
            context: The text that holds the answer, or one for each row.
            kwargs: The constructor's keywords, for this call alone.

        Returns:
            One result for one question, a list for a list, and a lazy iterator for a generator or a data set. A result
            is `{"score", "start", "end", "answer"}`, or a list of those if `top_k` is above 1.
        """
        args += tuple(kwargs.pop(name) for name in _ROW_KEYWORDS if name in kwargs)
        settings = self.settings(kwargs)
        form, pairs = read_inputs(args, question, context)
        if form == "stream":
            return (result for chunk in in_chunks(pairs) for result in self._answer(chunk, *settings))
        results = self._answer(list(pairs), *settings)
        return results[0] if form == "one" else results

    def rank(self, question: str, documents: Any, **kwargs: Any) -> list[Prediction]:
        """The `top_k` best answers to one question in any of several documents, best first.

        Args:
            question: One string.
            documents: Texts, which are all read, with scores normalised over them together. Or a `Collection`, which
                is searched first.
            kwargs: The constructor's keywords, for this call alone.

        Returns:
            Answers with one more key, `document`: the text's index, or None for the empty answer.

        >>> qa.rank("When does it leave?", ["The mill grinds rye.", "The ferry leaves at noon."])[0]["document"]
        1
        """
        if not isinstance(question, str):
            raise ValueError(f"rank takes one question as a string, not a {type(question).__name__}.")
        if callable(getattr(documents, "rank", None)) and not hasattr(documents, "iloc"):  # pandas has a `rank` too
            return documents.rank(self, question, **kwargs)
        windowing, batching, decoding = self.settings(kwargs)
        first_place: dict[Pair, int] = {}
        for place, pair in enumerate(read_inputs((), question, documents)[1]):
            first_place.setdefault(pair, place)
        examples, places = self.preprocess(list(first_place), **windowing), dict(enumerate(first_place.values()))
        logits = self.forward(examples, **batching)["logits"]
        answers = rank_answers(examples, logits, SpanOptions.for_model(self.config, **decoding))
        return [answer | {"document": places.get(answer["document"])} for answer in answers]

    def preprocess(self, input_: Sequence[Pair], **windowing: Any) -> list[Example]:
        return self.encoder.encode([pair[0] for pair in input_], [pair[1] for pair in input_], **windowing)

    def forward(self, model_inputs: list[Example], **batching: Any) -> dict[str, Any]:
        return self._forward(model_inputs, **batching)

    def postprocess(self, model_outputs: dict[str, Any], **decoding: Any) -> list[Any]:
        options = SpanOptions.for_model(self.config, **decoding)
        found = find_answers(model_outputs["examples"], model_outputs["logits"], options)
        return found if options.top_k > 1 else [answers[0] if answers else empty_answer() for answers in found]

    def settings(self, kwargs: dict[str, Any]) -> list[dict[str, Any]]:
        """A call's checked keywords over the constructor's: those of `preprocess`, `forward` and `postprocess`."""
        defaults = (self._preprocess_params, self._forward_params, self._postprocess_params)
        return [default | given for default, given in zip(defaults, self._sanitize_parameters(**kwargs), strict=True)]

    def _forward(self, examples: list[Example], **batching: Any) -> Any:
        windows = [window for example in examples for window in example.windows]
        return {"examples": examples, "logits": self.read(windows, **batching)}

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], ...]:
        for name, value in kwargs.items():
            _check_keyword(name, value)
        groups = (_WINDOW_KEYWORDS, _FORWARD_KEYWORDS, _SPAN_KEYWORDS)
        return tuple({name: kwargs[name] for name in group if kwargs.get(name) is not None} for group in groups)

    def _answer(
        self, pairs: Sequence[Pair], windowing: dict[str, Any], batching: dict[str, Any], decoding: dict[str, Any]
    ) -> list[Any]:
        groups = _groups(self.preprocess(pairs, **windowing))
        return [result for group in groups for result in self.postprocess(self.forward(group, **batching), **decoding)]


def _groups(examples: list[Example]) -> Iterator[list[Example]]:
    first = tokens = 0
    for end, example in enumerate(examples, 1):
        tokens += len(example.offsets)
        if tokens >= GROUP_TOKENS or end == len(examples):
            yield examples[first:end]
            first, tokens = end, 0


def _check_keyword(name: str, value: Any) -> None:
    if name in ("backend", "assistant_model"):
        raise TypeError(f"{name!r} goes to `pipeline()`, not to a call, and needs the hf_mpcn package's own pipeline.")
    if name not in _KEYWORDS and name not in _WITHOUT_EFFECT:
        close = difflib.get_close_matches(name, ["question", "context", "backend", "assistant_model", *_KEYWORDS], n=1)
        hint = f"Did you mean {close[0]!r}?" if close else f"It takes {', '.join(_KEYWORDS)}."
        raise TypeError(f"The question-answering pipeline has no keyword {name!r}. {hint}")
    if value is None:
        return
    if name in _MINIMUM and not (isinstance(value, Integral) and int(value) >= _MINIMUM[name]):
        raise ValueError(f"{name} must be a whole number of at least {_MINIMUM[name]}, not {value!r}.")
    if name == "no_answer_shift" and not (isinstance(value, Real) and -100 <= float(value) <= 100):
        raise ValueError(f"no_answer_shift must be a number from -100 to 100, not {value!r}.")
    if name == "framework" and value != "pt":
        raise ValueError(f"framework is {value!r}, but transformers 5 has only 'pt'.")
