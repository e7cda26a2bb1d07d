import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import entronet
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError
from entronet.prepare import prepare
from entronet.prepare.cohorts import join
from entronet.prepare.times import time_courses, times_of

PAIRS = {"criteria": "relevance", "enabled": False, "threads": 1}


def dataset_of(values, **characteristics):
    genes, samples = (
        [f"{kind}{n}" for n in range(size)] for kind, size in zip("gs", values.shape, strict=True)
    )
    described = {name: list(map(str, cells)) for name, cells in characteristics.items()}
    return Dataset(values, genes, samples, characteristics=described)


def significant(dataset, **design):
    return len(entronet.infer(dataset, **design, **PAIRS).networks["relevance"])


def drifting(rng, times, persistence, genes=500):
    covariance = persistence ** abs(times[:, None] - times)
    return rng.multivariate_normal(np.full(len(times), 8), covariance, genes, method="cholesky")


@pytest.mark.parametrize(
    ("labels", "places"),
    [
        (["10", "9", "0,5", "-1", "1e2"], [3, 2, 1, 0, 4]),
        (["2 h", "30min", "0", "1 day", "120 Minutes", "3 hrs"], [2, 1, 0, 4, 2, 3]),
        (["Day 10", "day_2", "D2", "week 1", "Baseline"], [3, 1, 1, 2, 0]),
        (["1.250", "0.5", "2"], [1, 0, 2]),
        (["T10", "T2", "t0"], [2, 1, 0]),
        (["6h post infection", "2 h before infection", "0h"], [2, 0, 1]),
        (["2 h post prednisone", "4 h after pretreatment", "1 h pre-dose"], [1, 2, 0]),
        (["6 h overexpression", "12 h overexpression", "1 h predose"], [1, 2, 0]),
        (["D-1", "D-7", "D0", "D7"], [1, 0, 2, 3]),
        (["-1 days", "-2 days", "day 0"], [1, 0, 2]),
        (["2021-01-02", "2020-12-31"], [1, 0]),
    ],
)
def test_times_are_read_as_people_write_them(labels, places):
    times = times_of([*labels, "", "NA"], "time")
    assert np.isnan(times[-2:]).all()
    assert np.unique(times[:-2], return_inverse=True)[1].tolist() == places


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["1", "late"], "'late'"),
        (["2 h", "30"], "units differ"),
        (["1-2 h"], "'1-2 h'"),
        (["day-0", "day-1", "day-2"], "hyphen or a minus"),
        (["60", "1,440"], "thousands"),
        (["0,5", "1.440"], "thousands"),
    ],
)
def test_times_that_have_no_order_are_refused(labels, message):
    with pytest.raises(InputError, match=message):
        times_of(labels, "time")


@given(st.lists(st.tuples(st.sampled_from(["", "a", "B", "b"]), st.sampled_from(["", 0, 2, 10]))))
def test_each_timed_sample_of_a_series_stands_once_and_in_order(cells):
    series, time = ([cell[at] for cell in cells] for at in (0, 1))
    dataset = dataset_of(np.zeros((1, len(cells))), series=series, time=time)
    courses = time_courses(dataset, "time", "series", None)
    placed = [sample for course in courses for members in course for sample in members]
    assert sorted(placed) == [at for at, cell in enumerate(cells) if "" not in cell]
    assert len(courses) == len({series[at].lower() for at in placed})
    for course in courses:
        times = [{time[at] for at in members} for members in course]
        assert times == [{each} for each in sorted(set().union(*times))]


def test_donors_who_were_followed_are_courses_and_mice_are_not():
    followed = dataset_of(np.zeros((1, 6)), time=[0, 1, 2] * 2, unit="aaabbb")
    once = dataset_of(np.zeros((1, 6)), time=[0, 1, 2] * 2, unit="abcdef")
    assert len(time_courses(followed, "time", None, "unit")) == 2
    assert len(time_courses(once, "time", None, "unit")) == 1


@pytest.mark.long
def test_autocorrelated_genes_give_no_network_once_their_times_are_declared():
    rng, times = np.random.default_rng(0), np.arange(24)
    values = drifting(rng, times, 0.9).repeat(2, axis=1) + rng.normal(0, 0.3, (500, 48))
    dataset = dataset_of(values, time=times.repeat(2))
    assert significant(dataset) > 10_000
    assert significant(dataset, time="time") == 0


def test_true_links_are_found_among_genes_that_drift_unalike_at_uneven_times():
    rng, times = np.random.default_rng(1), np.geomspace(1, 80, 40)
    paths = np.vstack([drifting(rng, times, persistence, 100) for persistence in (0.1, 0.8, 0.95)])
    paths[1:40:2], paths[101:140:2] = paths[:40:2], paths[100:140:2]
    values = np.tile(paths, 2) + rng.normal(0, 0.15, (300, 80))
    values[rng.random(values.shape) < 0.02] = np.nan
    order = rng.permutation(80)  # two dishes, which follow the same paths
    dataset = dataset_of(values[:, order], time=np.tile(times, 2)[order], dish=order // 40)
    edges = entronet.infer(dataset, time="time", series="dish", **PAIRS).networks["relevance"]
    first, second = (edges[end].str[1:].astype(int) for end in ("source", "target"))
    true = np.sum((first // 2 == second // 2) & (first % 100 < 40) & (first < 200))
    assert true >= 36
    assert len(edges) - true <= 6


def test_genes_are_not_linked_by_varying_more_in_the_courses():
    values = np.random.default_rng(3).normal(size=(100, 300))
    values[::2, :150] *= 5
    dataset = dataset_of(values, time=[*range(150), *[""] * 150])
    assert significant(dataset) > 500
    assert significant(dataset, time="time") <= 1


def test_each_joined_cohort_has_its_own_courses():
    rng = np.random.default_rng(4)
    times = [[f"{n}{unit}" for n in range(12)] for unit in ("", " h")]
    cohorts = [dataset_of(rng.normal(size=(30, 12)), time=own) for own in times]
    joint = join([prepare(each, "none") for each in cohorts], ["a", "b"], None, None).dataset
    courses = time_courses(joint, "time", None, None)
    assert [np.concatenate(own).tolist() for own in courses] == [[*range(12)], [*range(12, 24)]]


def test_replicates_count_once_in_the_networks_but_stay_apart_for_a_contrast():
    rng = np.random.default_rng(2)
    dataset = dataset_of(rng.normal(size=(50, 60)), time=np.arange(60) // 6)
    prepared = prepare(dataset, "none", time="time")
    assert prepared.independent_values.shape[1] == 10
    assert len(set(prepared.individuals)) == 60
    assert "--covariates time" in prepared.warnings[0]
    within = prepare(dataset, "none", covariates=["time"], time="time")
    assert within.independent_values.shape[1] == 60


def test_series_need_times():
    with pytest.raises(InputError, match="--time"):
        entronet.infer(dataset_of(np.eye(9), dish="aaabbbccc"), series="dish")
