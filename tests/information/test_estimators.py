"""Each estimator against values from outside, and against what must hold for any counts."""

import math

import numpy as np
import pytest
import slow
from conftest import expected
from hypothesis import given
from hypothesis import strategies as st

import entronet
from entronet.information.estimators import nsb
from entronet.information.estimators.profiles import profile
from entronet.settings.estimators import ESTIMATORS

FITTED = ("nsb", "zipshrink", "zinbshrink")
COUNTS = st.lists(st.integers(0, 6) | st.integers(0, 700), min_size=2, max_size=40).filter(any)


def close(value, estimator="nsb"):
    return pytest.approx(value, abs=1e-6 if estimator in FITTED else 1e-10, rel=0)


def counts_of(case):
    counts, cells = zip(*case["cells_by_count"].items(), strict=True)
    return np.random.default_rng(0).permutation(np.repeat(list(map(int, counts)), cells))


@pytest.mark.parametrize("case", expected("vectors"), ids=lambda case: case["name"])
def test_vectors(case):
    counts = counts_of(case)
    for name in ESTIMATORS:
        assert entronet.entropy(counts, name) == close(case["entropy"][name], name), name
        found = entronet.estimate(counts, name)
        for detail in ("intensity", "structural_zeros"):
            if name in case[detail]:
                assert getattr(found, detail) == close(case[detail][name], name), name
        if name in case["at_rounded_support"]:
            support = math.floor((1 - found.structural_zeros) * len(counts) + 0.5)
            rounded = entronet.entropy(counts[counts > 0], "shrink", alphabet=support)
            assert rounded == close(case["at_rounded_support"][name], name), name
    assert entronet.estimate(counts, "nsb").sd == close(case["sd"])


@pytest.mark.parametrize("case", expected("tables"), ids=lambda case: case["name"])
def test_tables(case):
    function = entronet.mutual_information
    if np.ndim(case["table"]) == 3:
        function = entronet.conditional_mutual_information
    for form in ("joint", "separate"):
        for name, value in case[form].items():
            assert function(case["table"], name, form=form) == close(value, name), (form, name)
    for name, value in (case["separate"] | case["joint"]).items():
        assert function(case["table"], name) == close(value, name), name


@pytest.mark.parametrize("case", expected("large_alphabets"))
def test_large_and_unbounded_alphabets(case):
    for size, value in case["nsb"].items():
        found = entronet.estimate(
            counts_of(case), "nsb", alphabet=math.inf if size == "inf" else int(size)
        )
        assert [found.entropy, found.sd] == close(value), size
    found = entronet.estimate(counts_of(case), "coincidence")
    assert [found.entropy, found.sd] == close(case["coincidence"], "coincidence")


@pytest.mark.parametrize("case", expected("partitions"))
def test_partitions(case):
    found = entronet.partitioned_nsb(case["groups"], case["sizes"])
    assert [found.entropy, found.sd] == close(case["nsb"])


@pytest.mark.parametrize("size", [2, 1000, 10**6, 2**250])
def test_one_observation_leaves_nsb_at_its_prior_mean(size):
    assert entronet.entropy([1], "nsb", alphabet=size) == close(math.log(size) / 2)


@given(
    size=st.sampled_from([2, 3, 9, 64, 300, 4096]),
    concentration=st.sampled_from([0.001, 0.03, 1, 30, 1e5]),
    totals=st.lists(st.floats(0, 11).map(lambda x: int(math.exp(x))), min_size=1, max_size=3),
)
def test_nsbs_shared_nodes_agree_with_nodes_round_each_peak(size, concentration, totals):
    rng = np.random.default_rng(totals)
    profiles = profile(rng.multinomial(totals, rng.dirichlet([concentration] * size))[..., None])
    alone = np.hstack([nsb._alone(profiles, item, True) for item in range(len(profiles.totals))])
    assert nsb.moments(profiles)[0] == close(alone[0])
    assert nsb.moments(profiles, with_sd=True)[1] == close(alone[1])


@given(COUNTS, st.integers(0, 60))
def test_zero_inflated_fits_maximise_the_likelihood(counts, zeros):
    counts = np.r_[counts, [0] * zeros]
    poisson, binomial = (entronet.estimate(counts, name).structural_zeros for name in FITTED[1:])
    assert 0 <= binomial <= poisson + 1e-9
    for q, alphas in ((poisson, [0]), (binomial, np.r_[0, np.geomspace(1e-4, 1e3, 2000)])):
        others = np.linspace(0, np.mean(counts == 0), 12)
        best = max(slow.zero_inflated_likelihood(counts, other, alphas) for other in others)
        assert slow.zero_inflated_likelihood(counts, q, alphas) >= best - 1e-3


@given(COUNTS, st.sampled_from(list(ESTIMATORS)))
def test_order_batching_unlisted_zeros_and_units_change_nothing(counts, name):
    counts = np.array(counts)
    one = entronet.entropy(counts, name)
    batch = entronet.entropy(
        [[counts[::-1], counts + 1.0], [counts * 3, counts]], name, unit="bits"
    )
    assert batch.diagonal() * math.log(2) == close([one, one], name)
    assert batch[0, 1] * math.log(2) == close(entronet.entropy(counts + 1, name), name)
    assert entronet.entropy(counts[counts > 0], name, alphabet=len(counts)) == close(one, name)


def test_a_batch_larger_than_a_piece_keeps_its_order():
    counts = np.random.default_rng(1).poisson(2, (12_000, 100))
    n = counts.sum(axis=1, keepdims=True)
    plain = slow.entr((counts + 0.3) / (n + 30)).sum(axis=1)
    assert entronet.entropy(counts, "dirichlet", pseudocount=0.3) == close(plain, "dirichlet")


@given(COUNTS)
def test_shrunk_frequencies(counts):
    found = entronet.estimate(counts, "shrink").frequencies
    assert found == close(slow.frequencies(np.array(counts), "shrink"), "shrink")


def test_fractional_counts_suit_the_plug_in_estimate():
    assert entronet.entropy([0.125, 0.125, 0.25], "ml", unit="bits") == close(1.5, "ml")
