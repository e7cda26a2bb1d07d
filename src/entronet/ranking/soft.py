"""Soft-binned information of targets with sources: exact, or screened by estimates."""

from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import LANES, Floats, Integers, Mask, row_batches
from entronet.information.kernels.largest import largest
from entronet.information.kernels.softbins import BINS, memberships, soft_information
from entronet.ranking import Embedding

BATCH = 256
"""Sources in one matrix product, which should stay in the CPU's cache."""
GAUGES = 384
"""The sources whose exact information turns a target's correlations into estimates."""


def information(embedding: Embedding, sources: Integers, targets: Integers) -> Floats:
    """[target, source], for up to a tile of targets."""

    def shares(genes: Integers) -> tuple[Floats, Floats]:
        margins = embedding.margins.take(genes, axis=1)
        by_bin = memberships(embedding.positions[genes], margins)
        return by_bin.reshape(-1, by_bin.shape[2]), margins

    ys, y_margins = shares(np.resize(targets, LANES))
    ys *= embedding.weights
    blocks = []
    for first in range(0, len(sources), BATCH):
        xs, x_margins = shares(sources[first : first + BATCH])
        joint = (xs @ ys.T).reshape(BINS - 1, -1, BINS - 1, LANES)
        blocks.append(soft_information(joint, x_margins, y_margins).T[: len(targets)])
    return np.hstack(blocks)


def information_with(embedding: Embedding, target: int, sources: Integers) -> Floats:
    """Of one target with sources of its own, which here fill the tiles."""
    tiles = (sources[first : first + LANES] for first in range(0, len(sources), LANES))
    return np.concatenate([information(embedding, np.array([target]), t)[:, 0] for t in tiles])


@dataclass(frozen=True)
class Screen:
    """Genes as vectors of length 1, whose products are correlations under the samples' weights."""

    straight: Floats  # [gene, sample]
    curved: Floats  # [source, sample]: the square, less what is straight in it
    gauges: Integers


def screen(embedding: Embedding) -> Screen:
    roots, sources = np.sqrt(embedding.weights), embedding.sources
    straight, curved = np.empty((2, *embedding.positions.shape), np.float32)

    def unit(rows: Floats) -> Floats:
        return np.asarray(rows / np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(1e-6)[:, None])

    def centred(rows: Floats) -> Floats:
        known = np.nan_to_num(rows) @ embedding.weights / (~np.isnan(rows) @ embedding.weights)
        return np.nan_to_num(rows - known[:, None])

    for rows in row_batches(straight):
        values = centred(embedding.positions[rows])
        straight[rows], squares = unit(values * roots), centred(values**2) * roots
        along = np.einsum("ij,ij->i", squares, straight[rows])[:, None]
        curved[rows] = unit(squares - along * straight[rows])
    # By a property of the genes and not by their order, which must change nothing.
    gauges = np.argsort(embedding.scales[:sources])[np.linspace(0, sources - 1, GAUGES).astype(int)]
    return Screen(straight, curved[:sources], gauges)


def _estimates(embedding: Embedding, by: Screen, targets: Integers) -> tuple[Floats, Floats]:
    """[target, source], and the variance of each target's errors.

    They follow the share of the target that a parabola in the source explains, by a line through
    the gauges.
    """
    own = by.straight[targets]
    explained, curved = own @ by.straight[: len(by.curved)].T, own @ by.curved.T
    explained *= explained
    explained += np.square(curved, out=curved)
    counts = (by.gauges != targets[:, None]).astype(np.float32)
    counts /= counts.sum(axis=1, keepdims=True)

    def mean(values: Floats) -> Floats:
        return np.einsum("ij,ij->i", values, counts)[:, None]  # type: ignore[no-any-return]

    xs, ys = explained[:, by.gauges], information(embedding, by.gauges, targets)
    dx, dy = xs - mean(xs), ys - mean(ys)
    slope = (mean(dx * dy) / mean(dx**2).clip(1e-20)).clip(1e-3)
    explained *= slope
    explained += mean(ys) - slope * mean(xs)
    return explained, mean((dy - slope * dx) ** 2)


def screened(
    embedding: Embedding, by: Screen, targets: Integers, partial: Floats, passing: int
) -> tuple[Floats, Mask, Floats]:
    """Information, [target, source]; where it is exact; and the variance of the others' errors.

    It is exact for the `passing` sources whose estimates, with `partial`, promise most.
    """
    values, errors = _estimates(embedding, by, targets)
    own_rows = np.flatnonzero(targets < values.shape[1])
    itself, is_exact = (own_rows, targets[own_rows]), np.zeros(values.shape, bool)
    values[itself], is_exact[itself] = 0, True
    variance = np.vecdot(values, values) / values.shape[1] - values.mean(axis=1) ** 2
    promise = values * (1 / np.sqrt(variance.clip(1e-14)))[:, None]
    promise += partial
    promise[itself] = -np.inf
    for at, own in enumerate(largest(promise, passing)):
        values[at, own], is_exact[at, own] = information_with(embedding, targets[at], own), True
    return values, is_exact, errors
