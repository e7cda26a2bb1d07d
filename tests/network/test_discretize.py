import numpy as np
import slow
from hypothesis import given
from hypothesis import strategies as st

from entronet.core.arrays import MISSING
from entronet.network.discretize.bins import bin_codes
from entronet.network.discretize.margins import margin_classes

GENE = st.lists(st.sampled_from([np.nan, 0, 0, 1, 2.5]) | st.floats(-9, 9), min_size=1, max_size=60)


@given(GENE, st.integers(2, 20))
def test_equal_frequency_follows_mean_ranks(gene, bins):
    gene = np.array([1.0, *gene])
    expected = slow.equal_frequency(gene, bins).astype(np.uint8)
    np.testing.assert_array_equal(bin_codes(gene[None], "equal_frequency", bins)[0], expected)


def test_tied_values_share_a_bin():
    codes = bin_codes(np.array([[0] * 18 + [1, 2.0]]), "equal_frequency", 5)[0]
    assert codes.tolist() == [2] * 18 + [4, 4]


def test_equal_width_divides_each_genes_range():
    values = np.array([[0, 2.4, 2.5, 9.9, 10, np.nan], [7, 7, 7, 7, 7, 7]])
    assert bin_codes(values, "equal_width", 4).tolist() == [[0, 0, 1, 3, 3, MISSING], [0] * 6]


def test_one_odd_gene_gets_a_class_of_its_own():
    values = np.random.default_rng(0).normal(size=(500, 100))
    values[7, :90], values[9, :20] = -9, np.nan
    classes = margin_classes(bin_codes(values, "equal_frequency", 5), 5, 16, ordered=True)
    assert np.bincount(classes).tolist() == [498, 1, 1]
    assert classes[7] != classes[9] != 0
