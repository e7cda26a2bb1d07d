"""What was found, in a few lines: the same from the command, the report and Python."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from entronet.analysis.changes import Changes
from entronet.analysis.groups import FEWEST_FOR_LINKS
from entronet.analysis.modules import Modules
from entronet.analysis.regulons import Regulons
from entronet.analysis.samples import Samples
from entronet.analysis.tables import Table, rows_of
from entronet.analysis.traits import EXPLAINS
from entronet.core.errors import counted

EXAMPLES, GENES = 5, 4
"""How many regulators or modules are named, and how many genes of each."""


@dataclass(frozen=True)
class Answer:
    samples: Samples
    modules: Modules
    regulons: Regulons
    changes: Changes | None

    def lines(self, examples: int = EXAMPLES) -> list[str]:
        """Those that start with spaces list examples for the line before."""
        found = [*_changes(self.changes, examples)] if self.changes else []
        found += [*self._of_clusters(), self.samples.of_component]
        rows = rows_of(self.modules.table)
        sizes = f", with {counted(sum(row['genes'] for row in rows), 'gene')}" if rows else ""
        found.append(f"Modules: {len(rows):,}{sizes}")
        if not self.changes:
            found += [f"  {_module(row)}" for row in rows if row["name"]][:examples]
            if self.regulons.names:
                found.append(
                    f"Activity: {counted(len(self.regulons.names), 'regulator')} in each sample. "
                    "To compare two groups, add --contrast."
                )
        return found + self.regulons.notes

    def _of_clusters(self) -> Iterator[str]:
        if self.samples.of_clusters:
            yield self.samples.of_clusters
        if self.changes and (share := self.changes.of_clusters) is not None:
            verb = "explains" if share >= EXPLAINS else "does not explain"
            groups = " against ".join(self.changes.groups)
            yield f"The contrast, {groups}, {verb} the clusters (R² {share:.2f})."


def significant(table: Table, fdr: float) -> list[dict[str, Any]]:
    return [row for row in rows_of(table) if row["q"] <= fdr]


def _changes(changes: Changes, examples: int) -> Iterator[str]:
    first, second = (
        f"{name} ({counted(size, 'sample')})"
        for name, size in zip(changes.groups, changes.sizes, strict=True)
    )
    yield f"Contrast: {first} against {second}, at a false discovery rate of {changes.fdr:g}"
    regulators = significant(changes.regulators, changes.fdr)
    if tested := len(changes.regulators["q"]):
        yield f"Regulators whose activity differs: {len(regulators):,} of {tested:,}"
    for kind in ("inferred", "known"):
        yield from [_regulator(row) for row in regulators if row["regulon"] == kind][:examples]
    modules = significant(changes.modules, changes.fdr)
    if tested := len(changes.modules["q"]):
        yield f"Modules that differ: {len(modules):,} of {tested:,}"
    for row in modules[:examples]:
        yield f"  {_module(row)}, higher in {changes.groups[row['score'] < 0]}"
    if changes.are_links_tested:
        yield f"Links that differ: {len(changes.rewired['q']):,}"
    else:
        yield f"Links were not compared: each group needs {FEWEST_FOR_LINKS} individuals for that."


def _first(names: str) -> str:
    return ", ".join(names.split(", ")[:GENES])


def _regulator(row: dict[str, Any]) -> str:
    targets = "known targets" if row["regulon"] == "known" else "targets"
    alike = row["same_targets_as"]
    return (
        f"  {row['regulator']}: higher in {row['higher_in']} (score {row['score']:+.1f}, "
        f"q {row['q']:.1g}); {targets} {_first(row['targets'])}"
        + (f"; cannot be told from {_first(alike)}" if alike else "")
    )


def _module(row: dict[str, Any]) -> str:
    name = f"{row['name']}; " if row["name"] else ""
    return f"{row['module']}: {name}{counted(row['genes'], 'gene')} ({_first(row['hubs'])})"
