"""From text to ids and character offsets, with any fast tokenizer and in bounded memory."""

import copy
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, tee
from operator import not_
from typing import Any

import numpy as np
from tokenizers import models, normalizers, pre_tokenizers

from .pipeline_edges import whole_characters
from .pipeline_layout import Layout
from .pipeline_lookup import Lookup, Tokens, interleave

MAX_CHARACTERS = 20_000_000
# The tokenizer's own results take some 100 bytes a character, so it sees only this much text at a time.
CHUNK_CHARACTERS = 20_000
CALL_CHARACTERS = 400_000
LOOKUP_CHARACTERS = 200  # in a shorter text, a `Lookup` costs more than it saves

_PLAIN = "".join(map(chr, range(33, 127)))
_CONTROL = re.compile(r"[^ -~\t\n\r]")
_BEFORE_SPACE = re.compile(r"(?<=\S) ")
_BEFORE_BREAK = re.compile(r"(?<=\S)[\t\n\r]")


def check_size(text: str, name: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"{name} has {len(text):,} characters, over the limit of {MAX_CHARACTERS:,}. Split it.")


def plain_backend(tokenizer: Any) -> Any:
    """The tokenizer's Rust core without the truncation and padding that any other caller may set on it."""
    shared = getattr(tokenizer, "backend_tokenizer", None)
    if shared is None:
        raise ValueError(
            f"Question answering needs character offsets, which {type(tokenizer).__name__} does not give. "
            "Pass a tokenizer that is loaded from a tokenizer.json."
        )
    if any(not token.special for token in shared.get_added_tokens_decoder().values()):
        backend = copy.deepcopy(shared)
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True  # a literal "[SEP]" is plain text
        return backend
    backend = type(shared)(shared.model)  # shares the vocabulary, which is slow to copy
    for part in ("normalizer", "pre_tokenizer", "post_processor"):
        if getattr(shared, part) is not None:
            setattr(backend, part, getattr(shared, part))
    return backend


def composing_backend(tokenizer: Any) -> Any:
    """`plain_backend`, but it composes accents first, so that text reads the same in either normal form."""
    backend = plain_backend(tokenizer)
    backend.normalizer = normalizers.Sequence([normalizers.NFC(), *filter(None, [backend.normalizer])])
    return backend


class TextEncoder:
    """Tokenizes single texts, without special tokens. `backend` becomes its own.

    Normalizing is 40% of the work. With `try_ascii`, plain ASCII skips it if all that it does there is to lower-case.
    If such a tokenizer splits as BERT does, it is given only the words that are not whole in its vocabulary.
    """

    def __init__(self, backend: Any, try_ascii: bool = False) -> None:
        backend.post_processor = None  # it also trims offsets, and in some tokenizers cuts a letter off each word
        self.backend, self.layout = backend, Layout.take_over(backend)
        self.lower_case = self.word_pieces = None
        if try_ascii and not backend.get_added_tokens_decoder():
            bare = type(backend)(backend.model)
            bare.pre_tokenizer = backend.pre_tokenizer
            probe = f" The  DOG's\r\n\n\t{' '.join(_PLAIN)} {_PLAIN} "
            full, short = backend.encode(probe), bare.encode(probe.lower())
            normal = backend.normalizer.normalize_str(probe)  # the ids hide its case if none of it is in the vocabulary
            if (full.ids, full.offsets, normal.split()) == (short.ids, short.offsets, probe.lower().split()):
                self.lower_case = bare
                if isinstance(bare.pre_tokenizer, pre_tokenizers.BertPreTokenizer):
                    self.word_pieces = bare.model if isinstance(bare.model, models.WordPiece) else None

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.backend.encode_special_tokens = True  # a tokenizer's pickle leaves it out

    def tokenize(self, texts: Sequence[str]) -> Iterator[Tokens]:
        """Each text's ids (tokens,) and offsets (tokens, 2)."""
        for text in texts:
            check_size(text, "A context")
        chunks = [list(_chunks(text)) for text in texts]
        words = self._words(text[chunk] for text, cut in zip(texts, chunks, strict=True) for chunk in cut)
        for text, cut in zip(texts, chunks, strict=True):
            parts = [(ids, offsets + chunk.start) for chunk, (ids, offsets) in zip(cut, words, strict=False)]
            tokens: Any = parts[0] if len(parts) == 1 else tuple(map(np.concatenate, zip(*parts, strict=True)))
            layout = self.layout and self.layout.tokens(text)
            yield interleave(tokens, layout) if layout else tokens

    def ids(self, texts: Sequence[str]) -> Iterator[list[int]]:
        """The ids alone of short texts, such as questions."""
        for text, encoding in zip(texts, self._encodings(map(self._for_words, texts)), strict=True):
            yield next(self.tokenize([text]))[0].tolist() if self.layout and self.layout.tokens(text) else encoding.ids

    def _for_words(self, text: str) -> str:
        return self.layout.for_words(text) if self.layout else text

    def _words(self, texts: Iterable[str]) -> Iterator[Tokens]:
        """All tokens but the layout's."""
        lookups, others = tee(
            Lookup(text, self.word_pieces) if self.word_pieces and len(text) >= LOOKUP_CHARACTERS else text
            for text in map(self._for_words, texts)
        )
        encoded = self._encodings(each if isinstance(each, str) else each.rest for each in others)
        for encoding, lookup in zip(encoded, lookups, strict=True):
            offsets = np.fromiter(chain.from_iterable(encoding.offsets), np.int32).reshape(-1, 2)
            ids = np.array(encoding.ids, np.int32)
            yield (ids, offsets) if isinstance(lookup, str) else lookup.tokens(ids, offsets)

    def _encodings(self, texts: Iterable[str]) -> Iterator[Any]:
        """The backend's own result for each text."""
        waiting: list[str] = []
        size = 0
        for text in texts:
            waiting.append(text)
            size += len(text)
            if size >= CALL_CHARACTERS:
                yield from self._encode(waiting)
                waiting, size = [], 0
        yield from self._encode(waiting)

    def _encode(self, texts: list[str]) -> Iterator[Any]:
        plain = [self.lower_case is not None and text.isascii() and not _CONTROL.search(text) for text in texts]
        short = _encode(self.lower_case, [text.lower() for text in compress(texts, plain)])
        full = _encode(self.backend, [whole_characters(text) for text in compress(texts, map(not_, plain))])
        return (next(short if is_plain else full) for is_plain in plain)


def _encode(backend: Any, texts: list[str]) -> Iterator[Any]:
    if len(texts) <= 1:  # spares waking the tokenizer's threads
        return (backend.encode(text) for text in texts)
    return iter(backend.encode_batch(texts))


def _chunks(text: str) -> Iterator[slice]:
    """Cut where whitespace begins, which changes no token. Only a long run without any is cut in the middle."""
    start = 0
    while len(text) - start > 2 * CHUNK_CHARACTERS:
        low, high = start + CHUNK_CHARACTERS, start + 2 * CHUNK_CHARACTERS
        gap = _BEFORE_SPACE.search(text, low, high) or _BEFORE_BREAK.search(text, low, high)
        end = gap.start() if gap else high
        yield slice(start, end)
        start = end
    yield slice(start, len(text))
