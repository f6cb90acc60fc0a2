"""Open plain, compressed and zipped files alike."""

import gzip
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
    """The whole of a UTF-8 text file, compressed or not, with its line ends as they are."""
    with open_bytes(path) as file:
        return decode(file.read(), path)


def decode(content: bytes, path: StrPath, first_line: int = 1) -> str:
    """UTF-8 bytes as text, without a byte-order mark."""
    try:
        return content.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = first_line + content.count(b"\n", 0, error.start)
        nearby = content[max(error.start - 20, 0) : error.end + 20]
        raise ValueError(f"{path}, line {line}: not UTF-8 text, near {nearby!r}. Save it again as UTF-8.") from None


def format_suffix(path: StrPath) -> str:
    """The suffix that names a file's format: `.json` for `dev.json.xz`."""
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in (*_DECOMPRESSORS, ".zip") else name.suffix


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
