import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_mpcn.search.documents import Document
from hf_mpcn.search.passages import LONGEST, SHORTEST_SECTION, cut_passages

BITS = [
    "word ",
    "The end. ",
    "\n",
    "\r\n",
    "\r",
    "\n\n",
    "Heading\n\n",
    "x" * 700,
    "and so on " * 50,
    " " * 900,
    "It is. " * 90,
]
BODY = "The tide comes in twice a day, and goes out again as often. " * 8


@given(st.lists(st.sampled_from(BITS), max_size=25).map("".join))
def test_passages_cover_the_text_and_know_their_lines(text):
    covered = set()
    for passage, place in cut_passages(Document(text), 0):
        assert passage == text[place.start : place.start + len(passage)] == passage.strip() != ""
        assert len(passage) <= LONGEST + SHORTEST_SECTION
        last = place.start + len(passage) - 1
        assert place.locate(passage, len(passage) - 1) == {"line": len(re.split("\r\n?|\n", text[:last]))}
        covered.update(range(place.start, last + 1))
    assert all(character.isspace() for place, character in enumerate(text) if place not in covered)


@pytest.mark.parametrize("gap", ["\n\n", "\r\n \r\n", "\n"])
def test_paragraphs_stay_whole(gap):
    paragraphs = [f"{name} sails. {BODY}{BODY[:180]}".strip() for name in ("Ada", "Bo", "Cy")]
    assert [text for text, _ in cut_passages(Document(gap.join(paragraphs)), 0)] == paragraphs


def test_plain_text_has_its_headings_guessed():
    sections = [
        "Port guide",
        "1 Boats",
        "1.1 Ferries",
        BODY,
        "1.2 Yachts",
        BODY,
        "2.1 Cranes",
        BODY,
        "Appendix B",
        "B.1 Tides",
        BODY,
    ]
    titles = [place.title for _, place in cut_passages(Document("\n\n".join(sections)), 0, "file")]
    assert titles == [
        f"file Port guide {end}"
        for end in ("1 Boats 1.1 Ferries", "1 Boats 1.2 Yachts", "2.1 Cranes", "Appendix B B.1 Tides")
    ]
