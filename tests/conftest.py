import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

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
