"""Word's .docx: paragraphs, tables, text boxes and notes, with tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from ..data.files import read_limited
from .documents import MAX_MARKUP_BYTES, Block, Document, column_names, join_blocks, superscript_mark, table_row
from .passages import SECTION_NUMBER

_SYMBOLS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LEFT_OUT = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}tabs")  # the last two repeat a text box, and set tab stops
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, etree.XMLSyntaxError)


def load(content: bytes, name: str, _encoding: str | None) -> Document:
    if content.startswith(b"\xd0\xcf\x11\xe0"):  # the container of encrypted files, and of Word 97's
        raise ValueError(f"{name} has a password, or is an old .doc file. Save it as .docx without one.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            body, styles, *notes = (
                _part(archive, pattern, name) for pattern in (r"document\d*", "styles", "endnotes", "footnotes")
            )
    except _DAMAGE as error:
        raise ValueError(f"{name} is damaged, or is not a Word file ({error}).") from None
    if body is None:
        raise ValueError(f"{name} is not a Word file: it holds no document.")
    walker = _Walker(_heading_levels(styles), body.find(".//{*}lastRenderedPageBreak") is not None)
    return join_blocks([block for part in (body, *notes) if part is not None for block in walker.blocks(part)])


def _part(archive: zipfile.ZipFile, pattern: str, name: str) -> etree._Element | None:
    member = next((member for member in archive.namelist() if re.fullmatch(rf"word/{pattern}\.xml", member)), None)
    if member is None:
        return None
    if archive.getinfo(member).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("Word does not pack its files so")  # and zipfile unpacks the others without a bound
    with archive.open(member) as file:
        content = read_limited(file, name, MAX_MARKUP_BYTES)
    root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True))
    etree.strip_elements(root, *_LEFT_OUT)
    return root


def _attribute(element: etree._Element | None, name: str = "val") -> str:
    return "" if element is None else element.get(f"{{{etree.QName(element).namespace}}}{name}", "")


def _heading_levels(styles: etree._Element | None) -> dict[str, int]:
    """Each heading style's level by its id. Ids are in the author's language, and names always in English."""
    levels = {}
    for style in () if styles is None else styles.iter("{*}style"):
        if found := re.fullmatch(r"title|heading (\d)", _attribute(style.find("{*}name")).lower()):
            levels[_attribute(style, "styleId")] = 1 + int(found[1] or 0)
    return levels


def _is_section_number(runs: list[tuple[str, int, int]]) -> bool:
    return len(runs) < 10 and bool(re.fullmatch(rf"{SECTION_NUMBER}\.?", "".join(run[0] for run in runs)))


class _Walker:
    """Counts paragraphs as lines, and pages where Word has recorded how it last laid them out."""

    def __init__(self, levels: dict[str, int], has_pages: bool) -> None:
        self.levels, self.line, self.page = levels, 0, int(has_pages)
        self.note_pages: dict[str, int] = {}  # by the footnote's id

    def blocks(self, parent: etree._Element) -> Iterator[Block]:
        names = None  # of the columns, if `parent` is a table
        for element in parent.iterchildren(etree.Element):
            tag = etree.QName(element).localname
            if tag == "p":
                yield from self._paragraph(element)
            elif tag == "tr":
                first_page, cells, last_page = self.page, [], self.page
                for cell in element.iterchildren("{*}tc", "{*}sdt"):  # each cell records the row's page break
                    self.page = first_page
                    cells.append(list(self.blocks(cell)))
                    last_page = max(last_page, self.page)
                self.page = last_page
                yield from table_row(cells, names or ())
                names = column_names(cells) if names is None else names
            else:
                if tag == "footnote":
                    self.page = self.note_pages.get(_attribute(element, "id"), self.page)
                yield from self.blocks(element)

    def _paragraph(self, paragraph: etree._Element) -> Iterator[Block]:
        self.line += 1
        runs: list[tuple[str, int, int]] = []
        boxes, raised = [], False
        walk = etree.iterwalk(paragraph, events=("start",), tag="{*}*")
        for _, element in walk:
            tag = etree.QName(element).localname
            if tag == "txbxContent":
                boxes.append(element)
                walk.skip_subtree()
            elif tag == "lastRenderedPageBreak":
                self.page += 1
            elif tag == "footnoteReference":
                self.note_pages[_attribute(element, "id")] = self.page
            elif tag == "r":
                was_raised, raised = raised, _attribute(element.find("{*}rPr/{*}vertAlign")) == "superscript"
                if raised and not was_raised:
                    runs.append((superscript_mark(runs, element.findtext("{*}t", "")), self.line, self.page))
            elif tag == "tab" and _is_section_number(runs):  # a heading is known by the space after its number
                runs.append((" ", self.line, self.page))
            elif tag == "t" or tag in _SYMBOLS:
                runs.append((_SYMBOLS.get(tag) or element.text or "", self.line, self.page))
        if any(run[0].strip() for run in runs):
            yield Block(runs, self.levels.get(_attribute(paragraph.find("{*}pPr/{*}pStyle")), 0))
        for box in boxes:
            yield from self.blocks(box)
