"""From text to model inputs: tokenize each passage once, cut it into windows, and pad windows into batches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from .model_traits import is_reader, longest_window, position_limit
from .pipeline_tokens import CHUNK_CHARACTERS, TextEncoder, composing_backend

MAX_QUESTION_LEN = 512  # tokens that our readers take of a question
BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[ \t]*\r(?!\n)|\u2029")


@dataclass(slots=True)
class Window:
    """One model input: a run of a passage's tokens, framed by the question and the special tokens."""

    head: np.ndarray  # (2, tokens): ids and token types before the passage
    tokens: np.ndarray  # ids of passage tokens `first` to `first + len(tokens)`
    tail: np.ndarray  # (2, tokens): ids and token types after the passage
    first: int
    no_answer: int  # the position that scores "no answer", counted from the end when negative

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
    offsets: np.ndarray  # (tokens, 2): each token's characters, end exclusive, perhaps with whitespace
    windows: list[Window]
    paragraphs: Sequence[int] = ()  # the first token after each blank line, or the one that stands for it
    breaks: Sequence[int] = ()  # the tokens that follow text which was left out; no answer runs into one


class WindowEncoder:
    """Turns text into the windows that one model reads. Threads can share it, and it never changes `tokenizer`."""

    def __init__(self, config: Any, tokenizer: Any) -> None:
        reader = is_reader(config)
        self.backend = composing_backend(tokenizer)
        # Our readers limit a window's passage tokens, and other models its whole length.
        self.piece_len: int = config.piece_len if reader else 0
        self.max_seq_len = None if reader else min(384, tokenizer.model_max_length, position_limit(config))
        self.longest_window = longest_window(config)
        self.overlap: int = config.piece_overlap if reader else 128
        self.pad_id: int = tokenizer.pad_token_id or 0
        self.unknown = [] if tokenizer.unk_token_id is None else [tokenizer.unk_token_id]
        self.uses_types = reader or "token_type_ids" in tokenizer.model_input_names
        # transformers trains the models that pad on the left, such as XLNet, with the passage first.
        self.question_first = reader or tokenizer.padding_side == "right"
        self.specials, types = _pair_template(self.backend)
        self.texts = TextEncoder(self.backend, try_ascii=reader)
        self.question_type, self.passage_type = types if self.question_first else types[::-1]
        before, _, after = (special[0].tolist() for special in self.specials)
        places = {token: place for place, token in reversed([*chain(enumerate(before), enumerate(after, -len(after)))])}
        # Where transformers' run_qa.py teaches a model to point when there is no answer.
        self.no_answer = places.get(tokenizer.cls_token_id, places.get(getattr(tokenizer, "bos_token_id", None), 0))

    def encode(
        self,
        questions: Sequence[str],
        contexts: Sequence[str],
        max_seq_len: int | None = None,
        doc_stride: int | None = None,
        max_question_len: int | None = None,
        keep_start: bool = False,
    ) -> list[Example]:
        """One example a pair, in order. Examples on the same passage share its arrays.

        A question that is too long keeps its end, where people put what they ask, unless `keep_start` is set.
        """
        distinct = list(dict.fromkeys(contexts))
        passages = {
            context: (ids, offsets, _paragraphs(context, offsets))
            for context, (ids, offsets) in zip(distinct, self.texts.tokenize(distinct), strict=True)
        }
        max_seq_len = max_seq_len or self.max_seq_len
        asked = self.texts.ids([_cut(question, CHUNK_CHARACTERS, keep_start) for question in questions])
        examples = []
        for question, context in zip(asked, contexts, strict=True):
            ids, offsets, paragraphs = passages[context]
            limit = max_question_len or self._question_room(len(ids), max_seq_len, doc_stride)
            question_ids = _cut(question, limit, keep_start) or self.unknown
            examples.append(
                Example(context, offsets, self.windows(question_ids, ids, max_seq_len, doc_stride), paragraphs)
            )
        return examples

    def collate(self, windows: Sequence[Window]) -> dict[str, np.ndarray]:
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
        inputs = {"input_ids": batch[0], "attention_mask": batch[2]}
        if self.uses_types:
            inputs["token_type_ids"] = batch[1]
        return inputs

    def windows(
        self, question: list[int], passage: np.ndarray, max_seq_len: int | None, overlap: int | None
    ) -> list[Window]:
        """Overlapping runs of a passage's ids that cover it, each framed with the question's."""
        before, between, after = self.specials
        asked = np.array([question, [self.question_type] * len(question)], np.int32)
        if self.question_first:
            head, tail = np.concatenate([before, asked, between], axis=1), after
        else:
            head, tail = before, np.concatenate([between, asked, after], axis=1)
        room = max_seq_len - head.shape[1] - tail.shape[1] if max_seq_len else self.piece_len
        if (longest := max(min(room, len(passage)), len(question))) > self.longest_window:
            raise ValueError(
                f"A window would hold {longest:,} tokens of one text, over this model's limit of "
                f"{self.longest_window:,}. Lower max_seq_len or max_question_len: a longer context is still read whole."
            )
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

    def _question_room(self, passage_len: int, max_seq_len: int | None, overlap: int | None) -> int:
        """What the passage leaves of a window, but at least half of the part that windows do not share."""
        if not max_seq_len:
            return MAX_QUESTION_LEN
        room = max_seq_len - sum(special.shape[1] for special in self.specials)
        fair = max((room - (overlap or 0)) // 2, min(64, room - (overlap or 0) - 1))
        return min(max(room - passage_len, fair, 1), MAX_QUESTION_LEN)


def batches_by_length(
    lengths: Sequence[int], token_budget: int, max_rows: int | None = None, pad: bool = True
) -> list[list[int]]:
    """Indexes of `lengths`, longest first, in batches that fit the budget when padded. A longer row stands alone."""
    batches: list[list[int]] = []
    width = padding = 0
    most_padding = token_budget // 8 if pad else 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        padding += width - lengths[index]
        rows = len(batches[-1]) if batches else 0
        if not rows or rows == max_rows or (rows + 1) * width > token_budget or padding > most_padding:
            batches.append([])
            width, padding = lengths[index], 0
        batches[-1].append(index)
    return batches


def _pair_template(backend: Any) -> tuple[list[np.ndarray], list[int]]:
    """The (2, tokens) ids and types before, between and after the two texts of a pair, and each text's type."""
    pair = backend.encode("a the 1 .", "a the 1 .")
    tokens = np.array([pair.ids, pair.type_ids], np.int32)
    first, second = ([place for place, text in enumerate(pair.sequence_ids) if text == side] for side in (0, 1))
    specials = [tokens[:, : first[0]], tokens[:, first[-1] + 1 : second[0]], tokens[:, second[-1] + 1 :]]
    return specials, [pair.type_ids[first[0]], pair.type_ids[second[0]]]


def _paragraphs(context: str, offsets: np.ndarray) -> Sequence[int]:
    gaps = [found.start() for found in BLANK_LINE.finditer(context)]
    return offsets[:, 1].searchsorted(gaps, "right").tolist() if gaps else ()


def _cut(question: Any, limit: int, keep_start: bool) -> Any:
    return question[:limit] if keep_start else question[-limit:]
