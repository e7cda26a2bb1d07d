"""What the report, the studies and the index share: one look, and figures inside the page."""

from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from typing import Any

import jinja2

from entronet.analysis.titles import trait_in_words
from entronet.core.errors import counted, listed
from entronet.core.files import PACKAGE

# Okabe and Ito's colours, which stay apart under colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PINK, SKY, GREY = "#CC79A7", "#56B4E9", "#666666"


def fill(template: str, /, **values: Any) -> str:
    """A page from a template in the package. Values are escaped, so names from a file stay text."""
    return _templates().get_template(template).render(values)


def templates_of_report() -> Iterator[jinja2.Template]:
    """Compiled as they are taken, and kept. That is half of a small report's time."""
    for path in (PACKAGE / "report").rglob("*.html"):
        yield _templates().get_template(path.relative_to(PACKAGE).as_posix())


@cache
def _templates() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PACKAGE), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.filters |= {"number": "{:,}".format, "counted": counted, "embedded": _embedded}
    pages.filters |= {"listed": listed, "rate": _rate, "percent": "{:.0%}".format}
    pages.filters |= {"trait": trait_in_words}
    return pages


def _rate(q: float) -> str:
    """Two digits of a false discovery rate, which far down only says "very small"."""
    return "< 0.000001" if q < 1e-6 else f"{float(f'{q:.2g}'):.7f}".rstrip("0").rstrip(".")


def _embedded(svg: str) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
