"""What holds for any matrix that is prepared."""

from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from entronet import InputError
from entronet.core.dataset import Dataset
from entronet.prepare import prepare
from entronet.prepare.levels import SMALLEST_STRATUM, equalised, strata
from entronet.settings.model import NORMALIZATIONS

SEEDS = st.integers(0, 2**32)
SCALES = (np.rint, np.abs, np.log1p, np.negative, lambda x: (x > 1) * 1.0, lambda x: x.round(1) - 2)


@settings(max_examples=150)
@given(SEEDS, st.sampled_from(NORMALIZATIONS), st.sampled_from(SCALES), st.booleans())
def test_any_matrix_is_prepared_or_refused(seed, method, scale, with_unit):
    rng = np.random.default_rng(seed)
    genes, samples = rng.choice([2, 21, 70, 250, 1001]), rng.choice([8, 17, 40])
    means = rng.lognormal(rng.uniform(-3, 6), 2, (genes, 1)) * rng.lognormal(0, 1, samples)
    values = rng.poisson(means) * rng.choice([1, 0.37])
    values[:, 0] *= rng.choice([0, 1, 1])
    values = scale(values)
    values[rng.random(values.shape) < rng.choice([0, 0, 0.3])] = np.nan
    names = (
        [f"{kind}{at}" for at in range(size)] for kind, size in zip("gs", values.shape, strict=True)
    )
    who = {"who": list(map(str, rng.integers(samples, size=samples)))}
    with suppress(InputError):
        given = Dataset(values, *names, characteristics=who)
        found = prepare(given, method, 50, unit="who" if with_unit else None)
        before = given.expression.loc[found.features, found.samples]
        np.testing.assert_array_equal(np.isfinite(found.values), before.notna())
        assert not np.isinf(found.independent_values).any()
        assert 0 <= found.freedom <= 1


@given(SEEDS, st.integers(2, 5))
def test_equalising_keeps_each_genes_values_and_each_levels_order(seed, count):
    rng = np.random.default_rng(seed)
    levels = np.arange(30 * count) % count
    values = rng.normal(size=(3, len(levels))) + 9 * levels
    found = equalised(values, levels, rng.random(values.shape))
    np.testing.assert_array_equal(np.sort(found), np.sort(values))
    for level in range(count):
        own = levels == level
        np.testing.assert_array_equal(found[:, own].argsort(), values[:, own].argsort())
        assert (np.sum(found[:, own] < np.median(values, axis=1)[:, None], axis=1) == 15).all()


@given(SEEDS, st.integers(SMALLEST_STRATUM, 150), st.integers(SMALLEST_STRATUM, 150))
def test_no_stratum_is_small_or_straddles_a_gap(seed, shallow, deep):
    is_deep = np.arange(shallow + deep) >= shallow
    levels = strata(np.random.default_rng(seed).random(len(is_deep)) + 5 * is_deep)
    assert np.bincount(levels).min() >= SMALLEST_STRATUM
    assert levels[~is_deep].max() < levels[is_deep].min()
