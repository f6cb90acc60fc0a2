"""HTML, as the text that a browser shows. Nothing that a page links to is fetched."""

import codecs
import re
from contextlib import suppress
from itertools import pairwise

from lxml import etree

from .documents import Block, Document, column_names, join_blocks, plain_text, superscript_mark, table_row

_DECLARED = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_AS_BROWSERS_TAKE = {"ascii": "cp1252", "iso8859-1": "cp1252", "utf-16": "utf-8"}
_HIDDEN = re.compile(r"display\s*:\s*none")
_UNSEEN = {"title", "script", "style", "template", "noscript", "svg", "nav", "select", "iframe"}
_NAVIGATION = {"toc", "toctree-wrapper compound", "table-of-contents", "headerlink"}  # the last is a heading's ¶
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details", "div", "dl"),
    *("dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "ol", "p"),
    *("pre", "section", "summary", "table", "td", "th", "tr", "ul", *_HEADINGS),
}


def load(content: bytes, name: str, encoding: str | None) -> Document:
    if declared := _DECLARED.search(content, 0, 2048):
        with suppress(LookupError):
            label = codecs.lookup(declared[1].decode()).name
            encoding = _AS_BROWSERS_TAKE.get(label, label)
    source = re.sub(r"\r\n?", "\n", plain_text(content, name, encoding))
    source = re.sub(r"(?i)</html *>", "", source)  # a browser reads on after it, and the parser would not
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(source.encode(), parser) if source.strip() else None
    if root is None:
        return Document("")
    if fatal := parser.error_log.filter_from_fatals():  # the parser stops there, and the rest would be lost
        raise ValueError(f"{name}, line {fatal[0].line}: cannot be parsed. {fatal[0].message.split(',')[0].strip()}.")
    page = _Page()
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        if event == "start" and _is_unseen(element):
            walk.skip_subtree()
        elif event == "start":
            page.open(element)
        else:
            page.close(element)
    page.end_block()
    return join_blocks(page.blocks, root.findtext(".//title") or "")


def _is_unseen(element: etree._Element) -> bool:
    return (
        element.tag in _UNSEEN
        or element.get("hidden") is not None
        or element.get("role") == "navigation"
        or (element.tag in ("a", "div", "ul") and not _NAVIGATION.isdisjoint((element.get("class"), element.get("id"))))
        or bool(_HIDDEN.search(element.get("style", "")))
    )


class _Page:
    """Gathers blocks while a tree is walked, without recursion."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._runs: list[tuple[str, int, int]] = []
        self._rows: list[list[int]] = []  # for each open table row, the block with which each of its cells starts
        self._names: list[str] = []  # of the latest table's columns
        self._line, self._level, self._preformatted = 1, 0, 0

    def open(self, element: etree._Element) -> None:
        tag = element.tag
        self._line = max(self._line, element.sourceline or 0)
        if tag in _BLOCKS:
            self.end_block()
            self._level = _HEADINGS.get(tag, self._level)
        if tag == "br":
            self._runs.append(("\n", self._line, 0))
        elif tag == "sup":
            self._add(superscript_mark(self._runs, next(element.itertext(), "")))
        elif tag == "table":
            self._names = []
        elif tag == "tr":
            self._rows.append([])
        elif tag in ("td", "th") and self._rows:
            self._rows[-1].append(len(self.blocks))
        self._preformatted += tag == "pre"
        self._add(element.text)

    def close(self, element: etree._Element) -> None:
        tag = element.tag
        if not isinstance(tag, str) or _is_unseen(element):  # a comment's tag is a function
            self._line = max(self._line, element.sourceline or 0)
        elif tag in _BLOCKS:
            self.end_block()
            self._level *= tag not in _HEADINGS
            self._preformatted -= tag == "pre"
            if tag == "tr" and (starts := self._rows.pop()):
                cells = [self.blocks[a:b] for a, b in pairwise([*starts, len(self.blocks)])]
                is_header = len(element.findall("th")) >= max(len(cells) - 1, 2)
                self.blocks[starts[0] :] = table_row(cells, () if is_header else self._names)
                self._names = column_names(cells) if is_header else self._names
        self._add(element.tail)

    def end_block(self) -> None:
        if any(run[0].strip() for run in self._runs):
            self.blocks.append(Block(self._runs, self._level))
        self._runs = []

    def _add(self, text: str | None) -> None:
        if text:
            text = re.sub("  +", "\t", text) if self._preformatted else text.replace("\t", " ")
            first, *others = text.split("\n")
            self._runs.append((first, self._line, 0))
            for line in others:
                self._line += 1
                self._runs.append((("\n" if self._preformatted else " ") + line, self._line, 0))
