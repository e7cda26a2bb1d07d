"""What the estimates look like where there is no link."""

from dataclasses import dataclass

from entronet.core.arrays import Floats, Integers


@dataclass(frozen=True)
class PairNull:
    """The permutation distribution of I(X;Y), for each pair of margin classes."""

    p_values: Floats  # [class, class, step]: the chance of reaching that step of the grid
    means: Floats  # [class, class]


@dataclass(frozen=True)
class TripletNull:
    """The critical value of samples times I(X;Y|Z)."""

    classes: Integers  # of each source, as Z
    critical: Floats  # [class of Z, predictability of X, predictability of Y], on an even grid
