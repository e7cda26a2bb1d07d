import numpy as np
import pandas as pd
import pytest
from cohorts import dataset_of
from scipy import stats

from entronet.analysis.samples import samples
from entronet.analysis.titles import title_parts
from entronet.analysis.traits import p_values, trait_of
from entronet.prepare import prepare
from entronet.prepare.clusters import find_clusters, sample_components


def in_batches(batch, seed=0):
    rng = np.random.default_rng(seed)
    return (
        rng.normal(size=(300, len(batch))) + 0.7 * rng.normal(size=(300, max(batch) + 1))[:, batch]
    )


@pytest.mark.parametrize("sizes", [(40, 20), (7, 6), (30, 20, 12, 8), (650, 60)])
def test_batches_are_the_clusters(sizes):
    batch = np.arange(len(sizes)).repeat(sizes)
    assert (find_clusters(sample_components(in_batches(batch))[0]) == batch + 1).all()


@pytest.mark.parametrize("count", [8, 20, 60, 200])
@pytest.mark.parametrize("spread", ["normal", "uniform", "exponential"])
def test_samples_that_vary_by_degrees_are_one_cluster(count, spread):
    rng = np.random.default_rng(count)
    trends = rng.normal(size=(200, 2)) @ getattr(rng, spread)(size=(2, count))
    assert find_clusters(sample_components(trends + rng.normal(size=(200, count)))[0]).max() == 1


def test_components_are_those_of_a_full_decomposition():
    values = in_batches(np.arange(40) % 3)
    _, sizes, axes = np.linalg.svd(values - values.mean(axis=1, keepdims=True))
    found = samples(dataset_of(values), [])
    assert found.shares == pytest.approx((sizes**2 / np.sum(sizes**2))[:5], 1e-3)
    assert abs(np.diag(np.corrcoef(found.scores, axes[:5]), 5)).min() > 0.999


def test_characteristics_explain_clusters_together():
    sex, site = np.arange(80) % 2, np.arange(80) // 2 % 2
    values = in_batches(sex) + in_batches(site, 1)
    found = samples(dataset_of(values, {"sex": sex, "site": site, "arm": np.arange(80) % 5}), [])
    best = pd.DataFrame(found.drivers).set_index("pattern").explained_by["clusters"]
    assert set(best.split(" + ")) == {"sex", "site"}
    assert "together explain" in found.of_clusters
    assert not any("No characteristic" in warning for warning in found.warnings)


def test_unexplained_clusters_are_warned_of_and_can_be_removed():
    batch = np.random.default_rng(1).permutation(np.repeat([0, 1], [40, 20]))
    titles = [f"{'CurrentSmoker' if at % 2 else 'never smoker'} {at}" for at in range(60)]
    given = dataset_of(in_batches(batch), {"title": titles})
    found = samples(given, [])
    assert "two clusters, of 20 and 40" in found.of_clusters
    assert "not explained by 'never smoker / current smoker' in the titles" in found.of_clusters
    assert "--covariates cluster" in found.warnings[0]

    cleaned = prepare(given, "none", covariates=["cluster"])
    assert stats.ttest_ind(*(cleaned.values[:, batch == b].T for b in (0, 1))).pvalue.min() > 0.01
    after = samples(cleaned, ["cluster"])
    assert list(map(int, after.table["cluster"])) == (batch + 1).tolist()
    assert not after.warnings


def test_the_warning_says_what_unexplained_clusters_do_follow():
    batch, at = np.repeat([0, 1], 40), np.arange(80)
    site = np.where(at % 8, batch, 1 - batch)
    site[[1, 41]] = 1, 0  # 12 of 80 differ from the batch, so R² is (1 - 2 * 12 / 80)² = 0.49
    cases = {
        "follow the number in the titles.": {"title": [f"patient {n}" for n in at]},
        "only partly follow site.": {"title": ["patient"] * 80, "site": site},
        "No characteristic explains the 2 clusters": {"title": ["patient"] * 80},
    }
    for words, characteristics in cases.items():
        (warning,) = samples(dataset_of(in_batches(batch), characteristics), []).warnings
        assert words in warning
        assert "--covariates cluster" in warning


def test_removing_clusters_that_are_not_there_changes_nothing():
    given = dataset_of(in_batches(np.zeros(30, int)))
    prepared = prepare(given, "none", covariates=["cluster"])
    assert (prepared.values == given.values).all()
    assert prepared.warnings == ["The samples form no clusters, so none were removed."]


def test_the_table_flags_outliers_and_repeats_and_keeps_the_users_columns():
    values = in_batches(np.zeros(40, int))
    values[:, 5] *= 3
    values[:, 30] = values[:, 31] = values[:, 2]
    given = dataset_of(values, {"cluster": ["mine"] * 40})
    table = pd.DataFrame(samples(prepare(given, "none"), []).table).set_index("sample")
    assert table.index[table.outlier].tolist() == ["s5"]
    assert table.repeat_of[table.repeat_of != ""].to_dict() == {"s30": "s2", "s31": "s2"}
    assert set(table["cluster label"]) == {"mine"}


def test_titles_are_taken_apart():
    titles = [
        f"{arm}_{hours}h_D{donor}" for arm in ("LPS", "ctrl") for hours in (2, 8) for donor in "123"
    ]
    parts = title_parts(titles, "title")
    assert parts["title (lps / ctrl)"] == ["lps"] * 6 + ["ctrl"] * 6
    assert parts["title (2h / 8h)"] == (["2h"] * 3 + ["8h"] * 3) * 2
    assert parts["title (d1 / d2 / d3)"] == ["d1", "d2", "d3"] * 4


def test_a_trait_is_tested_on_the_means_of_individuals():
    rows, arm = np.random.default_rng(0).normal(size=(4, 36)), np.arange(12) % 3
    means = rows.reshape(4, 12, 3).mean(axis=2)
    expected = stats.f_oneway(*(means[:, arm == level].T for level in range(3))).pvalue
    trait = trait_of(list(map(str, arm.repeat(3))))
    assert p_values(rows, trait, np.arange(12).repeat(3)) == pytest.approx(expected)


def test_repeats_make_no_clusters():
    values = np.random.default_rng(0).normal(size=(300, 12)).repeat(2, axis=1)
    assert samples(dataset_of(values, individual=np.arange(24) // 2), []).cluster.max() == 1


def test_genes_that_are_all_alike_leave_an_empty_second_component():
    found = samples(dataset_of(np.outer([1, 2, -1], np.arange(20))), [])
    assert found.shares == pytest.approx([1, 0], abs=1e-5)
