"""Kinds of document and their fields, loaded from `data/kinds/`."""

import functools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .templates import DATA, Rules, alternatives, read_sections, shared_rules, spell_out

WEAK, OWN, SHOWN = 1, 2, 3  # how strongly a field claims a question; the strongest claim on the page answers it
USUAL = 0.8  # a field with this share is on short pages as often as on full ones, and counts as implied

# A label such as "Bill to", "Issued" or "Arrives", which "What is the" does not suit
_NO_NOUN = re.compile(
    r"^(?:in|y?our|re|for)\b|(?:\b(?:by|to|from|on|in|at|of|with|via|for|until|within|due|sent|born|paid|when|where|who|"
    r"what)|[^e]ed|(?:ire|ive|art|end|clude|new)s)$"
)


class Field(NamedTuple):
    key: str
    labels: Sequence[str]
    values: Sequence[str]
    asks: Sequence[Sequence[str]]  # groups of like phrases; a phrase is a question, or a name for "What is the ...?"
    claims: Mapping[str, int]  # by phrase
    sentences: Sequence[str] = ()
    group: str = "body"
    share: float = 0.4  # of full pages that have it
    details: Sequence[str] = ()  # of a party: the keys of its address, phone and so on
    remarks: Sequence[str] = ()  # what may follow the value without being part of it
    implied: bool = False  # other text may answer for it, so it is never asked about when absent


class Kind(NamedTuple):
    fields: Mapping[str, Field]
    rules: Rules
    stems: frozenset[str]  # of the words in its labels and questions


def stem(word: str) -> str:
    return word[:4]


def phrase_of(label: str) -> str:
    """The name that a label gives its field, or nothing if it is no noun."""
    name = re.sub(r" ?(?:\bno\.?|#|\bnum|\bnr\.?)$", " number", re.sub(r" (?:\(|@|\{@).*", "", label.lower())).strip()
    return "" if _NO_NOUN.search(name) and not re.match("(?:amount|total|balance|date) ", name) else name


def _field(key: str, section: Mapping[str, str]) -> Field:
    labels, questions, sentences, remarks = (
        alternatives(section[name]) if name in section else [] for name in ("labels", "ask", "say", "after")
    )
    names = [name for template in labels for label in spell_out(template) if (name := phrase_of(label))]
    asks = [phrases for phrases in (*map(spell_out, questions), names) if phrases]
    # A phrase that is both weak and a label stays weak until the page shows that label.
    claims = {phrase: OWN for phrases in asks for phrase in phrases if phrase[0] != "~"}
    claims |= {phrase[1:]: WEAK for phrases in asks for phrase in phrases if phrase[0] == "~"}
    asks = [[phrase.removeprefix("~") for phrase in phrases] for phrases in asks]
    group, _, share = section.get("at", "body").partition(" ")
    details = [f"{key}.{detail}" for detail in section.get("details", "").split()]
    remarks = remarks or shared_rules().get("after_" + section["value"].strip("{}"), [])
    values = alternatives(section["value"])
    frequency = float(share or 0.4)
    implied = "implied" in section or frequency >= USUAL
    return Field(key, labels, values, asks, claims, sentences, group, frequency, details, remarks, implied)


def _with_details(key: str, section: Mapping[str, str]) -> list[Field]:
    party = _field(key, section)
    fields = [party]
    for detail in party.details:
        sources = _sections()["party " + detail.partition(".")[2]]
        own = {
            name: source.replace("ROLE", f"[{section['roles']}]").replace("{@}", f"{{@{key}}}")
            for name, source in sources.items()
        }
        field = _field(detail, own)
        if "stands_in" in own:  # an e-mail address says who, if no name does
            claims = dict.fromkeys(party.claims, WEAK) | dict(field.claims)
            field = field._replace(asks=[*field.asks, *party.asks[:2]], claims=claims)
        fields.append(field)
    return fields


@functools.cache
def _sections() -> dict[str, dict[str, str]]:
    files = sorted((DATA / "kinds").glob("*.ini"))
    return {name: section for file in files for name, section in read_sections(file).items()}


@functools.cache
def load_kind(name: str) -> Kind:
    """`invoice` is an invoice, and `email+invoice` is an e-mail whose body is about one."""
    if "+" in name:
        frame_name, topic_name = name.split("+")
        frame, topic = load_kind(frame_name), load_kind(topic_name)
        body = {
            key: field._replace(group="body") if field.group != "detail" else field
            for key, field in topic.fields.items()
            if key.partition(".")[0] not in frame.fields
        }
        rules = {**topic.rules, **_own_rules(frame_name), "subject": topic.rules["subject"]}
        return Kind({**frame.fields, **body}, rules, frame.stems | topic.stems)
    fields = {
        field.key: field
        for title, section in _sections().items()
        if title.startswith(f"{name} ")
        for field in _with_details(title.partition(" ")[2], section)
    }
    words = " ".join([text for field in fields.values() for text in (*field.labels, *field.claims)])
    stems = frozenset(map(stem, set(re.findall("[a-z]+", words.lower()))))
    return Kind(fields, shared_rules() | _own_rules(name), stems)


def _own_rules(name: str) -> dict[str, list[str]]:
    return {rule: alternatives(source) for rule, source in _sections()[name].items()}
