"""One page: a template of its kind, filled with fields, sentences and lists."""

import re
from collections.abc import Iterable, Sequence

from .kinds import USUAL, Field, load_kind, phrase_of
from .layouts import FREE_TEXT, RECORD_LAYOUTS, Layouts
from .listings import HOW_TO, Question, write_listing
from .marks import mark, plain, unmark
from .open_fields import open_fields
from .templates import Draw, capitalized
from .values import FROM_NAME, FUNCTIONS

BLANK_SHARE = 0.025  # of optional fields: the label is there, with nothing after it
REMARK_SHARE = 0.14  # of values: followed by a remark that is no part of the answer
RECORD_SHARE = 0.1  # of pages: fields and nothing else
FLAT_SHARE = 0.06  # of pages: without line breaks
COLON_SHARE = 0.45  # "Label: value" is by far the commonest layout on real pages

SLOT = re.compile(r"\{([@%])([^{}]*)\}")
_BREAKS = re.compile(r"\s*¶[\s¶]*")


class Page:
    """After construction, `text` is the page and `spans` has the place of each value on it, by its field's key."""

    def __init__(self, layouts: Layouts, draw: Draw) -> None:
        self.layouts, self.draw = layouts, draw
        self.kind_name = draw.rule("kind")
        kind = load_kind(self.kind_name)
        draw.rules, draw.functions = kind.rules, FUNCTIONS
        extra = open_fields(draw, kind.stems, int(draw.rule("open_count")))
        self.fields = {**kind.fields, **{field.key: field for field in extra}}
        self.values: dict[str, str] = {}  # with the marks of any values inside them
        self.layout_of: dict[str, str] = {}
        self.shown: dict[str, str] = {}  # the name that a field's label gives it
        self.listed: list[Question] = []  # on lists and commands
        self._labels: set[str] = set()
        self._case = draw.pick((str, str, str, str, _title_case, _title_case, _title_case, str.upper, str.lower))

        is_record = draw.chance(RECORD_SHARE)
        self.layout = self._choose_layout(is_record)
        self._plan(kind.fields.values(), extra[:-1], is_record)  # the last is asked about, but absent
        marked = self._fill("{%all}" if is_record else draw.rule("page"))
        self.text, self.spans = unmark(self._finish(marked))

    def _choose_layout(self, is_record: bool = False) -> str:
        if "colon" in self.layouts.fields and not is_record and self.draw.chance(COLON_SHARE):
            return "colon"
        if is_record and self.layouts.free_text and self.draw.chance(0.5):
            return self.draw.pick(sorted(RECORD_LAYOUTS))
        return self.draw.pick([name for name in self.layouts.fields if name not in RECORD_LAYOUTS])

    def _plan(self, own: Iterable[Field], extra: list[Field], is_record: bool) -> None:
        """Choose the fields to write, and the group of each."""
        draw = self.draw
        fullness = draw.uniform(0.25, 1.25)
        prose_share = float(draw.rule("prose_share")) if self.layouts.free_text and not is_record else 0
        chosen = [
            field
            for field in own
            if field.group != "detail" and draw.chance(field.share * (1 if field.share >= USUAL else fullness))
        ]
        if draw.chance(0.5):
            draw.shuffle(extra)
        self._groups: dict[str, list[Field]] = {}
        open_group = draw.rule("open_group")
        for field in chosen + extra:
            group = "all" if is_record else open_group if field.group == "open" else field.group
            if field.sentences and draw.chance(prose_share * (1 if group == "body" else 0.2)):
                group = "prose"
            self._groups.setdefault(group, []).append(field)

    def _finish(self, marked: str) -> str:
        draw = self.draw
        marked = _BREAKS.sub(draw.pick(("\n\n", "\n\n", "\n\n", "\n")), marked).strip()
        if self.layouts.free_text and draw.chance(FLAT_SHARE):
            marked = re.sub(r"\s+", " ", marked)
        return marked.replace("⟦", "[").replace("⟧", "]").replace("¦", "|")

    def _fill(self, template: str, own: str = "") -> str:
        """`{@key}` is a value, `{@}` and `{@.phone}` are those of `own`, and `{%name}` a part of the page."""

        def filling(slot: re.Match[str]) -> str:
            sign, name = slot.groups()
            if sign == "%":
                return self._part(name)
            return self._marked(own + name if name[:1] in ("", ".") else name)

        return SLOT.sub(filling, template) if "{" in template else template

    def _part(self, name: str) -> str:
        if name in HOW_TO:
            return HOW_TO[name](self.layouts, self.draw, self.listed)
        if name.startswith("list "):
            return write_listing(name.removeprefix("list "), self.layouts, self.draw, self.listed)
        if name == "sentence":
            told = self._groups.get("prose")
            return self._prose([told.pop()] if told else [])
        fields = self._groups.pop(name, [])
        if self.draw.chance(1 if name == "prose" else 0.25):
            self.draw.shuffle(fields)
        return self._prose(fields) if name == "prose" else self._labelled(fields)

    def _value(self, key: str) -> str:
        if key not in self.values:
            party, _, detail = key.partition(".")
            text = self.draw.expand(self.draw.pick(self.fields[key].values))
            if detail and "<" in text:
                name = plain(self._value(party))
                text = re.sub("<[a-z]+>", lambda found: FROM_NAME[found[0]](name, self.draw), text)
            self.values[key] = self._fill(text)
        return self.values[key]

    def _marked(self, key: str, layout: str = FREE_TEXT) -> str:
        self.layout_of.setdefault(key, layout)
        return mark(key, self._value(key))

    def _prose(self, fields: Sequence[Field]) -> str:
        draw, text = self.draw, ""
        for field in fields:
            if field.key not in self.layout_of:
                text += self._fill(capitalized(draw.expand(draw.pick(field.sentences))), field.key)
                text += draw.expand("[ | | | | |\n|¶| {filler} ]")
        return text.strip(" \n")

    def _label(self, field: Field) -> str:
        """One that no other field of the page has, or nothing."""
        for _ in range(3):
            label = capitalized(self.draw.expand(self.draw.pick(field.labels)))
            name = phrase_of(label)
            if (name or label) not in self._labels:
                self._labels.add(name or label)
                self.shown[field.key] = name
                return self._fill(SLOT.sub(lambda slot: slot[0].lower(), self._case(label)))  # keys are lower case
        return ""

    def _labelled(self, fields: Sequence[Field]) -> str:
        draw = self.draw
        layout = self.layout if self.layout in RECORD_LAYOUTS or draw.chance(0.8) else self._choose_layout()
        has_blocks = self.layouts.free_text and layout not in RECORD_LAYOUTS
        pairs, blocks = [], []
        for field in fields:
            if field.key in self.layout_of or not (label := self._label(field)):
                continue
            if not field.implied and layout.startswith("colon") and draw.chance(BLANK_SHARE):
                self.layout_of[field.key] = layout
                pairs.append((label, ""))
            elif not field.details:
                value = self._marked(field.key, layout) + self._remark(field)
                pairs.append((label, value if layout in ("colon", "colon, next line") else value.replace("\n", ", ")))
            elif has_blocks and field.group == "parties" and draw.chance(0.6):
                blocks.append(label + draw.expand("[:\n|:\n|\n|: ]") + self._party(field, "block"))
            else:
                pairs += self._party_pairs(field, label, layout)
        return "¶".join([self.layouts.fields[layout](pairs) if pairs else "", *blocks]).strip("¶")

    def _remark(self, field: Field) -> str:
        if field.remarks and self.layout not in RECORD_LAYOUTS and self.draw.chance(REMARK_SHARE):
            return " " + self._fill(self.draw.expand(self.draw.pick(field.remarks)))
        return ""

    def _party(self, field: Field, rule: str) -> str:
        """A party with such details as it has, by a rule whose `¬` separates the parts that may be left out."""
        parts = self.draw.rule(rule).split("¬")
        own = {field.key, *field.details}
        kept = [part for part in parts if all(field.key + name in own for _, name in SLOT.findall(part))]
        return self._fill("".join(kept), field.key) or self._marked(field.key)

    def _party_pairs(self, field: Field, label: str, layout: str) -> list[tuple[str, str]]:
        if self.draw.chance(float(self.draw.rule("inline_share"))):
            return [(label, self._party(field, "inline"))]
        pairs, detail_share = [(label, self._marked(field.key, layout))], float(self.draw.rule("detail_share"))
        for detail in map(self.fields.__getitem__, field.details):
            if detail.labels and self.draw.chance(detail.share * detail_share) and (label := self._label(detail)):
                pairs.append((label, self._marked(detail.key, layout).replace("\n", ", ")))
        return pairs


def _title_case(label: str) -> str:
    return " ".join(map(capitalized, label.split()))
