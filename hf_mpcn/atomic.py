"""Outputs that appear whole or not at all.

Enter these before the slow work: an output that cannot be written is then found at once.
"""

import errno
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield an empty temporary file, which replaces `path` if the block succeeds."""
    path = Path(path)
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give the name of a file to write.")
    # A rename would put a plain file in the place of a device or a pipe.
    if path.exists() and not path.is_file():
        raise OSError(f"{path} is not a regular file. Give the name of a file to write.")
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(f"{path} is read-only. Choose another output.")
    temporary = _create_sibling(path, Path.touch)
    try:
        if path.exists():  # a private file stays private
            shutil.copymode(path, temporary)
        with _naming(path):
            yield temporary
        temporary.replace(path.resolve())
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield an empty temporary folder, which becomes `path` if the block succeeds. `path` must be new or empty."""
    path = Path(path)
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise FileExistsError(f"{path} already exists and is not an empty folder. Remove it or choose another output.")
    temporary = _create_sibling(path, Path.mkdir)
    try:
        with _naming(path):
            yield temporary
        if path.exists():  # Windows does not rename onto an empty folder
            path.resolve().rmdir()
        temporary.rename(path.resolve())
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """A full disk surfaces as any library's own type, with the system's words or code for it and no file's name."""
    try:
        yield
    except Exception as error:
        for code in () if isinstance(error, ValueError) else (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            if os.strerror(code) in str(error) or errno.errorcode[code] in str(error):
                raise OSError(
                    f"Cannot write {path}: {os.strerror(code)}. Make room, or choose another output."
                ) from error
        raise


def _create_sibling(path: Path, create: Callable[[Path], None]) -> Path:
    """Not from `tempfile`, whose files ignore the umask and would leave the output readable by its owner alone."""
    target = path.resolve()
    temporary = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.partial"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        create(temporary)
    except OSError as error:
        reason = "Not a directory" if isinstance(error, FileExistsError) else error.strerror
        raise OSError(f"Cannot write {path}: {reason}. Choose another output.") from error
    return temporary
