"""The files that paths and folders stand for, each once, and reading them several at a time."""

import os
import re
import stat
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..data.files import StrPath, format_suffix
from ..readers.cpu_cores import usable_cores
from .documents import LOADER_REVISIONS, LOADERS, UNREADABLE, Document, load_document
from .index import digest

MAX_FILES = 200_000  # of any kind, under all the paths together

TEXT_SUFFIXES = ("", ".txt", ".text", ".rst", ".adoc", ".asciidoc", ".org", ".tex", ".log", ".csv", ".tsv")
_IN_FOLDERS = {*TEXT_SUFFIXES, *LOADERS, *UNREADABLE}  # the last are named as they are skipped
_HIDDEN = (".", "~$", "__MACOSX", "__pycache__")  # `~$` starts the lock file of an open Word document


class File(NamedTuple):
    path: str
    suffix: str
    size: int
    changed: int  # nanoseconds
    stamp: int  # differs whenever the text that would be read may

    @property
    def words(self) -> str:
        """What the file's name and its two nearest folders say of it."""
        names = " ".join(os.path.abspath(self.path).split(os.sep)[-3:])  # noqa: PTH100, PTH206
        return re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", re.sub(r"(\.[A-Za-z]{1,8}){1,2}$", "", names))


class Listing:
    """The documents under some paths, in order. A path that is named is taken whatever its kind, and must exist."""

    def __init__(self, paths: Iterable[StrPath], encoding: str | None, without: StrPath | None = None) -> None:
        self.files: list[File] = []
        self.other_kinds: list[str] = []
        self.problems: list[str] = []
        self._encoding, self._count = encoding, 0
        self._seen: set[object] = set()
        if without is not None and Path(without).exists():
            self._is_new(os.fspath(without), Path(without).stat())
        for path in map(str, map(Path, paths)):
            try:
                status = Path(path).stat()
            except OSError as error:
                if not os.path.lexists(path):
                    raise
                self.problems.append(describe(error, path))  # a link to nothing, which a shell's `*` brings too
                continue
            if stat.S_ISDIR(status.st_mode):
                self._walk(path)
            else:
                self._add(path, status)

    def _walk(self, top: str) -> None:
        folders = deque([top])  # breadth first, so that a file goes by its shortest name
        while folders:
            folder = folders.popleft()
            try:
                if not self._is_new(folder, Path(folder).stat()):
                    continue
                with os.scandir(folder) as entries:
                    shown = [entry for entry in entries if not entry.name.startswith(_HIDDEN)]
            except OSError as error:
                self.problems.append(describe(error, folder))
                continue
            self._count += len(shown)
            if self._count > MAX_FILES:
                raise ValueError(f"{top} brings the files to over {MAX_FILES:,}, the limit. Name fewer folders.")
            for entry in sorted(shown, key=lambda entry: (entry.is_symlink(), entry.name)):
                path = entry.path.removeprefix("." + os.sep)
                try:
                    if entry.is_dir():
                        folders.append(path)
                    elif not _is_document(entry.name):
                        self.other_kinds.append(path)
                    elif stat.S_ISREG((status := entry.stat()).st_mode):
                        self._add(path, status)
                except OSError as error:  # such as a link to nothing
                    self.problems.append(describe(error, path))

    def _add(self, path: str, status: os.stat_result) -> None:
        if self._is_new(path, status):
            changed = status.st_ctime_ns if stat.S_ISREG(status.st_mode) else time.time_ns()  # a pipe is always new
            # The inode tells apart two files of one size and age, when a link or a folder is swapped.
            version = (status.st_ino, status.st_size, status.st_mtime_ns, changed)
            suffix = _suffix(path)
            state = ascii((os.path.abspath(path), *version, self._encoding))  # noqa: PTH100
            revision = LOADER_REVISIONS.get(LOADERS.get(suffix, ""), "")
            self.files.append(File(path, suffix, status.st_size, changed, digest(f"{state}{revision}")))

    def _is_new(self, path: str, status: os.stat_result) -> bool:
        identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
        is_new = identity not in self._seen
        self._seen.add(identity)
        return is_new


def _suffix(path: str) -> str:
    """`format_suffix`, which is slow enough to matter for a thousand files, once for each ending."""
    return _format_of(".".join(path.rpartition(os.sep)[2].split(".")[1:][-2:]))


@lru_cache(256)
def _format_of(ending: str) -> str:
    return format_suffix(f"name.{ending}".rstrip("."))


def _is_document(name: str) -> bool:
    """In `Minutes 3.2024` and `Dr. Lind`, what follows the point is no suffix."""
    suffix = _suffix(name)
    return suffix in _IN_FOLDERS or not suffix[1:2].isalpha() or name.startswith("README.")


def describe(error: Exception, path: str) -> str:
    return f"{path}: {error.strerror}." if isinstance(error, OSError) and error.strerror else str(error)


def outwait_clock(files: Sequence[File]) -> None:
    """A file system's clock ticks coarsely. Once it has ticked, no write can leave a file's stamp as it is."""
    if files:
        newest = max(file.changed for file in files)
        tick = 0.02 if newest % 10**9 else 2.0
        time.sleep(min(max(newest / 1e9 + tick - time.time(), 0), tick))


def load_files(files: Sequence[File], encoding: str | None) -> Iterator[tuple[File, Document | Exception]]:
    """Each file with its document, or with the reason why it has none. PDF files are read ahead, one on each core."""

    def load(file: File) -> Document | Exception:
        try:
            return load_document(file.path, encoding)
        except ImportError:  # no fault of the file's
            raise
        except Exception as error:  # a parser may fail on a damaged file with any type
            return error

    pdfs = deque(file for file in files if file.suffix == ".pdf")
    if not pdfs:
        yield from ((file, load(file)) for file in files)
        return
    from concurrent.futures import ThreadPoolExecutor

    from .loader_pdf import close_workers

    cores = min(usable_cores(), 8)
    pool, ahead = ThreadPoolExecutor(cores), {}  # type: ignore[var-annotated]
    try:
        for file in files:
            while pdfs and len(ahead) < 2 * cores:
                ahead[pdfs[0]] = pool.submit(load, pdfs[0])
                pdfs.popleft()
            yield file, ahead.pop(file).result() if file in ahead else load(file)
    finally:
        pool.shutdown(cancel_futures=True)
        close_workers()
