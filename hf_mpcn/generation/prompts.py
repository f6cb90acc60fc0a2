"""What a generator is shown, the same in tuning and in writing."""

UNANSWERABLE = "unanswerable"  # the style of a question that looks as if its excerpt answered it
WORDS_BEFORE, WORDS_WITHIN, WORDS_AFTER = 35, 60, 10
MARK = "<extra_id_0>"  # one token in T5


def prompt(text: str, start: int, end: int, style: str | None) -> str:
    """Ask for a question on `text[start:end]`. Only a tuned generator has styles, and knows what the marks mean."""
    excerpt = text[start:end].split()[:WORDS_WITHIN]
    if style is None:
        return " ".join(["Generate a question about this:", *excerpt])
    before, after = text[:start].split()[-WORDS_BEFORE:], text[end:].split()[:WORDS_AFTER]
    return " ".join([f"{style}:", *before, MARK, *excerpt, MARK, *after])
