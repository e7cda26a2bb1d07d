"""What all figures share."""

import io
import math
import warnings

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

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


def label(text: str, longest: int) -> str:
    """A user's words, which Matplotlib must not take for a formula."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text)
    shown = shown if len(shown) <= longest else f"{shown[: longest - 1]}…"
    return shown.replace("$", r"\$")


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
