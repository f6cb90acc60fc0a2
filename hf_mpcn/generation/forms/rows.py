"""A split and a seed become pages, and the questions on them become rows."""

import itertools
from collections.abc import Iterator
from typing import Any

from ..rows import make_row
from .layouts import LAYOUTS, Layouts
from .page import Page
from .questions import ask_about
from .templates import Draw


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
    draw = Draw(name)
    page = Page(layouts, draw)
    for number, (question, key, layout) in enumerate(ask_about(page)):
        span = page.spans.get(key)
        yield make_row(f"{name}-{number}", name, page.text, question, span, draw, kind=page.kind_name, layout=layout)
