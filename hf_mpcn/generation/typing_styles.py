"""A tidy question, typed as people type: as a search, as keywords, with a slip, or after a greeting."""

import random
import re
from collections.abc import Callable

# Words that ask for a kind of answer (who, when, many) or turn the meaning (not, before) are not among these.
_FILLER = re.compile(
    "a|an|the|is|are|was|were|be|been|do|does|did|has|have|of|to|for|in|on|at|by|with|that|this|it|its|there|"
    "what|what's|which|i|my|we|our|you|your|can|could|should|would|will"
)
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_GREETINGS = ("Hi,", "Hi all,", "Hi there!", "Hello,", "Hello everyone.", "Hey", "Hey folks,", "Good morning,")
_SMALL_TALK = (  # each is a beginning and an ending, so that there are too many to learn by heart
    (("Sorry if", "Apologies if", "Forgive me if"), ("this was asked before.", "it's obvious.", "I missed something.")),
    (("I'm new here,", "This is my first week,", "English is my second language,"), ("so bear with me.", "sorry.")),
    (("I hope you", "Hope you all"), ("are well.", "had a good weekend.", "don't mind me writing again.")),
    (("I read the page twice", "I searched for an hour", "We asked around"), ("and got nowhere.", "with no luck.")),
    (("My manager", "A customer", "My sister"), ("asked me this on Monday.", "needs to know by 5 pm.", "is waiting.")),
    (("We moved over from another provider", "I took on this project"), ("last month.", "in May, and I'm still lost.")),
    (("Can somebody", "Could you", "Would anyone here"), ("help me out?", "take a look?", "point me the right way?")),
)
_WRITERS = ("author", "author", "writer", "poster", "user", "reviewer", "person", "speaker", "narrator")
_THIRD_PERSON = {"do": "does", "am": "is", "have": "has"}
_LEAD_INS = ("", "", "Quick question:", "Just wondering,", "My question is this:", "Anyway,")
_THANKS = ("", "", "Thanks!", "Thanks in advance.", "Any help is appreciated.", "Cheers", "Thank you so much :)")


def as_search(question: str, rng: random.Random) -> str:
    search = question.lower().rstrip("?")
    if rng.random() < 0.5:
        search = re.sub(r"^how (?:do|can) i\b", "how to", search)
        search = re.sub(r"^(what|who|where) is\b", rng.choice((r"\1's", r"\1s")), search)
    return search


def as_keywords(question: str, rng: random.Random) -> str:
    search = question.lower().rstrip("?")
    opening = re.match(r"how (?:do|can) i\b", search)
    words = [word for word in search[opening.end() if opening else 0 :].split() if not _FILLER.fullmatch(word)]
    if not words or search.split()[-1] != words[-1]:  # "what does the lamp do" is not "lamp"
        return search
    return " ".join(["how to", *words] if opening and rng.random() < 0.5 else words)


def with_typo(question: str, rng: random.Random) -> str:
    """One letter inside a word is dropped, doubled, swapped with the next, or replaced by the key beside it."""
    places = [found.start() for found in re.finditer(r"(?<=[A-Za-z])[a-z](?=[a-z]{2})", question)]
    if not places:
        return question
    at = rng.choice(places)
    letter, following = question[at], question[at + 1]
    keys = next(row for row in _KEY_ROWS if letter in row)
    beside = keys[keys.index(letter) - 1] if letter != keys[0] else keys[1]
    slip = rng.choice((following, letter * 2 + following, following + letter, beside + following))
    return question[:at] + slip + question[at + 2 :]


def with_greeting(question: str, rng: random.Random) -> str:
    small_talk = [" ".join(map(rng.choice, halves)) for halves in rng.sample(_SMALL_TALK, rng.randint(0, 4))]
    parts = [rng.choice(_GREETINGS), *small_talk, rng.choice(_LEAD_INS), question, rng.choice(_THANKS)]
    return " ".join(filter(None, parts))


def about_the_writer(question: str, rng: random.Random) -> str:
    """`What did I buy?`, as someone who reads the post or the review asks it."""
    writer = f"the {rng.choice(_WRITERS)}"
    question = re.sub(r"\b(do|am|have) I\b", lambda found: f"{_THIRD_PERSON[found[1]]} {writer}", question)
    return re.sub(
        r"(?<=[a-z] )(?<!War )(?:(my)|I|me)\b(?!['’.])", lambda found: writer + "'s" * bool(found[1]), question
    )


STYLES: dict[str, tuple[Callable[[str, random.Random], str], int]] = {  # each with its share, in percent
    "plain": (lambda question, _: question, 50),
    "search": (as_search, 18),
    "keywords": (as_keywords, 12),
    "typo": (with_typo, 10),
    "greeting": (with_greeting, 10),
}


def retype(question: str, rng: random.Random) -> tuple[str, str]:
    """The question in a random style, and that style's name."""
    [style] = rng.choices(list(STYLES), [share for _, share in STYLES.values()])
    return STYLES[style][0](question, rng), style
