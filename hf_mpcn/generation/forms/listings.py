"""Tables, lists and instructions, with the questions on them. The last entry of each is asked about, but absent."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from .kinds import load_kind
from .layouts import FREE_TEXT, Layouts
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


def _tasks(draw: Draw, layout: str, questions: list[Question], rule: str, how_to: str) -> Iterator[tuple[str, str]]:
    """Tasks, some of which share a word, each with the way to do it that `rule` gives."""
    verbs, things = draw.sample(draw.rules["task_verb"], 3), draw.sample(draw.rules["task_thing"], 3)
    chosen = draw.sample(list(itertools.product(verbs, things)), draw.randint(3, 6))
    for synonyms, thing in chosen:
        verb, asked_as = (draw.pick(synonyms.split("/")) for _ in range(2))
        article = draw.pick(("the", "the", "your", "an" if thing[0] in "aAi" else "a"))
        key = f"{rule} {synonyms} {thing}"
        task = f"{asked_as} {article.replace('your', 'my')} {thing}"
        questions.append(Question(draw.rule(how_to).replace("<task>", task), key, layout))
        if (synonyms, thing) != chosen[-1]:
            way = draw.rule(rule).replace("<verb>", verb.replace(" ", "")).replace("<thing>", thing.split()[-1])
            yield f"{verb} {article} {thing}", mark(key, way)


def _commands(layouts: Layouts, draw: Draw, questions: list[Question]) -> str:
    layout = draw.pick(list(layouts.commands))
    return layouts.commands[layout](list(_tasks(draw, f"commands: {layout}", questions, "command", "which_command")))


def _instructions(layouts: Layouts, draw: Draw, questions: list[Question]) -> str:
    return draw.pick(("\n", "¶")).join(
        capitalized(draw.fixed("instructed").replace("<task>", task).replace("<way>", way))
        for task, way in _tasks(draw, FREE_TEXT, questions, "instruction", "how_to")
    )


def _steps(layouts: Layouts, draw: Draw, questions: list[Question]) -> str:
    steps = list(dict.fromkeys(draw.rule("step") for _ in range(draw.randint(3, 6))))
    for index, step in enumerate(steps):
        ordinal = "last" if step == steps[-1] else draw.rules["ordinal"][index]
        phrases = [f"What is step {index + 1}?", f"What is the {ordinal} step?"]
        if index:
            phrases.append(draw.rule("step_after").replace("<step>", steps[index - 1]))
        questions.append(Question(draw.pick(phrases), f"step {index}", FREE_TEXT))
    questions.append(Question(f"What is step {len(steps) + 1}?", "absent step", FREE_TEXT))
    return "\n".join(
        draw.fixed("numbered").replace("0", str(index + 1)).replace("<step>", mark(f"step {index}", capitalized(step)))
        for index, step in enumerate(steps)
    )


HOW_TO = {"commands": _commands, "instructions": _instructions, "steps": _steps}
