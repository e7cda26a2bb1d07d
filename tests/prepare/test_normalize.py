"""Preparation agrees with limma, and neither hides links nor invents them."""

import numpy as np
import pytest
from conftest import expected, pairs_of

import entronet
from entronet.core.dataset import Dataset
from entronet.prepare import prepare
from entronet.prepare.covariates import regress
from entronet.prepare.quantiles import quantiles

QUANTILES, BATCH = expected("normalisation")


def dataset(values, **characteristics):
    genes, samples = np.shape(values)
    described = {key: list(map(str, column)) for key, column in characteristics.items()}
    names = [f"g{at}" for at in range(genes)], [f"s{at}" for at in range(samples)]
    return Dataset(np.array(values, float), *names, characteristics=described)


def links(data, **settings):
    return pairs_of(entronet.infer(data, criteria="relevance", **settings).networks["relevance"])


def read_counts(means, depths, rng):
    size = rng.uniform(2, 50, (len(means), 1))
    return rng.negative_binomial(size, size / (size + means * depths))


def test_quantiles_agree_with_limma():
    values, theirs = (np.array(QUANTILES[key], float) for key in ("values", "normalizeQuantiles"))
    untied = (values == np.nanmin(values, axis=1, keepdims=True)).sum(axis=1) == 1
    np.testing.assert_allclose(quantiles(values)[untied], theirs[untied], rtol=1e-6)
    assert untied.sum() > 20


def test_regression_agrees_with_limma():
    found = regress(dataset(BATCH["values"], batch=BATCH["batch"]), ["Batch"]).values
    np.testing.assert_allclose(found, BATCH["removeBatchEffect"], atol=1e-5)


@pytest.mark.long
def test_library_depth_links_no_genes_and_a_true_link_stays():
    rng = np.random.default_rng(0)
    means = rng.lognormal(2, 2, (500, 1)) * np.ones(500)
    means[:2] = 200 * rng.lognormal(0, 0.6, 500)
    counts = read_counts(means, np.repeat([1, 10], 250) * rng.lognormal(0, 0.2, 500), rng)
    assert links(dataset(counts)) == {frozenset(("g0", "g1"))}
    scaled = np.log2(counts / counts.sum(axis=0) * 1e6 + 1)
    assert len(links(dataset(scaled), normalize={"method": "none"})) > 1000


@pytest.mark.parametrize(("level", "spread", "dispersion"), [(0, 1, 0.1), (5, 2.5, 1e-9)])
def test_depth_links_neither_the_faintest_genes_nor_the_steadiest(level, spread, dispersion):
    rng = np.random.default_rng(8)
    means = rng.lognormal(level, spread, (300, 1)) * np.repeat([1, 10], 150)
    assert not links(
        dataset(rng.poisson(means * rng.gamma(1 / dispersion, dispersion, means.shape)))
    )


@pytest.mark.parametrize("whole", [False, True])
def test_regressing_out_a_random_batch_links_no_genes(whole):
    rng = np.random.default_rng(1)
    values = rng.poisson(1.5, (300, 200)) if whole else rng.lognormal(size=(300, 200))
    values[rng.random(values.shape) < 0.6] = 0
    data = dataset(values, batch=rng.integers(4, size=200))
    assert not links(data, covariates="batch", normalize={"method": "none"})


def test_regressing_out_a_real_batch_removes_its_links():
    rng = np.random.default_rng(2)
    batch, age = rng.integers(3, size=200), rng.integers(20, 80, 200)
    values = rng.normal(size=(60, 200)) + rng.normal(0, 2, (60, 3))[:, batch] + age / 20
    data = dataset(values, batch=batch, age=age)
    assert len(links(data)) > 1000
    assert not links(data, covariates=["batch", "age"])


@pytest.mark.long
def test_genes_that_are_silent_or_noisy_in_some_cell_types_are_not_linked():
    rng, kind = np.random.default_rng(2), np.arange(240) % 6
    means = rng.lognormal(2, 2, (200, 6)) * (rng.random((200, 6)) < 0.7)
    means = means[:, kind] * rng.lognormal(0, 0.3, (200, 240))
    means[:2] = rng.lognormal(5, 1, 240) * (kind > 1)
    data = dataset(np.log2(rng.poisson(means) + 1), kind=kind)
    assert len(links(data, normalize={"method": "none"})) > 10_000
    found = links(data, covariates="kind", normalize={"method": "none"})
    assert found == {frozenset(("g0", "g1"))}


def test_many_covariates_link_no_genes():
    rng = np.random.default_rng(9)
    data = dataset(rng.normal(size=(3000, 60)), batch=np.arange(60) % 12)
    assert len(links(data, covariates="batch", enabled=False)) <= 1


@pytest.mark.parametrize("spelling", ["{}", "{} years", "{},5"])
def test_a_number_is_a_number_however_it_is_written(spelling):
    data = dataset(np.eye(20), age=map(spelling.format, range(40, 60)))
    assert "age (as a number)" in regress(data, ["age"]).steps[0]["action"]


def test_genes_that_lack_the_samples_small_differences_are_not_given_them():
    rng = np.random.default_rng(10)
    loadings = rng.normal(0.25, 0.6, (2000, 1)) * (np.arange(2000) >= 400)[:, None]
    factor = rng.normal(size=200)
    values = rng.normal(8, 2, (2000, 1)) + loadings * factor + rng.normal(size=(2000, 200))
    found = prepare(dataset(values), "auto").values[:400]
    assert abs(np.corrcoef(found, factor)[-1, :-1].mean()) < 0.02


@pytest.mark.parametrize("genes", [20, 1500])
def test_normalising_links_no_genes_whose_levels_lie_far_apart(genes):
    rng = np.random.default_rng(3)
    assert not links(dataset(rng.normal(8, 2, (genes, 1)) + rng.normal(0, 0.3, (genes, 300))))


def test_sample_brightness_links_no_genes():
    rng = np.random.default_rng(4)
    levels = rng.normal(8, 2, (1500, 1)) + rng.normal(0, 0.4, (1500, 100)) + rng.normal(size=100)
    assert not links(dataset(2**levels))


def test_an_outlier_is_named_and_kept():
    values = np.random.default_rng(6).normal(8, 1, (300, 30))
    assert not prepare(dataset(values), "auto").warnings
    values[:, 4] += np.random.default_rng(7).normal(0, 3, 300)
    prepared = prepare(dataset(values), "auto")
    assert len(prepared.samples) == 30
    assert "1 sample far from the others, and kept: s4." in prepared.warnings[0]


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ([""] + ["a"] * 19, "unknown for 1 sample: 's0'"),
        ([*range(19), "N/A"], "unknown for 1 sample: 's19'"),
        ([*range(19), ">89"], r"no number \('>89'\) for 1 sample: 's19'"),
        (list("abcdefghij") * 2, "9 terms.*allow 4"),
    ],
)
def test_a_covariate_that_cannot_be_fitted_is_refused(batch, message):
    with pytest.raises(entronet.InputError, match=message):
        regress(dataset(np.eye(20), batch=batch), ["batch"])
