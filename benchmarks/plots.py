"""The plots of the docs. As a command it draws the README's, from the cards and the output of `python -m benchmarks`.

python -m benchmarks.plots docs/performance.md --output docs/plots/trade-off.svg
"""

import argparse
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hf_mpcn.hub.folders import EVAL_RESULTS, STATE, read_json
from hf_mpcn.report.plots import AMBER, BLUE, GREY, STYLE

from .inference import BARE, in_pipeline, peer_name
from .measure import ROOT
from .peers import SHAPES
from .setting import READERS, card_folder

LINES = {
    "mpcn-paper": (BLUE, ":"),
    "match-lstm-paper": (AMBER, ":"),
    "mpcn": (BLUE, "-"),
    "match-lstm": (AMBER, "-"),
    "bundled": ("black", "-"),
}
# Each peer's published dev F1, which is float32's, and its label.
PEERS = {peer_name(name): (shape.f1, f"{name}, int8") for name, shape in SHAPES.items()} | {
    BARE: (SHAPES["DistilBERT"].f1, "DistilBERT, float32"),
    in_pipeline("tinyroberta", "onnx-int8"): (90.8, "tinyroberta, int8"),
}


def learning_curves(path: Path) -> None:
    with _chart(path, "epoch", "held-out F1") as axes:
        for name in READERS:
            state = read_json(ROOT / "model_cards" / name / STATE)  # for `bundled`, that of its first run
            log = [entry for entry in state["log_history"] if "eval_f1" in entry]
            _line(axes, name, [entry["epoch"] for entry in log], [entry["eval_f1"] for entry in log])
        axes.locator_params("x", integer=True)


def f1_by_group(readers: dict[str, dict[str, Any]], x_label: str, path: Path) -> None:
    with _chart(path, x_label, "dev F1") as axes:
        for name, groups in readers.items():
            labels = [f"{label}\n({group['total']:,})" for label, group in groups.items()]
            _line(axes, name, labels, [group["f1"] for group in groups.values()])


def trade_off(tables: str, path: Path) -> None:
    def rate(contestant: str) -> float:
        found = re.search(rf"^\| {re.escape(contestant)} \| ([\d,.]+) ", tables.partition("## Many")[2], re.MULTILINE)
        if not found:
            raise ValueError(f"The table of many questions has no row for {contestant}.")
        return float(found[1].replace(",", ""))

    with _chart(path, "questions a second on two cores", "SQuAD 1.1 dev F1") as axes:
        for contestant, (f1, label) in PEERS.items():
            point, below = (rate(contestant), f1), contestant == peer_name("DistilBERT") or contestant == BARE
            axes.plot(*point, "s", color=GREY)
            axes.annotate(label, point, (0, -13 if below else 7), textcoords="offset points", color=GREY, ha="center")
        for name in READERS:
            point = (
                rate(in_pipeline(f"`{name}`")),
                read_json(card_folder(name) / EVAL_RESULTS)["eval_f1"],
            )
            axes.plot(*point, "o", color=LINES[name][0])
            side = -1 if name.startswith("match") else 1
            alignment: Any = {"ha": "right" if side < 0 else "left", "va": "center"}
            axes.annotate(name, point, (7 * side, 0), textcoords="offset points", color=LINES[name][0], **alignment)
        axes.set(xscale="log", xlim=(3, 4000), ylim=(60, 95))
        axes.xaxis.set_major_formatter("{x:,.0f}")


def _line(axes: Axes, name: str, xs: list[Any], ys: list[float]) -> None:
    axes.plot(xs, ys, label=name, color=LINES[name][0], linestyle=LINES[name][1], marker="o", markersize=3)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(LINES), columnspacing=1)


@contextmanager
def _chart(path: Path, x_label: str, y_label: str) -> Iterator[Axes]:
    with matplotlib.rc_context(STYLE | {"svg.fonttype": "none"}):
        figure = Figure(figsize=(6.4, 3.2), layout="constrained")
        yield figure.add_subplot(xlabel=x_label, ylabel=y_label)
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", type=Path, help="what `python -m benchmarks` printed")
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    trade_off(args.tables.read_text(encoding="utf-8"), args.output)


if __name__ == "__main__":
    main()
