"""The settings that both readers share.

This file and the code beside it are from hf_mpcn, under the Apache License 2.0:
https://www.apache.org/licenses/LICENSE-2.0
"""

import difflib
import inspect
import shutil
from pathlib import Path
from typing import Any, Self

import numpy as np
from transformers import PreTrainedConfig, PreTrainedTokenizerBase

from .tokenization_glove import PAD_ID, fingerprint, has_line_breaks

# The format that a config needs once it sets a field, which a release that knows only older formats would ignore.
FIELD_FORMATS = {"log_odds": 2, "line_breaks": 3, "feed_forward_size": 3, "decoder_self_attention": 3}
FORMAT_VERSION = max(FIELD_FORMATS.values())
CUSTOM_PIPELINES = {
    "question-answering": {
        "impl": "question_answering.QuestionAnsweringPipeline",
        "pt": ["AutoModelForQuestionAnswering"],
        "type": "text",
    }
}
TRAINABLE_WORDS = ("none", "unknown", "all")
CODE_LICENSE = Path(__file__).with_name("LICENSE-CODE")
# What a config may be given besides our fields and the attributes of a `PreTrainedConfig`.
_EXTRAS = {"attn_implementation", "auto_map", "credits", "custom_pipelines", "pad_token_id", "use_cache"}


class ReaderConfig(PreTrainedConfig):
    """The fields of both `MPCNConfig` and `MatchLSTMConfig`. Every default is the papers' choice.

    A value is checked whenever it is set, by `from_pretrained` too. An impossible one, or a name that is no field of
    the architecture, is a `ValueError`.

    Args:
        line_breaks: Line breaks, blank lines and gaps inside a line are tokens. It is fixed once there is a vocabulary.
        vocab_size, embedding_size, vocab_fingerprint: The table of word vectors. `from_glove` fills these in.
        hidden_size: The width of each LSTM direction.
        train_word_vectors: "none"; "unknown", for the one vector of all unknown words; or "all".
        exact_match: Flag each word that the other text holds too.
        soft_match: Tell each word how like the other text's words it is, and how rare an exact match is.
        aligned_question: Give each word an attention summary of the other text's word vectors.
        bidirectional_encoder: The first LSTM reads both ways.
        share_encoder: One encoder for question and passage.
        skip_connections: Later layers also see the states that earlier layers made.
        self_attention: Add a last layer in which the passage attends to itself.
        bottleneck: Each BiLSTM after the encoder reads its inputs through a narrow linear layer.
        no_answer: Score [CLS] as "the passage holds no answer".
        log_odds: Subtract the no-answer logits from every position, so that windows compare. Needs `no_answer`.
        dropout: The rate on the word vectors and on the states that the answer is picked from.
        inner_dropout: The rate between the other layers.
        locked_dropout: One dropout mask for all positions of a row.
        word_dropout: The share of words that training sees as unknown.
        max_answer_len: The longest answer, in tokens. None is no cap.
        answers_span_paragraphs: An answer may hold a blank line.
        piece_len, piece_overlap: A longer passage is read in windows of `piece_len` tokens, which overlap by so many.
    """

    format_version: int = FORMAT_VERSION
    line_breaks: bool = False  # before `vocab_fingerprint`, which fixes it
    vocab_size: int = 400_004
    embedding_size: int = 100
    vocab_fingerprint: str | None = None
    hidden_size: int = 70
    train_word_vectors: str = "none"
    exact_match: bool = False
    soft_match: bool = False
    aligned_question: bool = False
    bidirectional_encoder: bool = False
    share_encoder: bool = True
    skip_connections: bool = False
    self_attention: bool = False
    bottleneck: bool = False
    no_answer: bool = False
    log_odds: bool = False
    dropout: float = 0.0
    inner_dropout: float = 0.0
    locked_dropout: bool = False
    word_dropout: float = 0.0
    max_answer_len: int | None = None
    answers_span_paragraphs: bool = False
    piece_len: int = 2048
    piece_overlap: int = 128

    def __init__(self, **kwargs: Any) -> None:
        fields = self.field_types()
        self.format_version = kwargs.get("format_version", FORMAT_VERSION)  # first: a newer format has other fields
        saved = "model_type" in kwargs  # whatever others added to a saved config, it still opens
        if saved:
            kwargs = {name: value for name, value in kwargs.items() if not self._is_foreign(name)}
            kwargs["log_odds"] = kwargs.get("no_answer", False) and kwargs.get("log_odds", False)
        standard = PreTrainedConfig()
        for name in sorted(kwargs.keys() - fields.keys() - _EXTRAS):
            if not hasattr(standard, name) and (not saved or self._is_misspelt(name)):
                raise self._no_such_field(name)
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
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        """Check the overrides that `from_pretrained` is given. Its other keywords are not the config's to judge."""
        for name in kwargs:
            if cls._is_foreign(name) or cls._is_misspelt(name):
                raise cls._no_such_field(name)
        in_order = sorted(kwargs.items(), key=lambda item: item[0] in ("log_odds", "line_breaks"))  # depend on others
        return super().from_dict(config_dict, **dict(in_order))

    def with_fields(self, **changes: Any) -> Self:
        """A copy with some of this architecture's fields changed. Any other name is refused."""
        if unknown := sorted(changes.keys() - self.field_types().keys()):
            raise self._no_such_field(unknown[0])
        config = self.from_dict(self.to_dict(), **changes)
        config.check_windows()
        return config

    @classmethod
    def field_types(cls) -> dict[str, Any]:
        """Our own fields, with their types."""
        ours = [base for base in reversed(cls.__mro__) if issubclass(base, ReaderConfig)]
        return {name: kind for base in ours for name, kind in inspect.get_annotations(base).items()}

    @classmethod
    def _is_foreign(cls, name: str) -> bool:
        """Whether this is a field of another architecture only."""
        return not hasattr(cls, name) and any(hasattr(other, name) for other in ReaderConfig.__subclasses__())

    @classmethod
    def _is_misspelt(cls, name: str) -> bool:
        return not hasattr(cls, name) and bool(difflib.get_close_matches(name, cls.field_types(), cutoff=0.8))

    @classmethod
    def _no_such_field(cls, name: str) -> ValueError:
        nearest = difflib.get_close_matches(name, cls.field_types(), cutoff=0)[0]
        hint = "It belongs to another architecture." if cls._is_foreign(name) else f"Did you mean `{nearest}`?"
        return ValueError(f"{cls.__name__} has no field `{name}`. {hint}")

    def __setattr__(self, name: str, value: Any) -> None:
        value = value.item() if isinstance(value, np.generic) else value
        if self._is_foreign(name):
            raise self._no_such_field(name)
        if (kind := self.field_types().get(name)) and (wanted := _unmet_requirement(name, kind, value)):
            raise ValueError(f"{type(self).__name__}: `{name}` is {value!r}, but must be {wanted}.")
        if name == "log_odds" and value and not self.no_answer:
            raise ValueError("`log_odds` subtracts the no-answer logits, so it needs `no_answer`. Set that first.")
        if name == "line_breaks" and value != self.line_breaks and self.vocab_fingerprint is not None:
            raise ValueError(
                f"`line_breaks` cannot be switched {'on' if value else 'off'} in a reader that has its vocabulary: it "
                "changes the tokenizer and the word vectors. `hf_mpcn.glove.add_line_breaks` makes a copy with it."
            )
        super().__setattr__(name, value)

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        """Save as usual, with the licence of the code that goes along."""
        if CODE_LICENSE.exists():  # transformers leaves it behind when it loads a checkpoint's own code
            Path(save_directory).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(CODE_LICENSE, Path(save_directory, CODE_LICENSE.name))
        super().save_pretrained(save_directory, *args, **kwargs)

    def to_dict(self) -> dict[str, Any]:
        changed = [name for name in FIELD_FORMATS if getattr(self, name, None) != getattr(type(self), name, None)]
        oldest_format = max((FIELD_FORMATS[name] for name in changed), default=1)
        return {**super().to_dict(), "format_version": oldest_format, "custom_pipelines": CUSTOM_PIPELINES}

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
        if self.line_breaks != has_line_breaks(tokenizer):
            raise ValueError(
                f"`line_breaks` is {self.line_breaks} in this config, but its tokenizer was built with the opposite. "
                "It cannot be switched in a trained reader: set it back in config.json."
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
