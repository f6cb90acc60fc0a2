"""A document cut into passages along its sections and paragraphs, each with the headings above it and its place."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..readers.pipeline_windows import BLANK_LINE
from .documents import Document, Heading
from .sentences import SENTENCE_BREAK

# In characters. A paragraph up to LONGEST stays whole, and a longer one is cut into parts of about PART.
SHORTEST_SECTION, SHORTEST, PART, LONGEST = 80, 350, 800, 1200
LONGEST_TITLE = 300
SECTION_NUMBER = r"(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,2})*"

_LINE_END = re.compile(r"\r\n?|\n")
_LINE_ENDS_SENTENCE = re.compile(r"""[.!?]["'’”)\]]*[ \t]*(?:\r\n?|\n)(?![a-z])""")
_CUTS = (_LINE_ENDS_SENTENCE, SENTENCE_BREAK, _LINE_END, re.compile(r"\s"))
_NUMBER = re.compile(SECTION_NUMBER)
_HEADING = re.compile(
    rf"(?P<marks>\#{{1,6}} |{SECTION_NUMBER}\.? )?(?P<text>[A-Z][^\r\n]{{1,80}})(?<![.,;:!\s])"
    r"(?:[ \t]*\r?\n(?P<rule>[-=~^*])[-=~^*]{2,})?"
)


class Place(NamedTuple):
    """Where a passage lies. Marks are (offset in the passage, number), and the first is at 0."""

    source: int  # the document's key in the index
    start: int
    title: str
    lines: list[tuple[int, int]] | int  # or, where the text is the file's own, the number of its first line
    pages: list[tuple[int, int]]

    def locate(self, text: str, offset: int) -> dict[str, int]:
        """The line and page, where they are known, of a character of the passage."""
        if isinstance(self.lines, int):
            return {"line": self.lines + len(_LINE_END.findall(text, 0, offset))}
        marked = {"line": self.lines, "page": self.pages}
        return {name: _marks(marks, offset, offset)[0][1] for name, marks in marked.items() if marks}


def cut_passages(document: Document, source: int, name: str = "") -> Iterator[tuple[str, Place]]:
    """Each passage's text and place. `name`, the document's title and its headings make up the place's title."""
    text, line, counted = document.text, 1, 0
    for start, end, headings in _merged(document):
        title = " ".join(part[:LONGEST_TITLE] for part in (name, document.title, *headings) if part)
        if document.lines is None:
            line, counted = line + len(_LINE_END.findall(text, counted, start)), start
        lines = line if document.lines is None else _marks(document.lines, start, end)
        yield text[start:end], Place(source, start, title, lines, _marks(document.pages, start, end))


def _marks(marks: list[tuple[int, int]], start: int, end: int) -> list[tuple[int, int]]:
    if not marks:
        return []
    first, last = (bisect_right(marks, offset, key=lambda mark: mark[0]) for offset in (start, end))
    return [(max(offset - start, 0), number) for offset, number in marks[max(first - 1, 0) : last]]


def _merged(document: Document) -> Iterator[tuple[int, int, list[str]]]:
    """Short paragraphs joined to their neighbours in the section. A heading stays with what follows it."""
    trail: list[Heading] = []
    text, first, last = document.text, 0, 0
    for start, end, heading in _paragraphs(document):
        size = last - first
        if heading:
            full = size >= SHORTEST_SECTION and not (trail and trail[-1].start >= last - len(trail[-1].text) - 8)
        else:
            leads_in = text[end - 1] in ":?" or text[start:end].isalpha()  # such as "Note"
            stands_alone = end - start >= SHORTEST // 2 or end - first > PART or leads_in
            full = size >= SHORTEST and stands_alone and text[last - 1] != ":"
        if size and (full or end - first > LONGEST + SHORTEST_SECTION):
            yield first, last, [above.text for above in trail]
            first = start
        if heading:
            trail = [*(above for above in trail if _is_under(heading, above)), heading]
        first, last = first if size else start, end
    if last:
        yield first, last, [above.text for above in trail]


def _is_under(heading: Heading, above: Heading) -> bool:
    """By their levels, unless their numbers disagree: 2.3 is not under a 7 from the table of contents."""
    own, other = (_NUMBER.match(one.text) for one in (heading, above))
    return above.level < heading.level and not (own and other and not f"{own[0]}.".startswith(f"{other[0]}."))


def _paragraphs(document: Document) -> Iterator[tuple[int, int, Heading | None]]:
    """Each paragraph, or part of a long one, without the whitespace around it, and the heading that it opens with."""
    text, marked = document.text, {heading.start: heading for heading in document.headings or ()}
    gaps = sorted({0, len(text), *marked, *(found.end() for found in BLANK_LINE.finditer(text))})
    for gap, next_gap in pairwise(gaps):
        heading = marked.get(gap)
        for start, end in _parts(text, gap, next_gap):
            if document.headings is None and end < len(text) - 2 and (found := _HEADING.fullmatch(text, start, end)):
                heading = Heading(start, _guess_level(found), (found["marks"] or "").lstrip("# ") + found["text"])
            yield start, end, heading
            heading = None


def _guess_level(found: re.Match[str]) -> int:
    """The first line is the title. Marks and numbers give a depth, and a bare line is the lowest kind of heading."""
    if found.start() < 4:
        return 0
    if marks := found["marks"]:
        return marks.count("#") or len(re.findall(r"\w+", marks))
    if re.match(r"(?i:chapter|appendix|part) [\dA-Z]+\b", found["text"]):
        return 1
    return {None: 9, "=": 1, "*": 1, "-": 2}.get(found["rule"], 3)


def _parts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut at the best kind of boundary there is. Parts of one running paragraph share a sentence, or a few words."""
    while end - start > LONGEST:
        cut = following = start + PART
        for pattern in _CUTS:
            if cuts := [found.end() for found in pattern.finditer(text, start + SHORTEST, start + LONGEST)]:
                cut = following = min(cuts, key=lambda place: abs(place - start - min(PART, (end - start) // 2)))
                if pattern is not _LINE_ENDS_SENTENCE:
                    earlier = [found.end() for found in pattern.finditer(text, cut - SHORTEST * 2 // 3, cut - 1)]
                    following = earlier[0] if earlier else cut
                break
        yield from trimmed(text, start, cut)
        start = following
    yield from trimmed(text, start, end)


def trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span without the whitespace around it, unless that is all of it."""
    if words := text[start:end].lstrip():
        yield end - len(words), end - len(words) + len(words.rstrip())
