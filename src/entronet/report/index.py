"""A page that lists all results of a folder."""

from pathlib import Path

from entronet.core.files import write_text
from entronet.settings.labels import CRITERIA
from entronet.workflow.results import provenance

_SIGNATURE = b'<p class="quiet">entronet</p>'


def has_index(results: Path) -> bool:
    """Whether index.html is there, and is not the user's own."""
    path = results / "index.html"
    return path.is_file() and _SIGNATURE in path.read_bytes()


def write_index(results: Path) -> None:
    """Write the page once there are several results."""
    from entronet.report.pages import fill

    records = {folder.name: provenance(folder) for folder in sorted(results.glob("[!.]*"))}
    found = {name: record for name, record in records.items() if record}
    if has_index(results) or (len(found) > 1 and not (results / "index.html").exists()):
        criteria = {
            c: n for c, n in CRITERIA.items() if any(c in r["edges"] for r in found.values())
        }
        page = fill("report/index.html", title="Results", results=found, criteria=criteria)
        write_text(results / "index.html", page)
