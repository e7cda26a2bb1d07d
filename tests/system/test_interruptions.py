"""However a run ends, the same command finishes it."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from conftest import ROOT, rules_run, tables, write_simulation
from namespace import namespace

RUN = "data.csv", "--regulators=regulators.txt", "--set=chunks=2"
COMMAND = sys.executable, "-m", "entronet", "run", *RUN


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A run that nothing disturbed, how long it took, and the results of other settings."""
    folder = tmp_path_factory.mktemp("whole")
    write_simulation(folder, 400)
    rules_run(*RUN, "--set=discretize.bins=3", "--out=other", cwd=folder)
    began = time.monotonic()
    rules_run(*RUN, cwd=folder)
    return tables(folder / "results/data"), time.monotonic() - began, folder / "other/results"


def test_a_run_killed_at_twenty_random_moments_resumes_to_the_same_bytes(whole, tmp_path):
    expected, seconds, earlier = whole
    old, rng, killed = tables(earlier / "data"), random.Random(0), 0
    write_simulation(tmp_path, 400)
    shutil.copytree(earlier, tmp_path / "results")
    ways = [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGKILL), (os.killpg, signal.SIGINT)]
    while killed < 20:
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(COMMAND, cwd=tmp_path, start_new_session=True, **pipes) as run:
            with suppress(subprocess.TimeoutExpired):
                assert run.wait(rng.uniform(0.5, seconds / 2)) == 0, run.stderr.read()
                assert tables(tmp_path / "results/data") == expected
                shutil.rmtree(tmp_path / "cache")
                shutil.rmtree(tmp_path / "results")
                shutil.copytree(earlier, tmp_path / "results")
                continue
            send, number = ways[killed % 3]
            send(run.pid, number)
            killed += 1
            run.communicate()
        found = tables(tmp_path / "results/data").items()
        assert found <= old.items() or found <= expected.items()
    rules_run(*RUN, cwd=tmp_path)
    assert tables(tmp_path / "results/data") == expected
    assert not list(tmp_path.rglob(".tmp-*"))


def test_a_run_that_filled_the_disk_resumes_to_the_same_bytes(whole, tmp_path):
    write_simulation(tmp_path, 400)
    (tmp_path / "disk").mkdir()
    with namespace(f"mount -t tmpfs -o size=1200k tmpfs {tmp_path}/disk") as inside:

        def run(*command):
            return subprocess.run(inside(*command, cwd=tmp_path), capture_output=True, text=True)

        for size in ("3m", "50m"):
            done = run(*COMMAND, "--out=disk")
            assert done.returncode == 1
            assert done.stderr.startswith(f"Error: The disk of {tmp_path}/disk is full.")
            run("mount", "-o", f"remount,size={size}", "disk")
        assert run(*COMMAND, "--out=disk").returncode == 0
        run("cp", "-r", "disk/results/data", "copy")
    assert tables(tmp_path / "copy") == whole[0]


def test_a_read_only_installation_and_home_will_do(whole, tmp_path):
    write_simulation(tmp_path, 400)
    (tmp_path / "home").mkdir()
    places = ROOT, sys.prefix, tmp_path / "home"
    with namespace(" && ".join(f"mount --bind -r '{p}' '{p}'" for p in places)) as inside:
        # OpenBLAS's variables choose its kernels, and so the ranking's last digits.
        kept = (f"{k}={v}" for k, v in os.environ.items() if k == "PATH" or "OPENBLAS" in k)
        plain = "env", "-i", f"HOME={tmp_path}/home", *kept
        done = subprocess.run(inside(*plain, *COMMAND, cwd=tmp_path), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert tables(tmp_path / "results/data") == whole[0]
