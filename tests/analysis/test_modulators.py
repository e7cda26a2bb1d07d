import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import entronet
from entronet.analysis.modulation.listed import Listed
from entronet.analysis.modulation.modulators import modulators
from entronet.analysis.modulation.search import modulation
from entronet.analysis.modulation.trend import Powers, trend_scores
from entronet.core.arrays import columns
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError

QUICK = {"normalize": {"method": "none"}, "criteria": "relevance", "enabled": False, "threads": 1}
LINKS = {
    "reverses": (-0.5, 0.5),
    "switches on": (0, 0.7),
    "switches off": (-0.7, 0),
    "strengthens": (0.45, 0.9),
    "weakens": (-0.9, -0.45),
}


def planted(samples=500, seed=0):
    """z0 to z4 change the link of the x and y of their number, and z0 also that of x5 and y5."""
    x, noise, z = np.random.default_rng(seed).normal(size=(3, 30, samples))
    r = np.zeros_like(x)
    for number, (low, high) in enumerate(LINKS.values()):
        r[number] = np.where(z[number] > 0, high, low)
    r[5] = r[0]
    names = [f"{kind}{number}" for kind in "xyz" for number in range(30)]
    return pd.DataFrame(np.vstack([x, r * x + np.sqrt(1 - r**2) * noise, z]), names)


def search(frame, names, chunks=1, threads=1, top=1000):
    dataset = Dataset(frame.to_numpy(), list(frame.index), list(map(str, frame.columns)))
    given = dataset, dataset, Listed(names)
    parts = [modulation(*given, top, chunk, chunks, threads) for chunk in range(chunks)]
    return modulators(*given, parts, 0.05, top)


@settings(max_examples=10)
@given(st.integers(0, 1000), st.sampled_from([0, 0.1]), st.sampled_from([0, 0.1]))
def test_the_score_equals_its_definition(seed, missing_y, missing_x):
    rng = np.random.default_rng(seed)
    ys, xs = rng.normal(size=(2, 3, 40)) + rng.normal(size=40)
    ys[rng.random(ys.shape) < missing_y], xs[rng.random(xs.shape) < missing_x] = np.nan, np.nan
    trend = np.linspace(-1, 1, 40)
    found = trend_scores(Powers(ys), Powers(xs), 2, trend)
    for row, column in np.ndindex(3, 2):
        shared = ~np.isnan(ys[row] + xs[column])
        y, x, w = ys[row, shared], xs[column, shared], trend[shared]
        psi = x * y - (x @ y) / (x @ x + y @ y) * (x**2 + y**2)
        t = abs(w @ psi) / np.linalg.norm(w * psi)
        assert found[row, column] == pytest.approx(
            t * np.sqrt(1 + 1.3 * max(t**2 - 6, 0) / 40), abs=1e-4
        )


def test_each_kind_of_change_is_found_and_named():
    frame = planted().mask(np.random.default_rng(1).random((90, 500)) < 0.03)
    frame.loc["z1"] /= 100  # so the filter drops it from the pairs
    listed = [f"Z{number}" for number in range(10)] + ["absent"]
    result = entronet.infer(frame, frame.index[:30], modulators=listed, most_variable=89, **QUICK)
    assert "z1" not in result.expression.index
    found = result.modulators
    expected = {(f"z{n}", f"x{n}", f"y{n}", effect) for n, effect in enumerate(LINKS)}
    rows = found[["modulator", "source", "target", "effect"]][:6].itertuples(index=False)
    assert set(map(tuple, rows)) == expected | {("z0", "x5", "y5", "reverses")}
    assert len(found) <= 7
    assert found.score.is_monotonic_decreasing
    gate = found.set_index("source").loc["x1"]
    assert (gate.low, gate.high) == pytest.approx((0, 0.7), abs=0.17)
    assert result.modulator_ranking.iloc[0, :3].tolist() == ["z0", 2, 30 * 29 / 2 + 30 * 58]
    assert len(result.modulator_ranking) == 10
    assert any("1 name matched no analysed gene: 'absent'" in text for text in result.warnings)


@pytest.mark.parametrize("kind", ["normal", "skewed", "binary", "counts"])
def test_a_gene_that_adds_to_the_target_or_drives_both_is_no_modulator(kind):
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 30, 500))
    z = rng.normal(size=500)
    z = {"skewed": np.exp(z / 2), "binary": 2.0 * (z > 0.5)}.get(kind, z)
    x[:15] += z
    values = np.vstack([x, x + z + noise, z])
    if kind == "counts":  # mostly zeros, where z decides how many
        values[:60] = rng.poisson(np.exp(rng.normal(-1, 1, (60, 500)) + z))
    found = search(pd.DataFrame(values).add_prefix("g", axis=0), ["g60"])
    assert len(found.score) == 0
    assert "No modulator changes a link" in found.summary["warnings"][0]


def test_chunks_and_threads_change_nothing():
    frame, names = planted(300), ["z0", "z1", "x0"]
    whole = search(frame, names)
    assert len(whole.score) >= 3
    for chunks, threads in (4, 2), (9, 1):
        cut = search(frame, names, chunks, threads)
        np.testing.assert_equal(columns(cut), columns(whole))
    short = search(frame, names, 2, top=1)
    assert sorted(short.modulator) == sorted(set(whole.modulator))
    np.testing.assert_equal(short.edges, whole.edges)


def test_a_hidden_driver_of_all_genes_is_warned_of():
    rng = np.random.default_rng(0)
    is_active = np.arange(400) < 200
    values = rng.normal(size=(60, 400)) + is_active * (2 + 2 * rng.normal(size=400))
    found = search(pd.DataFrame(values).add_prefix("g", axis=0), ["g0", "g1"])
    assert "as a ranking and not as proof" in found.summary["warnings"][0]


def test_a_list_without_a_gene_is_refused():
    with pytest.raises(InputError, match="No modulator is among the genes"):
        search(planted(30), ["TP53"])
