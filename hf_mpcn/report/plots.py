"""Charts as data URLs. They hold numbers and our own labels, never users' text, which matplotlib would parse."""

import base64
import io
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import EngFormatter, MaxNLocator

from .curves import Curve

BLUE, AMBER, GREY, LINE = "#2f62b3", "#d9922e", "#5b6573", "#e1e5ea"  # as in style.css
BARS = 30
STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": LINE,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.labelcolor": GREY,
    "axes.prop_cycle": cycler(color=[BLUE, AMBER]),
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "grid.color": LINE,
    "legend.frameon": False,
    "svg.hashsalt": "hf-mpcn",  # the same numbers give the same page
    "text.color": GREY,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "ytick.major.size": 0,
}


def histogram(counts: Sequence[int]) -> str:
    """Lengths in words. The longest 1% share the last bar, or they would squeeze the rest into the first."""
    top = math.ceil(np.percentile(counts, 99))
    width = math.ceil(top / BARS)

    def draw(axes: Axes) -> None:
        edges = np.arange(0, top + width, width) + 0.5
        axes.hist(np.minimum(counts, top), edges.tolist(), rwidth=0.85)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))

    return _chart(draw, "words")


def line_chart(curves: Mapping[str, Curve]) -> str:
    def draw(axes: Axes) -> None:
        for name, curve in curves.items():
            steps, values = zip(*curve, strict=True)
            axes.plot(steps, values, label=name, marker="o" if len(curve) <= 30 else "", markersize=3.5)
        axes.set_xlim(left=0, right=1.04 * max(1, *(curve[-1][0] for curve in curves.values())))
        axes.set_ylim(bottom=0, top=1.08 * axes.get_ylim()[1])
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.legend()

    return _chart(draw, "step")


def _chart(draw: Callable[[Axes], None], x_label: str) -> str:
    image = io.BytesIO()
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(3.4, 2.2))  # not from pyplot, which wants a display and keeps figures alive
        axes = figure.add_axes((0.15, 0.2, 0.81, 0.76), xlabel=x_label)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        draw(axes)
        figure.savefig(image, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
