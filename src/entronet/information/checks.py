"""From a caller's arguments to an estimator and counts that it can take."""

import math
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from entronet.core.errors import InputError
from entronet.information.estimators import load_estimator
from entronet.information.estimators.dirichlet import dirichlet
from entronet.information.estimators.estimator import Estimator
from entronet.information.estimators.profiles import LARGEST_COUNT
from entronet.settings.estimators import ESTIMATORS, SMOOTH

NAMES = (*ESTIMATORS, "dirichlet", "coincidence")
UNITS = {"nats": 1.0, "bits": math.log(2)}


def nats_in(unit: str) -> float:
    """The size of a unit, by which a value in nats is divided."""
    if unit not in UNITS:
        raise InputError(f"The unit should be nats or bits, not {unit!r}.")
    return UNITS[unit]


def plain(name: str) -> str:
    return str(name).strip().lower().replace("-", "_")


def choose(name: str, pseudocount: float | None) -> tuple[str, Estimator]:
    """An estimator and its plain name, from a name in any letter case."""
    name = plain(name)
    if name == SMOOTH:
        raise InputError("smooth estimates the information between ordered bins, but no entropy.")
    if name not in NAMES:
        near = get_close_matches(name, NAMES, 1)
        hint = f"Did you mean {near[0]!r}?" if near else f"Choose from {', '.join(NAMES)}."
        raise InputError(f"There is no estimator {name!r}. {hint}")
    if (name == "dirichlet") != (pseudocount is not None):
        raise InputError("The estimator 'dirichlet' needs a pseudocount, and no other takes one.")
    if pseudocount is not None:
        if not 0 <= pseudocount < math.inf:
            raise InputError(f"The pseudocount should be 0 or more, not {pseudocount}.")
        return name, dirichlet(lambda n, size: pseudocount)
    if name == "coincidence":
        from entronet.information.estimators.coincidence import COINCIDENCE

        return name, COINCIDENCE
    return name, load_estimator(name)


def as_counts(counts: ArrayLike, axes: int) -> NDArray[Any]:
    """An array of int64 or float64 whose last `axes` axes are one table."""
    try:
        array = np.asarray(counts)
        if array.dtype.kind in "USc" or np.ma.is_masked(counts):
            raise ValueError
        array = np.asarray(array, np.int64 if array.dtype.kind in "biu" else np.float64, "C")
    except (TypeError, ValueError):
        raise InputError(
            "Counts should be an array of numbers. For labels, use entronet.tabulate first."
        ) from None
    if array.ndim < axes:
        raise InputError(
            f"A table here has {axes} or more axes, and these counts have {array.ndim}."
        )
    if not array.size:
        raise InputError("The counts are empty.")
    return array


def check(counts: NDArray[Any], axes: int, name: str, estimator: Estimator) -> None:
    """Name the first count or table that this estimator cannot take."""
    faults = {
        "is NaN": np.isnan(counts),
        "is negative": counts < 0,
        "is too large": counts > LARGEST_COUNT,
    }
    if estimator.needs_whole_counts:
        cause = f"is fractional, and {name} needs whole numbers (ml and dirichlet do not)"
        faults[cause] = counts != np.floor(counts)
    for cause, wrong in faults.items():
        if wrong.any():
            place = np.argwhere(wrong)[0]
            raise InputError(f"The count {counts[tuple(place)]} at {place.tolist()} {cause}.")
    filled = counts.any(axis=tuple(range(-axes, 0)))
    if not filled.all():
        place = f" in the table at {np.argwhere(~filled)[0].tolist()}" if filled.ndim else ""
        raise InputError(f"The counts are empty: all are 0{place}.")
