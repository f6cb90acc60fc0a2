"""Open plain, compressed and zipped files alike, within limits, and turn their bytes into text."""

import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any

StrPath = str | PathLike[str]

# A packed file may unpack to the larger of these. Real text shrinks to about a quarter, and a table that repeats its
# passages to a twentieth.
MAX_UNPACKED_BYTES = 128_000_000
MAX_RATIO = 100

_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_ARCHIVE_ERRORS = (EOFError, gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error)
_BLOCK = 1 << 20
_MARKS = {  # UTF-32's begins with UTF-16's, so it comes first
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8-sig": (codecs.BOM_UTF8,),
}
UNDECODED = re.compile("[\udc80-\udcff]")


def read_text(path: StrPath, encoding: str | None = None, *, limit: int | None = None) -> str:
    """The whole of a text file, compressed or not, with its line ends as they are.

    A byte-order mark names the encoding. Without one it is `encoding`, or else UTF-8. `limit` is in unpacked bytes.
    """
    return decode(read_bytes(path, limit), path, encoding)


def read_bytes(path: StrPath, limit: int | None = None) -> bytes:
    """The whole of a file, unpacked. One of more than `limit` bytes is refused before the rest is read."""
    if limit is None:
        check_packing(path)
    with open_bytes(path) as file:
        return file.read() if limit is None else read_limited(file, path, limit)


def read_limited(stream: IO[bytes], name: StrPath, limit: int) -> bytes:
    """The rest of a stream, which is refused as soon as it passes `limit` bytes."""
    content = io.BytesIO()
    while block := stream.read(_BLOCK):
        if content.tell() + len(block) > limit:
            raise ValueError(f"{name} holds more than the limit of {limit:,} bytes. Split it.")
        content.write(block)
    return content.getvalue()


def decode(content: bytes, name: StrPath, encoding: str | None = None) -> str:
    """Bytes as text, without a byte-order mark."""
    codec = _codec(content, encoding)
    try:
        return content.decode(codec)
    except UnicodeDecodeError as error:
        line = 1 + error.object[: error.start].decode(codec, "replace").count("\n")
        nearby = error.object[max(error.start - 20, 0) : error.end + 20]
        raise _undecodable(f"{name}, line {line}", error.encoding if encoding is None else encoding, nearby) from None


@contextmanager
def open_text(path: StrPath, encoding: str | None = None) -> Iterator[IO[str]]:
    """Open a file as `read_text` reads it. Pass what it gives to `check_decoded`, which can then name the row."""
    with open_bytes(path) as file:
        codec = _codec(file.peek(4), encoding)  # type: ignore[attr-defined]
        try:
            yield io.TextIOWrapper(file, codec, errors="surrogateescape", newline="")
        except UnicodeDecodeError as error:  # half a character of a wide encoding, for which no escape stands
            raise _undecodable(path, error.encoding, error.object[error.start : error.end + 20]) from None


def check_decoded(text: str, place: str, encoding: str | None) -> None:
    """Refuse text from `open_text` that holds bytes which its encoding lacks."""
    if not text.isascii() and (found := UNDECODED.search(text)):
        nearby = text[max(found.start() - 20, 0) : found.end() + 20]
        raise _undecodable(place, encoding or "utf-8", nearby.encode(errors="surrogateescape"))


def check_encoding(encoding: str | None) -> str | None:
    try:
        "a".encode("utf-8" if encoding is None else encoding)
    except (LookupError, UnicodeError):
        raise ValueError(f"There is no text encoding named {encoding!r}. Give one such as cp1252.") from None
    return encoding


def check_packing(path: StrPath) -> None:
    """Refuse a gz or xz file that unpacks to too much. Neither states its size, so this unpacks and counts."""
    if Path(path).suffix.lower() in _DECOMPRESSORS and Path(path).is_file():
        packed, unpacked = Path(path).stat().st_size, 0
        with open_bytes(path) as file:
            while block := file.read(_BLOCK):
                unpacked += len(block)
                check_unpacked_size(unpacked, packed, path)


def check_zip(file: StrPath | IO[bytes], name: StrPath) -> None:
    """Refuse a zip, such as an office file, that unpacks to too much. No member gives more than its stated size."""
    with zipfile.ZipFile(file) as zipped:
        members, packed = zipped.infolist(), zipped.start_dir
    check_unpacked_size(sum(member.file_size for member in members), packed, name)


def check_unpacked_size(unpacked: int, packed: int, name: StrPath) -> None:
    if unpacked > (limit := max(MAX_UNPACKED_BYTES, MAX_RATIO * packed)):
        raise ValueError(
            f"{name} unpacks to more than {limit:,} bytes, the limit for a packed file of its size. "
            "If it is sound, unpack it or split it first."
        )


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


@contextmanager
def open_seekable(path: StrPath) -> Iterator[IO[bytes]]:
    """`open_bytes` for a format that is read out of order, which would unpack a packed file over and over."""
    with open_bytes(path) as file:
        yield file if isinstance(file, io.BufferedReader) else io.BytesIO(file.read())


def _open(path: Path) -> IO[bytes]:
    for archive in (path, *path.parents):
        if archive.suffix.lower() == ".zip" and archive.is_file():
            return _open_member(archive, path)
    return _DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb")


def _open_member(archive: Path, path: Path) -> IO[bytes]:
    check_zip(archive, archive)
    with zipfile.ZipFile(archive) as zipped:  # an open member outlives this block
        names = [name for name in zipped.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if not names:
            raise ValueError(f"{archive}: the archive is empty.")
        chosen = [name for name in names if path in (archive, archive / name)]
        if len(chosen) != 1:
            raise ValueError(f"{archive} holds {', '.join(names)}. Choose one, as in {archive / names[0]}")
        try:
            return zipped.open(chosen[0])
        except RuntimeError:  # a password, or a method such as Deflate64
            raise ValueError(f"{archive} is encrypted, or packed in an unusual way. Unpack it first.") from None


def _codec(head: bytes, encoding: str | None) -> str:
    unmarked = check_encoding(encoding) or "utf-8"
    return next((codec for codec, marks in _MARKS.items() if head.startswith(marks)), unmarked)


def _undecodable(place: StrPath, encoding: str, nearby: bytes) -> ValueError:
    return ValueError(
        f"{place}: not {encoding.upper()} text, near {nearby!r}. Save it again as UTF-8, or name its encoding, "
        "as in --encoding cp1252 for Western European Windows."
    )
