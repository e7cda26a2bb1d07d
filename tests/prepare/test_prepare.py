import numpy as np
import pytest

from entronet.core.dataset import Dataset
from entronet.prepare import prepare
from entronet.prepare.quantiles import quantiles


def dataset(values, features=None, **more):
    features = features or [f"g{row}" for row in range(len(values))]
    return Dataset(np.array(values, float), features, list("abcdefghij"[: len(values[0])]), **more)


def actions(prepared):
    return " ".join(step["action"] for step in prepared.steps)


def test_quantiles_give_each_sample_the_mean_distribution():
    values = np.array([[5, 4, 3], [2, 1, 4], [3, 4, 6], [4, 2, 8.0]])
    # The sorted columns average to 2, 3, 14/3 and 17/3; the two 4s share the mean of the last two.
    expected = [[17 / 3, 31 / 6, 2], [2, 2, 3], [3, 31 / 6, 14 / 3], [14 / 3, 3, 17 / 3]]
    np.testing.assert_allclose(quantiles(values), expected, rtol=1e-6)


def test_quantiles_keep_missing_values_missing_and_zeros_tied():
    values = np.maximum(np.random.default_rng(0).normal(size=(50, 30)), 0)
    values[3, 4] = np.nan
    found = quantiles(values)
    np.testing.assert_array_equal(np.isnan(found), np.isnan(values))
    assert all(len(set(row[given == 0])) == 1 for row, given in zip(found, values, strict=True))


@pytest.mark.parametrize(
    ("scale", "method", "expected"),
    [
        (lambda x: 2 ** (x + 8), "auto", lambda x: x + 8),
        (lambda x: np.maximum(x, 0) * 900, "auto", lambda x: np.log2(np.maximum(x, 0) * 900 + 1)),
        (lambda x: x + 8, "auto", lambda x: x + 8),
        (lambda x: x * 900, "auto", lambda x: x * 900),
        (lambda x: 2 ** (x + 8), "none", lambda x: 2 ** (x + 8)),
    ],
)
def test_logarithms_are_taken_only_when_needed(scale, method, expected):
    x = np.random.default_rng(1).normal(size=(20, 10))
    np.testing.assert_allclose(prepare(dataset(scale(x)), method).values, expected(x), rtol=1e-6)


@pytest.mark.parametrize(
    ("rows", "method", "equalised"),
    [(999, "auto", False), (1000, "auto", True), (50, "quantile", True)],
)
def test_few_rows_are_not_quantile_normalised_unasked(rows, method, equalised):
    values = np.random.default_rng(2).normal(8, size=(rows, 8)) + np.arange(8)
    found = prepare(dataset(values), method).values
    assert (np.ptp(np.sort(found, axis=0), axis=1)[rows // 2] < 0.001) == equalised


def test_a_gene_takes_its_brightest_probe_and_every_loss_is_counted():
    ramp, gap = np.r_[:9, np.nan], np.full(10, np.nan)
    values = [ramp, ramp + 1, ramp, ramp, ramp * 2, ramp * 0, np.r_[1, 2, gap[2:]]]
    symbols = [["A"], ["A"], [], ["B", "C"], ["B"], ["D"], ["E"]]
    prepared = prepare(dataset(values, symbols=symbols), "none")
    assert prepared.features == ["A", "B"]
    np.testing.assert_array_equal(prepared.values, [ramp[:9] + 1, ramp[:9] * 2])
    for loss in (
        "1 sample with no",
        "1 row with fewer",
        "1 constant",
        "1 row with no gene, 1 with",
        "1 other",
    ):
        assert loss in actions(prepared)


def test_regulators_match_in_another_case_only_where_one_gene_fits():
    values = np.random.default_rng(3).normal(size=(4, 8))
    given = dataset(values, ["Myc", "ab", "AB", "TP53"], regulators=["MYC", "Ab", "TP53", "TP53"])
    prepared = prepare(given, "none")
    assert prepared.regulators == ["Myc", "TP53"]
    assert "1 name matched none: 'Ab'" in actions(prepared)


def test_the_most_variable_genes_vary_most_for_their_level():
    rng = np.random.default_rng(5)
    levels = np.linspace(2, 12, 1000)[:, None]
    values = levels + rng.normal(size=(1000, 60)) * 8 / levels**2
    values[5::50] += 2 * (values - levels)[5::50]
    given = Dataset(values, list(map(str, range(1000))), list(map(str, range(60))))
    assert prepare(given, "none", 20).features == given.features[5::50]


def test_a_spreadsheets_total_is_no_gene():
    values = np.random.default_rng(4).normal(size=(3, 8))
    prepared = prepare(dataset(values, ["A", "B", "Total"]), "none")
    assert prepared.features == ["A", "B"]
    assert "Dropped the last row, 'Total'" in actions(prepared)
