"""The null of conditional information, from simulated chains X - Z - Y.

Shuffling within the bins of Z would miss what leaks through them: Z varies inside a bin, and X and
Y follow it. So genes with this dataset's ties and missing values are tied to a continuous Z by a
Gaussian copula, at strengths from none to total. Any two of them are independent given Z.
"""

from statistics import NormalDist

import numpy as np

from entronet.core.arrays import LANES, MISSING, Codes, Floats, Information, margins
from entronet.core.ranks import sorted_rows
from entronet.core.threads import in_order
from entronet.information.estimators import load_information
from entronet.information.kernels.bitsets import bit_sets, count_triplets
from entronet.information.kernels.mixture import moments
from entronet.information.kernels.predictability import predictability
from entronet.information.kernels.tables import Columns
from entronet.network.discretize import END_BINS, Binned
from entronet.network.discretize.margins import drawn_like
from entronet.settings.estimators import SMOOTH

GROUPS, GROUP_SIZE = 14, 3 * LANES
GRID = np.linspace(0, 1, 128)


def conditional_information(binned: Binned, estimator: str) -> Information:
    """Three bins are too few to blend, so they are shrunk. docs/methods.md compares six."""
    is_coarse = estimator == SMOOTH and binned.end_bins == END_BINS
    return load_information("shrink" if is_coarse else estimator)


def followers(binned: Binned, witness: Codes, rng: np.random.Generator) -> Codes:
    """Genes that follow the sorted `witness`, each with the margins of a real gene."""
    count, samples = GROUPS * GROUP_SIZE, len(witness)
    z = rng.standard_normal(samples)
    # Z and the strengths are spaced evenly. Drawn, they would move the result with the seed.
    known = np.count_nonzero(witness != MISSING)
    z[:known] = [NormalDist().inv_cdf((rank + 0.5) / known) for rank in range(known)]
    angles = (np.arange(count) + 0.5) / count * np.pi - np.pi / 2
    ends = drawn_like(margins(binned.end_codes, binned.end_bins), count, rng)
    for codes, angle in zip(ends, angles, strict=True):
        latent = np.sin(angle) * z + np.cos(angle) * rng.standard_normal(samples)
        latent[rng.choice(samples, np.count_nonzero(codes == MISSING), replace=False)] = np.inf
        codes[sorted_rows(latent[None].astype(np.float32))[0][0]] = codes.copy()
    return ends


def critical_values(
    binned: Binned,
    ends: Codes,
    witness: Codes,
    information: Information,
    level: float,
    threads: int,
) -> Floats:
    """Quantiles between groups of like predictability, interpolated on GRID."""
    bins, strata = binned.end_bins, binned.witness_bins
    each = np.arange(len(ends), dtype=np.int32)
    sets, given = bit_sets(ends, bins), bit_sets(witness[None], strata)
    predictable = predictability(count_triplets(sets, given, each, each, 0 * each))[0][0].ravel()
    order = np.argsort(predictable, kind="stable")
    groups = ends[order].reshape(GROUPS, GROUP_SIZE, -1)
    columns = Columns(ends[order], bins)

    def quantiles(group: int) -> Floats:
        # With Z and X taken as one variable, the tables of triplets are those of pairs.
        absent = (groups[group] == MISSING) | (witness == MISSING)
        rows = np.where(absent, np.uint8(MISSING), witness * bins + groups[group])
        statistics = []
        for flat in columns.tables(rows, strata * bins, (group + 1) * GROUP_SIZE // LANES):
            tables = flat.reshape(-1, strata, bins, bins, LANES)
            statistics.append(moments(tables)[0] * information(tables))
        by_group = np.concatenate(statistics).reshape(group + 1, -1, GROUP_SIZE, LANES)
        row = np.arange(GROUP_SIZE)
        by_group[group, row // LANES, row, row % LANES] = by_group.min()  # a gene with itself
        return np.asarray(np.quantile(by_group.reshape(group + 1, -1), 1 - level, axis=1))

    nodes = np.empty((GROUPS, GROUPS))
    for group, values in enumerate(in_order(quantiles, range(GROUPS), threads)):
        nodes[group, : group + 1] = nodes[: group + 1, group] = values
    centres = predictable[order].reshape(GROUPS, -1).mean(axis=1)
    along_y = np.array([np.interp(GRID, centres, row) for row in nodes])
    return np.array([np.interp(GRID, centres, column) for column in along_y.T])
