"""What all figures share."""

import io
import math
import textwrap
import warnings
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

OUTLIER: dict[str, Any] = {
    "color": "k",
    "marker": "o",
    "ms": 8,
    "mew": 0.8,
    "mfc": "none",
    "ls": "",
}
"""A ring round a sample."""
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def as_svg(figure: Figure) -> str:
    """With text as text, which can be edited, and the same bytes every time."""
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    file = io.StringIO()
    style = {"svg.hashsalt": "entronet", "svg.fonttype": "none"}
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # the viewer's fonts draw the text
        figure.savefig(file, format="svg", dpi=150, metadata={"Date": None})
    return file.getvalue()


def label(text: str, width: int, lines: int = 1) -> str:
    """A user's words, which Matplotlib must not take for a formula.

    Too long a text loses its middle, since names mostly differ at their ends.
    """
    shown = "".join(letter if letter.isprintable() else " " for letter in text)
    if len(shown) > (longest := width * lines):
        shown = f"{shown[: longest // 2]}…{shown[len(shown) - (longest - 1) // 2 :]}"
    return "\n".join(textwrap.wrap(shown, width)).replace("$", r"\$")


def log_scale(axes: Axes, axis: str, most: float) -> None:
    """For counts from 1. Matplotlib's own labels would take longer than the rest of the figure."""
    top = max(1.5 * most, 12)
    powers = range(int(math.log10(top)) + 1)
    ticks = [10**power for power in powers]
    labels = [f"{10**p:,}" if top < 1e5 else "10" + str(p).translate(_SUPERSCRIPTS) for p in powers]
    getattr(axes, f"set_{axis}scale")("log")
    getattr(axes, f"set_{axis}ticks")(ticks, labels)
    getattr(axes, f"set_{axis}lim")(0.7, top)
    axes.minorticks_off()


def new_figure(x_label: str, y_label: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(5, 3.4))
    figure.subplots_adjust(left=0.17, bottom=0.15, right=0.97, top=0.89)
    return figure, figure.add_subplot(xlabel=x_label, ylabel=y_label)
