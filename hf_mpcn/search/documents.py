"""A file as the text that its readers see. Each format's library is imported when such a file is first met."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import NamedTuple

from ..data.files import decode, format_suffix, read_bytes

MAX_FILE_BYTES = 100_000_000  # once unpacked
MAX_MARKUP_BYTES = 30_000_000  # a parsed tree takes many times the memory of its source

MARKDOWN = (".md", ".markdown", ".mdx")
# The module that loads each format. Any other file is plain text.
LOADERS = {
    **dict.fromkeys(MARKDOWN, "loader_markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "loader_html"),
    ".docx": "loader_word",
    ".pdf": "loader_pdf",
}
# Raised when a loader's text changes, so that an index reads the files of that format again, and keeps the others.
LOADER_REVISIONS = {"loader_html": 1, "loader_word": 1, "loader_pdf": 1}
UNREADABLE = (".doc", ".odt", ".rtf", ".pages", ".epub", ".ppt", ".pptx", ".odp", ".xls", ".xlsx", ".ods")
_BLANKS = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_SHORT_ROW = 600  # characters; a longer table row is a page's layout


class Heading(NamedTuple):
    start: int
    level: int  # 1 is the highest
    text: str


@dataclass(slots=True)
class Document:
    """A text, with whatever its format tells about its structure."""

    text: str
    title: str = ""
    headings: list[Heading] | None = None  # None where the format marks none, so that they must be guessed
    lines: list[tuple[int, int]] | None = None  # each line's (offset, number); None where `text` is the file's own
    pages: list[tuple[int, int]] = field(default_factory=list)


class Block(NamedTuple):
    """A paragraph of a converted file, as runs of text that each lie on one line and page of the source."""

    runs: list[tuple[str, int, int]]  # text, line, and page or 0
    level: int = 0  # a heading's


def load_document(path: str, encoding: str | None = None) -> Document:
    """The document in a file, by its suffix. A `ValueError` names a file that cannot be read, and says why."""
    suffix = format_suffix(path)
    if suffix in UNREADABLE:
        raise ValueError(f"{path} is in a format that cannot be read. Save it as PDF, .docx or text.")
    limit = MAX_MARKUP_BYTES if suffix in LOADERS and suffix not in (".pdf", ".docx") else MAX_FILE_BYTES
    content = read_bytes(path, limit)
    if content and suffix in LOADERS:
        document = import_module(f".{LOADERS[suffix]}", __package__).load(content, path, encoding)
    else:
        document = Document(plain_text(content, path, encoding))
    if not document.text or document.text.isspace():
        raise ValueError(f"{path} has no text.")
    return document


def plain_text(content: bytes, name: str, encoding: str | None) -> str:
    text = decode(content, name, encoding)
    if "\0" in text:  # UTF-16 without its mark is valid UTF-8, with a NUL after each letter
        raise ValueError(f"{name} is not plain text: it holds NUL bytes. Save it again as UTF-8 text.")
    return text


def superscript_mark(runs: Sequence[tuple[str, int, int]], raised: str) -> str:
    """What goes before raised text, so that ten to the sixth is `10^6` and not 106."""
    return "^" if runs and runs[-1][0][-1:].isdigit() and re.match(r"[-+−–]?\d", raised) else ""


def column_names(cells: Sequence[Sequence[Block]]) -> list[str]:
    """A table's first row as the names of its columns, if it can be that. Two columns are labels and their values."""
    names = [" ".join("".join(run[0] for block in cell for run in block.runs).split()) for cell in cells]
    plausible = all(len(name) <= 40 and not name.endswith(":") for name in names) and all(names[1:])
    return names if len(names) > 2 and plausible else []


def table_row(cells: Sequence[Sequence[Block]], names: Sequence[str] = ()) -> list[Block]:
    """A row as one paragraph, so that a value stays beside its label: `name: cell; name: cell`, or `first: second`."""
    labels = names if len(names) == len(cells) else [""] * len(cells)
    filled = [(label, cell) for label, cell in zip(labels, cells, strict=True) if cell]
    if len(filled) < 2 or sum(len(run[0]) for cell in cells for block in cell for run in block.runs) > _SHORT_ROW:
        return [block for cell in cells for block in cell]
    runs: list[tuple[str, int, int]] = []
    for number, (label, cell) in enumerate(filled):
        if runs:
            while not runs[-1][0].strip():
                runs.pop()
            text, line, page = runs.pop()
            mark = "" if text.rstrip().endswith(":") else ":" if number == 1 and not filled[0][0] else ";"
            runs.append((text.rstrip() + mark, line, page))
        for block in cell:
            opening = "\n" if block is not cell[0] else f" {label}: " if label else " "
            runs += [(opening, *block.runs[0][1:]), *block.runs]
    return [Block(runs)]


def join_blocks(blocks: Sequence[Block], title: str = "") -> Document:
    """The blocks with a blank line between them, and one character for other whitespace: a break, tab or space."""
    parts: list[str] = []
    headings, lines, pages = [], [], []  # type: ignore[var-annotated]
    size = 0
    for block in blocks:
        first, start = len(parts), size
        for text, line, page in block.runs:
            text = _BLANKS.sub(lambda found: "\t" if "\t" in found[0] else " ", text)
            if len(parts) == first:
                text = text.lstrip()
            elif parts[-1][-1].isspace():
                gap, text = parts[-1][-1] + text.removesuffix(text.lstrip()), text.lstrip()
                parts[-1] = parts[-1][:-1] + max(gap, key=" \t\n".index)
            if text:
                for marks, number in ((lines, line), (pages, page)):
                    if number and (not marks or marks[-1][1] != number):
                        marks.append((size, number))
                parts.append(text)
                size += len(text)
        if len(parts) > first and (excess := len(parts[-1]) - len(parts[-1].rstrip())):
            parts[-1], size = parts[-1][:-excess], size - excess
        if block.level:
            headings.append(Heading(start, block.level, "".join(parts[first:]).strip()))
        parts.append("\n\n")
        size += 2
    return Document("".join(parts), title, headings or None, lines, pages)
