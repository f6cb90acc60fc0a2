"""Fields with composed labels, each seldom seen, so that a reader learns to match the label and not to know the field.

They come in families whose labels share a word, as "Freight cost", "Freight date" and "Storage cost" do.
"""

from .kinds import OWN, Field, load_kind, stem
from .templates import Draw, capitalized


def open_fields(draw: Draw, taken: frozenset[str], count: int) -> list[Field]:
    """`count` fields. None is named by a word with a `taken` stem, for the page may have that field already."""
    used = set(taken)
    fields: list[Field] = []
    while len(fields) < count:
        fields += draw.pick((_same_noun, _same_head, _qualified, _same_verb, _bare, _bare))(draw, used)
    return fields[:count]


def _fresh(draw: Draw, rule: str, used: set[str]) -> list[str]:
    """The forms of a word, which `/` separates, none of them like a word that is `used`."""
    for _ in range(8):
        forms = draw.rule(rule).split("/")
        stems = {stem(word) for form in forms for word in form.split()}
        if used.isdisjoint(stems):
            used |= stems
            return forms
    return [draw.rule("coined").lower() + "ed"] * 4


def _composed(draw: Draw, head: Field, noun: str, asked_as: str = "", **forms: str) -> Field:
    """The `head`, such as a fee or a date, of the `noun`. Its templates have `<noun>` and the like for the `forms`."""

    def fill(text: str, word: str) -> str:
        for name, form in forms.items():
            text = text.replace(f"<{name}>", form)
        return text.replace("<noun>", word)

    label = capitalized(fill(draw.expand(draw.pick(head.labels)), noun))
    ask = fill(draw.pick(draw.pick(head.asks)), asked_as or noun)
    sentences = [fill(draw.pick(head.sentences), noun)]
    return Field(
        f"{noun} {head.key}", [label], head.values, [[ask]], {ask: OWN}, sentences, "open", remarks=head.remarks
    )


def _heads(draw: Draw, count: int) -> list[Field]:
    """Heads of different groups, for one question may suit two heads of the same group."""
    heads = list(load_kind("head").fields.values())
    return list({head.group: head for head in draw.choices(heads, [h.share for h in heads], k=count)}.values())


def _same_noun(draw: Draw, used: set[str]) -> list[Field]:
    synonyms = _fresh(draw, "label_noun", used)
    noun = draw.pick(synonyms)
    return [_composed(draw, head, noun, draw.pick(synonyms)) for head in _heads(draw, draw.randint(1, 3))]


def _same_head(draw: Draw, used: set[str]) -> list[Field]:
    [head] = _heads(draw, 1)
    nouns = [_fresh(draw, "label_noun", used) for _ in range(draw.randint(2, 3))]
    return [_composed(draw, head, draw.pick(synonyms), draw.pick(synonyms)) for synonyms in nouns]


def _qualified(draw: Draw, used: set[str]) -> list[Field]:
    [head] = _heads(draw, 1)
    noun = _fresh(draw, "label_noun", used)[0]
    contrast = [qualifier.split("/") for qualifier in draw.rule("contrast").split(",")]
    return [_composed(draw, head, f"{draw.pick(forms)} {noun}", f"{draw.pick(forms)} {noun}") for forms in contrast]


def _same_verb(draw: Draw, used: set[str]) -> list[Field]:
    """Who did it and when, as in "Approved by" and "Approval date"."""
    fields = []
    for _ in range(draw.randint(1, 2)):
        past, action, agent = _fresh(draw, "label_verb", used)[:3]
        heads = [head for head in load_kind("verb").fields.values() if draw.chance(head.share)]
        fields += [_composed(draw, head, past, action=action, agent=agent) for head in heads]
    return fields


def _bare(draw: Draw, used: set[str]) -> list[Field]:
    """Any word or two as the label of any value."""
    words = [_fresh(draw, "label_noun", used)[0] for _ in range(draw.pick((1, 1, 2)))]
    return [_composed(draw, load_kind("bare").fields["noun"], " ".join(words))]
