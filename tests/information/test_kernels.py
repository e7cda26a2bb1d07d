import numpy as np
import pandas as pd
import pytest
import slow
from conftest import expected
from hypothesis import given
from hypothesis import strategies as st

import entronet
from entronet.core.arrays import LANES, MISSING
from entronet.information.estimators import load_estimator, load_information
from entronet.information.kernels import grid
from entronet.information.kernels.bitsets import bit_sets, count_triplets
from entronet.information.kernels.largest import largest
from entronet.information.kernels.quantiles import quantile_bins
from entronet.information.kernels.tables import Columns
from entronet.information.kernels.triplets import triplet_counter
from entronet.network.discretize.bins import bin_codes
from entronet.settings.estimators import ESTIMATORS, OF_INFORMATION


def related_genes(genes, samples, seed):
    rng = np.random.default_rng(seed)
    shared = rng.uniform(-3, 3, (genes, 1)) * rng.normal(size=samples)
    return shared + rng.normal(size=(genes, samples))


@pytest.mark.parametrize("estimator", ["ml", "shrink"])
@pytest.mark.parametrize(
    ("genes", "samples", "bins"),
    [
        (70, 75, 4),
        (131, 64, 2),
        (65, 129, 3),
        (67, 500, 8),
        (9, 30, 30),
        (9, 5001, 5),
        (5, 3000, 64),
    ],
)
def test_mi_matrix_agrees_with_the_slow_version(genes, samples, bins, estimator):
    values = related_genes(genes, samples, 0)
    found = entronet.mi_matrix(pd.DataFrame(values), estimator, bins, threads=2).to_numpy()
    some = np.unique(np.r_[:genes:6, genes - 1])
    wanted = slow.mi_matrix(values[some], estimator, bins)
    np.testing.assert_allclose(found[np.ix_(some, some)], wanted, atol=1e-5, rtol=0)
    np.testing.assert_array_equal(found, found.T)


@given(
    samples=st.integers(2, 200),
    bins=st.integers(2, 12),
    missing=st.sampled_from([0, 0, 0.2, 0.9]),
    floor=st.floats(-4, 3),
    estimator=st.sampled_from(["ml", "shrink"]),
)
def test_ties_and_missing_values_agree_with_the_slow_version(
    samples, bins, missing, floor, estimator
):
    values = np.maximum(related_genes(5, samples, samples).round(1), floor)
    values[:, 1:][np.random.default_rng(bins).random((5, samples - 1)) < missing] = np.nan
    found = entronet.mi_matrix(pd.DataFrame(values), estimator, bins)
    np.testing.assert_allclose(found, slow.mi_matrix(values, estimator, bins), atol=1e-5, rtol=0)


@given(st.integers(1, 120), st.integers(2, 64), st.integers(0, 2), st.sampled_from([0, 0.3, 1]))
def test_bins_from_quantiles_are_those_from_ranks(samples, bins, digits, missing):
    values = related_genes(20, samples, bins).round(digits)
    values[np.random.default_rng(digits).random(values.shape) < missing] = np.nan
    wanted = bin_codes(values, "equal_frequency", bins)
    np.testing.assert_array_equal(quantile_bins(values, bins), wanted)


@pytest.mark.parametrize("use_bit_sets", [False, True])
def test_no_counter_overflows_at_the_most_samples(use_bit_sets):
    codes = np.zeros((2, 65_535), np.uint8)
    codes[1, :300] = 1
    tables = next(Columns(codes, 2, bit_sets=use_bit_sets).tables(codes, 2))
    assert tables[0, 0, :, :, 0].tolist() == [[65_535, 0], [0, 0]]
    assert tables[1, 0, :, :, 0].tolist() == [[65_235, 0], [300, 0]]
    wanted = slow.information(np.array([[65_235, 0], [0, 300]]), "shrink")
    assert load_estimator("shrink")(tables)[1, 1] == pytest.approx(wanted, abs=1e-5)


@given(samples=st.integers(3, 300), strata=st.integers(1, 12), triplets=st.integers(1, 150))
def test_triplets_agree_with_the_slow_version(samples, strata, triplets):
    rng = np.random.default_rng(samples)
    values = related_genes(7, samples, strata)
    values[:, 1:][rng.random((7, samples - 1)) < 0.05] = np.nan
    ends, given = (np.array([slow.equal_frequency(v, b) for v in values]) for b in (3, strata))
    xs, ys, zs = rng.integers(7, size=(3, triplets), dtype=np.int32)
    sets = bit_sets(ends.astype(np.uint8), 3), bit_sets(given.astype(np.uint8), strata)
    tables = count_triplets(*sets, xs, ys, zs)
    for at in {0, triplets // 2, triplets - 1}:
        wanted = slow.table((ends[xs[at]], ends[ys[at]], given[zs[at]]), (3, 3, strata))
        batch, lane = divmod(at, LANES)
        np.testing.assert_array_equal(np.moveaxis(tables[batch, ..., lane], 0, -1), wanted)
        for name in ("ml", "shrink"):
            found = load_estimator(name)(tables)[batch, lane]
            assert found == pytest.approx(slow.information(wanted, name), abs=1e-5)


@given(samples=st.integers(690, 1100), strata=st.integers(1, 5), triplets=st.integers(1, 150))
def test_triplets_in_many_samples_are_counted_right(samples, strata, triplets):
    rng = np.random.default_rng(samples)
    ends, given = (rng.integers(bins, size=(4, samples), dtype=np.uint8) for bins in (3, strata))
    ends[0, :9] = given[1, 5:20] = MISSING
    xs, ys, zs = rng.integers(4, size=(3, triplets), dtype=np.int32)
    tables = triplet_counter(ends, 3, given, strata)(xs, ys, zs)
    for at in range(triplets):
        wanted = np.zeros((MISSING + 1, 4, 4), int)
        np.add.at(wanted, (given[zs[at]], ends[xs[at]].clip(0, 3), ends[ys[at]].clip(0, 3)), 1)
        assert (tables[at // LANES, ..., at % LANES] == wanted[:strata, :3, :3]).all()


@pytest.mark.parametrize("name", ESTIMATORS)
def test_kernels_give_the_expected_information(name):
    for case in expected("tables"):
        tables = np.moveaxis(np.atleast_3d(np.array(case["table"], np.uint16)), 2, 0)
        found = load_estimator(name)(np.tile(tables[None, ..., None], LANES).copy())
        assert found == pytest.approx((case["separate"] | case["joint"])[name], abs=1e-5)


@given(st.integers(2, 17), st.integers(1, 3), st.integers(0, 2**32))
def test_blending_equals_a_loop_over_the_cells(bins, strata, seed):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(rng.exponential(rng.choice([0.2, 30]), (bins, bins, strata)) + 0.1)
    counts[0, 0] += 1
    wanted = slow.information(counts, "smooth")
    tables = np.tile(np.moveaxis(counts, 2, 0)[None, ..., None], LANES).astype(np.uint16, "C")
    assert load_information("smooth")(tables) == pytest.approx(wanted, abs=5e-6)
    assert entronet.conditional_mutual_information(counts, "smooth") == pytest.approx(wanted)


@pytest.mark.parametrize("name", OF_INFORMATION)
def test_mi_matrix_is_the_information_of_each_pairs_table(name):
    values = np.maximum(related_genes(70, 90, 2), -1)
    values[0, 45:] = values[1, :45] = np.nan  # no sample has both
    found = entronet.mi_matrix(pd.DataFrame(values), name, 5).to_numpy()
    codes = [slow.equal_frequency(gene, 5) for gene in values]
    tables = [slow.table((codes[69], other), (5, 5)) for other in codes]
    assert found[69] == pytest.approx(entronet.mutual_information(tables, name), abs=1e-5)
    assert found[0, 1] == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("name", ["miller_madow", "chao_shen", "nsb"])
def test_large_tables_that_are_mostly_empty_keep_their_information(name):
    rng = np.random.default_rng(3)
    counts = rng.poisson(rng.uniform(0.02, 0.15, (2 * LANES, 1, 1)), (2 * LANES, 20, 30))
    tables = np.moveaxis(counts.reshape(2, LANES, 1, 20, 30), 1, -1).astype(np.uint16, "C")
    found = load_estimator(name)(tables).ravel()
    assert found == pytest.approx(entronet.mutual_information(counts, name), abs=1e-5)
    assert not load_estimator(name)(0 * tables).any()


def test_threads_do_not_change_a_bit():
    frame = pd.DataFrame(related_genes(300, 90, 1))
    pd.testing.assert_frame_equal(
        entronet.mi_matrix(frame, threads=1), entronet.mi_matrix(frame, threads=3), check_exact=True
    )


@given(st.floats(-7.5, 7.5, width=32))
def test_a_value_lies_within_its_step_of_the_grid(value):
    low, high = grid.LOWER_EDGES[grid.step_of(np.float32(value)) :][:2]
    assert low <= value <= high
    assert high - low <= max(abs(value) / 128, 2**-19)


@given(st.integers(1, 1500), st.floats(0, 1), st.sampled_from([2, 50, 10**6]), st.integers(0, 99))
def test_the_largest_are_those_that_a_stable_sort_puts_first(width, share, levels, seed):
    scores = np.random.default_rng(seed).integers(levels, size=(3, width)).astype(np.float32)
    scores[0, ::2] = -np.inf
    count = max(1, round(share**3 * width))
    wanted = np.sort(np.argsort(-scores, axis=1, kind="stable")[:, :count], axis=1)
    assert np.array_equal(largest(scores, count), wanted)
