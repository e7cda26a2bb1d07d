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
