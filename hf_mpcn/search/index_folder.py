"""The folder that keeps an index between runs: private, versioned, and updated by one process at a time."""

import logging
import os
import re
import shutil
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from .index import PassageIndex

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1  # raise it whenever the same text would give other passages, terms or records
_LOCK, _VERSION, _PASSAGES = "hf-mpcn-index.lock", "format-version", "passages"
_FOOTER_MARK = struct.pack("<I", 1337)  # ends a finished file of tantivy's, after its footer and the footer's size


@contextmanager
def open_index(folder: Path) -> Iterator[PassageIndex]:
    """Yield the index in `folder`, which no other process changes meanwhile. It stays searchable afterwards."""
    # The lock file is the first thing made here, so it also tells that the folder is an index.
    if folder.exists() and (not folder.is_dir() or (any(folder.iterdir()) and not _is_index(folder))):
        raise ValueError(f"{folder} is not an index, nor an empty folder. Choose a new folder for the index.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    lock = FileLock(folder / _LOCK, mode=0o600)
    try:
        lock.acquire(timeout=2)
    except Timeout:
        logger.warning("Waiting for another process to finish with the index in %s.", folder)
        lock.acquire()
    try:
        yield _open(folder)
    finally:
        for path in folder.rglob("*"):  # tantivy's files follow the umask
            path.chmod(0o700 if path.is_dir() else 0o600)
        lock.release()


def _is_index(folder: Path) -> bool:
    return (folder / _LOCK).exists() or (folder / _VERSION).exists()


def _check_sum(path: Path) -> None:
    """tantivy writes a checksum but does not look at it, and panics on what it then reads."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1024, 0))
        tail = file.read()
        # A file without a footer is one that a kill left over, or one that tantivy refuses by itself.
        if tail.endswith(_FOOTER_MARK) and (stated := re.search(rb'"crc":(\d+)}(....)....\Z', tail, re.DOTALL)):
            left, found = size - 8 - struct.unpack("<I", stated[2])[0], 0
            file.seek(0)
            while left > 0 and (block := file.read(min(left, 1 << 20))):
                left, found = left - len(block), zlib.crc32(block, found)
            if found != int(stated[1]):
                raise ValueError(f"{path} does not match its checksum.")


def _open(folder: Path) -> PassageIndex:
    """An index holds nothing that the files do not, so one that cannot be used is built again."""
    version, passages = folder / _VERSION, folder / _PASSAGES
    if version.exists() and passages.exists():
        try:
            if version.read_bytes().strip() == b"%d" % FORMAT_VERSION:
                for path in passages.iterdir():
                    _check_sum(path)
                return PassageIndex(passages)
            logger.warning("The index in %s has another format version, so it is built again.", folder)
        except ValueError:
            logger.warning("The index in %s is damaged, so it is built again.", folder)
    version.write_text("")  # no version until the old passages are gone
    shutil.rmtree(passages, ignore_errors=True)
    version.write_text(f"{FORMAT_VERSION}\n")
    passages.mkdir(mode=0o700)
    return PassageIndex(passages)
