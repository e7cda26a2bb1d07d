"""Several cohorts in one run."""

import numpy as np
import pandas as pd
import pytest
from conftest import pairs_of
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import entronet
from entronet import InputError
from entronet.cli.options import settings_from
from entronet.core.dataset import Dataset
from entronet.prepare.cohorts.agreement import cohorts_holding
from entronet.prepare.cohorts.scales import scores_within
from entronet.settings.loading import load_settings
from entronet.simulate import simulate
from entronet.workflow.plan import make_plan

QUICK = {"criteria": "aracne", "enabled": False, "normalize": {"method": "none"}}


def distorted(frame, rng):
    shape = len(frame), 1
    return frame * rng.uniform(0.5, 2, shape) + 3 * rng.normal(size=shape)


@pytest.fixture(scope="module")
def cohorts():
    """Three of 60 samples from one network, and its true edges."""
    simulation, rng = simulate(250, 180, 1), np.random.default_rng(0)
    frame = pd.DataFrame(simulation.levels, simulation.genes).add_prefix("s")
    parts = {name: frame.iloc[:, at::3] for at, name in enumerate("abc")}
    true = {frozenset(edge[:2]) for edge in simulation.edges}
    return {name: distorted(part, rng) for name, part in parts.items()}, frame, true


def test_joined_cohorts_find_nearly_what_the_undistorted_samples_do(cohorts):
    parts, whole, true = cohorts
    found = [
        len(pairs_of(entronet.infer(data, **QUICK).networks["aracne"]) & true)
        for data in (parts["a"], parts, whole)
    ]
    assert found[0] < 0.9 * found[2] < found[1]


@pytest.mark.parametrize("cohort_count", [3, 6])
def test_independent_genes_give_no_network_whatever_differs_between_cohorts(cohort_count):
    """Offsets, scales, skew, zeros, and which genes there are. Six cohorts have rare sets too."""
    rng, parts = np.random.default_rng(cohort_count), []
    for at in range(cohort_count):
        values = rng.normal(size=(400, 30 + 10 * at))
        values = [values, np.exp(2 * values), values.clip(0.8)][at % 3]
        values[rng.random(values.shape) < 0.1 * (at == 1)] = np.nan
        frame = distorted(pd.DataFrame(values).add_prefix("g", axis=0), rng)
        parts.append(frame[rng.random(400) < 0.7])
    result = entronet.infer(parts, **QUICK | {"criteria": "relevance"})
    assert len(result.networks["relevance"]) <= 1
    assert set(result.expression.index) == {gene for part in parts for gene in part.index}
    assert result.cohorts.agreement.isna().all()
    assert not any("disagrees" in warning or "samples, " in warning for warning in result.warnings)


def test_an_edge_says_in_how_many_cohorts_it_holds():
    rng, parts = np.random.default_rng(0), []
    for at in range(3):
        frame = pd.DataFrame(rng.normal(size=(30, 100))).add_prefix("g", axis=0)
        frame.loc["g1"] += 2 * frame.loc["g0"]
        frame.loc["g3"] += 2 * frame.loc["g2"] ** 2
        frame.loc["g5"] += 2 * frame.loc["g4"] * (at < 2)
        frame.loc["g7"] += 2 * frame.loc["g6"]
        parts.append(frame.drop(["g7"] if at else []))
    network = entronet.infer(parts, **QUICK).networks["aracne"].set_index("target")
    counts = network.loc[["g1", "g3", "g5", "g7"], ["cohorts", "cohorts_measured"]]
    assert counts.to_numpy().tolist() == [[3, 3], [3, 3], [2, 3], [1, 1]]


def test_a_cohort_without_the_link_seldom_seems_to_hold_it():
    rng, cohort = np.random.default_rng(0), np.repeat([0, 1], [400, 40])
    x = rng.normal(size=(2000, 440))
    y = np.where(cohort, rng.normal(size=x.shape), x)
    holding, _ = cohorts_holding(np.vstack([x, y]), cohort, np.arange(2000), np.arange(2000) + 2000)
    assert 0.01 < np.mean(holding == 2) < 0.045


def test_the_cohort_that_disagrees_is_named(cohorts):
    parts = cohorts[0]
    mixed_up = parts["b"].set_axis(np.random.default_rng(0).permutation(parts["b"].index))
    result = entronet.infer(parts | {"b": mixed_up}, **QUICK)
    assert [w.split()[0] for w in result.warnings if "disagrees" in w] == ["b"]
    assert not any("disagrees" in w for w in entronet.infer(parts, **QUICK).warnings)


def test_a_shared_sample_counts_once_under_any_name(cohorts):
    parts, whole, _ = cohorts
    again = pd.concat([whole.iloc[:, 1::3], whole.iloc[:, :30:3]], axis=1)
    again = distorted(again, np.random.default_rng(1)).set_axis(range(70), axis=1)
    same_names = parts["c"].set_axis(parts["a"].columns, axis=1)
    result = entronet.infer([parts["a"], again, same_names, whole.iloc[:, :90:3]], **QUICK)
    assert result.cohorts.samples.tolist() == [60, 60, 60, 0]
    assert result.cohorts.shared.tolist() == [0, 10, 0, 30]
    assert result.expression.columns.is_unique


def test_the_same_tissue_measured_again_is_kept_and_tested_once(cohorts):
    parts, whole, _ = cohorts
    twins = whole.iloc[:, :30:3].add_prefix("again ")
    twins += (
        0.7
        * whole.std(axis=1).to_numpy()[:, None]
        * np.random.default_rng(0).normal(size=twins.shape)
    )
    result = entronet.infer([parts["a"], pd.concat([whole.iloc[:, 1::3], twins], axis=1)], **QUICK)
    assert result.cohorts.samples.tolist() == [60, 70]
    assert any("10 repeat some of cohort_1" in warning for warning in result.warnings)


def test_cohorts_with_other_names_for_their_genes_are_refused(cohorts):
    parts = cohorts[0]
    with pytest.raises(InputError, match=r"b has hardly a gene in common.*annotation"):
        entronet.infer(parts | {"b": parts["b"].add_suffix("_at", axis=0)}, **QUICK)


@given(st.lists(st.sampled_from([0.0, 1.0, 2.5, 7.0, np.nan]), min_size=8, max_size=30))
def test_scores_are_the_normal_quantiles_in_the_order_of_the_values(row):
    values, count = np.array(row), len(row)
    part = Dataset(values[None], ["g"], list(map(str, range(count))))
    scores = scores_within({"a": part}, ["g"])[0][0]
    quantiles = stats.norm.ppf((np.arange(count) + 0.5) / count)
    np.testing.assert_allclose(np.sort(scores), quantiles, atol=1e-6)
    assert (scores[:, None] < scores)[values[:, None] < values].all()


def test_an_option_is_given_once_or_for_each_source():
    def cohorts_of(name="x", **options):
        sources = ["one/data.csv", "two/data.csv"]
        return settings_from(None, None, name, source=sources, **options).datasets["x"].parts

    parts = cohorts_of(annotation=["GPL1"], sheet=["", "gse2"])
    found = {name: (part.annotation, part.sheet) for name, part in parts.items()}
    assert found == {"one": ("GPL1", None), "two": ("GPL1", "GSE2")}
    with pytest.raises(InputError, match="once for each SOURCE"):
        cohorts_of(sheet=["a", "b", "c"])
    with pytest.raises(InputError, match="Name it with --name"):
        cohorts_of(name=None)
    own = {"a": {"source": "a", "regulators": "r"}, "b": {"source": "b"}}
    with pytest.raises(InputError, match="'regulators' under 'a', but that is set for all"):
        load_settings({"datasets": {"x": {"cohorts": own}}})


def test_a_cohort_is_prepared_once_for_its_own_result_and_the_joint_one(cohorts, tmp_path):
    paths = [tmp_path / f"{name}.csv" for name in "ab"]
    for path in paths:
        cohorts[0][path.stem].to_csv(path)
    datasets = {"alone": {"source": paths[0]}, "joint": {"source": paths}}
    plan = make_plan(load_settings({"datasets": datasets}), tmp_path)
    names = [task.name for task in plan.tasks.values()]
    assert [names.count(name) for name in ("read", "prepare", "join", "pairs")] == [2, 2, 1, 2]


def test_a_regulator_scores_the_same_whether_or_not_another_cohort_has_its_genes():
    rng, groups = np.random.default_rng(0), np.arange(200) % 2
    active = np.repeat(groups + rng.normal(size=(2, 400)).reshape(2, 2, 200), 60, axis=0)
    noise = rng.normal(size=(200, 2, 200))
    values = np.vstack([active, np.zeros((80, 2, 200))]) + noise
    first, second = (pd.DataFrame(values[:, at]).add_prefix("g", axis=0) for at in (0, 1))
    first = first.add_prefix("s")
    sheet = pd.DataFrame({"arm": groups}, first.columns)
    options = {"sheet": sheet, "contrast": "arm=1,0", **QUICK}
    alone, joined = (
        entronet.infer(data, ["g0", "g60"], **options).regulators.set_index("regulator").score
        for data in (first, [first, second.iloc[60:]])
    )
    assert joined["g0"] / alone["g0"] == pytest.approx(1, abs=0.15)
    assert joined["g60"] / alone["g60"] == pytest.approx(1, abs=0.15)
