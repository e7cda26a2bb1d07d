"""A page that lists all results of a folder."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from entronet.core.files import write_text
from entronet.settings.labels import CRITERIA

_SIGNATURE = b'<p class="quiet">entronet</p>'


def has_index(results: Path) -> bool:
    """Whether index.html is there, and is not the user's own."""
    path = results / "index.html"
    return path.is_file() and _SIGNATURE in path.read_bytes()


def refresh_index(results: Path, found: Mapping[str, Mapping[str, Any]]) -> None:
    """Write the page again if folders have been renamed, added or removed since."""
    page = (results / "index.html").read_text(encoding="utf-8")
    if list(map(unquote, re.findall(r'href="([^"]*)/report.html"', page))) != list(found):
        write_index(results, found)


def write_index(results: Path, found: Mapping[str, Mapping[str, Any]]) -> None:
    """Write the page once there are several results. `found` has the provenance of each."""
    from entronet.report.pages import fill

    if has_index(results) or (len(found) > 1 and not (results / "index.html").exists()):
        criteria = {
            c: n for c, n in CRITERIA.items() if any(c in r["edges"] for r in found.values())
        }
        page = fill("report/index.html", title="Results", results=found, criteria=criteria)
        write_text(results / "index.html", page)
