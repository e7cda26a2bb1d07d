"""What `entronet entropy` prints: one row of figures for each estimate."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.core.errors import InputError, a_few
from entronet.information.counts import conditional_mutual_information, estimate
from entronet.information.observations import tabulate
from entronet.io.readers.counts import read_counts, read_observations
from entronet.io.tables import as_cell

Row = dict[str, Any]


def counts_by_column(path: Path, mutual: bool) -> dict[str, NDArray[Any]]:
    """Each column's counts, or all columns as one table."""
    table = read_counts(path)
    if mutual:
        return {"rows;columns": table.values}
    if len(set(table.samples)) < len(table.samples):
        raise InputError(f"{path}: two columns have the same name.")
    return dict(zip(table.samples, table.values.T, strict=True))


def counted_labels(
    path: Path, header: bool | None, between: list[str], given: list[str]
) -> dict[str, NDArray[Any]]:
    """The counts of each column's labels, or the table of the columns named."""
    if (between or given) and len(between) != 2:
        raise InputError("--between takes two columns, as in --between X,Y, and --given needs it.")
    columns = read_observations(path, True if between and header is None else header)
    if not between:
        return {name: tabulate(labels) for name, labels in columns.items()}
    if unknown := [name for name in between + given if name not in columns]:
        raise InputError(f"{path} has no column {a_few(unknown)}. It has {a_few(columns)}.")
    name = ";".join(between) + ("|" + ",".join(given) if given else "")
    return {name: tabulate(*(columns[each] for each in between + given))}


def figures(
    name: str, counts: NDArray[Any], form: str | None, alphabet: float | None, **choices: Any
) -> Row:
    """The entropy of a vector, or the information between the first two axes of a table."""
    row: Row = {"variable": name, "observations": np.sum(counts), "cells": alphabet or counts.size}
    if (form and counts.ndim == 1) or (alphabet is not None and counts.ndim > 1):
        raise InputError("--alphabet goes with an entropy, and --form with --mutual or --between.")
    try:
        if counts.ndim > 1:
            value = conditional_mutual_information(
                counts, given=counts.ndim - 2, form=form, **choices
            )
            return row | {f"information_{choices['unit']}": value}
        found = vars(estimate(counts, alphabet=alphabet, **choices))
    except InputError as error:
        raise InputError(f"{name}: {error}" if "count" in str(error) else error) from None
    row[f"entropy_{choices['unit']}"] = found.pop("entropy")
    return row | {key: value for key, value in found.items() if isinstance(value, float)}


def as_text(rows: list[Row]) -> str:
    """Tab-separated, with a header."""
    cells = (
        [as_cell(v) if isinstance(v, str) else f"{v:.12g}" for v in row.values()] for row in rows
    )
    return "\n".join(map("\t".join, [list(rows[0]), *cells]))
