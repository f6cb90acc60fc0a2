"""From text to model inputs: tokenize each passage once, cut it into windows, and pad windows into batches."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import torch

from .tokenization_glove import plain_backend

MAX_CHARACTERS = 20_000_000
# The tokenizer's own results take some 100 bytes a character, so it sees only this much text at a time.
CHUNK_CHARACTERS = 20_000
CALL_CHARACTERS = 400_000

_SURROGATES = re.compile("[\ud800-\udfff]")
_BEFORE_SPACE = re.compile(r"(?<=\S) ")
_BEFORE_BREAK = re.compile(r"(?<=\S)[\t\n\r]")


@dataclass(slots=True)
class Window:
    """One model input: a run of a passage's tokens, framed by the question and the special tokens."""

    head: np.ndarray  # (2, tokens): ids and token types before the passage
    tokens: np.ndarray  # ids of passage tokens `first` to `first + len(tokens)`
    tail: np.ndarray  # (2, tokens): ids and token types after the passage
    first: int
    no_answer: int | None  # position of [CLS], counted from the end when negative

    @property
    def position(self) -> int:
        """Where the passage starts in this window."""
        return self.head.shape[1]

    def __len__(self) -> int:
        return self.head.shape[1] + len(self.tokens) + self.tail.shape[1]


@dataclass(slots=True)
class Example:
    """A question on a passage. A passage in which the tokenizer finds no token has no windows."""

    context: str
    offsets: np.ndarray  # (tokens, 2): each token's characters, end exclusive
    words: np.ndarray  # (tokens,): each token's word number, never falling
    windows: list[Window]


class WindowEncoder:
    """Turns text into the windows that one model reads. Threads can share it, and it never changes `tokenizer`."""

    def __init__(self, config: Any, tokenizer: Any) -> None:
        reads_pieces = hasattr(config, "piece_len")
        self.backend = plain_backend(tokenizer)
        # Our readers limit a window's passage tokens, and other models its whole length.
        self.piece_len: int = config.piece_len if reads_pieces else 0
        self.max_seq_len = None if reads_pieces else min(384, tokenizer.model_max_length, position_limit(config))
        self.overlap: int = config.piece_overlap if reads_pieces else 128
        self.pad_id: int = tokenizer.pad_token_id or 0
        self.unknown = [] if tokenizer.unk_token_id is None else [tokenizer.unk_token_id]
        self.uses_types = reads_pieces or "token_type_ids" in tokenizer.model_input_names
        # transformers trains the models that pad on the left, such as XLNet, with the passage first.
        self.question_first = reads_pieces or tokenizer.padding_side == "right"
        self.specials, types = _pair_template(self.backend)
        self.question_type, self.passage_type = types if self.question_first else types[::-1]
        before, _, after = (special[0].tolist() for special in self.specials)
        positions = dict(chain(enumerate(after, -len(after)), enumerate(before)))
        self.no_answer = next((place for place, token in positions.items() if token == tokenizer.cls_token_id), None)

    def encode(
        self,
        questions: Sequence[str],
        contexts: Sequence[str],
        max_seq_len: int | None = None,
        doc_stride: int | None = None,
        max_question_len: int = 64,
    ) -> list[Example]:
        """One example a pair, in order. Examples on the same passage share its arrays."""
        distinct = list(dict.fromkeys(contexts))
        passages = dict(zip(distinct, _tokenize(self.backend, distinct), strict=True))
        asked = _encodings(self.backend, (question[:CHUNK_CHARACTERS] for question in questions))
        examples = []
        for question, context in zip(asked, contexts, strict=True):
            ids, offsets, words = passages[context]
            question_ids = question.ids[:max_question_len] or self.unknown
            windows = self._windows(question_ids, ids, max_seq_len or self.max_seq_len, doc_stride)
            examples.append(Example(context, offsets, words, windows))
        return examples

    def collate(self, windows: Sequence[Window]) -> dict[str, torch.Tensor]:
        """The model's keyword arguments, each (windows, longest), padded on the right."""
        batch = np.zeros((3, len(windows), max(map(len, windows))), np.int64)  # ids, types, mask
        batch[0] = self.pad_id
        for row, window in enumerate(windows):
            start, end, length = window.position, window.position + len(window.tokens), len(window)
            batch[:2, row, :start] = window.head
            batch[0, row, start:end] = window.tokens
            batch[1, row, start:end] = self.passage_type
            batch[:2, row, end:length] = window.tail
            batch[2, row, :length] = 1
        inputs = {"input_ids": torch.from_numpy(batch[0]), "attention_mask": torch.from_numpy(batch[2])}
        if self.uses_types:
            inputs["token_type_ids"] = torch.from_numpy(batch[1])
        return inputs

    def _windows(
        self, question: list[int], passage: np.ndarray, max_seq_len: int | None, overlap: int | None
    ) -> list[Window]:
        before, between, after = self.specials
        asked = np.array([question, [self.question_type] * len(question)], np.int32)
        if self.question_first:
            head, tail = np.concatenate([before, asked, between], axis=1), after
        else:
            head, tail = before, np.concatenate([between, asked, after], axis=1)
        room = max_seq_len - head.shape[1] - tail.shape[1] if max_seq_len else self.piece_len
        if len(passage) <= room:
            return [Window(head, passage, tail, 0, self.no_answer)] if len(passage) else []
        if overlap is None:
            overlap = min(self.overlap, room // 2) if max_seq_len else self.overlap
        if not 0 <= overlap < room:
            raise ValueError(
                f"A window has room for {max(room, 0)} passage tokens beside a question of {len(question)}, and "
                f"needs more than the {max(overlap, 0)} that it shares with the next. "
                "Raise max_seq_len, or lower doc_stride or max_question_len."
            )
        firsts = range(0, len(passage) - overlap, room - overlap)
        return [Window(head, passage[first : first + room], tail, first, self.no_answer) for first in firsts]


def batches_by_length(lengths: Sequence[int], token_budget: int, max_rows: int | None = None) -> list[list[int]]:
    """Indexes of `lengths`, longest first, in batches that fit the budget when padded. A longer row stands alone."""
    batches: list[list[int]] = []
    width = padding = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        padding += width - lengths[index]
        rows = len(batches[-1]) if batches else 0
        if not rows or rows == max_rows or (rows + 1) * width > token_budget or padding > token_budget // 8:
            batches.append([])
            width, padding = lengths[index], 0
        batches[-1].append(index)
    return batches


def check_size(text: str, name: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"{name} has {len(text):,} characters, over the limit of {MAX_CHARACTERS:,}. Split it.")


def position_limit(config: Any) -> int:
    """The longest input that a model's position table is sure to cover. RoBERTa reserves two of its rows."""
    positions = getattr(config, "max_position_embeddings", None) or 0
    return positions - 2 if positions > 0 else sys.maxsize


def _pair_template(backend: Any) -> tuple[list[np.ndarray], list[int]]:
    """The (2, tokens) ids and types before, between and after the two texts of a pair, and each text's type."""
    pair = backend.encode("a the 1 .", "a the 1 .")
    tokens = np.array([pair.ids, pair.type_ids], np.int32)
    first, second = ([place for place, text in enumerate(pair.sequence_ids) if text == side] for side in (0, 1))
    specials = [tokens[:, : first[0]], tokens[:, first[-1] + 1 : second[0]], tokens[:, second[-1] + 1 :]]
    return specials, [pair.type_ids[first[0]], pair.type_ids[second[0]]]


def _tokenize(backend: Any, texts: Sequence[str]) -> Iterator[tuple[np.ndarray, ...]]:
    """Each text's ids (tokens,), offsets (tokens, 2) and word numbers (tokens,)."""
    for text in texts:
        check_size(text, "A context")
    chunks = [list(_chunks(text)) for text in texts]
    encodings = _encodings(backend, (text[chunk] for text, cut in zip(texts, chunks, strict=True) for chunk in cut))
    for cut in chunks:
        parts, words_before = [], 0
        for chunk, encoding in zip(cut, encodings, strict=False):
            offsets = np.fromiter(chain.from_iterable(encoding.offsets), np.int32).reshape(-1, 2)
            words = np.array(encoding.word_ids, np.int32) + words_before
            words_before = int(words[-1]) + 1 if len(words) else words_before
            parts.append((np.array(encoding.ids, np.int32), offsets + chunk.start, words))
        yield parts[0] if len(parts) == 1 else tuple(map(np.concatenate, zip(*parts, strict=True)))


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


def _encodings(backend: Any, texts: Iterable[str]) -> Iterator[Any]:
    waiting: list[str] = []
    size = 0
    for text in texts:
        # Rust refuses lone surrogates. One character for one keeps the offsets.
        waiting.append(text if text.isascii() else _SURROGATES.sub("\ufffd", text))
        size += len(text)
        if size >= CALL_CHARACTERS:
            yield from backend.encode_batch(waiting, add_special_tokens=False)
            waiting, size = [], 0
    if len(waiting) == 1:  # spares waking the tokenizer's threads
        yield backend.encode(waiting[0], add_special_tokens=False)
    else:
        yield from backend.encode_batch(waiting, add_special_tokens=False)
