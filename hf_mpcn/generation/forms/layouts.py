"""Ways to set fields, lists and commands on a page. Those of the `test` split never appear in the `train` split.

A value arrives between marks, so that its place is known wherever a layout puts it.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..rows import Span

Pairs = Sequence[tuple[str, str]]
Table = Sequence[Sequence[str]]  # a header, then the entries

_MARKED = re.compile("\x01([^\x02]*)\x02([^\x03]*)\x03")


def mark(key: str, value: str) -> str:
    return f"\x01{key}\x02{value}\x03"


def unmark(marked: str) -> tuple[str, dict[str, Span]]:
    """The plain text, and the span of each marked value in it."""
    text, *rest = _MARKED.split(marked)
    spans = {}
    for key, value, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        spans[key] = (len(text), len(text) + len(value))
        text += value + after
    return text, spans


def _each(template: str, between: str = "\n", case: Callable[[str], str] = str) -> Callable[[Pairs], str]:
    return lambda pairs: between.join(template.format(case(label), value) for label, value in pairs)


def _snake_case(label: str) -> str:
    return re.sub(r"\W+", "_", label.lower().replace("#", "no")).strip("_")


def _aligned(table: Table, between: str = "   ", fill: str = " ") -> list[str]:
    lengths = [[len(unmark(cell)[0]) for cell in row] for row in table]
    widths = [max(column) for column in zip(*lengths, strict=True)]
    return [
        between.join(cell + fill * (width - length) for cell, length, width in zip(row, sizes, widths, strict=True))
        for row, sizes in zip(table, lengths, strict=True)
    ]


def _columns(table: Table) -> str:
    return "\n".join(line.rstrip() for line in _aligned(table))


def _markdown_table(table: Table) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [table[0], ["---"] * len(table[0]), *table[1:]])


def _boxed(table: Table) -> str:
    lines = [f"│ {line} │" for line in _aligned(table, " │ ")]
    rule = "─" * (len(unmark(lines[0])[0]) - 2)
    return "\n".join([f"┌{rule}┐", *lines, f"└{rule}┘"])


def _two_a_line(pairs: Pairs) -> str:
    return "\n".join(_each("{}: {}", "     ")(pairs[first : first + 2]) for first in range(0, len(pairs), 2))


def _entries(entry: str, cell: str, between: str) -> Callable[[Table], str]:
    """`entry` takes its number, its name and its cells; `cell` takes a column's name and a value."""
    return lambda table: "\n".join(
        entry.format(number, name, _each(cell, between)(list(zip(table[0][1:], cells, strict=True))))
        for number, (name, *cells) in enumerate(table[1:], 1)
    )


class Layouts(NamedTuple):
    fields: dict[str, Callable[[Pairs], str]]
    lists: dict[str, Callable[[Table], str]]
    commands: dict[str, Callable[[Pairs], str]]  # each pair is a task and its command
    sentences: bool  # whether a fact may be told in running text


LAYOUTS = {
    "train": Layouts(
        fields={
            "colon": _each("{}: {}"),
            "colon, spaced": _each("{}: {}", "\n\n"),
            "colon, aligned": lambda pairs: _columns([(f"{label}:", value) for label, value in pairs]),
            "colon, two a line": _two_a_line,
            "colon, one line": _each("{}: {}", " | "),
            "colon, next line": _each("{}:\n{}", "\n\n"),
            "capitals": _each("{}: {}", case=str.upper),
            "next line": _each("{}\n{}"),
            "space": _each("{} {}"),
            "tab": _each("{}\t{}"),
            "columns": _columns,
            "dash": _each("{} - {}"),
            "bullets": _each("- {}: {}"),
            "bold": _each("**{}:** {}"),
            "headings": _each("### {}\n\n{}", "\n\n"),
            "markdown table": lambda pairs: _markdown_table([("Field", "Value"), *pairs]),
            "yaml": _each("{}: {}", case=_snake_case),
            "equals": _each("{} = {}", case=_snake_case),
            "json": lambda pairs: "{\n" + _each('  "{}": "{}"', ",\n", _snake_case)(pairs) + "\n}",
        },
        lists={
            "markdown table": _markdown_table,
            "columns": _columns,
            "tabs": lambda table: "\n".join(map("\t".join, table)),
            "bullets": _entries("- {1}: {2}", "{1}", ", "),
            "dashes": _entries("• {1} – {2}", "{1}", " – "),
            "numbered": _entries("{0}. {1} ({2})", "{0}: {1}", "; "),
            "nested": _entries("* {1}\n{2}", "  * {0}: {1}", "\n"),
        },
        commands={
            "inline code": _each("To {}, run `{}`.", "\n\n"),
            "fenced": _each("## {}\n\n```sh\n{}\n```", "\n\n", str.capitalize),
            "indented": _each("You can {} with:\n\n    {}", "\n\n"),
            "comments": _each("# {}\n$ {}", "\n\n"),
            "steps": _each("- {}: `{}`", case=str.capitalize),
            "command first": _each("* `{1}` will {0}"),
        },
        sentences=True,
    ),
    "test": Layouts(
        fields={
            "dot leaders": lambda pairs: "\n".join(f"{label} ".ljust(28, ".") + f" {value}" for label, value in pairs),
            "brackets": _each("[{}] {}"),
            "arrows": _each("{} -> {}"),
            "boxed": _boxed,
            "underlined": lambda pairs: "\n\n".join(f"{label}\n{'~' * len(label)}\n{value}" for label, value in pairs),
            "quoted": _each("> {} : {}", case=str.lower),
        },
        lists={"boxed": _boxed, "slashes": _entries("({0}) {1} / {2}", "{0} {1}", " / ")},
        commands={"literal block": _each("{}::\n\n   {}", "\n\n", str.capitalize), "usage": _each("  {1}    # {0}")},
        sentences=False,
    ),
}
