import networkx as nx
import numpy as np
from conftest import ROOT, command
from xopen import xopen

from entronet.simulate import simulate


def test_the_bundled_example_is_what_the_simulator_writes(tmp_path):
    assert command("simulate", cwd=tmp_path).returncode == 0
    for path in (ROOT / "example").iterdir():
        with xopen(path) as bundled, xopen(tmp_path / "example" / path.name) as fresh:
            same = bundled.read() == fresh.read()
        assert same, path.name


def test_responses_have_their_shapes():
    simulation = simulate(300, 2000, 1)
    level = dict(zip(simulation.genes, simulation.levels, strict=True))
    targets = [target for _, target, _ in simulation.edges]
    shapes = {"activation": [0, 1, 2], "repression": [2, 1, 0]}
    for source, target, kind in simulation.edges:
        if targets.count(target) == 1 and source in simulation.regulators[:15]:
            means = [
                third.mean() for third in np.array_split(level[target][level[source].argsort()], 3)
            ]
            if kind == "biphasic":
                assert np.argmin(means) != 1
            else:
                assert np.argsort(means).tolist() == shapes[kind]


def test_a_network_has_hubs_loops_and_hidden_genes():
    whole, part = simulate(1000, 20, 0), simulate(1000, 20, 0, hidden=0.3)
    graph = nx.DiGraph([edge[:2] for edge in whole.edges])
    degrees = [degree for gene, degree in graph.out_degree if gene in whole.regulators]
    assert max(degrees) > 5 * np.median(degrees)
    assert not nx.is_directed_acyclic_graph(graph)
    assert (len(part.genes), len(part.regulators), part.edges) == (970, 70, whole.edges)
