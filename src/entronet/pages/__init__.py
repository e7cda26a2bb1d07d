"""What the report and the study share: one look, and figures inside the page."""

import io
from base64 import b64encode
from typing import Any

import jinja2
import matplotlib
from matplotlib.figure import Figure

from entronet.errors import counted
from entronet.files import PACKAGE

# Okabe and Ito's colours, which stay apart under colour blindness.
BLUE, ORANGE, GREEN, RED, PINK, GREY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#666666",
)


def fill(template: str, /, **values: Any) -> str:
    """A page from a template in the package. Values are escaped, so names from a file stay text."""
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PACKAGE), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.filters |= {"number": "{:,}".format, "counted": counted, "svg": _embedded}
    return pages.get_template(template).render(values)


def _embedded(figure: Figure) -> str:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    file = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "entronet"}):  # the same bytes every time
        figure.savefig(file, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + b64encode(file.getvalue()).decode()
