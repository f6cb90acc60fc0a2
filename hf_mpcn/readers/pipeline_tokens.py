"""From text to ids and character offsets, with any fast tokenizer and in bounded memory."""

import copy
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from tokenizers import normalizers

from .pipeline_edges import whole_characters

MAX_CHARACTERS = 20_000_000
# The tokenizer's own results take some 100 bytes a character, so it sees only this much text at a time.
CHUNK_CHARACTERS = 20_000
CALL_CHARACTERS = 400_000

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


def tokenize(backend: Any, texts: Sequence[str]) -> Iterator[tuple[np.ndarray, ...]]:
    """Each text's ids (tokens,) and offsets (tokens, 2)."""
    for text in texts:
        check_size(text, "A context")
    chunks = [list(_chunks(text)) for text in texts]
    encoded = encodings(backend, (text[chunk] for text, cut in zip(texts, chunks, strict=True) for chunk in cut))
    for cut in chunks:
        parts = []
        for chunk, encoding in zip(cut, encoded, strict=False):
            offsets = np.fromiter(chain.from_iterable(encoding.offsets), np.int32).reshape(-1, 2)
            parts.append((np.array(encoding.ids, np.int32), offsets + chunk.start))
        yield parts[0] if len(parts) == 1 else tuple(map(np.concatenate, zip(*parts, strict=True)))


def encodings(backend: Any, texts: Iterable[str]) -> Iterator[Any]:
    """The backend's own result for each text, without special tokens."""
    waiting: list[str] = []
    size = 0
    for text in texts:
        waiting.append(whole_characters(text))
        size += len(text)
        if size >= CALL_CHARACTERS:
            yield from backend.encode_batch(waiting, add_special_tokens=False)
            waiting, size = [], 0
    if len(waiting) == 1:  # spares waking the tokenizer's threads
        yield backend.encode(waiting[0], add_special_tokens=False)
    else:
        yield from backend.encode_batch(waiting, add_special_tokens=False)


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
