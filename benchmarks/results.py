"""The tables of docs/results.md: each trained reader on dev and on training rows, beside what its paper reports.

python -m benchmarks.results train-v1.1.json dev-v1.1.json --glove glove.6B.100d --plots docs/plots

With --cards, it also writes each reader's dev scores into its eval_results.json, and its card again.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from hf_mpcn.data.rows import Row, read_rows
from hf_mpcn.hub import assemble, write_card
from hf_mpcn.hub.folders import EVAL_RESULTS, RECORD, read_json, write_json
from hf_mpcn.predicting import answer_rows, load_pipeline
from hf_mpcn.report.analyses import judge, summarize
from hf_mpcn.training import RunArguments, hold_out

from . import plots
from .measure import ROOT, print_table
from .setting import READERS, card_folder

Summaries = dict[str, dict[str, Any]]  # by reader

TRAINING_STEP = 20
# Jin and Ma's table 3, on 1,000 dev questions: exact match and F1.
PAPER_TYPES = {
    "what year": (78.0, 79.6),
    "who": (60.3, 67.6),
    "where": (62.7, 65.4),
    "what is": (55.6, 63.2),
    "how long": (52.1, 58.2),
    "how many": (51.5, 55.3),
    "why": (25.2, 32.1),
    "what has": (20.7, 29.4),
    "how did": (16.5, 21.3),
}


def summary(model: Path, rows: list[Row]) -> dict[str, Any]:
    reader = load_pipeline(str(model))
    return summarize(list(map(judge, rows, answer_rows(reader, rows)))) | {"backend": reader.backend}


def update_card(name: str, figures: dict[str, Any]) -> None:
    record = card_folder(name) / RECORD
    write_json(record, read_json(record) | {"backend": figures["backend"]})
    notes = ROOT / "model_cards" / "notes" / ("bundled.md" if name == "bundled" else "glove.md")
    write_json(
        card_folder(name) / EVAL_RESULTS, {f"eval_{key}": figures[key] for key in ("exact_match", "f1", "total")}
    )
    write_card(card_folder(name), notes.read_text(encoding="utf-8"))


def print_scores(dev: Summaries, train: Summaries) -> None:
    rows = [
        (
            f"`{name}`",
            *(_pair(each[name], "exact_match", "f1") for each in (dev, train)),
            *(_pair(each[name]["boundaries"], "start", "end") for each in (dev, train)),
        )
        for name in READERS
    ]
    header = ["Reader", "Dev EM / F1", "Training EM / F1", "Dev start / end", "Training start / end"]
    print_table("Scores", f"Training figures are on every {TRAINING_STEP}th row that is not held out.", header, rows)


def print_types(dev: Summaries) -> None:
    rows = []
    for kind, (exact_match, f1) in PAPER_TYPES.items():
        groups = [dev[name]["by_question_type"][kind] for name in READERS]
        ours = [_pair(group, "exact_match", "f1") for group in groups]
        rows.append((kind, f"{groups[0]['total']:,}", f"{exact_match} / {f1}", *ours))
    header = ["Type", "Questions", "Jin and Ma", *(f"`{name}`" for name in READERS)]
    print_table("By question type", "Dev EM / F1.", header, rows)


def _pair(figures: dict[str, float], *keys: str) -> str:
    return " / ".join(f"{figures[key]:.1f}" for key in keys)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("train", type=Path, help="the SQuAD 1.1 training set")
    parser.add_argument("dev", type=Path, help="the SQuAD 1.1 dev set")
    parser.add_argument("--glove", required=True, help="any copy of GloVe 6B 100d")
    parser.add_argument("--plots", type=Path, required=True, help="the folder for the plots")
    parser.add_argument("--cards", action="store_true", help="update the cards in the repository")
    args = parser.parse_args()
    dev_rows, train_rows = read_rows(args.dev), hold_out(read_rows(args.train), RunArguments.held_out_share)[0]
    dev, train = {}, {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in READERS:
            compact = card_folder(name)
            whole = compact if name == "bundled" else assemble(compact, args.glove, Path(scratch, name))
            dev[name], train[name] = summary(whole, dev_rows), summary(whole, train_rows[::TRAINING_STEP])
            if args.cards:
                update_card(name, dev[name])
    print_scores(dev, train)
    print_types(dev)
    plots.learning_curves(args.plots / "learning.svg")
    for grouping in ("answer length", "passage length"):
        groups = {name: dev[name][f"by_{grouping.replace(' ', '_')}"] for name in READERS}
        path = args.plots / f"{grouping.replace(' ', '-')}.svg"
        plots.f1_by_group(groups, f"{grouping} in words (questions)", path)


if __name__ == "__main__":
    main()
