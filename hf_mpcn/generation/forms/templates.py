"""The template language of the files in `data/`, which `data/README.md` describes."""

import configparser
import functools
import random
import re
import string
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

DATA = Path(__file__).parent / "data"
Rules = Mapping[str, Sequence[str]]
T = TypeVar("T")

_CHOICE = re.compile(r"\[([^\[\]]*)\]")  # the innermost
_REFERENCE = re.compile(r"\{([!=]?)([^@%{}][^{}]*)\}")
_SHAPE_FILLS = {"#": string.digits, "&": string.digits[1:], "^": string.ascii_uppercase, "?": "0123456789abcdef"}


def read_sections(file: Path) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(delimiters="=", comment_prefixes=";;", interpolation=None)
    parser.read_string(file.read_text(encoding="utf-8"), str(file))
    return {name: dict(parser[name]) for name in parser.sections()}


def alternatives(source: str) -> list[str]:
    """`source`, split at each line end and at each `|` outside brackets. One that starts `3*` comes three times."""
    found, depth = [""], 0
    for token in re.split(r"([\[\]|\n])", source.strip()):
        depth += (token == "[") - (token == "]")
        if token in ("|", "\n") and not depth:
            found.append("")
        else:
            found[-1] += token.replace("\\n", "\n").replace("\\t", "\t")
    weighted = (re.split(r"(?<=^\d)\*", text) for text in found)
    return [text for *weight, text in weighted for _ in range(int(weight[0]) if weight else 1)]


def spell_out(template: str) -> list[str]:
    """Every text that the brackets of `template` allow."""
    if not (choice := _CHOICE.search(template)):
        return [template]
    before, after = template[: choice.start()], template[choice.end() :]
    return list(dict.fromkeys(text for part in choice[1].split("|") for text in spell_out(before + part + after)))


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


@functools.cache
def shared_rules() -> dict[str, list[str]]:
    sections = (section for file in sorted(DATA.glob("*.ini")) for section in read_sections(file).values())
    return {name: alternatives(source) for section in sections for name, source in section.items()}


class Draw(random.Random):
    """The random choices of one page. A name in a template is one of the `rules` or one of the `functions`."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.rules: Rules = shared_rules()
        self.functions: Mapping[str, Callable[[Draw], str]] = {}
        self._fixed: dict[str, str] = {}

    def pick(self, choices: Sequence[T]) -> T:
        """`choice`, but faster."""
        return choices[int(self.random() * len(choices))]

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def rule(self, name: str) -> str:
        return self.expand(self.pick(self.rules[name])) if name in self.rules else self.functions[name](self)

    def fixed(self, name: str) -> str:
        """The same text each time on this page."""
        if name not in self._fixed:
            self._fixed[name] = self.rule(name)
        return self._fixed[name]

    def expand(self, template: str) -> str:
        while "[" in template:
            template = _CHOICE.sub(self._choose, template)
        return _REFERENCE.sub(self._refer, template) if "{" in template else template

    def _choose(self, found: re.Match[str]) -> str:
        return self.pick(found[1].split("|"))

    def _refer(self, found: re.Match[str]) -> str:
        sign, name = found.groups()
        if sign == "=":
            return "".join([self.pick(_SHAPE_FILLS[mark]) if mark in _SHAPE_FILLS else mark for mark in name])
        text = self.fixed(name.lower()) if sign else self.rule(name.lower())
        return text if name.islower() else text.upper() if name.isupper() else capitalized(text)
