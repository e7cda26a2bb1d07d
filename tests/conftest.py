import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

from entronet.simulate import simulate

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public datasets, which are not ours to ship."""
    if not os.environ.get("ENTRONET_TEST_DATA"):
        pytest.skip("set ENTRONET_TEST_DATA to the folder that holds geo/ and benchmarks/")
    return Path(os.environ["ENTRONET_TEST_DATA"]).absolute()


def command(*arguments, cwd, module="entronet"):
    return subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=cwd,
        capture_output=True,
        text=True,
    )


def rules_run(*arguments, cwd):
    """What `entronet run` printed, and how often Snakemake ran each rule."""
    logs = cwd / ".snakemake" / "log"
    shutil.rmtree(logs, ignore_errors=True)
    done = command("run", *arguments, cwd=cwd)
    assert done.returncode == 0, done.stderr
    log = "".join(path.read_text() for path in logs.glob("*"))
    return done.stdout, Counter(re.findall(r"^localrule (?!all:)(\w+):", log, re.M))


def tables(result):
    return {path.name: path.read_bytes() for path in result.glob("*.tsv*")}


def snapshot(folder):
    """The bytes of every file below a folder, but Snakemake's own."""
    paths = (p for p in folder.rglob("*") if p.is_file() and ".snakemake" not in p.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def write_simulation(folder, genes=130, samples=120):
    """data.csv, regulators.txt and gold.tsv."""
    simulation = simulate(genes, samples, 3)
    pd.DataFrame(simulation.levels, simulation.genes).add_prefix("s").to_csv(folder / "data.csv")
    (folder / "regulators.txt").write_text("\n".join(simulation.regulators))
    (folder / "gold.tsv").write_text("".join(f"{a}\t{b}\n" for a, b, _ in simulation.edges))


def pairs_of(network):
    return {frozenset(pair) for pair in zip(network.source, network.target, strict=True)}


def expected(name):
    """Cases whose values come from other implementations."""
    return json.loads((ROOT / f"tests/expected/{name}.json").read_text())["cases"]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


HOSTILE = [
    "</script><img id=planted src=x>",
    "a\"b'c&amp;",
    "$\\frac{$ ${x}",
    "=1+1",
    "SEPT1",
    "<!--<script>",
]


def write_hostile(folder):
    """A simulation whose regulators and samples have awkward names. Returns `run`'s arguments."""
    simulation = simulate(130, 120, 3)
    genes = HOSTILE + simulation.genes[len(HOSTILE) :]
    samples = [f"{HOSTILE[at % 6]}{at}" for at in range(120)]
    pd.DataFrame(simulation.levels, genes, samples).to_csv(folder / "data.csv")
    pd.Series(genes[:13]).to_csv(folder / "regulators.txt", index=False, header=False)
    sheet = pd.DataFrame({"id": samples, HOSTILE[2]: HOSTILE * 20})
    sheet.to_csv(folder / "sheet.csv", index=False)
    title = f"--set=report.title={HOSTILE[0]}"
    return "data.csv", "--regulators=regulators.txt", "--sheet=sheet.csv", title
