"""Ways to set fields, lists and commands on a page. Those of the `test` split never appear in the `train` split."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .marks import plain

FREE_TEXT = "free text"  # in place of a layout's name

Pairs = Sequence[tuple[str, str]]
Table = Sequence[Sequence[str]]  # a header, then the entries


def _each(template: str, between: str = "\n", case: Callable[[str], str] = str) -> Callable[[Pairs], str]:
    return lambda pairs: between.join(template.format(case(label), value) for label, value in pairs)


def _snake_case(label: str) -> str:
    return re.sub(r"\W+", "_", label.lower().replace("#", "no")).strip("_")


def _aligned(table: Table, between: str = "   ", fill: str = " ") -> list[str]:
    lengths = [[len(plain(cell)) for cell in row] for row in table]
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
    rule = "─" * (len(plain(lines[0])) - 2)
    return "\n".join([f"┌{rule}┐", *lines, f"└{rule}┘"])


def _several_a_line(count: int, between: str, template: str = "{}: {}") -> Callable[[Pairs], str]:
    line = _each(template, between)
    return lambda pairs: "\n".join(line(pairs[first : first + count]) for first in range(0, len(pairs), count))


def _across(layout: Callable[[Table], str]) -> Callable[[Pairs], str]:
    """A row of up to three labels above a row of their values."""
    return lambda pairs: "\n\n".join(
        layout(list(zip(*pairs[first : first + 3], strict=True))) for first in range(0, len(pairs), 3)
    )


def _separated(between: str) -> Callable[[Table], str]:
    return lambda table: "\n".join(map(between.join, table))


def _ruled(table: Table) -> str:
    header, *entries = _columns(table).split("\n")
    return "\n".join([header, "-" * 12, *entries])


def _camel_case(label: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), _snake_case(label))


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
    free_text: bool  # whether it is asked about what no layout holds: sentences, letterheads, signatures


LAYOUTS = {
    "train": Layouts(
        fields={
            "colon": _each("{}: {}"),
            "colon, spaced": _each("{}: {}", "\n\n"),
            "colon, aligned": lambda pairs: _columns([(f"{label}:", value) for label, value in pairs]),
            "colon, tab": _each("{}:\t{}"),
            "colon, tight": _each("{}:{}"),
            "colon, apart": _each("{} : {}"),
            "colon, two a line": _several_a_line(2, "     "),
            "colon, two a line, one space": _several_a_line(2, " "),
            "colon, three a line": _several_a_line(3, " | "),
            "colon, three a line, tabs": _several_a_line(3, "\t"),
            "colon, bars": _each("{}: {}", " | "),
            "colon, commas": _each("{}: {}", ", "),
            "colon, semicolons": _each("{}: {}", "; "),
            "colon, full stops": _each("{}: {}.", " "),
            "colon, dots": _each("{}: {}", " · "),
            "colon, one space": _each("{}: {}", " "),
            "space, two a line": _several_a_line(2, "    ", "{} {}"),
            "space, commas": _each("{} {}", ", "),
            "next line, spaced": _each("{}\n{}", "\n\n"),
            "across": _across(_columns),
            "bars": _each("{} | {}"),
            "long dash": _each("{} – {}"),
            "dot leaders": lambda pairs: "\n".join(
                f"{label} ".ljust(16, ".") + f"... {value}" for label, value in pairs
            ),
            "numbered": lambda pairs: "\n".join(f"{n}. {label}: {value}" for n, (label, value) in enumerate(pairs, 1)),
            "round bullets": _each("• {}: {}"),
            "bold bullets": _each("* **{}**: {}"),
            "quoted": _each("> {}: {}"),
            "equals, one line": _each('{}="{}"', " ", _snake_case),
            "environment": _each("{}={}", case=lambda label: _snake_case(label).upper()),
            "json, one line": lambda pairs: "{" + _each('"{}": "{}"', ", ", _camel_case)(pairs) + "}",
            "xml": _each("<{0}>{1}</{0}>", case=_snake_case),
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
            "ruled": _ruled,
            "tabs": _separated("\t"),
            "bars": _separated(" | "),
            "spaces": _separated(" "),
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
        free_text=True,
    ),
    "test": Layouts(
        fields={
            "brackets": _each("[{}] {}"),
            "arrows": _each("{} -> {}"),
            "boxed": _boxed,
            "underlined": lambda pairs: "\n\n".join(f"{label}\n{'~' * len(label)}\n{value}" for label, value in pairs),
        },
        lists={"boxed": _boxed, "slashes": _entries("({0}) {1} / {2}", "{0} {1}", " / ")},
        commands={"literal block": _each("{}::\n\n   {}", "\n\n", str.capitalize), "usage": _each("  {1}    # {0}")},
        free_text=False,
    ),
}

# Layouts that hold a whole record, and have no room for a letterhead or a sentence
RECORD_LAYOUTS = frozenset({"yaml", "equals", "equals, one line", "environment", "json", "json, one line", "xml"})
