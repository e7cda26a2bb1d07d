import numpy as np
import pandas as pd
import pytest
from scipy.special import entr
from scipy.stats import spearmanr

import entronet
from entronet.core.dataset import Dataset
from entronet.ranking.candidates import candidates
from entronet.ranking.consensus import terms
from entronet.ranking.embedding import embedding, sample_weights
from entronet.simulate import simulate

AS_GIVEN = {"normalize": {"method": "none"}, "criteria": "aracne"}


def z_scores(scores):
    scores = scores * (1 - np.eye(len(scores)))
    return (scores - scores.mean(axis=1, keepdims=True)) / scores.std(axis=1, keepdims=True)


def correlations(products):
    return products / np.sqrt(np.outer(np.diag(products), np.diag(products)))


@pytest.mark.parametrize("samples", [25, 90])
def test_the_parts_equal_their_definitions(samples):
    simulation = simulate(40, samples, 1)
    embedded = embedding(Dataset(simulation.levels, simulation.genes, []))
    found = candidates(embedded, 10_000, 0, 1, 1)

    covariance = np.cov(simulation.levels, aweights=embedded.weights)
    inverse = np.linalg.inv(0.2 * correlations(covariance) + 0.8 * np.eye(40))
    shared = np.eye(40) - 0.8 * inverse
    similarity = correlations(shared) - np.eye(40)
    similarity *= abs(similarity) >= np.sort(abs(similarity))[:, -10, None]
    blend = np.eye(40) + similarity
    profiles = blend @ correlations(shared) @ blend.T
    scales = np.sqrt(np.diag(shared) / (1 - np.diag(shared)))
    is_pair = ~np.eye(40, dtype=bool)
    sizes = correlations(profiles) * np.outer(scales, scales)
    sizes /= np.sqrt(np.mean(sizes[is_pair] ** 2))
    strong = sizes[is_pair & (abs(sizes) > 3)]
    lean = np.sign(strong).sum() / (len(strong) + 20)
    partial = 2 * (abs(sizes) - 1) + 3 * lean * abs(lean) * np.sign(sizes)

    hats = np.maximum(1 - abs(4 * embedded.positions[..., None] - np.arange(5.0)), 0)
    joint = np.einsum("xsa,ysb,s->xyab", hats, hats, embedded.weights)
    entropies = entr(joint.sum(axis=3)[:, 0]).sum(axis=1)
    information = entropies[:, None] + entropies - entr(joint).sum(axis=(2, 3))
    information = z_scores(information) * is_pair
    neighbours = abs(blend) @ information / abs(blend).sum(axis=1, keepdims=True)

    votes = np.exp(information) * is_pair
    votes = (votes / votes.sum(axis=1, keepdims=True)).sum(axis=0)
    means, spreads = simulation.levels.mean(axis=1), simulation.levels.std(axis=1)
    levels = (means - np.median(means)) / np.median(spreads)
    hub = (4.8 * np.log((1 + votes) / 2) + 2 * np.tanh(levels / 3)) * np.ones((40, 1))

    expected = information, partial, neighbours, hub
    for term, values in zip(terms(found, embedded), expected, strict=True):
        np.testing.assert_allclose(term[is_pair], values[is_pair], atol=5e-3)


def test_copies_of_a_sample_share_its_weight():
    values = np.random.default_rng(0).normal(size=(3000, 30))
    values[:, 1:4] = values[:, :1]
    assert sample_weights(values) == pytest.approx([0.25] * 4 + [1] * 26, abs=0.01)


def test_of_very_many_samples_some_stand_for_all(monkeypatch):
    monkeypatch.setattr("entronet.ranking.embedding.SAMPLES_TO_COMPARE_WITH", 100)
    values = np.random.default_rng(0).normal(size=(1000, 250))
    values[:, :90] = values[:, :1]
    assert sample_weights(values) == pytest.approx([1 / 90] * 90 + [1] * 160, rel=0.05)


@pytest.mark.parametrize("listed", [True, False])
def test_the_ranking_beats_correlation_and_lists_each_pair_once(listed):
    simulation = simulate(200, 150, 7, noise=1)
    frame = pd.DataFrame(simulation.levels, simulation.genes)
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.02)
    regulators = simulation.regulators if listed else None
    ranking = entronet.infer(frame, regulators, top=2000, **AS_GIVEN).ranking
    assert len({frozenset(pair) for pair in ranking.to_numpy()[:, :2]}) == 2000
    assert set(ranking.source) <= set(regulators or simulation.genes)
    assert ranking.score.is_monotonic_decreasing
    parts = ranking[["information", "partial", "neighbours", "hub"]]
    np.testing.assert_allclose(parts.sum(axis=1), ranking.score, atol=1e-3)
    for pair in ranking[::200].itertuples():
        rho = spearmanr(frame.loc[pair.source], frame.loc[pair.target], nan_policy="omit")[0]
        assert pair.spearman == pytest.approx(rho, abs=1e-4)

    gold = pd.DataFrame(simulation.edges)
    plain = frame.T.corr().abs().stack().nlargest(10_000).index.to_frame()
    ours, theirs = (entronet.evaluate(each, gold, regulators).aupr for each in (ranking, plain))
    assert ours > 1.1 * theirs


def test_the_rankings_length_changes_no_score(monkeypatch):
    monkeypatch.setattr(entronet.ranking, "USUAL_TOP", 3000)  # 60 candidates a target
    simulation = simulate(200, 60, 2, noise=1)
    frame = pd.DataFrame(simulation.levels, simulation.genes)
    short, usual, long = (
        entronet.infer(frame, top=n, **AS_GIVEN).ranking for n in (9, 3000, 19_900)
    )
    pd.testing.assert_frame_equal(short, usual[:9], check_exact=True)
    assert len(long) == 19_900
    assert len(usual.merge(long)) == len(usual)


@pytest.mark.parametrize(("name", "genie3"), [("dream4_mf1", 0.148), ("dream5_net1", 0.291)])
def test_the_ranking_beats_genie3(data, name, genie3):
    folder = data / "benchmarks" / name
    listed = next(folder.glob("regulators.txt"), None)
    dataset = entronet.read(folder / "expression.tsv.gz", regulators=listed)
    ranking = entronet.infer(dataset, **AS_GIVEN).ranking
    gold = pd.read_csv(folder / "gold.tsv", sep="\t")
    assert entronet.evaluate(ranking, gold, dataset.regulators).aupr > 1.1 * genie3


def test_the_ranking_leads_on_single_cells(data):
    folder = data / "cohorts/beeline_mdc"
    dataset = entronet.read(folder / "expression.tsv.gz", regulators=folder / "regulators.txt")
    ranking = entronet.infer(dataset, **AS_GIVEN).ranking
    score = entronet.evaluate(
        ranking, pd.read_csv(folder / "gold.tsv", sep="\t"), dataset.regulators
    )
    assert score.aupr > 1.6 * score.chance


@pytest.mark.parametrize(("genes", "sources"), [(2, 1), (3, 3), (12, 2), (70, 1)])
def test_a_few_genes_or_sources_are_ranked(genes, sources):
    rng = np.random.default_rng(genes)
    values = rng.normal(size=(genes, 30))
    values[1] -= 3 * values[0]
    names = [f"g{gene}" for gene in range(genes)]
    found = entronet.infer(pd.DataFrame(values, names), names[:sources], **AS_GIVEN).ranking
    assert np.isfinite(found.score).all()
    assert {found.source[0], found.target[0]} == {"g0", "g1"}


def test_the_screen_keeps_the_best_pairs_the_curved_ones_and_their_scores(monkeypatch):
    monkeypatch.setattr(entronet.ranking, "USUAL_TOP", 10_000)  # 50 candidates a target
    simulation, rng = simulate(900, 100, 4, noise=1), np.random.default_rng(0)
    values = simulation.levels.copy()
    values[-20:-10] = rng.normal(size=(10, 100))
    values[-10:] = values[-20:-10] ** 2 + 0.3 * rng.normal(size=(10, 100))
    values[rng.random(values.shape) < 0.01] = np.nan
    embedded = embedding(Dataset(values, simulation.genes, []))
    exact = candidates(embedded, 100_000, 0, 1, 1)
    monkeypatch.setattr("entronet.ranking.candidates.EXACT_UP_TO", 500)
    short, long = (candidates(embedded, top, 0, 1, 1) for top in (100, 100_000))
    assert all(880 + at in short.source[890 + at] for at in range(10))
    np.testing.assert_array_equal(long.source[:, :50], short.source)
    np.testing.assert_array_equal(long.information[:, :50], short.information)
    for target in range(0, 900, 30):
        _, ours, theirs = np.intersect1d(long.source[target], exact.source[target], True, True)
        found, true = long.information[target, ours], exact.information[target, theirs]
        assert np.corrcoef(found, true)[0, 1] > 0.99999
        assert found.std() == pytest.approx(true.std(), rel=0.1)
        assert len(np.intersect1d(short.source[target], exact.source[target, :50])) >= 40
