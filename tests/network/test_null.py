from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import slow
from scipy.stats import false_discovery_control, hypergeom

import entronet
from entronet.core.dataset import Dataset
from entronet.information.kernels import grid
from entronet.network.discretize import discretize
from entronet.network.null.pairs import PairNull, pair_null
from entronet.network.threshold import threshold
from entronet.settings.estimators import OF_INFORMATION


def binned(values, bins=None, estimator="shrink"):
    return discretize(
        Dataset(values, list(map(str, range(len(values)))), []),
        "equal_frequency",
        bins,
        estimator == "smooth",
    )


def independent_genes(kind, genes, samples, seed):
    rng = np.random.default_rng(seed)
    values, chance = rng.normal(size=(genes, samples)), rng.random((genes, samples))
    if kind == "zeros":
        values[chance < rng.uniform(0, 0.9, (genes, 1))] = -9
    if kind == "missing":
        values[chance < rng.uniform(0, 0.2, (genes, 1))] = np.nan
    return values


@pytest.mark.parametrize("estimator", ["ml", "shrink"])
def test_the_far_tail_is_the_hypergeometric_one(estimator):
    null = pair_null(binned(independent_genes("plain", 4, 200, 0), 2), estimator, 0, 1)
    for corner in (60, 65, 70, 75):  # p from 7e-3 to 2e-12
        counts = np.array([[corner, 100 - corner], [100 - corner, corner]])
        step = grid.step_of(np.float32(slow.information(counts, estimator)))
        exact = 2 * hypergeom.sf(corner - 1, 200, 100, 100)
        assert 0.6 < null.p_values[0, 0, step] / exact < 1.6


@pytest.mark.parametrize(
    ("kind", "estimator"),
    [("zeros", "ml"), ("zeros", "shrink"), ("missing", "shrink"), ("missing", "nsb")]
    + [("zeros", "smooth"), ("missing", "smooth")]
    + [("plain", name) for name in OF_INFORMATION],
)
@pytest.mark.long
def test_p_values_of_independent_genes_are_uniform(kind, estimator):
    values = independent_genes(kind, 2500, 90, 1)
    genes = binned(values, estimator=estimator)
    null = pair_null(genes, estimator, 0, 2)
    x, y = np.tril_indices(len(values), -1)
    mi = entronet.mi_matrix(pd.DataFrame(values), estimator, genes.bins).to_numpy()[x, y]
    p = null.p_values[genes.classes[x], genes.classes[y], grid.step_of(mi)]
    for level in (1e-2, 1e-3, 1e-4):
        assert 0.5 < np.mean(p <= level) / level < 1.3


@pytest.mark.parametrize(("kind", "estimator"), [("plain", "miller_madow"), ("missing", "smooth")])
def test_p_values_are_uniform_in_tables_that_are_mostly_empty(kind, estimator):
    values = independent_genes(kind, 1500, 96, 1)
    genes = replace(binned(values, 32, estimator), classes=np.zeros(1500, np.uint8))
    x, y = np.tril_indices(len(values), -1)
    steps = grid.step_of(entronet.mi_matrix(pd.DataFrame(values), estimator, 32).to_numpy()[x, y])
    p = pair_null(genes, estimator, 0, 1).p_values[0, 0, steps]
    for place in (10_000, 1000, 100):
        level = np.partition(p, place)[place]
        assert np.mean(p <= level) == pytest.approx(level, rel=0.3)


@pytest.mark.parametrize("method", ["auto", "quantile"])
def test_normalisation_does_not_link_genes_through_their_zeros(method):
    values = np.maximum(independent_genes("plain", 1200, 60, 2), 0) * 500
    values *= np.random.default_rng(3).uniform(0.5, 2, 60)
    found = entronet.infer(pd.DataFrame(values), criteria="relevance", normalize={"method": method})
    assert len(found.networks["relevance"]) <= 2


def test_the_null_does_not_follow_the_order_of_genes_or_samples():
    values = independent_genes("zeros", 6, 40, 5)
    first, second = (binned(v, estimator="smooth") for v in (values, values[::-1, ::-1]))
    np.testing.assert_array_equal(first.classes, second.classes[::-1])
    np.testing.assert_array_equal(*(pair_null(b, "smooth", 0, 2).p_values for b in (first, second)))


def test_q_values_are_benjamini_and_hochbergs():
    rng = np.random.default_rng(4)
    counts = rng.poisson(0.05, (2, 2, grid.STEPS))
    counts[..., grid.LOWER_EDGES <= 0] = 0
    p_values = np.sort(rng.random(counts.shape) ** 6)[..., ::-1]
    found = threshold([grid.Histogram(counts)], PairNull(p_values, np.zeros((2, 2))), 0.05)
    expected = false_discovery_control(np.repeat(p_values, counts.ravel()))
    np.testing.assert_allclose(np.repeat(found.q_values, counts.ravel()), expected, rtol=5e-3)
    assert found.significant == np.sum(expected <= 0.05) > 0
    assert found.significant == counts[found.cutoff[..., None] <= grid.LOWER_EDGES].sum()


@pytest.mark.parametrize(("kind", "samples"), [("plain", 500), ("zeros", 24), ("missing", 24)])
@pytest.mark.long
def test_independent_genes_seldom_give_an_edge(kind, samples):
    frames = (pd.DataFrame(independent_genes(kind, 300, samples, seed)) for seed in range(10))
    runs = (entronet.infer(frame, criteria="relevance", enabled=False) for frame in frames)
    assert sum(run.networks["relevance"].empty for run in runs) >= 9
