"""What `entronet run` prints about a result."""

import json
from pathlib import Path

from entronet.core.errors import counted
from entronet.settings.labels import CRITERIA, by_chance


def print_result(folder: Path, said: list[str]) -> None:
    """The answer first. `said` are the warnings that were printed while planning."""
    result = json.loads((folder / "provenance.json").read_text())
    print(
        f"{folder.name}: {counted(result['genes'], 'gene')}, {counted(result['samples'], 'sample')}"
    )
    print("\n".join([*result["answer"], "Preparation:"]))
    for step in result["steps"]:
        print(f"  {step['action']}")
    print(f"Significant pairs: {result['significant_pairs']:,} of {result['pairs']:,}")
    for criterion, edges in result["edges"].items():
        chance = by_chance(result["expected_false_edges"][criterion])
        share = f", of which chance may give {chance}" if edges else ""
        print(f"{CRITERIA[criterion]} network: {counted(edges, 'edge')}{share}")
    if result["ranked_pairs"]:
        print(f"Ranking: {counted(result['ranked_pairs'], 'pair')}")
    for name, score in result["evaluation"].items():
        cut = ", precision {precision:.2f}, recall {recall:.2f}" if name in CRITERIA else ""
        figures = ("AUPR {aupr:.3f}" + cut).format(**score)
        print(f"Against the gold standard, {CRITERIA.get(name, name)}: {figures}")
    for warning in result["warnings"]:
        if f"Warning: {warning}" not in said:
            print(f"Warning: {warning}")
    print(f"Report: {folder / 'report.html'}")
