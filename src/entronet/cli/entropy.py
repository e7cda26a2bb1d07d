"""The command that gives the estimators on their own."""

from pathlib import Path
from typing import Annotated

import typer

from entronet.cli.options import option
from entronet.core.errors import InputError
from entronet.settings.estimators import ESTIMATORS


def entropy(
    file: Annotated[Path, typer.Argument(help="Counts in a line, or in one or more columns.")],
    estimator: Annotated[
        str, typer.Option(help=f"{', '.join(ESTIMATORS)}, dirichlet or coincidence.")
    ] = "shrink",
    unit: Annotated[str, typer.Option(help="nats or bits.")] = "nats",
    alphabet: Annotated[
        float | None, option("The number of cells, if not all are listed. nsb takes inf.")
    ] = None,
    pseudocount: Annotated[float | None, option("For the estimator dirichlet.")] = None,
    mutual: Annotated[
        bool, option("Give the information between the table's rows and columns.", "--mutual")
    ] = False,
    observations: Annotated[
        bool, option("FILE has labels, with one observation a line.", "--observations")
    ] = False,
    header: Annotated[bool | None, option("Whether the observations have a header.")] = None,
    between: Annotated[
        str, option("Give the information between two columns of observations.", metavar="X,Y")
    ] = "",
    given: Annotated[str, option("Columns to hold fixed.", metavar="Z,...")] = "",
    form: Annotated[str | None, option("Of information: joint or separate.")] = None,
) -> None:
    """Estimate entropy or information from a file of counts or of observations."""
    from entronet.information import from_file

    ends, fixed = ([name.strip() for name in text.split(",") if name] for text in (between, given))
    if not (observations or ends or fixed or header is not None):
        tables = from_file.counts_by_column(file, mutual)
    elif mutual:
        raise InputError("--mutual is for counts. For observations, use --between X,Y.")
    else:
        tables = from_file.counted_labels(file, header, ends, fixed)
    choices = {"estimator": estimator, "unit": unit.lower(), "pseudocount": pseudocount}
    rows = [from_file.figures(name, tables[name], form, alphabet, **choices) for name in tables]
    print(from_file.as_text(rows))
