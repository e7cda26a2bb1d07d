"""Entropy and information of one table of counts, or of a batch along the leading axes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from entronet.core.arrays import Floats
from entronet.core.errors import InputError
from entronet.information.checks import as_counts, check, choose, nats_in, plain
from entronet.information.estimators.estimator import Estimator
from entronet.information.estimators.profiles import Profiles, profile
from entronet.information.estimators.smooth import weights
from entronet.settings.estimators import SMOOTH

Value = float | Floats
"""A float for one table, and an array for a batch."""

BATCH_CELLS = 2**17
UNBOUNDED = 1e100
"""A size that no sample with a coincidence can tell from infinity, in double precision."""
MOST_CELLS = 1e250


@dataclass(frozen=True)
class Estimate:
    """An entropy, with whatever else its estimator finds. The rest is None."""

    entropy: Value
    sd: Value | None = None
    """The posterior standard deviation, of `nsb` and `coincidence`. It does not cover bias."""
    intensity: Value | None = None
    """The weight of the uniform frequencies."""
    structural_zeros: Value | None = None
    """The fitted share of cells that can never be occupied, of `zipshrink` and `zinbshrink`."""
    frequencies: Floats | None = None
    """Of the cells given, for `ml`, `shrink` and the Dirichlet estimators."""


def entropy(
    counts: ArrayLike,
    estimator: str = "shrink",
    *,
    unit: str = "nats",
    alphabet: float | None = None,
    pseudocount: float | None = None,
) -> Value:
    """The entropy of the distribution from which `counts[..., cell]` were drawn.

    The default is the James-Stein shrinkage estimator (Hausser 2006, section 2.4).

    Parameters
    ----------
    counts
        Include the empty cells: their number is part of the model.
    estimator
        `dirichlet`, `coincidence`, or any value of the setting `entropy.estimator` but `smooth`.
    unit
        `nats` or `bits`.
    alphabet
        The number of cells, if the empty ones are too many to list. `nsb` takes `math.inf`.
    pseudocount
        For `dirichlet`: what is added to each cell.
    """
    name, chosen = choose(estimator, pseudocount)
    array = as_counts(counts, 1)
    parts = [chosen.entropy(p)[p.of_table] for p in _profiles(array, name, chosen, alphabet)]
    return _value(parts, array.shape[:-1]) / nats_in(unit)


def estimate(
    counts: ArrayLike,
    estimator: str = "shrink",
    *,
    unit: str = "nats",
    alphabet: float | None = None,
    pseudocount: float | None = None,
) -> Estimate:
    """The entropy, with the standard deviation, intensity, structural zeros or frequencies.

    Parameters
    ----------
    counts, estimator, unit, alphabet, pseudocount
        As for `entropy`. The estimator decides which fields of the `Estimate` are filled.
    """
    name, chosen = choose(estimator, pseudocount)
    array = as_counts(counts, 1)
    parts: dict[str, list[Floats]] = {}
    for p in _profiles(array, name, chosen, alphabet):
        for key, values in ({"entropy": chosen.entropy(p)} | chosen.details(p)).items():
            scale = nats_in(unit) if key in ("entropy", "sd") else 1
            parts.setdefault(key, []).append(values[p.of_table] / scale)
    found: dict[str, Any] = {key: _value(part, array.shape[:-1]) for key, part in parts.items()}
    if chosen.intensity:
        weight, observed = np.expand_dims(found["intensity"], -1), array / array.sum(-1)[..., None]
        found["frequencies"] = weight / float(alphabet or array.shape[-1]) + (1 - weight) * observed
    return Estimate(**found)


def mutual_information(
    table: ArrayLike,
    estimator: str = "shrink",
    *,
    form: str | None = None,
    unit: str = "nats",
    pseudocount: float | None = None,
) -> Value:
    """The mutual information I(X;Y) = H(X) + H(Y) - H(X,Y) (Hausser 2006).

    Parameters
    ----------
    table
        The counts, as `table[..., x, y]`. `tabulate` makes them from labels.
    estimator, form, unit, pseudocount
        As for `conditional_mutual_information`.
    """
    return conditional_mutual_information(
        table, estimator, given=0, form=form, unit=unit, pseudocount=pseudocount
    )


def conditional_mutual_information(
    table: ArrayLike,
    estimator: str = "shrink",
    *,
    given: int = 1,
    form: str | None = None,
    unit: str = "nats",
    pseudocount: float | None = None,
) -> Value:
    """The conditional mutual information I(X;Y|Z) = H(X,Z) + H(Y,Z) - H(X,Y,Z) - H(Z).

    Parameters
    ----------
    table
        The counts, as `table[..., x, y, z]`.
    given
        The number of variables held fixed, which are the last axes: 2 for `table[x, y, z1, z2]`.
    form
        `joint` estimates the whole table's frequencies once, and is never negative. `separate`
        estimates each of the entropies from its own counts. The default is `joint` for the
        estimators that have frequencies.
    estimator, unit, pseudocount
        As for `entropy`. The estimator may also be `smooth`, if x and y are ordered bins.
    """
    is_smooth = plain(estimator) == SMOOTH
    name, chosen = choose("ml" if is_smooth else estimator, pseudocount)
    if name == "coincidence":
        raise InputError(
            "The coincidence estimate is for unbounded alphabets, not tables. Use nsb."
        )
    if form not in (None, "joint", "separate"):
        raise InputError(f"The form should be joint or separate, not {form!r}.")
    if form == "joint" and not chosen.intensity:
        raise InputError(f"{name} estimates no frequencies, so it has only the separate form.")
    if given < 0:
        raise InputError(f"given counts variables, so it cannot be {given}.")
    array = as_counts(table, 2 + given)
    check(array, 2 + given, name, chosen)
    batch, (rows, columns, *strata) = array.shape[: -2 - given], array.shape[-2 - given :]
    tables = array.reshape(-1, rows, columns, math.prod(strata), 1).transpose(0, 3, 1, 2, 4)
    if is_smooth:
        blends = (
            w / w.sum(axis=1, keepdims=True, dtype=float) for w in map(weights, (rows, columns))
        )
        tables = np.einsum("bzxyl,xi,yj->bzijl", tables, *blends, optimize=True)
    joint = form != "separate" and chosen.intensity is not None
    parts = [chosen.information(some, joint=joint).ravel() for some in _batches(tables)]
    return _value(parts, batch) / nats_in(unit)


def _batches(tables: NDArray[Any]) -> list[NDArray[Any]]:
    """Pieces that stay in the CPU's cache."""
    step = max(1, BATCH_CELLS * len(tables) // tables.size)
    return [np.ascontiguousarray(tables[at : at + step]) for at in range(0, len(tables), step)]


def _profiles(
    counts: NDArray[Any], name: str, estimator: Estimator, alphabet: float | None
) -> Iterator[Profiles]:
    listed = counts.shape[-1]
    unbounded = alphabet == math.inf or name == "coincidence"
    if unbounded and name not in ("nsb", "coincidence"):
        raise InputError(f"{name} needs a finite alphabet. Only nsb takes an unbounded one.")
    if not (
        unbounded or alphabet is None or (listed <= alphabet <= MOST_CELLS and alphabet % 1 == 0)
    ):
        raise InputError(
            f"The alphabet should be a whole number from the {listed:,} cells given to "
            f"{MOST_CELLS:g}, or infinite; it is {alphabet}."
        )
    size = UNBOUNDED if unbounded else alphabet
    for some in _batches(counts.reshape(-1, listed, 1)):
        # A mixture costs less than finding that two tables have one profile.
        profiles = profile(some, size, merge=estimator.intensity is None)
        if not profiles.valid or not profiles.whole:
            check(counts, 1, name, estimator)
        if unbounded and (profiles.totals == profiles.occupied).any():
            raise InputError(
                "No value was seen twice. Without a coincidence an unbounded alphabet gives no "
                "estimate: collect more data, or give the alphabet's size."
            )
        yield profiles


def _value(parts: list[Floats], shape: tuple[int, ...]) -> Value:
    return np.concatenate(parts).reshape(shape) if shape else float(parts[0][0])
