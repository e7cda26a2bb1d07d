from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from cohorts import dataset_of, regulated
from scipy import stats

from entronet import InputError
from entronet.analysis import rewiring as rewiring_module
from entronet.analysis.changes import changes
from entronet.analysis.groups import differences, groups_of
from entronet.analysis.knowledge import KnownTargets
from entronet.analysis.modules import modules
from entronet.analysis.regulons import regulons
from entronet.analysis.rewiring import NOTHING, rewired, rewiring
from entronet.analysis.tables import typed
from entronet.io.readers.sets import read_sets
from entronet.io.readers.targets import read_targets


def regulators(dataset, contrast="group=a,b", known=None):
    parents = np.ones(len(dataset.samples), int), regulons(dataset, known), modules(dataset, None)
    found = changes(dataset, *parents, [NOTHING], contrast, [], 0.05)
    return pd.DataFrame(typed(found.regulators)).set_index("regulator")


def links(dataset, chunks=1, threads=1):
    parts = [rewiring(dataset, "group=a,b", [], 0.05, at, chunks, threads) for at in range(chunks)]
    return pd.DataFrame(typed(rewired(parts, dataset, 0.05)))


@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize("seed", range(2))
def test_activity_finds_the_regulators_whose_mrna_does_not_change(seed, missing):
    dataset = regulated(seed, 200)
    dataset.values[np.random.default_rng(0).random(dataset.values.shape) < missing] = np.nan
    table = regulators(dataset)
    assert set(table.index[:3]) == {"G0", "G1", "G2"}
    assert (table.q[:3] < 0.01).all()
    assert (table.score[:3] > 0).all()
    assert set(table.higher_in[:3]) == {"a"}
    assert set(table.expression.nlargest(3).index) == {"G3", "G4", "G5"}
    assert {int(gene[1:]) for gene in table.targets["G1"].split(", ")} <= set(range(32, 52))
    assert regulators(dataset, "group=b").score.to_dict() == (-table.score).to_dict()


def test_a_regulon_has_the_true_targets_with_their_correlations():
    dataset = regulated(0)
    found = regulons(dataset, None)
    own = found.regulator == 7
    assert len(set(found.target[own][:20]) & set(range(152, 172))) >= 18
    expected = [stats.spearmanr(*dataset.values[[7, gene]])[0] for gene in found.target[own]]
    assert found.mor[own] == pytest.approx(expected, abs=1e-4)
    assert found.likelihood[own][0] == 1
    assert (np.diff(found.likelihood[own]) <= 0).all()


def test_regulators_with_the_same_targets_are_named():
    dataset = regulated(0)
    dataset.values[11] = dataset.values[0] + 0.3 * dataset.values[-1]
    alike = regulators(dataset).same_targets_as
    assert alike[alike != ""].to_dict() == {"G0": "G11", "G11": "G0"}


def test_known_targets_are_scored_beside_the_inferred_ones():
    dataset = regulated(0)
    signs = [np.sign(np.corrcoef(dataset.values[[0, gene]])[0, 1]) for gene in range(12, 32)]
    targets = [f"g{gene}" for gene in range(12, 32)]
    names = ["unmeasured"] * 20 + ["G0"] * 20 + ["few"]
    known = KnownTargets(names, [*targets, *targets, "G9"], [*np.negative(signs), *signs, 1])
    table = regulators(dataset, known=known)
    assert table.score["unmeasured"] == -table.score["G0"] < -2
    assert np.isnan(table.expression["unmeasured"])
    assert table.regulon[["G0", "G0 (inferred)"]].tolist() == ["known", "inferred"]
    assert "left out 1 " in regulons(dataset, known).notes[0]
    with pytest.raises(InputError, match="No known regulon has 5 targets"):
        regulons(dataset, KnownTargets(["a"], ["b"], [1]))


@pytest.mark.parametrize(
    "text",
    [
        "A\tB\tActivation\t123\nA\tC\tRepression\t456;789\n",
        "source,target,weight\nA,B,1\nA,C,-1\n",
        "tf\tconfidence\ttarget\tmor\r\nA\tE\tB\t1\r\nA\tE\tC\t-1\r\n",
        "A,B,1\nA,C,\u22121\n",
        "# mine\nA B +\nA C -\n",
    ],
)
def test_known_targets_are_read_as_they_are_published(saved, text):
    assert read_targets(saved(text)) == (["A", "A"], ["B", "C"], [1, -1])


def test_gene_sets_are_read_as_they_are_published(saved):
    path = saved("\ufeffone two\t\tA\tB\t\r\nthree\thttp://x\tC,1.0\r\n", "sets.gmt")
    assert read_sets(path) == {"one two": ["A", "B"], "three": ["C"]}
    assert read_targets(path)[:2] == (["one two", "one two", "three"], ["A", "B", "C"])
    with pytest.raises(InputError, match="has no gene set"):
        read_sets(saved("A\nB\n"))


def compared(values, group, covariates=None, **more):
    dataset = dataset_of(values, {"group": group, **(covariates or {})}, **more)
    return differences(values, groups_of(dataset, "group=a,b", list(covariates or {})))


def test_separate_groups_get_the_t_test():
    values = np.random.default_rng(0).normal(size=(20, 30))
    difference, p_values = compared(values, list("abc" * 10))
    first, second = values[:, ::3], values[:, 1::3]
    assert difference == pytest.approx(first.mean(axis=1) - second.mean(axis=1))
    assert p_values == pytest.approx(stats.ttest_ind(first, second, axis=1).pvalue)


def test_an_individual_in_both_groups_is_a_pair_and_its_repeats_count_once():
    values = np.random.default_rng(0).normal(size=(20, 40))
    means = values.reshape(20, 10, 2, 2).mean(axis=3)
    expected = stats.ttest_rel(means[..., 0], means[..., 1], axis=1).pvalue
    found = compared(values, list("aabb" * 10), individual=np.arange(40) // 4)[1]
    assert found == pytest.approx(expected)


def test_the_difference_is_adjusted_for_covariates():
    rng = np.random.default_rng(0)
    is_first = np.arange(60) < 30
    age = (rng.normal(size=60) + is_first).round(2)
    values = 3 * age + is_first + 0.01 * rng.normal(size=(5, 60))
    assert compared(values, np.where(is_first, "a", "b"), {"age": age})[0] == pytest.approx(1, 0.02)


@pytest.mark.parametrize(("small", "spread"), [(4, 1), (10, 1), (10, 3), (40, 1)])
def test_p_values_hold_for_skewed_rows_and_unequal_spreads(small, spread):
    rng = np.random.default_rng(0)
    values = rng.exponential(size=(20_000, 80)) if spread == 1 else rng.normal(size=(20_000, 80))
    values[:, :small] *= spread
    assert np.mean(compared(values, ["a"] * small + ["b"] * (80 - small))[1] < 0.002) < 0.003


@pytest.mark.parametrize(
    ("contrast", "covariates", "message"),
    [
        ("group=a,x", [], "No sample's group is 'x'"),
        ("group=a,b,c", [], "has 3 groups"),
        ("group=*", [], "'the rest' has 0 samples"),
        ("sample=s1,s2", [], "has 1 sample"),
        ("group=a,b", ["group"], "cannot be told apart from what was removed.*: group"),
    ],
)
def test_a_contrast_that_cannot_be_tested_is_refused(contrast, covariates, message):
    with pytest.raises(InputError, match=message):
        groups_of(dataset_of(np.ones((2, 30)), {"group": "abc" * 10}), contrast, covariates)


def test_the_rest_leaves_out_unknown_samples():
    dataset = dataset_of(np.ones((2, 9)), {"group": ["a", "b", "N/A"] * 3})
    assert groups_of(dataset, "group=a", []).sizes == [3, 3]


def with_lost_links(seed, first, count=20):
    """G0-G1, G2-G3 and so on are linked in a alone. All means differ, and the tails are long."""
    rng = np.random.default_rng(seed)
    values, own = rng.normal(size=(300, 260)), np.s_[:first]
    values[1 : 2 * count : 2, own] *= np.sqrt(1 - 0.85**2)
    values[1 : 2 * count : 2, own] += 0.85 * values[: 2 * count : 2, own]
    values[:, own] += rng.normal(0, 2, (300, 1))
    return dataset_of(np.exp(values), {"group": ["a"] * first + ["b"] * (260 - first)})


@pytest.mark.parametrize(("first", "missing"), [(80, 0), (180, 0), (180, 0.1)])
def test_lost_links_are_found_and_shifted_means_are_not(first, missing):
    dataset = with_lost_links(0, first)
    dataset.values[np.random.default_rng(0).random(dataset.values.shape) < missing] = np.nan
    found = links(dataset)
    pairs = set(map(frozenset, zip(found.source, found.target, strict=True)))
    planted = {frozenset((f"G{at}", f"G{at + 1}")) for at in range(0, 40, 2)}
    assert len(pairs & planted) >= 18
    assert len(pairs - planted) <= 0.05 * len(pairs)
    assert found["first"].median() == pytest.approx(0.85, abs=0.03)
    assert found["second"].mean() == pytest.approx(0, abs=0.07)
    assert links(with_lost_links(1, first, 0)).empty


def test_a_link_is_not_lost_where_values_are_only_missing():
    dataset = with_lost_links(0, 260)
    dataset.values[1:40:2, :90] = np.nan
    assert links(replace(dataset, characteristics={"group": list("a" * 130 + "b" * 130)})).empty


def test_chunks_and_threads_change_no_link(monkeypatch):
    dataset = with_lost_links(0, 80, 100)
    every = links(dataset)
    pd.testing.assert_frame_equal(links(dataset, 7, 2), every, check_exact=True)
    monkeypatch.setattr(rewiring_module, "MOST_REWIRED", 10)
    assert links(dataset, 2).source.tolist() == every.source[:10].tolist()


def test_with_regulators_only_their_links_are_tested():
    found = links(replace(with_lost_links(0, 80), regulators=["G3", "G10", "G99"]))
    assert set(zip(found.source, found.target, strict=True)) == {("G3", "G2"), ("G10", "G11")}


def test_groups_are_named_as_the_user_wrote_them():
    dataset = dataset_of(np.ones((2, 8)), {"er": ["ER+ 1", "ER- 2"] * 4})
    assert groups_of(dataset, "er=er-*, *ER+*", []).names == ["er-", "ER+"]
