"""From labelled observations to a table of counts."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from entronet.core.arrays import Integers
from entronet.core.errors import InputError, a_few, counted

MOST_CELLS = 10**8


def tabulate(*variables: Any, levels: Sequence[Sequence[Any] | None] | None = None) -> Integers:
    """Count how often each combination of labels occurs, as `table[..., x, y, ...]`.

    Parameters
    ----------
    *variables
        One sequence of labels for each variable, all of one length. Arrays may have leading axes,
        which make a batch of tables.
    levels
        For each variable, all labels that it could have had. By default these are the categories
        of a pandas categorical, and otherwise the labels that occur, sorted.
    """
    if not variables or (levels is not None and len(levels) != len(variables)):
        raise InputError("Give one or more variables and, if any, one list of levels for each.")
    coded = [_codes(each, levels and levels[at], at) for at, each in enumerate(variables)]
    codes, sizes = zip(*coded, strict=True)
    try:
        if len({each.shape[-1] for each in codes}) > 1:
            raise ValueError
        *batch, _ = shape = np.broadcast_shapes(*(each.shape for each in codes))
    except ValueError:
        shapes = " and ".join(str(each.shape) for each in codes)
        raise InputError(f"The variables' shapes do not match: {shapes}.") from None
    tables = math.prod(batch)
    if (cells := tables * math.prod(sizes)) > MOST_CELLS:
        raise InputError(
            f"The labels make {cells:,} cells, and the limit is {MOST_CELLS:,}. "
            "Bin measurements, or use fewer variables."
        )
    table = np.broadcast_to(np.arange(tables).reshape(*batch, 1), shape)
    places = np.ravel_multi_index((table, *codes), (tables, *sizes))
    return np.bincount(places.ravel(), minlength=cells).reshape(*batch, *sizes)


def _codes(variable: Any, levels: Sequence[Any] | None, at: int) -> tuple[Integers, int]:
    if levels is None and isinstance(getattr(variable, "dtype", None), pd.CategoricalDtype):
        levels = variable.dtype.categories
    labels = np.asarray(variable if hasattr(variable, "dtype") else list(variable), _type(variable))
    if not labels.size:
        raise InputError(f"Variable {at + 1} has no observations.")
    if missing := int(pd.isna(labels).sum()):
        raise InputError(
            f"Variable {at + 1} has {counted(missing, 'missing label')}. "
            "Leave those observations out, or give them a label."
        )
    codes, found = pd.factorize(labels.ravel(), sort=True)
    if levels is None:
        return codes.reshape(labels.shape), len(found)
    known = pd.Index(list(levels)).unique()
    places = known.get_indexer(pd.Index(found))
    if (places < 0).any():
        raise InputError(
            f"Variable {at + 1} has labels outside its levels: {a_few(found[places < 0])}."
        )
    return places[codes].reshape(labels.shape), len(known)


def _type(variable: Any) -> type | None:
    """NumPy would turn a list's 1 and NaN into '1' and 'nan' if text stood beside them."""
    return None if hasattr(variable, "dtype") else object
