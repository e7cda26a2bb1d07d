"""The commands that look into a result."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from entronet.cli.options import option
from entronet.core.errors import InputError


def why(
    result: Annotated[Path, typer.Argument(help="A run's folder, such as results/example.")],
    first: Annotated[str, typer.Argument(metavar="GENE")],
    second: Annotated[str, typer.Argument(metavar="GENE")],
) -> None:
    """Say why two genes are linked in each network, or which witness removed their edge."""
    from entronet.cli.why import explain_result

    print(explain_result(result, first, second))


def evaluate(
    edges: Annotated[
        list[Path], typer.Argument(help="Tables of edges with the best first, or runs' folders.")
    ],
    gold_standard: Annotated[
        Path, option("Known edges: a regulator and a target a line.", "--gold-standard", "--gold")
    ],
    regulators: Annotated[Path | None, option("The genes that could be a source.")] = None,
    directed: Annotated[
        bool | None,
        option(
            "Whether an edge counts only from source to target. Default: yes, but for "
            "entronet's networks and ranking.",
            "--directed/--undirected",
        ),
    ] = None,
) -> None:
    """Score networks or rankings against known edges, by the DREAM5 protocol."""
    from entronet.analysis.evaluation import score_table
    from entronet.analysis.evaluation.from_files import score_files

    _warn_of_changes(edges)
    scores, notes = score_files(edges, gold_standard, regulators, directed)
    print(score_table(scores), end="")
    for note in notes:
        print(note, file=sys.stderr)


def compare(
    first: Annotated[Path, typer.Argument(help="A table of edges, such as a run's aracne.tsv.")],
    second: Annotated[Path, typer.Argument(help="Another.")],
    out: Annotated[Path | None, option("Write each pair, and which of the two have it.")] = None,
) -> None:
    """Count the pairs that two networks share."""
    from entronet.analysis.evaluation.overlap import overlap
    from entronet.core.files import write_text

    if out and out.resolve() in (first.resolve(), second.resolve()):
        raise InputError(f"--out would replace {out}, which is one of the two. Name another file.")
    _warn_of_changes([first, second])
    summary, table = overlap(first, second)
    if out:
        write_text(out, table)
    print(summary)


def _warn_of_changes(paths: list[Path]) -> None:
    """Say which of some tables, or of the tables in some results, are not as they were written."""
    from entronet.workflow.results import changed_files

    for path in paths:
        tables = list(path.glob("*.tsv")) if path.is_dir() else [path]
        for table in tables:
            if table.is_file() and changed_files(table.parent, [table.name]):
                print(
                    f"Warning: {table} is damaged, or was changed after its run.", file=sys.stderr
                )
