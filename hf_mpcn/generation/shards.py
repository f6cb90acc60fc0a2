"""A stage's folder: its settings, and numbered files that each appear whole, so a rerun does only the missing ones."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..atomic import atomic_file

SETTINGS, PASSAGES = "settings.json", "passages.jsonl"


@contextmanager
def claim(folder: Path, settings: Mapping[str, Any]) -> Iterator[None]:
    """Hold `folder` for one run. Refused if a live run has it, or if its shards were made with other settings."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise OSError(f"Another run is writing to {folder}. Wait for it, or choose another output.") from None
    try:
        if shards(folder):  # before the first shard there is nothing to mix, so a mistyped model can be corrected
            _check_settings(folder, settings)
        else:
            write_lines(folder / SETTINGS, [settings])
        yield
    finally:
        lock.release()


def shard_path(folder: Path, number: int) -> Path:
    return folder / f"{number:06}.jsonl"


def shards(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]" * 6 + ".jsonl"))


def read_lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_lines(path: Path, values: Iterable[Any]) -> None:
    with atomic_file(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(value) + "\n" for value in values)


def _check_settings(folder: Path, settings: Mapping[str, Any]) -> None:
    [saved] = read_lines(folder / SETTINGS)
    for name, value in settings.items():
        if saved.get(name) != value:
            raise ValueError(
                f"{folder} was begun with other settings: {name} was {saved.get(name)}, not {value}. "
                "Give the same, or choose another output."
            )
