"""A kind of document, a layout and a seed become a page and its questions."""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..rows import make_row
from . import values as v
from .fields import RARE_FIELDS, Field, Kind, Listing
from .kinds_office import OFFICE_KINDS
from .kinds_trade import TRADE_KINDS
from .layouts import LAYOUTS, Layouts, mark, unmark

KINDS = TRADE_KINDS | OFFICE_KINDS
ANSWERABLE_A_PAGE, UNANSWERABLE_A_PAGE = 5, 1  # at most
BLANK_SHARE = 0.05  # of optional fields: the label is there, with nothing after it

_BY_LABEL = v.one_of("What is the {}?|What is the {}?|What's the {}?|Can you tell me the {}?|Find the {}|{}?|{}")
# A label such as "Bill to", "Issued" or "Arrives", which "What is the" does not suit
_NO_NOUN = re.compile(
    r"(?i)^(?:in|y?our) |(?:\b(?:by|to|from|on|in|at|with|for|until|within|due|sent|born)|ed|(?:ire|ive|art)s)$"
)
_HOW = v.one_of("How do I {}?|How do I {}?|How can I {}?|Which command will {}?|What do I run to {}?|I need to {}")
_VERBS = (
    "install",
    "remove",
    "list",
    "restart",
    "back up",
    "restore",
    "export",
    "upgrade",
    "check",
    "create",
    "rename",
)
_THINGS = ("plugin", "database", "server", "user", "index", "certificate", "project", "volume", "snapshot")
_FLAGS = v.shaped("||| --all| -v| --force| -n &#| --name NAME| --output out.json| ./data| --port &###")


class Question(NamedTuple):
    text: str
    key: str  # of the value that answers it, if that is on the page
    layout: str


def form_rows(count: int, *, split: str = "train", seed: int = 0) -> Iterator[dict[str, Any]]:
    """`count` rows on templated documents. The `test` split uses only layouts that the `train` split never does.

    >>> row = next(form_rows(1))
    >>> row["context"], row["question"], row["answers"]  # doctest: +SKIP
    """
    if split not in LAYOUTS:
        raise ValueError(f"split must be {' or '.join(LAYOUTS)}, not {split!r}.")
    pages = (_rows(f"forms-{split}-{seed}-{number}", LAYOUTS[split]) for number in itertools.count())
    return itertools.islice(itertools.chain.from_iterable(pages), count)


def _rows(name: str, layouts: Layouts) -> Iterator[dict[str, Any]]:
    rng = random.Random(name)
    kind = rng.choice(list(KINDS))
    page = _Page(layouts, rng)
    text, spans = unmark(page.write(kind))
    rng.shuffle(page.questions)
    answerable = [question for question in page.questions if question.key in spans][:ANSWERABLE_A_PAGE]
    unanswerable = [question for question in page.questions if question.key not in spans][:UNANSWERABLE_A_PAGE]
    for number, (question, key, layout) in enumerate(answerable + unanswerable):
        yield make_row(f"{name}-{number}", name, text, question, spans.get(key), rng, kind=kind, layout=layout)


class _Page:
    """One document. Writing a part of it also notes the questions on what that part holds, and on what it lacks."""

    def __init__(self, layouts: Layouts, rng: random.Random) -> None:
        self.layouts, self.rng = layouts, rng
        self.questions: list[Question] = []
        self.values: dict[str, str] = {}  # by a field's first label

    def write(self, name: str) -> str:
        rng, kind = self.rng, KINDS[name]
        first, later, missing = self._choose_fields(kind)
        layout = rng.choice(list(self.layouts.fields))
        if "colon" in self.layouts.fields and rng.random() < 0.25:  # by far the commonest on real pages
            layout = "colon"
        self.questions += [Question(self._ask(field), "", layout) for field in missing]

        head = self._fields(first, layout, kind)
        told = [field for field in later if field.sentences and self.layouts.sentences]
        told = told if kind.greetings or rng.random() < 0.3 else []
        body = rng.sample(kind.remarks.split("|"), rng.randint(0, 2))
        body.append(" ".join(map(self._sentence, told)))
        body.append(self._fields([field for field in later if field not in told], layout, kind))
        if kind.listings and rng.random() < (0.4 if kind.always else 1):
            body.append(self._listing(rng.choice(kind.listings)))
        if name == "markdown":
            body.append(self._commands())
        rng.shuffle(body)
        greeting, closing = (self._pick(texts).format_map(self.values) for texts in (kind.greetings, kind.closings))
        parts = [self._pick(kind.titles), head, greeting, *body, closing]
        return rng.choice(("\n\n", "\n\n", "\n")).join(filter(None, parts))

    def _pick(self, choices: str) -> str:
        return v.one_of(choices)(self.rng)

    def _choose_fields(self, kind: Kind) -> tuple[list[Field], list[Field], list[Field]]:
        """Those at the head of the page, those further down, and some that it lacks."""
        rng = self.rng
        rare = rng.sample(RARE_FIELDS, rng.randint(0, 3))
        others = rng.sample([*kind.optional, *rare], len(kind.optional) + len(rare))
        present = rng.randint(len(others) // 3, len(others) - 1)
        early = 0 if kind.greetings else rng.randint(0, present)
        first = [*kind.always, *others[:early]]
        if rng.random() < 0.5:
            rng.shuffle(first)
        return first, others[early:present], others[present:]

    def _ask(self, field: Field, shown: str = "") -> str:
        """By meaning, by the label on the page, or by another label of the field."""
        rng = self.rng
        if field.questions and rng.random() < 0.45:
            return self._pick(field.questions)
        label = shown if shown and rng.random() < 0.6 else self._pick(field.labels)
        words = " ".join(word if word.isupper() else word.lower() for word in label.split())
        if not _NO_NOUN.search(label):
            template = (
                "Who is the {}?"
                if field.value is v.person and "name" not in words and rng.random() < 0.5
                else _BY_LABEL(rng)
            )
            return template.format(re.sub(r" (?:no|#)$", " number", words))
        return self._pick(field.questions) if field.questions else f"{words}?"

    def _marked(self, field: Field) -> str:
        key = field.labels.partition("|")[0]
        self.values[key] = field.value(self.rng)
        return mark(field.labels, self.values[key])

    def _fields(self, fields: Sequence[Field], layout: str, kind: Kind) -> str:
        rng, pairs = self.rng, []
        for field in fields:
            label = self._pick(field.labels)
            value = "" if field not in kind.always and rng.random() < BLANK_SHARE else self._marked(field)
            self.questions.append(Question(self._ask(field, label), field.labels, layout))
            if field.address_questions:
                key = f"address of {field.labels}"
                self.questions.append(Question(self._pick(field.address_questions), key, layout))
                if rng.random() < 0.7:
                    value += f" <{mark(key, v.email_of(unmark(value)[0], rng))}>"
            pairs.append((label, value))
        return self.layouts.fields[layout](pairs) if pairs else ""

    def _sentence(self, field: Field) -> str:
        self.questions.append(Question(self._ask(field), field.labels, "sentence"))
        return self._pick(field.sentences).format(self._marked(field))

    def _listing(self, listing: Listing) -> str:
        rng = self.rng
        layout = rng.choice(list(self.layouts.lists))
        columns = rng.sample(listing.columns, rng.randint(1, len(listing.columns)))
        drawn = [listing.entry.value(rng) for _ in range(rng.randint(4, 8))]
        names = list({re.sub("[-_]", " ", name): name for name in drawn}.values())
        shown = names[:-1] or names  # the last is asked about, but absent
        table = [[self._pick(field.labels) for field in (listing.entry, *columns)]]
        for name in shown:
            cells = [mark(f"{name} {column.labels}", column.value(rng)) for column in columns]
            table.append([name if "_" in name else name[0].upper() + name[1:], *cells])
        for name in rng.sample(names, min(len(names), 4)):
            column = rng.choice(columns)
            question = self._pick(column.questions).format(name)
            self.questions.append(Question(question, f"{name} {column.labels}", f"list: {layout}"))
        return f"{self._pick(listing.heading)}\n{self.layouts.lists[layout](table)}"

    def _commands(self) -> str:
        rng = self.rng
        layout = rng.choice(list(self.layouts.commands))
        tool = self._pick("{0}|{0}|sudo {0}|{0}ctl|./{0}.sh|python -m {0}|npx {0}").format(v.coined(rng).lower())
        pairs = []
        tasks = list(itertools.product(rng.sample(_VERBS, 3), rng.sample(_THINGS, 3)))  # so that some share a word
        for verb, thing in rng.sample(tasks, rng.randint(3, 6)):
            task = f"{verb} the {thing}"
            words = self._pick("{0} {1}|{1} {0}|{0}-{1}|--{0} {1}|{1:.3} {0:.2}").format(verb.replace(" ", ""), thing)
            pairs.append((task, mark(task, f"{tool} {words}{_FLAGS(rng)}")))
            self.questions.append(Question(_HOW(rng).format(task), task, f"commands: {layout}"))
        return self.layouts.commands[layout](pairs[:-1])  # the last is asked about, but absent
