"""Most of an English text is whole entries of a lower-case WordPiece vocabulary, and needs only to be looked up."""

import string
from typing import Any

import numpy as np

Tokens = tuple[np.ndarray, np.ndarray]  # ids (tokens,) and offsets (tokens, 2)

_SPACES = " \t\n\r"
_SPACE, _LETTER, _MARK = range(3)
_KNOWN = _SPACES + string.ascii_letters + string.digits + string.punctuation
# By code point. Controls, and all from 127 on, count as a letter that no entry holds.
_FOLDED = np.array([ord(char.lower()) if char in _KNOWN else 0 for char in map(chr, range(128))], np.uint8)
_KINDS = np.full(128, _LETTER, np.uint8)
_KINDS[list(_SPACES.encode())], _KINDS[list(string.punctuation.encode())] = _SPACE, _MARK
_ALL_BUT_MARKS = bytes(np.flatnonzero(_KINDS != _MARK).tolist())


class Lookup:
    """Splits a text at ASCII whitespace and punctuation, as BERT does. `rest` holds the words that `model` lacks."""

    def __init__(self, text: str, model: Any) -> None:
        codes = np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.int32)
        kinds, folded = _KINDS.take(codes, mode="clip"), _FOLDED.take(codes, mode="clip").tobytes()
        before, after = kinds[:-1], kinds[1:]
        cuts = (before & after) != _LETTER
        offsets = np.array([np.logical_and(cuts, side).nonzero()[0] for side in (after, before)], np.int32).T
        spaced = folded.decode()
        for mark in set(folded.translate(None, _ALL_BUT_MARKS).decode()):
            spaced = spaced.replace(mark, f" {mark} ")
        ids = np.array([-1 if id_ is None else id_ for id_ in map(model.token_to_id, spaced.split())], np.int32)
        known = ids >= 0
        self._known, self._others = (ids[known], offsets.compress(known, 0)), offsets.compress(~known, 0)
        self.rest = "".join([f" {text[start:end]}" for start, end in self._others.tolist()])

    def tokens(self, ids: np.ndarray, offsets: np.ndarray) -> Tokens:
        """All of the text's tokens, given those of `rest`."""
        starts, ends = self._others.T
        ends_in_rest = (ends - starts + 1).cumsum(dtype=np.int32)
        shifts = (ends - ends_in_rest)[ends_in_rest.searchsorted(offsets[:, 1])]
        return interleave(self._known, (ids, offsets + shifts[:, None]))


def interleave(first: Tokens, second: Tokens) -> Tokens:
    """Two sets of one text's tokens, in the text's order."""
    ids, offsets = map(np.concatenate, zip(first, second, strict=True))
    order = offsets[:, 1].argsort(kind="stable")
    return ids[order], offsets.take(order, 0)
