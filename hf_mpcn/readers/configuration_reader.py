"""The settings that both readers share."""

import difflib
import inspect
from typing import Any

from transformers import PreTrainedConfig, PreTrainedTokenizerBase

from .tokenization_glove import PAD_ID, fingerprint

FORMAT_VERSION = 2
CUSTOM_PIPELINES = {
    "question-answering": {
        "impl": "question_answering.QuestionAnsweringPipeline",
        "pt": ["AutoModelForQuestionAnswering"],
        "type": "text",
    }
}
TRAINABLE_WORDS = ("none", "unknown", "all")


class ReaderConfig(PreTrainedConfig):
    """Every default is the papers' choice. A value is checked whenever it is set, by `from_pretrained` too."""

    format_version: int = FORMAT_VERSION
    # `from_glove` fills these three in.
    vocab_size: int = 400_004
    embedding_size: int = 100
    vocab_fingerprint: str | None = None

    hidden_size: int = 70  # of each LSTM direction
    train_word_vectors: str = "none"  # "unknown" trains the one vector of all unknown words; "all", the whole table
    exact_match: bool = False  # flag each word that the other text holds too
    soft_match: bool = False  # tell each word how like the other text's words it is, and how rare a match is
    aligned_question: bool = False  # give each word an attention summary of the other text's word vectors
    bidirectional_encoder: bool = False
    share_encoder: bool = True  # one encoder for question and passage
    skip_connections: bool = False  # later layers also see the states that earlier layers made
    self_attention: bool = False  # a last layer in which the passage attends to itself
    bottleneck: bool = False  # each BiLSTM after the encoder reads its inputs through a narrow linear layer
    no_answer: bool = False  # score [CLS] as "the passage holds no answer"
    log_odds: bool = False  # with `no_answer`, subtract the no-answer logits from every position

    dropout: float = 0.0  # on the word vectors and on the states that the answer is picked from
    inner_dropout: float = 0.0  # between the other layers
    locked_dropout: bool = False  # one dropout mask for all positions of a row
    word_dropout: float = 0.0  # the share of words that training sees as unknown

    max_answer_len: int | None = None  # in tokens; None is no cap
    piece_len: int = 2048  # a longer passage is read in windows of this many tokens
    piece_overlap: int = 128

    def __init__(self, **kwargs: Any) -> None:
        fields = self.field_types()
        self.format_version = kwargs.get("format_version", FORMAT_VERSION)  # first: a newer format has other fields
        for name in kwargs.keys() - fields.keys() - vars(PreTrainedConfig()).keys():
            if meant := difflib.get_close_matches(name, fields, n=1, cutoff=0.8):
                raise ValueError(f"{type(self).__name__} has no field `{name}`. Did you mean `{meant[0]}`?")
        values = {name: kwargs.pop(name, getattr(self, name)) for name in fields}
        # With this key, `pipeline()` demands trust_remote_code even where the package is installed.
        kwargs.pop("custom_pipelines", None)
        kwargs.setdefault("pad_token_id", PAD_ID)
        super().__init__(**kwargs)
        for name, value in values.items():
            setattr(self, name, value)
        self.check_windows()
        if __name__.startswith("transformers_modules"):
            self.custom_pipelines = {task: dict(entry) for task, entry in CUSTOM_PIPELINES.items()}

    @classmethod
    def field_types(cls) -> dict[str, Any]:
        """Our own fields, with their types."""
        ours = [base for base in reversed(cls.__mro__) if issubclass(base, ReaderConfig)]
        return {name: kind for base in ours for name, kind in inspect.get_annotations(base).items()}

    def __setattr__(self, name: str, value: Any) -> None:
        if (kind := self.field_types().get(name)) and (wanted := _unmet_requirement(name, kind, value)):
            raise ValueError(f"{type(self).__name__}: `{name}` is {value!r}, but must be {wanted}.")
        super().__setattr__(name, value)

    def to_dict(self) -> dict[str, Any]:
        # The oldest format that holds this config. A release that knows only format 1 would ignore `log_odds`.
        return {**super().to_dict(), "format_version": 2 if self.log_odds else 1, "custom_pipelines": CUSTOM_PIPELINES}

    def check_windows(self) -> None:
        if self.piece_overlap >= self.piece_len:
            raise ValueError(
                f"`piece_overlap` is {self.piece_overlap}, but must be below `piece_len`, {self.piece_len}."
            )

    def check_tokenizer(self, tokenizer: PreTrainedTokenizerBase) -> None:
        """Refuse a tokenizer whose ids would pick other words' vectors."""
        too_many = max([tokenizer.vocab_size - 1, *tokenizer.added_tokens_decoder]) >= self.vocab_size
        if too_many or self.vocab_fingerprint not in (None, fingerprint(tokenizer)):
            raise ValueError(
                f"This tokenizer ({len(tokenizer):,} tokens) does not belong to this model ({self.vocab_size:,} word "
                "vectors): their words differ. Use the tokenizer that was saved with the model."
            )


def _unmet_requirement(name: str, kind: Any, value: Any) -> str | None:
    if name == "format_version":
        met = value in range(1, FORMAT_VERSION + 1)
        wanted = f"{FORMAT_VERSION} at most. Upgrade hf_mpcn to open a checkpoint from a newer release"
    elif name == "train_word_vectors":
        met, wanted = value in TRAINABLE_WORDS, f"one of {', '.join(TRAINABLE_WORDS)}"
    elif kind is float:
        met, wanted = type(value) in (int, float) and 0 <= value < 1, "a rate from 0 to below 1"
    elif not isinstance(value, kind):
        met, wanted = False, f"of type {getattr(kind, '__name__', kind)}"
    elif kind is not bool and isinstance(value, int):
        least = 0 if name == "piece_overlap" else 1
        met, wanted = type(value) is int and value >= least, f"a whole number, {least} or more"
    else:
        return None
    return None if met else wanted
