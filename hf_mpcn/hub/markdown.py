"""Markdown for cards. Users' names and words pass through `code` or `plain`, so they stay text."""

import re
from collections.abc import Iterable
from typing import Any

import yaml


def front_matter(metadata: dict[str, Any]) -> str:
    return f"---\n{yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True)}---"


def split_notes(notes: str) -> tuple[dict[str, Any], str]:
    """The front matter of some Markdown, and the rest."""
    found = re.match(r"---\n(.*?)^---$", notes, re.DOTALL | re.MULTILINE)
    if not found:
        return {}, notes.strip()
    try:
        metadata = yaml.safe_load(found[1])
    except yaml.YAMLError:
        metadata = None
    if not isinstance(metadata, dict):
        raise ValueError("The notes' front matter is not a YAML mapping. Write lines such as `license: mit`.")
    return metadata, notes[found.end() :].strip()


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items if item)


def plain(text: str) -> str:
    """Running text. An underscore inside a word has no effect, and needs no escape."""
    return re.sub(r"[\\`*\[\]<>&~#$]|\b_|_\b", r"\\\g<0>", one_line(text))


def code(text: str) -> str:
    marks, space = fence(text, 1), " " * ("`" in text)
    return f"{marks}{space}{one_line(text)}{space}{marks}"


def fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
