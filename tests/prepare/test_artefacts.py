"""However values were measured and scaled, only the genes that were linked have edges."""

import numpy as np
import pandas as pd
import pytest
from conftest import pairs_of

import entronet
from entronet.core.dataset import Dataset
from entronet.prepare import prepare

PAIRS = 40
TRUE = {frozenset((f"g{gene}", f"g{gene + PAIRS}")) for gene in range(PAIRS)}


def variation(rng, genes, samples):
    """Standard scores, of which the first genes are linked in pairs."""
    scores = rng.normal(size=(genes, samples))
    scores[PAIRS : 2 * PAIRS] = 0.93 * scores[:PAIRS] + 0.37 * scores[PAIRS : 2 * PAIRS]
    return scores


def logs(rng, genes, samples, spread=0.5):
    levels = np.r_[np.full(2 * PAIRS, 10), rng.normal(8, 2, genes - 2 * PAIRS)]
    return levels[:, None] + spread * variation(rng, genes, samples)


def reads(rng, depths, usual=12, planted=300, spread=0.5):
    means = np.r_[np.full(2 * PAIRS, planted), usual * rng.lognormal(0, 2, 420)]
    return rng.poisson(means[:, None] * depths * np.exp(spread * variation(rng, 500, len(depths))))


def libraries(rng, scale):
    depths = np.geomspace(0.25, 4, 200)
    return scale(reads(rng, depths), depths * 20, rng.uniform(0.3, 9, (500, 1)))


def cells(rng, unevenness):
    return reads(rng, rng.lognormal(0, unevenness, 900), usual=0.3, planted=2, spread=0.8)


def with_background(rng, genes):
    signal = 2 ** logs(rng, genes, 150) * rng.lognormal(0, 0.3, 150)
    return signal + rng.lognormal(4.3, 0.35, 150) * rng.lognormal(0, 0.1, (genes, 150))


def faint_missing(rng):
    values = logs(rng, 400, 120) + rng.normal(0, 0.6, 120)
    return np.where(values + rng.normal(0, 0.5, values.shape) < 6.5, np.nan, values + 14)


FORMS = {
    "counts": lambda rng: libraries(rng, lambda k, depth, length: k),
    "coverage": lambda rng: libraries(rng, lambda k, depth, length: k * 75),
    "CPM": lambda rng: libraries(rng, lambda k, depth, length: k / depth),
    "voom": lambda rng: libraries(rng, lambda k, depth, length: np.log2((k + 0.5) / depth)),
    "log TPM": lambda rng: libraries(
        rng, lambda k, depth, length: np.log2(1 + 1e6 * (k / length) / (k / length).sum(axis=0))
    ),
    "rounded FPKM": lambda rng: libraries(rng, lambda k, d, length: (k / d / length).round(2)),
    "UMIs": lambda rng: cells(rng, 0.6),
    "UMIs of one depth": lambda rng: cells(rng, 0.03),
    "log1p of UMIs": lambda rng: np.log1p(1e4 * (umis := cells(rng, 0.6)) / umis.sum(axis=0)),
    "a panel's loading": lambda rng: logs(rng, 120, 150) + rng.normal(0, 0.7, 150),
    "cycles up to 40": lambda rng: np.fmin(46 - logs(rng, 200, 150) + rng.normal(size=150), 40),
    "a panel's background": lambda rng: with_background(rng, 400),
    "an array's background": lambda rng: with_background(rng, 1100).round(),
    "a subtracted background": lambda rng: with_background(rng, 1100) - 130,
    "faint proteins missing": faint_missing,
    "one decimal": lambda rng: logs(rng, 1000, 100, 0.12).round(1),
    "one decimal and a loading": lambda rng: (logs(rng, 600, 100, 0.12) + rng.random(100)).round(1),
    "triplicates": lambda rng: logs(rng, 600, 40).repeat(3, 1) + rng.normal(0, 0.15, (600, 120)),
    "two visits": lambda rng: logs(rng, 600, 60).repeat(2, 1) + 0.5 * variation(rng, 600, 120),
}


def frame(values):
    return pd.DataFrame(values).add_prefix("g", axis=0).add_prefix("s", axis=1)


def edges(data, **settings):
    found = entronet.infer(data, criteria="aracne", enabled=False, **settings)
    return pairs_of(found.networks["aracne"])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.long
def test_only_the_planted_pairs_are_edges(form):
    found = edges(frame(FORMS[form](np.random.default_rng(0))))
    assert len(found & TRUE) >= 0.9 * PAIRS
    assert len(found - TRUE) <= 7  # the rate allows 2 on average


def test_without_preparation_depth_does_link_genes():
    values = frame(FORMS["voom"](np.random.default_rng(0)))
    assert len(edges(values, normalize={"method": "none"}) - TRUE) > 50


def test_no_read_of_a_well_expressed_gene_is_given_up():
    rng, depths = np.random.default_rng(1), np.r_[0.05, 0.05, np.ones(58)]
    counts = frame(reads(rng, depths, planted=5000))
    prepared = entronet.infer(counts, criteria="aracne", enabled=False).expression
    sizes = (counts / (2**prepared - 1)).loc[counts.index[: 2 * PAIRS]].to_numpy()
    np.testing.assert_allclose(sizes, np.broadcast_to(depths, sizes.shape), rtol=0.2)
    assert np.ptp(np.log(sizes), axis=0).max() < 1e-4


def test_rounded_values_stay_tied():
    values = frame(FORMS["one decimal"](np.random.default_rng(2)))
    prepared = entronet.infer(values, criteria="aracne", enabled=False).expression
    np.testing.assert_allclose(prepared, values, atol=1e-5)


def test_a_programme_in_a_small_panel_is_no_loading():
    rng = np.random.default_rng(3)
    values = logs(rng, 150, 200) + rng.normal(0, 0.7, 200)
    values[100:] += rng.normal(0, 0.6, 200)
    found = edges(frame(values))
    sides = [sum(int(gene[1:]) >= 100 for gene in pair) for pair in found - TRUE]
    assert sides.count(2) >= 49
    assert len(sides) - sides.count(2) <= 10


@pytest.mark.parametrize("form", ["counts", "voom", "an array's background"])
@pytest.mark.long
def test_the_order_of_rows_and_samples_changes_no_edge(form):
    values = frame(FORMS[form](np.random.default_rng(4)))
    shuffled = values.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=1)
    assert edges(values, fdr=0.5) == edges(shuffled, fdr=0.5)


def donors(rng, count, visits, noise=0.5):
    values = logs(rng, 800, count).repeat(visits, axis=1)
    named = frame(values + noise * variation(rng, 800, count * visits))
    who = {"who": [f"d{sample // visits}" for sample in range(count * visits)]}
    return Dataset(
        named.to_numpy(copy=True), list(named.index), list(named.columns), characteristics=who
    )


def test_donors_are_named_without_a_unit_and_count_once_with_it():
    data = donors(np.random.default_rng(5), 10, 10)
    warning = entronet.infer(data, criteria="aracne", enabled=False).warnings[0]
    assert "fall into 10 groups" in warning
    assert "(s0, s1, s2 and 7 more), (s10, s11, s12 and 7 more)" in warning
    assert not edges(data, unit="who") - TRUE
    within = edges(data, unit="who", covariates="who")
    assert within >= TRUE
    assert len(within - TRUE) <= 7


def test_donors_are_named_where_they_differ_little():
    data = donors(np.random.default_rng(5), 10, 10, noise=0.85)
    assert "fall into 10 groups" in prepare(data, "auto").warnings[0]


def test_an_individual_is_the_mean_of_its_samples():
    data = donors(np.random.default_rng(6), 12, 3, noise=3)
    data.values[0, 0] = np.nan
    means = data.expression.T.groupby(np.arange(36) // 3).mean().T
    np.testing.assert_allclose(prepare(data, "none", unit="Who").pooled, means, rtol=1e-6)
    assert prepare(data, "none").pooled is None
    data.characteristics["patient id"] = data.characteristics["who"]
    assert "Add --unit 'patient id'" in prepare(data, "none").warnings[0]


def test_too_few_independent_samples_give_no_network_but_a_ranking():
    data = donors(np.random.default_rng(7), 5, 4, noise=0.1)
    found = entronet.infer(data, subsamples=1)
    assert all(network.empty for network in found.networks.values())
    assert len(found.ranking) > 1000
    assert "count once in the networks: (s0, s1, s2, s3), (s4," in found.warnings[0]
    assert "20 samples amount to only 5 independent ones" in found.warnings[1]
    assert edges(data, unit="sample")


def test_few_samples_of_a_real_series_give_few_edges(data):
    counts = entronet.read(data / "geo/GSE164073_raw_counts_GRCh38.p13_NCBI.tsv.gz").expression
    found = entronet.infer(counts.iloc[:12_000, :12], enabled=False, unit="sample")
    assert all(0 < len(each) < 10 * len(found.expression) for each in found.networks.values())


def test_shuffled_genes_find_little_in_a_small_cohort(data):
    real = entronet.read(data / "cohorts/leukemia_all/expression.tsv.gz").expression.iloc[::2, :60]
    shuffled = np.random.default_rng(8).permuted(real[:1000], axis=1)
    found = entronet.infer(
        pd.concat([real, pd.DataFrame(shuffled, columns=real.columns)]), enabled=False
    )
    for network in found.networks.values():
        is_shuffled = pd.concat([network.source, network.target]).str.isdigit()
        assert is_shuffled.sum() / 1000 < 0.07 * (~is_shuffled).sum() / len(real)
