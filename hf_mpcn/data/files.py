"""Open plain, compressed and zipped files alike."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any

StrPath = str | PathLike[str]

_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_ARCHIVE_ERRORS = (EOFError, gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


def read_text(path: StrPath) -> str:
    """The whole of a UTF-8 text file, compressed or not."""
    with open_text(path) as file:
        return file.read()


def format_suffix(path: StrPath) -> str:
    """The suffix that names a file's format: `.json` for `dev.json.xz`."""
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in (*_DECOMPRESSORS, ".zip") else name.suffix


@contextmanager
def open_text(path: StrPath, newline: str | None = None) -> Iterator[IO[str]]:
    """Open a file as UTF-8 text, without its byte-order mark."""
    try:
        with open_bytes(path) as raw, io.TextIOWrapper(raw, encoding="utf-8-sig", newline=newline) as file:
            yield file
    except UnicodeDecodeError as error:
        nearby = error.object[max(error.start - 20, 0) : error.end + 20]
        raise ValueError(f"{path}: not UTF-8 text, near {nearby!r}. Save it again as UTF-8.") from None


@contextmanager
def open_bytes(path: StrPath) -> Iterator[IO[bytes]]:
    """Open a file, unpacking it if its suffix says so. `archive.zip/name` is one member of a zip."""
    try:
        with _open(Path(path)) as file:
            yield file
    except _ARCHIVE_ERRORS as error:
        raise ValueError(
            f"{path}: the archive is damaged, cut short or misnamed ({error}). Download or copy it again."
        ) from None


def _open(path: Path) -> IO[bytes]:
    for archive in (path, *path.parents):
        if archive.suffix.lower() == ".zip" and archive.is_file():
            return _open_member(archive, path)
    return _DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb")


def _open_member(archive: Path, path: Path) -> IO[bytes]:
    with zipfile.ZipFile(archive) as zipped:  # an open member outlives this block
        names = [name for name in zipped.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if not names:
            raise ValueError(f"{archive}: the archive is empty.")
        chosen = [name for name in names if path in (archive, archive / name)]
        if len(chosen) != 1:
            raise ValueError(f"{archive} holds {', '.join(names)}. Choose one, as in {archive / names[0]}")
        return zipped.open(chosen[0])
