"""The folder that keeps an index between runs: private, versioned, and updated by one process at a time."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from .index import PassageIndex

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1  # raise it whenever the same file would give other passages, terms or records
_LOCK, _VERSION, _PASSAGES = "hf-mpcn-index.lock", "format-version", "passages"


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


def _open(folder: Path) -> PassageIndex:
    """An index holds nothing that the files do not, so one that cannot be used is built again."""
    version, passages = folder / _VERSION, folder / _PASSAGES
    if version.exists() and passages.exists():
        try:
            if version.read_bytes().strip() == b"%d" % FORMAT_VERSION:
                return PassageIndex(passages)
            logger.warning("The index in %s has another format version, so it is built again.", folder)
        except ValueError:
            logger.warning("The index in %s is damaged, so it is built again.", folder)
    version.write_text("")  # no version until the old passages are gone
    shutil.rmtree(passages, ignore_errors=True)
    version.write_text(f"{FORMAT_VERSION}\n")
    passages.mkdir(mode=0o700)
    return PassageIndex(passages)
