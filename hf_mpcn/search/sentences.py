"""Where English sentences end, by punctuation alone."""

import re

REACH = 200  # characters on each side of a span: text without full stops is one endless sentence

_NOT_AFTER_SHORT_FORM = r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|Mt|No|vs))(?<!\bMrs)"
SENTENCE_BREAK = re.compile(
    rf"""(?:{_NOT_AFTER_SHORT_FORM}\.|[!?])["'’”)\]]*\s+(?=[^\sa-z])|[。！？]|\n\s*\n|\r\s*\r"""
)


def sentence_around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of the sentence before and after `text[start:end]`, with an ellipsis where it is cut."""
    low, high = max(start - REACH, 0), end + REACH
    # The search runs one character into the span, since a break is known by what follows it.
    opening = [found.end() for found in SENTENCE_BREAK.finditer(text, low, start + 1) if found.end() <= start]
    closing = SENTENCE_BREAK.search(text, max(end - 1, start), high)
    before = text[opening[-1] : start] if opening else "…" * (low > 0) + text[low:start]
    after = text[end : closing.end()] if closing else text[end:high] + "…" * (high < len(text))
    return before.lstrip(), after.rstrip()
