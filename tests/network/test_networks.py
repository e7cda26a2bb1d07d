from functools import cache

import numpy as np
import pandas as pd
import pytest
import slow
from conftest import ROOT, pairs_of
from scipy.stats import false_discovery_control

import entronet
from entronet.core.dataset import Dataset
from entronet.information.kernels.grid import step_of
from entronet.network import criteria
from entronet.network.discretize import discretize
from entronet.network.null.pairs import pair_null
from entronet.network.null.triplets import triplet_null
from entronet.simulate import simulate

AS_GIVEN = {"normalize": {"method": "none"}, "criteria": "relevance,aracne,zero_one"}


def gaussian_triples(xy, xz, yz, samples, triples=1):
    root = np.linalg.cholesky([[1, xy, xz], [xy, 1, yz], [xz, yz, 1]])
    values = root @ np.random.default_rng(0).normal(size=(triples, 3, samples))
    names = [f"{gene}{triple or ''}" for triple in range(triples) for gene in "XYZ"]
    return pd.DataFrame(values.reshape(-1, samples), names)


@pytest.mark.parametrize("estimator", ["ml", "shrink", "smooth"])
def test_the_thesis_example_has_two_edges_under_aracne_and_three_under_zero_one(estimator):
    networks = entronet.infer(gaussian_triples(0.2, -0.4, -0.8, 4000), estimator=estimator).networks
    assert pairs_of(networks["aracne"]) == {frozenset("XZ"), frozenset("YZ")}
    assert len(networks["zero_one"]) == 3


@pytest.mark.parametrize("correlation", [0.6, 0.9])
def test_a_chain_has_two_edges_under_both(correlation):
    frame = gaussian_triples(correlation**2, correlation, correlation, 4000)
    networks = entronet.infer(frame, **AS_GIVEN).networks
    assert len(networks["relevance"]) == 3
    for name in ("aracne", "zero_one"):
        assert pairs_of(networks[name]) == {frozenset("XZ"), frozenset("YZ")}


@pytest.mark.parametrize(("xy", "fewest", "most"), [(0.75**2, 0, 3), (0.35, 180, 200)])
@pytest.mark.parametrize("estimator", ["smooth", "nsb"])
@pytest.mark.long
def test_zero_one_tells_triangles_from_chains(xy, fewest, most, estimator):
    edges = entronet.infer(
        gaussian_triples(xy, 0.75, 0.75, 900, 200), estimator=estimator, **AS_GIVEN
    ).networks["zero_one"]
    kept = edges.source.str.startswith("X") & (edges.target == edges.source.str.replace("X", "Y"))
    assert fewest <= kept.sum() <= most


@pytest.mark.parametrize("condition_on", ["witnesses", "all"])
@pytest.mark.parametrize(("listed", "estimator"), [(False, "shrink"), (True, "smooth")])
def test_networks_equal_a_loop_over_all_triplets(listed, estimator, condition_on):
    genes, samples, tolerance = 70, 250, 0.1 * listed
    rng = np.random.default_rng(5)
    values = simulate(genes, samples, 5).levels + rng.normal(0, 0.5, (genes, 2)) @ rng.normal(
        size=(2, samples)
    )
    values = rng.permutation(values)
    sources = list(range(2, genes, 3)) if listed else list(range(genes))
    names = [str(gene) for gene in range(genes)]
    regulators = [names[source] for source in sources] if listed else None
    settings = {
        "estimator": estimator,
        "bins": 5,
        "dpi_tolerance": tolerance,
        "condition_on": condition_on,
    }
    found = entronet.infer(pd.DataFrame(values, names), regulators, **settings, **AS_GIVEN).networks

    # The two thresholds are taken as given here, and checked in test_null.py and above.
    mi = slow.mi_matrix(values, estimator, 5)
    strength = np.where(mi >= found["relevance"].mi.min() - 1e-6, mi, 0)
    binned = discretize(
        Dataset(values, names, [], regulators=regulators), "equal_frequency", 5, False
    )
    critical = triplet_null(binned, "shrink", 0, 2).critical[0]
    codes = cache(lambda gene, bins: slow.equal_frequency(values[gene], bins))

    def grid_place(with_z):
        chance = ((with_z**2).sum(axis=0) / with_z.sum(axis=0)).sum() / samples
        return round(np.sqrt((3 * chance - 1) / 2) * (len(critical) - 1))

    def is_dependent(x, y, z):
        strata = binned.witness_bins
        counts = slow.table((codes(x, 3), codes(y, 3), codes(z, strata)), (3, 3, strata))
        needed = critical[grid_place(counts.sum(axis=1)), grid_place(counts.sum(axis=0))]
        return samples * slow.information(counts, "shrink") > needed

    correlation = abs(np.corrcoef(values))
    expected = slow.networks(strength, correlation, sources, is_dependent, tolerance, condition_on)
    assert len({len(pairs) for pairs in expected.values()}) == 3
    tested = sum(x in sources or y in sources for x in range(genes) for y in range(x))
    p_values = pair_null(binned, estimator, 0, 2).p_values[0, 0]
    for name, network in found.items():
        # Benjamini and Hochberg, with every pair that is no edge at p = 1.
        pairs = sorted(expected[name])
        p = [p_values[step_of(np.float32(mi[pair]))] for pair in pairs]
        q = false_discovery_control(p + [1] * (tested - len(p)))
        wanted = {pair: rate for pair, rate in zip(pairs, q, strict=False) if rate <= 0.05}
        source, target = network.source.astype(int), network.target.astype(int)
        edges = map(tuple, np.sort([source, target], axis=0).T)
        assert dict(zip(edges, network.q, strict=True)) == pytest.approx(wanted, rel=0.2)
        assert set(source) <= set(sources)
        np.testing.assert_allclose(network.mi, mi[source, target], atol=1e-5, rtol=0)
        assert network.mi.is_monotonic_decreasing


def test_only_a_regulator_is_a_witness():
    frame = gaussian_triples(0.64, 0.8, 0.8, 1000)
    for name, network in entronet.infer(frame, ["X"], condition_on="all").networks.items():
        assert pairs_of(network) == {frozenset("XY"), frozenset("XZ")}, name
    for name, network in entronet.infer(frame, ["X", "Z"]).networks.items():
        assert pairs_of(network) == {frozenset("XZ"), frozenset("YZ")}, name


def test_a_tie_goes_to_the_closer_values_and_copies_form_a_chain():
    gene = np.random.default_rng(6).lognormal(size=96)
    networks = entronet.infer(pd.DataFrame([gene**2, gene, gene**3]), **AS_GIVEN).networks
    assert pairs_of(networks["aracne"]) == {frozenset("01"), frozenset("02")}
    networks = entronet.infer(pd.DataFrame([gene] * 4, list("cadb")), **AS_GIVEN).networks
    assert pairs_of(networks["aracne"]) == set(map(frozenset, ("ab", "bc", "cd")))


@pytest.mark.parametrize("estimator", ["smooth", "shrink"])
def test_genes_that_rise_together_in_few_samples_give_no_hairball(estimator):
    values = np.random.default_rng(7).exponential(size=(400, 12)).cumsum(axis=1)
    found = entronet.infer(pd.DataFrame(values), estimator=estimator, unit="sample", **AS_GIVEN)
    assert len(found.networks["relevance"]) == 400 * 399 / 2
    for name in ("aracne", "zero_one"):
        assert len(found.networks[name]) < 3 * 400


def test_shuffled_genes_have_no_more_than_the_rates_share_of_edges():
    rng = np.random.default_rng(8)
    real = rng.normal(size=(1500, 12)) @ rng.normal(size=(12, 60)) + rng.normal(0, 2, (1500, 60))
    frame = pd.DataFrame(np.vstack([real, rng.permuted(real, axis=1)]))
    found = entronet.infer(frame, fdr=0.1, enabled=False, **AS_GIVEN)
    for name, edges in found.networks.items():
        among_shuffled = np.sum(edges[["source", "target"]].astype(int).min(axis=1) >= 1500)
        expected = found.expected_false_edges[name]
        assert 0.09 * len(edges) < expected <= 0.1 * len(edges)
        assert edges.q.max() == pytest.approx(expected / len(edges), rel=0.01)
        assert among_shuffled == pytest.approx(expected / 4, rel=0.3)  # a quarter of all pairs
    weak = found.networks["relevance"].iloc[-200:]
    verdicts = [found.why(pair.source, pair.target) for pair in weak.itertuples()]
    cut = [verdict for verdict in verdicts if not verdict.witness]
    assert cut[0].edge == {"relevance": True, "zero_one": False, "aracne": False}
    assert "ARACNE: no edge, as too many" in str(cut[0])
    assert found.why(*found.networks["aracne"].iloc[-1, :2]).edge["aracne"]


def test_blended_bins_find_more_lines_and_parabolas():
    rng = np.random.default_rng(9)
    for shape, noise in ((lambda x: x, 1.6), (np.square, 0.8)):
        x = rng.normal(size=(200, 75))
        frame = pd.DataFrame(np.vstack([x, shape(x) + rng.normal(0, noise, x.shape)]))
        true = {frozenset((str(gene), str(gene + 200))) for gene in range(200)}
        blended, hard = (
            len(true & pairs_of(entronet.infer(frame, estimator=e, **AS_GIVEN).networks["aracne"]))
            for e in ("smooth", "shrink")
        )
        assert blended > max(2 * hard, 100)


def test_warnings_agree_with_the_networks():
    alike, apart = (
        entronet.infer(gaussian_triples(0.2, 0.7, 0.7, n, 30), **AS_GIVEN) for n in (60, 490)
    )
    assert len(apart.networks["zero_one"]) > 1.3 * len(apart.networks["aracne"])
    assert not apart.warnings
    assert "give nearly the same network" in alike.warnings[0]
    (warning,) = entronet.infer(gaussian_triples(0, 0, 0, 20, 30)).warnings
    assert "the networks are empty" in warning


def test_the_example_recovers_its_known_network():
    example = ROOT / "example"
    files = "simulated_series_matrix.txt.gz", "simulated_platform.txt", "regulators.txt"
    networks = entronet.infer(entronet.read(*(example / name for name in files))).networks
    truth = pairs_of(
        pd.read_csv(example / "network.tsv", sep="\t").rename(columns={"regulator": "source"})
    )
    for found in map(pairs_of, networks.values()):
        assert len(found & truth) > 0.7 * max(len(found), len(truth))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"regulators": ["nothing"]}, "No regulator.*'nothing'.*'X'"),
        ({"regulators": []}, "No regulator.*no names"),
        ({"estimater": "ml"}, "Did you mean 'entropy.estimator'"),
        ({"method": "none"}, "normalize.method or discretize.method"),
        ({"threads": 0}, "at least 1"),
        ({"frame": pd.DataFrame({"a": [1, "x"]})}, r"'x' is not a number \(row '1', column 'a'\)"),
        ({"frame": pd.DataFrame(np.eye(7))}, "7 samples"),
        ({"frame": pd.DataFrame(np.ones((5, 9)))}, "Dropped 5 constant rows"),
        ({"frame": pd.DataFrame()}, "0 by 0"),
        ({"frame": pd.DataFrame(np.ones((200_001, 1)) * range(8)), **AS_GIVEN}, "limit is 20,000,"),
    ],
)
def test_infer_names_what_is_wrong(change, message):
    with pytest.raises(entronet.InputError, match=message):
        entronet.infer(**{"frame": gaussian_triples(0, 0, 0, 20)} | change)


def test_zero_one_drops_the_indirect_edges_of_strong_chains():
    kept = entronet.infer(gaussian_triples(0.81, 0.9, 0.9, 900, 200), **AS_GIVEN).networks
    weak = {frozenset((f"X{n or ''}", f"Y{n or ''}")) for n in range(200)}
    assert weak <= pairs_of(kept["relevance"])
    assert len(weak & pairs_of(kept["zero_one"])) <= 10


def test_independent_pairs_stay_within_the_false_discovery_rate():
    shares = []
    for seed in range(4):
        parts = [simulate(30, 100, 20 * seed + part).levels for part in range(20)]
        found = entronet.infer(pd.DataFrame(np.vstack(parts)), fdr=0.1, seed=seed, **AS_GIVEN)
        edges = found.networks["relevance"]
        across = np.sum(edges.source.astype(int) // 30 != edges.target.astype(int) // 30)
        assert across == pytest.approx(found.expected_false, rel=0.3)
        shares.append(across / len(edges))
    assert 0.07 < np.mean(shares) <= 0.105


@pytest.mark.parametrize("samples", [75, 300])
@pytest.mark.long
def test_independent_genes_with_zeros_remove_no_edge(samples):
    rng, values = np.random.default_rng(1), simulate(150, samples, 2).levels
    sparse = rng.lognormal(size=(300, samples))
    sparse *= rng.random(sparse.shape) > rng.uniform(0.3, 0.9, (300, 1))
    alone, mixed = (
        entronet.infer(pd.DataFrame(np.vstack(parts)), **AS_GIVEN)
        for parts in ([values], [values, sparse])
    )
    edges = pairs_of(alone.networks["aracne"])
    assert len(edges) > 100
    assert not any(mixed.why(*pair).witness for pair in edges - pairs_of(mixed.networks["aracne"]))


def test_why_names_the_witness():
    frame = pd.concat([gaussian_triples(0.64, 0.8, 0.8, 1000), pd.DataFrame([range(1000)], ["W"])])
    why = entronet.infer(frame, **AS_GIVEN).why
    assert why("x", "Y").witness == {"zero_one": "Z", "aracne": "Z"}
    assert why("Y", "X").edge == {"relevance": True, "zero_one": False, "aracne": False}
    assert why("X", "Z").spearman == pytest.approx(frame.T.corr("spearman").X.Z, abs=1e-4)
    assert all(why("X", "Z").edge.values())
    assert "Chance explains that" in str(why("X", "W"))
    with pytest.raises(entronet.InputError, match=r"'ZZ' is not among.*'Z'"):
        why("X", "ZZ")


def test_true_edges_have_more_support_than_false_ones():
    simulation = simulate(100, 150, 4, noise=1)
    frame = pd.DataFrame(simulation.levels, simulation.genes)
    edges = entronet.infer(frame, subsamples=8, criteria="aracne").networks["aracne"]
    true = {frozenset(edge[:2]) for edge in simulation.edges}
    is_true = np.array([frozenset(pair) in true for pair in edges.to_numpy()[:, :2]])
    assert set(edges.support * 8) <= set(range(9))
    assert edges.support[is_true].mean() > edges.support[~is_true].mean() + 0.2


@pytest.mark.parametrize("zeros", [0, 0.5])
@pytest.mark.long
def test_a_subsample_has_the_networks_of_its_samples_whether_or_not_it_shares_its_nulls(zeros):
    values = simulate(150, 160, 6).levels
    values[:40] = np.maximum(values[:40], np.quantile(values[:40], zeros, axis=1, keepdims=True))
    frame, settings = pd.DataFrame(values), AS_GIVEN | {"enabled": False}
    drawn = np.random.default_rng([0, 0]).choice(160, 101, replace=False)
    alone = entronet.infer(frame[np.sort(drawn)], **settings).networks
    for name, edges in entronet.infer(frame, subsamples=1, **settings).networks.items():
        supported, wanted = (
            pairs_of(edges[edges.support > 0]),
            pairs_of(edges) & pairs_of(alone[name]),
        )
        assert len(supported ^ wanted) <= 0.01 * len(wanted) * (zeros == 0)
        assert len(wanted) > 50


def test_leaving_the_weakest_pairs_unjudged_changes_no_network(monkeypatch):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(800, 2)) @ rng.normal(size=(2, 24)) + rng.normal(0, 0.5, (800, 24))
    frame = pd.DataFrame(np.maximum(values, rng.uniform(-4, 0, (800, 1)))).add_prefix("G", axis=0)
    quick = entronet.infer(frame, enabled=False, **AS_GIVEN).networks
    assert len(quick["relevance"]) > 2 * criteria.MOST_EDGES * len(frame)
    assert len(quick["aracne"]) > 500
    monkeypatch.setattr(criteria, "MOST_EDGES", 10**6)
    for name, network in entronet.infer(frame, enabled=False, **AS_GIVEN).networks.items():
        pd.testing.assert_frame_equal(quick[name], network)
