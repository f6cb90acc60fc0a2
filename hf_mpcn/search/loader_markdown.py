"""Markdown. Offsets count the file's own characters, so markup is left out only of the passages that are read."""

import re
from itertools import accumulate

from markdown_it import MarkdownIt

from .documents import Document, Heading, plain_text

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
_FRONT_MATTER = re.compile(r"---\r?\n.{0,4000}?\n---(?=\r?\n)", re.DOTALL)
_TITLE = re.compile(r"^title: *([^\r\n]*)", re.MULTILINE)
_LINE_MARKS = re.compile(r"^ {0,3}(?:\#{1,6} |>[> ]*|[-=]{3,}(?=\s*$))", re.MULTILINE)
_FENCE = re.compile(r"^[ \t>]*(?:`{3,}+(?![^\r\n]*`)|~{3,})[^\r\n]*", re.MULTILINE)
_CLOSING_FENCE = re.compile(r"[ \t>]*[`~]+[ \t]*(?:\r?\n[ \t]*\r?\n|\s*\Z)")
_ADDRESS = re.compile(r"[*_`]*\]\((?:[^()]|\([^()]*\))*\)")
_BLOCKS = MarkdownIt("commonmark").disable("inline")
_INLINE = MarkdownIt("commonmark").disable(["escape", "entity", "newline"])  # so that its text is the source's


def load(content: bytes, name: str, encoding: str | None) -> Document:
    text = plain_text(content, name, encoding)
    front = found[0] if (found := _FRONT_MATTER.match(text)) else ""
    starts = list(accumulate(map(len, _LINE.findall(text, len(front))), initial=len(front)))
    tokens = _BLOCKS.parse(text[len(front) :])
    headings = [
        Heading(starts[token.map[0]], int(token.tag[1]), without_markup(tokens[place + 1].content[:500])[0])
        for place, token in enumerate(tokens)
        if token.type == "heading_open" and token.map
    ]
    return Document(text, " ".join(_TITLE.findall(front)), headings or None)


def without_markup(source: str) -> tuple[str, list[int]]:
    """A passage without its marks, tags and links' addresses, and where each of its characters lies in `source`."""
    fences = [found.span() for found in _FENCE.finditer(source)]
    if fences and _CLOSING_FENCE.match(source, fences[0][0]):  # the passage begins inside a block of code
        fences.insert(0, (0, 0))
    blocks = zip(fences[::2], [*fences[1::2], (len(source), 0)], strict=False)
    code = {place for opening, closing in blocks for place in range(opening[1], closing[0])}
    spans = [*fences, *(found.span() for found in _LINE_MARKS.finditer(source))]
    marks = {place for span in spans for place in range(*span)}
    kept = [place for place in range(len(source)) if place in code or place not in marks]
    # Code has no markup, as in `__init__` or `List<int>`, so the parser sees letters in place of its signs.
    shown = ["x" if place in code and not source[place].isspace() else source[place] for place in kept]
    # The parser would rewrite carriage returns, and it gives no offsets: each run is found again in the source.
    text = "".join(shown).replace("\r\n", " \n").replace("\r", "\n")
    one_line, places, cursor = text.replace("\n", " "), [], 0
    for token in _INLINE.parseInline(text)[0].children or ():
        if token.content and (start := one_line.find(token.content.replace("\n", " "), cursor)) >= 0:
            cursor = start + len(token.content)
            places += kept[start:cursor] if token.type != "html_inline" else []
        if token.type in ("link_close", "image") and (address := _ADDRESS.match(one_line, cursor)):
            cursor = address.end()
    return "".join([source[place] for place in places]), places
