"""The rows that `benchmarks.domains` asks, by the name of their set."""

from pathlib import Path

from hf_mpcn.data.rows import GoldAnswer, Row, read_rows
from hf_mpcn.generation.forms import form_rows
from hf_mpcn.training import RunArguments, hold_out

from .everyday_set import FORMS, everyday_rows
from .setting import find_file

MORE = ("nq-qed", "tydiqa", "tweetqa", "fairytaleqa", "afriqa", "tatqa")
TEMPLATE_ROWS = 2000

Sets = dict[str, list[Row]]


def load_sets(data: Path, held_out: bool, every: int) -> Sets:
    """`every` spares the everyday sets, which are small."""
    large = _held_out(data) if held_out else _dev(data)
    half = "tune" if held_out else "test"
    forms = everyday_rows(half, *FORMS)
    return {
        **{name: rows[::every] for name, rows in large.items()},
        "fields": [row for row in forms if row.answers],
        "absent fields": [row for row in forms if not row.answers],
        **{kind: everyday_rows(half, kind) for kind in ("posts", "reviews", "manuals")},
    }


def _dev(data: Path) -> Sets:
    return {
        "squad": _read(data, "squad/dev-v1.1"),
        "squad2": _read(data, "squad/dev-v2.0"),
        **{name: _read(data, f"more/{name}-dev") for name in MORE},
        "templates": _template_rows(),
    }


def _held_out(data: Path) -> Sets:
    """Without the templates' test layouts, which no setting may be chosen on."""

    def held(stem: str) -> list[Row]:
        return hold_out(_read(data, stem), RunArguments.held_out_share)[1]

    squad = held("squad/train-v1.1")
    passages = {row.context for row in squad}
    unanswerable = [row for row in _read(data, "more/squad2-unanswerable-train") if row.context in passages]
    return {"squad": squad, "squad2": squad + unanswerable, **{name: held(f"more/{name}-train") for name in MORE}}


def _read(data: Path, stem: str) -> list[Row]:
    return read_rows(find_file(data, f"{stem}.json*"))


def _template_rows() -> list[Row]:
    rows = []
    for number, row in enumerate(form_rows(TEMPLATE_ROWS, split="test")):
        if golds := tuple(map(GoldAnswer, row["answers"]["text"], row["answers"]["answer_start"])):
            rows.append(Row(str(number), "", row["question"], row["context"], golds))
    return rows
