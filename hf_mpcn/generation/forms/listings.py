"""Tables, lists and commands, with the questions on them. The last entry of each is asked about, but absent."""

import itertools
from typing import NamedTuple

from .kinds import load_kind
from .layouts import Layouts
from .marks import mark
from .templates import Draw, capitalized


class Question(NamedTuple):
    phrase: str
    key: str  # of the value that answers it, if that is on the page
    layout: str


def write_listing(name: str, layouts: Layouts, draw: Draw, questions: list[Question]) -> str:
    """The first field of the kind `name` names the entries, and the others are columns."""
    entry, *others = load_kind(name).fields.values()
    columns = [column for column in others if draw.chance(column.share)] or others[:1]
    layout = draw.pick(list(layouts.lists))
    drawn = [draw.expand(draw.pick(entry.values)) for _ in range(draw.randint(2, 6))]
    # Of two names that end alike, a question could mean either.
    names = list({text.lower().replace("-", "_").split()[-1]: text for text in drawn}.values())
    table = [[draw.expand(draw.pick(field.labels)) for field in (entry, *columns)]]
    for text in names[:-1] or names:
        cells = [mark(f"{text} {column.key}", draw.expand(draw.pick(column.values))) for column in columns]
        table.append([text if "_" in text else capitalized(text), *cells])
    for text in draw.sample(names, min(len(names), 2)):
        column = draw.pick(columns)
        phrase = draw.pick([phrase for phrases in column.asks for phrase in phrases if "<entry>" in phrase])
        questions.append(Question(phrase.replace("<entry>", text), f"{text} {column.key}", f"list: {layout}"))
    return layouts.lists[layout](table)


def write_commands(layouts: Layouts, draw: Draw, questions: list[Question]) -> str:
    layout = draw.pick(list(layouts.commands))
    tool = draw.rule("tool")
    verbs, things = draw.sample(draw.rules["task_verb"], 3), draw.sample(draw.rules["task_thing"], 3)
    pairs = []
    for synonyms, thing in draw.sample(list(itertools.product(verbs, things)), draw.randint(3, 6)):
        verb, asked_as = (draw.pick(synonyms.split("/")) for _ in range(2))
        article = draw.pick(("the", "the", "a", "your")) if thing[0] not in "aeiou" else "the"
        words = (
            draw.rule("command_words").replace("<verb>", verb.replace(" ", "")).replace("<thing>", thing.split()[-1])
        )
        key = f"{synonyms} {thing}"
        pairs.append((f"{verb} {article} {thing}", mark(key, f"{tool} {words}{draw.rule('flags')}")))
        task = f"{draw.pick((verb, asked_as))} {article.replace('your', 'my')} {thing}"
        questions.append(Question(draw.rule("how_to").replace("<task>", task), key, f"commands: {layout}"))
    return layouts.commands[layout](pairs[:-1])
