"""A page that lists all results of a folder."""

import json
from pathlib import Path

from entronet.files import write_text
from entronet.labels import CRITERIA
from entronet.pages import fill


def write_index(results: Path) -> None:
    """Once there are several."""
    records = {p.parent.name: json.loads(p.read_text()) for p in results.glob("*/provenance.json")}
    found = {name: records[name] for name in sorted(records) if "edges" in records[name]}
    if len(found) > 1 or (results / "index.html").exists():
        criteria = {
            c: n for c, n in CRITERIA.items() if any(c in r["edges"] for r in found.values())
        }
        page = fill("workflow/index.html", title="Results", results=found, criteria=criteria)
        write_text(results / "index.html", page)
