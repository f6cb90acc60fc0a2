"""The questions on a page: each has one answer there, or none."""

from .kinds import SHOWN, WEAK, Field
from .layouts import FREE_TEXT
from .listings import Question
from .marks import plain
from .page import SLOT, Page

ANSWERABLE_A_PAGE = 4  # at most
ANSWERABLE_PER_UNANSWERABLE = 7
OF_THE_DOCUMENT = 0.15  # of the questions by name: "the due date of the invoice"
BY_SHOWN_LABEL = 0.3  # of the questions on a labelled field: in the label's own words


def ask_about(page: Page) -> list[Question]:
    draw = page.draw
    present = [field for key, field in page.fields.items() if key in page.spans]
    candidates: list[Field | Question] = [*present, *(one for one in page.listed if one.key in page.spans)]
    draw.shuffle(candidates)
    questions = _first_sound(page, candidates, present, ANSWERABLE_A_PAGE)
    if draw.chance(len(questions) / ANSWERABLE_PER_UNANSWERABLE):
        candidates = [field for field in page.fields.values() if _clearly_absent(page, field)]
        candidates += [one for one in page.listed if one.key not in page.spans]
        questions += _first_sound(page, draw.sample(candidates, min(4, len(candidates))), present, 1)
    return questions


def _clearly_absent(page: Page, field: Field) -> bool:
    party, is_detail, _ = field.key.partition(".")
    return field.key not in page.spans and not field.implied and (not is_detail or party in page.spans)


def _first_sound(page: Page, candidates: list[Field | Question], present: list[Field], count: int) -> list[Question]:
    questions = []
    for candidate in candidates:
        question = candidate if isinstance(candidate, Question) else _ask(page, candidate, present)
        if question and (page.layouts.free_text or question.layout != FREE_TEXT):
            questions.append(question._replace(phrase=_worded(page, question)))
            if len(questions) == count:
                break
    return questions


def _claim(page: Page, field: Field, phrase: str) -> int:
    return SHOWN if page.shown.get(field.key) == phrase else field.claims.get(phrase, 0)


def _ask(page: Page, field: Field, present: list[Field]) -> Question | None:
    """A question that no other field of the page has as strong a claim to, if three tries find one."""
    draw = page.draw
    if field.key not in page.spans and any(WEAK in map(other.claims.get, field.claims) for other in present):
        return None  # the total may stand in for an absent balance, however that is asked for
    for _ in range(3 if field.asks else 0):
        phrase = (draw.chance(BY_SHOWN_LABEL) and page.shown.get(field.key)) or draw.pick(draw.pick(field.asks))
        claim = _claim(page, field, phrase) if field.key in page.spans else 1
        if any(_claim(page, other, phrase) >= claim for other in present if other is not field):
            continue
        if all(key in page.spans for _, key in SLOT.findall(phrase)):
            return Question(phrase, field.key, page.layout_of.get(field.key, page.layout))
    return None


def _worded(page: Page, question: Question) -> str:
    """A name becomes "What is the name?" or the like, and a slot becomes its value."""
    draw, text = page.draw, question.phrase
    if not text.endswith("?"):
        field = page.fields.get(question.key)
        is_person = field and field.values[0] in ("{person}", "{party}") and not text.endswith("name")
        frame = draw.rule("who_is" if is_person and draw.chance(0.7) else "what_is")
        if text.startswith("{@"):
            frame = frame.replace("the <name>", "<name>")
        elif draw.chance(OF_THE_DOCUMENT) and draw.fixed("document") not in text and " the " not in text:
            text = draw.rule("of_the_document").replace("<name>", text)
        text = frame.replace("<name>", text)
    return SLOT.sub(lambda slot: plain(page.values[slot[2]]), draw.expand(text))
