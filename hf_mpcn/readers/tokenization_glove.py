"""A fast tokenizer that splits English the way GloVe's corpus was split."""

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from transformers import PreTrainedTokenizerBase, PreTrainedTokenizerFast

from .pipeline_layout import LAYOUT_TOKENS, layout_steps
from .pipeline_tokens import plain_backend

if TYPE_CHECKING:  # transformers 5.2 copies only the files that this one names
    from .pipeline_edges import Edges  # noqa: F401
    from .pipeline_lookup import Lookup  # noqa: F401

SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
PAD_ID, UNKNOWN_ID, CLS_ID, SEP_ID = range(4)

_LETTER_OR_DIGIT = r"[\p{L}\p{M}\p{N}&&\P{Han}]"
_TOKEN = "|".join(
    [
        r"[a-zA-Z]++(?= )",  # most words; tried first for speed alone
        r"(?:[a-zA-Z]\.){2,}",  # u.s.
        r"[0-9]+(?:[.,:][0-9]+)+",  # 1,200.50 and 4:30
        r"[a-zA-Z]+(?=[nN]'[tT]\b)",  # the do of don't
        r"(?<=[\p{L}\p{N}.])(?:[nN]'[tT]|'(?:[sSdDmM]|re|ve|ll|RE|VE|LL))\b",  # clitics
        _LETTER_OR_DIGIT + "+",
        r"[^\s\p{Cc}\p{Cf}]\p{M}*",  # any other visible character
    ]
)


class GloveTokenizer(PreTrainedTokenizerFast):
    """One token a word and `[UNK]` for the rest, with pairs as `[CLS] question [SEP] passage [SEP]`.

    `from_glove` makes one with its reader, and `AutoTokenizer.from_pretrained` loads a checkpoint's. It is called like
    any fast tokenizer, and saved as a plain `tokenizer.json`.

    >>> GloveTokenizer.from_words(["do", "n't"]).tokenize("Don't go")
    ['do', "n't", '[UNK]']
    """

    # No `__init__`: transformers reloads a subclass that has one as an empty BPE.
    model_input_names = ["input_ids", "token_type_ids", "attention_mask"]  # noqa: RUF012

    @classmethod
    def from_words(cls, words: Sequence[str], word_pieces: bool = False, line_breaks: bool = False) -> Self:
        """Number distinct `words` after the special tokens. Text is lower-cased unless the words are cased.

        With `word_pieces`, text is split as BERT splits it, and unknown words are spelt from the `##` entries.
        With `line_breaks`, the last three tokens stand for a line break, a blank line and a gap inside a line.
        """
        tokens = [*SPECIAL_TOKENS, *words, *(LAYOUT_TOKENS if line_breaks else ())]
        vocab = {token: index for index, token in enumerate(tokens)}
        cased = sum(word != word.lower() for word in words) > len(words) / 100  # a stray <UNK> is not a case
        steps: list[normalizers.Normalizer] = [
            *(layout_steps() if line_breaks else ()),
            normalizers.NFC(),
            normalizers.Replace(Regex("[‘’]"), "'"),
            normalizers.Replace(Regex("[“”]"), '"'),
        ]
        if word_pieces:
            backend = Tokenizer(models.WordPiece(vocab, unk_token="[UNK]"))
            backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
            backend.decoder = decoders.WordPiece()
            steps.append(normalizers.BertNormalizer(lowercase=not cased))
        else:
            backend = Tokenizer(models.WordLevel(vocab, unk_token="[UNK]"))
            backend.pre_tokenizer = pre_tokenizers.Split(Regex(_TOKEN), behavior="removed", invert=True)
            if not cased:
                steps.append(normalizers.Lowercase())
        backend.normalizer = normalizers.Sequence(steps)
        backend.post_processor = processors.TemplateProcessing(
            single="[CLS] $A [SEP]",
            pair="[CLS] $A [SEP] $B:1 [SEP]:1",
            special_tokens=[("[CLS]", CLS_ID), ("[SEP]", SEP_ID)],
        )
        roles = dict(zip(("pad_token", "unk_token", "cls_token", "sep_token"), SPECIAL_TOKENS, strict=True))
        return cls(tokenizer_object=backend, split_special_tokens=True, **roles)

    @classmethod
    def convert_to_native_format(cls, trust_remote_code: bool = False, **kwargs: Any) -> Any:
        if not kwargs.get("tokenizer_file"):
            raise OSError(
                f"{kwargs.get('name_or_path')} has no tokenizer.json. Save the reader's tokenizer there too or, for a "
                "compact reader, which is saved without its vectors, run `hf-mpcn assemble`."
            )
        return super().convert_to_native_format(trust_remote_code, **kwargs)

    def _save_pretrained(self, *args: Any, **kwargs: Any) -> tuple[str, ...]:
        """Other runtimes would apply the last call's truncation, and read a literal "[SEP]" as the special token."""
        files = super()._save_pretrained(*args, **kwargs)
        plain_backend(self).save(next(str(file) for file in files if str(file).endswith("tokenizer.json")), False)
        return files


def has_line_breaks(tokenizer: PreTrainedTokenizerBase) -> bool:
    last = range(tokenizer.vocab_size)[-len(LAYOUT_TOKENS) :]
    return tuple(tokenizer.convert_ids_to_tokens(list(last))) == LAYOUT_TOKENS


def fingerprint(tokenizer: PreTrainedTokenizerBase) -> str:
    """A digest of some 500 evenly spaced tokens, the last among them: enough to tell vocabularies apart at once."""
    size = tokenizer.vocab_size  # without any tokens that were added later
    tokens = tokenizer.convert_ids_to_tokens(list(range(size - 1, -1, -max(1, size // 500))))
    return hashlib.sha256("\n".join(tokens).encode()).hexdigest()[:16]
