"""PDF. A page holds only lines, so its paragraphs are rebuilt from their lengths."""

import json
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from . import pdf_worker
from .documents import Block, Document, join_blocks

_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
_BROKEN_WORD = re.compile(rf"\b(\w+){_HYPHEN}\s*(\w+)(\S*)")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ENDS_SENTENCE = re.compile(r"""[.!?:]["'’”)\]]*$""")
_LEADER = re.compile(r"(?<!\.)(?<!\. )(?:\. ?){2,}+ ?\d+$")
_NUMBERED = re.compile(r"\d+(?:\.\d+)*\.? [A-Z]")
_CUT_SHORT = re.compile(r"\w-\n|https?:(?:\S*[./])?\n[a-z/]")  # a compound or an address that goes on in the next line
# A line that opens with a field's label or a list's mark; and the end of a table's row.
_ENTRY = re.compile(r"[A-Z][\w.#/-]*+(?: [\w.#/-]++){0,3} ?:(?!\S)|(?:[-*]|\(?(?:\d{1,2}|[a-z])[.)]) ")
_ENDS_IN_NUMBER = re.compile(r"\d ?[%€]?$")
_STOPPED = (2, 9, 15)  # SIGINT, SIGKILL and SIGTERM come from outside, and are no fault of the file's
_idle: list[subprocess.Popen[bytes]] = []


def load(content: bytes, name: str, _encoding: str | None) -> Document:
    reply = _ask_worker(content, name)
    if "error" in reply:
        raise ValueError(f"{name} {reply['error']}")
    pages = [page.replace("\x02", _HYPHEN) for page in reply["pages"]]
    compounds = {word.lower() for page in pages for word in re.findall(r"\b\w+-\w+", page)}
    lines = _without_contents(_without_margins([_lines(page, compounds) for page in pages]))
    if not any(lines):
        raise ValueError(f"{name} has no text, so it may be a scan. Run OCR on it first.")
    return join_blocks(list(_paragraphs(lines)), reply["title"])


def close_workers() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().communicate()


def _ask_worker(content: bytes, name: str) -> dict[str, Any]:
    try:
        worker = _idle.pop()
    except IndexError:
        if find_spec("pypdfium2") is None:
            raise ImportError("Reading PDF files needs pypdfium2. Run: pip install pypdfium2") from None
        command, pipe = [sys.executable, "-P", pdf_worker.__file__], subprocess.PIPE
        worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    assert worker.stdin and worker.stdout
    with suppress(OSError):
        worker.stdin.writelines([b"%d\n" % len(content), content])
        worker.stdin.flush()
    if not (reply := worker.stdout.readline()).endswith(b"\n"):
        worker.communicate()
        if -worker.returncode in _STOPPED:
            raise ChildProcessError(f"{name} was not read, as its process was stopped. Try again.")
        return {"error": "is damaged, or takes more time or memory than one file may. Split it, or print it again."}
    _idle.append(worker)
    return json.loads(reply)


def _lines(page: str, compounds: set[str]) -> list[str]:
    """A word that was broken over two lines keeps its hyphen only if the document has it so elsewhere."""

    def mend(found: re.Match[str]) -> str:
        keeps_hyphen = f"{found[1]}-{found[2]}".lower() in compounds or not found[2][0].islower()
        return f"{found[1]}{'-' * keeps_hyphen}{found[2]}{found[3]}\n"

    page = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), page)
    page = _BROKEN_WORD.sub(mend, page).replace(_HYPHEN, "-")
    return [line for line in map(str.strip, page.splitlines()) if line]


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drop first and last lines that three pages share. One without a page number stays once: it may be the title."""

    def key(line: str, number: int) -> str:
        """The same for lines that differ only by the page's number. A higher one, as in "Invoice 101", is content."""
        is_bare = re.fullmatch(r"(?i)(?:page )?\d+(?: (?:of|/) \d+)?", line)

        def relative(found: re.Match[str]) -> str:
            offset = int(found[0].split()[0]) - number
            return f"#{offset}" if is_bare or offset <= 1 else found[0]

        return re.sub(r"^\d{1,4}\b|\b\d{1,4}(?: (?:of|/) \d+)?$", relative, line)

    keys = [{key(line, number) for line in lines[:1] + lines[-1:]} for number, lines in enumerate(pages)]
    counts, seen = Counter(margin for margins in keys for margin in margins), set()
    for number, lines in enumerate(pages):
        for edge in (0, -1):
            if len(lines) > 1 and counts[margin := key(lines[edge], number)] > 2:
                if margin in seen or margin != lines[edge]:
                    del lines[edge]
                seen.add(margin)
    return pages


def _without_contents(pages: list[list[str]]) -> list[list[str]]:
    """Drop a table of contents, which matches questions and answers none. Unlike a price list's, its entries recur."""
    all_lines = {line for lines in pages for line in lines}
    for lines in pages:
        entries = {line: line[: found.start()].rstrip() for line in lines if (found := _LEADER.search(line[:500]))}
        if 3 * sum(entry in all_lines for entry in entries.values()) > len(entries):
            lines[:] = [line for line in lines if line not in entries]
    return pages


def _between(above: str, line: str) -> str:
    """What joins two lines of a paragraph. Prose was only wrapped, but a form, a list or a table keeps its lines."""
    if _CUT_SHORT.search(above + "\n" + line[0]):
        return ""
    return "\n" if _ENTRY.match(line) or all(_ENDS_IN_NUMBER.search(each[-3:]) for each in (above, line)) else " "


def _paragraphs(pages: list[list[str]]) -> Iterator[Block]:
    runs: list[tuple[str, int, int]] = []
    ended = full_stop = False
    for number, lines in enumerate(pages, 1):
        for place, line in enumerate(lines):
            may_open = ended or (full_stop and (place == 0 or _NUMBERED.match(line)))
            if runs and ((may_open and not line[0].islower()) or line[0] in "•▪◦–"):
                yield Block(runs)
                runs = []
            runs.append((_between(runs[-1][0][-200:], line) + line if runs else line, 0, number))
            nearby = sorted(map(len, lines[max(place - 4, 0) : place + 5]))  # columns and abstracts differ in width
            full_stop = bool(_ENDS_SENTENCE.search(line[-8:]))
            ended = len(line) < (0.9 if full_stop else 0.65) * max(nearby[len(nearby) * 3 // 4], 40)
    yield Block(runs)
