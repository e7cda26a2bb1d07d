"""Genes as points that lie close where they share more than the trends common to all."""

from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Floats
from entronet.core.ranks import of_length_one
from entronet.prepare.axes import leading_axes

MOST_AXES = 200


@dataclass(frozen=True)
class Space:
    profiles: Floats  # [gene, sample], of mean 0 and length 1
    loadings: Floats  # [gene, axis]: the profiles along their principal axes, the largest first
    squares: Floats  # the sum of squares along each axis


def gene_space(profiles: Floats) -> Space:
    axes, squares = leading_axes(profiles, MOST_AXES)
    return Space(profiles, profiles @ axes, squares)


def whitened(space: Space, axes: int, ridge: float) -> Floats:
    """Rows of length 1, in which the axes that hold more than `ridge` count about alike.

    The product of two is their partial correlation under a ridge, but for a factor for each gene.
    """
    return of_length_one(space.loadings[:, :axes] / np.sqrt(space.squares[:axes] + ridge))
