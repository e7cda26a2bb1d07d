"""A project while what is round it changes: its place, its libraries and its file system."""

import json
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import ROOT, command, rules_run, snapshot, tables, write_simulation
from slurm import wait_for

RUN = "data.csv", "--regulators=regulators.txt"
NO_FLOCK = """\
import errno, fcntl, os

def flock(*_):
    raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))

fcntl.flock = flock
"""


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("surroundings")
    write_simulation(folder)
    rules_run(*RUN, cwd=folder)
    return folder


@pytest.fixture
def project(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "project")


def snakemake(*arguments, cwd):
    how = "-s", ROOT / "Snakefile", "--configfile=results/data/config.yaml", "--cores=2"
    return command(*arguments, *how, cwd=cwd, module="snakemake")


def test_a_stored_config_runs_after_a_move(project, tmp_path):
    rules_run(*RUN, cwd=project)
    moved = project.rename(tmp_path / "moved")
    assert snakemake(cwd=moved).returncode == 0
    moved = moved.rename(tmp_path / "again")
    rules_run("--config=again/results/data/config.yaml", "--out=again", cwd=tmp_path)
    assert len(list(moved.glob("cache/pairs/*"))) == 1
    assert f"{moved}/data.csv" in (moved / "results/data/config.yaml").read_text()


def test_plain_snakemake_mends_a_result_and_deletes_none_of_the_users_files(project):
    result = project / "results/data"
    (result / "notes.txt").write_text("mine")
    (project / "results/theirs").mkdir()
    (project / "results/theirs/notes.txt").write_text("mine")
    before = snapshot(project / "results")
    (result / "aracne.tsv").write_text("")
    target = "results/data/aracne.tsv"
    done = snakemake(target, cwd=project)
    assert (done.returncode, "made again: 'aracne.tsv'" in done.stderr) == (0, True), done.stderr
    for own in ("results/data/notes.txt", "results/theirs/notes.txt"):
        assert "No rule to produce" in snakemake(own, cwd=project).stderr
    assert snapshot(project / "results") == before

    assert snakemake(target, "--config", "seed=1", cwd=project).returncode == 0
    assert "seed: 1" in (result / "config.yaml").read_text()
    (result / "aracne.tsv").write_text("")  # now that Snakemake has records of the file
    assert snakemake(target, cwd=project).returncode == 0
    assert (result / "aracne.tsv").read_text().startswith("source")

    (result / "edges.xlsx").write_text("with my comments")
    printed = rules_run("--config=results/data/config.yaml", cwd=project)[0]
    assert "It is kept as results/data/set_aside/1/edges.xlsx" in printed
    assert snapshot(result / "set_aside") == {"1/edges.xlsx": b"with my comments"}


def test_a_forced_rule_trusts_no_damaged_input(project):
    rules_run(*RUN, cwd=project)
    before, (pairs,) = tables(project / "results/data"), project.glob("cache/pairs/*/*.f32")
    pairs.write_bytes(bytes(pairs.stat().st_size))
    assert "1-of-1.f32 was damaged" in snakemake("--forcerun=triplets", cwd=project).stderr
    assert snakemake("--forcerun=triplets", cwd=project).returncode == 0
    assert tables(project / "results/data") == before


def test_provenance_names_the_versions_that_computed(project, tmp_path, monkeypatch):
    (tmp_path / "numpy-99.dist-info").mkdir()
    (tmp_path / "numpy-99.dist-info/METADATA").write_text("Name: numpy\nVersion: 99\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert rules_run(*RUN, cwd=project)[1]["pairs"] == 1
    record = json.loads((project / "results/data/provenance.json").read_text())
    assert record["versions"]["numpy"] == "99"
    assert "<td>99</td>" in (project / "results/data/report.html").read_text()


def test_without_flock_a_run_works_and_resumes_after_a_kill(first_run, tmp_path, monkeypatch):
    write_simulation(tmp_path)
    (tmp_path / "sitecustomize.py").write_text(NO_FLOCK)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert command("init", cwd=tmp_path).returncode == 0
    config = {"datasets": {"data": {"source": "data.csv", "regulators": "regulators.txt"}}}
    (tmp_path / "config/config.yaml").write_text(json.dumps(config))
    plain = sys.executable, "-m", "snakemake", "--cores=1"
    with subprocess.Popen(plain, cwd=tmp_path, stderr=subprocess.DEVNULL) as run:
        wait_for((tmp_path / "logs/prepare").exists)
        run.send_signal(signal.SIGSTOP)
        second = command("run", cwd=tmp_path)
        run.kill()
    assert "Another run is at work" in second.stderr
    done = command("run", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert tables(tmp_path / "results/data") == tables(first_run / "results/data")
