"""The three tokens by which a reader with `line_breaks` sees a page's layout.

Each stands for a whole run of whitespace between two other characters, and its offsets are those of the run's last one.
"""

import re
from typing import Any

import numpy as np
from tokenizers import Regex, normalizers

from .pipeline_lookup import Tokens

LAYOUT_TOKENS = LINE, PARAGRAPH, GAP = ("␊", "␌", "␉")
_STAND_IN = "␦"  # for one of those in a text; like them, it is a symbol that vocabularies lack

# Python and tokenizers both read these patterns. They differ on `\s`, and so it is spelt out.
_BLANKS = r" \t\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000"
_FEEDS = r"\n\v\u0085\u2028"
_SPACES = rf"{_BLANKS}{_FEEDS}\r\f\u2029"
# How a run begins, for each token. The first that fits counts. CR CR LF is a CRLF that was converted twice.
_BEGINNINGS = {
    PARAGRAPH: (
        rf"[{_BLANKS}\r]*+(?:[{_FEEDS}][{_BLANKS}\r]*+[{_FEEDS}]|[{_FEEDS}]?[{_BLANKS}\r]*+[\f\u2029])"
        rf"|[{_BLANKS}]*+\r[{_BLANKS}]*+\r[{_BLANKS}\r]*+(?![{_FEEDS}])"
    ),
    LINE: rf"[{_BLANKS}]*+[{_FEEDS}\r]",
    GAP: rf"\t|[{_BLANKS}][{_BLANKS}]",
}
_RUN = re.compile(f"[{_SPACES}](?:[{_SPACES}]++|(?<! ))")  # all but a lone space
_BEGINNING = re.compile("|".join(f"({beginning})" for beginning in _BEGINNINGS.values()))
_FOR_WORDS = dict.fromkeys(LAYOUT_TOKENS, _STAND_IN) | dict.fromkeys("\v\f\x85", " ")  # BERT would delete these


def layout_steps() -> list[normalizers.Normalizer]:
    """What a normalizer does first. A match starts only where a run does, which keeps it linear in the run's length."""
    return [
        normalizers.Replace(Regex(f"[{''.join(LAYOUT_TOKENS)}]"), _STAND_IN),
        *(
            normalizers.Replace(Regex(f"(?<=[^{_SPACES}])(?={beginning})[{_SPACES}]++(?=[^{_SPACES}])"), f" {token} ")
            for token, beginning in _BEGINNINGS.items()
        ),
    ]


class Layout:
    """Finds the tokens that `layout_steps` would, in a fraction of the time, and in a text of any length."""

    def __init__(self, ids: list[int]) -> None:
        self.ids = ids  # in the order of `_BEGINNINGS`

    @classmethod
    def take_over(cls, backend: Any) -> "Layout | None":
        """If a tokenizer has the steps, take them out of it."""
        ids = [backend.token_to_id(token) for token in _BEGINNINGS]
        if None in ids or not isinstance(backend.normalizer, normalizers.Sequence):
            return None
        ours = {step.__getstate__() for step in layout_steps()}
        steps: list[Any] = list(backend.normalizer)  # type: ignore[call-overload]
        others = [step for step in steps if step.__getstate__() not in ours]
        if len(steps) - len(others) != len(ours):
            return None
        backend.normalizer = normalizers.Sequence(others)
        return cls(ids)

    @staticmethod
    def for_words(text: str) -> str:
        """What the tokenizer must be given, without the steps, to find the other tokens."""
        for old, new in _FOR_WORDS.items():
            text = text.replace(old, new)
        return text

    def tokens(self, text: str) -> Tokens | None:
        if text.isprintable() and "  " not in text:
            return None
        found = [
            (self.ids[kind.lastindex - 1], end - 1, end)  # type: ignore[operator]
            for start, end in map(re.Match.span, _RUN.finditer(text))
            if start > 0 and end < len(text) and (kind := _BEGINNING.match(text, start))
        ]
        if not found:
            return None
        table = np.array(found, np.int32)
        return table[:, 0], table[:, 1:]
