"""The slow, obvious version of the mathematics, in double precision."""

from itertools import combinations

import numpy as np
from scipy.special import entr
from scipy.stats import nbinom, rankdata


def equal_frequency(gene, bins):
    """Bins by mean rank, with -1 for a missing value."""
    present = ~np.isnan(gene)
    codes = np.full(len(gene), -1)
    codes[present] = (rankdata(gene[present]) - 1) * bins // present.sum()
    return codes


def table(codes, shape):
    counts = np.zeros(shape)
    for cell in zip(*codes, strict=True):
        if all(0 <= code < size for code, size in zip(cell, shape, strict=True)):
            counts[cell] += 1
    return counts


def frequencies(counts, estimator):
    n, target = counts.sum(), 1 / counts.size
    observed = counts / n
    if estimator == "ml":
        return observed
    misfit = (n - 1) * ((target - observed) ** 2).sum()
    intensity = min(1, (1 - (observed**2).sum()) / misfit) if misfit else 1
    return intensity * target + (1 - intensity) * observed


def blended(counts):
    """Each bin of x and of y shared between the two knots round it."""

    def shares(bins):
        knots = np.linspace(0, bins - 1, max(2, -(-bins // 2)))
        return np.array([np.interp(range(bins), knots, one) for one in np.eye(len(knots))])

    return np.einsum("ax,by,xyz->abz", shares(counts.shape[0]), shares(counts.shape[1]), counts)


def information(counts, estimator):
    """I(X;Y) of counts[x, y], or I(X;Y|Z) of counts[x, y, z]."""
    if estimator == "smooth":
        return information(blended(np.atleast_3d(counts)), "ml")
    if not counts.any():
        return 0.0
    p = frequencies(np.atleast_3d(counts), estimator)
    xz, yz, xyz, z = (entr(p.sum(axes)).sum() for axes in (1, 0, (), (0, 1)))
    return xz + yz - xyz - z


def mi_matrix(values, estimator, bins):
    codes = [equal_frequency(gene, bins) for gene in values]
    return np.array(
        [[information(table((x, y), (bins, bins)), estimator) for y in codes] for x in codes]
    )


def networks(strength, correlation, sources, is_dependent, tolerance, condition_on):
    """Each criterion's pairs, by a loop over all triplets. `strength` is 0 if not significant."""
    found = {"relevance": set(), "aracne": set(), "zero_one": set()}
    for x, y in combinations(range(len(strength)), 2):
        if not (x in sources or y in sources) or not strength[x, y]:
            continue
        others = [z for z in sources if z not in (x, y)]

        def witnesses_at(tolerance, x=x, y=y, others=others):
            def is_stronger(end, z):
                lead = strength[end, z] - strength[x, y] / (1 - tolerance)
                return lead > 0 if abs(lead) > 5e-6 else correlation[end, z] > correlation[x, y]

            return [z for z in others if is_stronger(x, z) and is_stronger(y, z)]

        witnesses = witnesses_at(0)
        found["relevance"].add((x, y))
        if not witnesses_at(tolerance):
            found["aracne"].add((x, y))
        if all(is_dependent(x, y, z) for z in (others if condition_on == "all" else witnesses)):
            found["zero_one"].add((x, y))
    return found


def zero_inflated_likelihood(counts, q, alphas):
    """The best log-likelihood over dispersions, given the share of structural zeros."""
    mu, alphas = counts.mean() / (1 - q), np.maximum(alphas, 1e-9)[:, None]
    values, cells = np.unique(counts, return_counts=True)
    with np.errstate(divide="ignore"):
        drawn = np.log(1 - q) + nbinom.logpmf(values, 1 / alphas, 1 / (1 + alphas * mu))
        return (np.logaddexp(drawn, np.log(q * (values == 0))) @ cells).max()
