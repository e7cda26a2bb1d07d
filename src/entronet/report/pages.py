"""What the report, the studies and the index share: one look, and figures inside the page."""

from base64 import b64encode
from typing import Any

import jinja2

from entronet.core.errors import counted
from entronet.core.files import PACKAGE

# Okabe and Ito's colours, which stay apart under colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PINK, SKY, GREY = "#CC79A7", "#56B4E9", "#666666"


def fill(template: str, /, **values: Any) -> str:
    """A page from a template in the package. Values are escaped, so names from a file stay text."""
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PACKAGE), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.filters |= {"number": "{:,}".format, "counted": counted, "embedded": _embedded}
    return pages.get_template(template).render(values)


def _embedded(svg: str) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
