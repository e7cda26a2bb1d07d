"""A project that release 0.1.0 made, under today's code."""

import json
import re
import shutil
import subprocess
from itertools import combinations

import pandas as pd
import pytest
from conftest import ROOT, command, pairs_of, snapshot

from entronet import InputError
from entronet.cli.why import explain_result

RELEASE = "197341d"


def succeeds(*arguments, **how):
    done = command(*arguments, **how)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The results `example` and `old`, in a project that was then moved."""
    if not shutil.which("git"):
        pytest.skip("release 0.1.0 comes from git")
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], capture_output=True)
    if archive.returncode:
        pytest.skip(f"this clone lacks the commit of release 0.1.0, {RELEASE}")
    folder = tmp_path_factory.mktemp("upgrade")
    (folder / "release").mkdir()
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder / "release", check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder / "release/src"))
        succeeds("init", "first", cwd=folder)
        succeeds("run", cwd=folder / "first")
        criteria = "--set=network.criteria=relevance,zero_one,aracne"
        succeeds("run", "--name=old", criteria, cwd=folder / "first")
    record = json.loads((folder / "first/results/old/provenance.json").read_text())
    assert "expected_false_edges" not in record  # so it was the release that ran
    return (folder / "first").rename(folder / "moved")


def test_every_command_works_and_the_old_result_stays_whole(made, tmp_path):
    project = shutil.copytree(made, tmp_path / "project")
    before = snapshot(project / "results/old")
    (project / "results/example/notes.txt").write_text("mine")

    succeeds("--cores=2", cwd=project, module="snakemake")
    replaced = snapshot(project / "results/example")
    assert (replaced["notes.txt"], "evidence/binned.npz" in replaced) == (b"mine", True)
    assert not (project / "results/example/set_aside").exists()
    succeeds("run", "--config=results/old/config.yaml", "--name=again", cwd=project)
    assert (project / "results/again/relevance.tsv").exists()
    scores = succeeds("evaluate", "results/old", "--gold=example/network.tsv", cwd=project)
    figures = [line.split("\t")[1:] for line in before["evaluation.tsv"].decode().splitlines()]
    assert sorted(line.split("\t")[1:] for line in scores.splitlines()) == sorted(figures)
    tables = "results/old/aracne.tsv", "results/again/aracne.tsv"
    assert re.match("In both: [1-9]", succeeds("compare", *tables, cwd=project))
    edge = before["aracne.tsv"].decode().splitlines()[1].split("\t")[:2]
    assert "ARACNE: an edge" in succeeds("why", "results/old", *edge, cwd=project)
    assert "unused folder" in succeeds("clean", cwd=project)

    assert snapshot(project / "results/old") == before
    assert all((project / stage).is_dir() for stage in json.loads(before[".cache.json"])["stages"])
    assert 'href="old/report.html"' in (project / "results/index.html").read_text()


def test_why_agrees_with_the_old_tables(made, tmp_path):
    result = shutil.copytree(made / "results/old", tmp_path / "old")
    labels = {"relevance": "Relevance", "zero_one": "0-1", "aracne": "ARACNE"}
    frames = {name: pd.read_csv(result / f"{name}.tsv", sep="\t") for name in labels}
    networks = {labels[name]: pairs_of(frame) for name, frame in frames.items()}
    some = frames["relevance"][:: len(frames["relevance"]) // 30]
    for x, y, mi in zip(some.source, some.target, some.mi, strict=True):
        assert f"{x} and {y} share {mi:.3f} nats" in explain_result(result, x, y)
    seen = set()
    for pair in [
        *zip(some.source, some.target, strict=True),
        *combinations(some.source.unique()[:5], 2),
    ]:
        said = explain_result(result, *pair)
        verdicts = tuple(frozenset(pair) in edges for edges in networks.values())
        assert tuple(f"{label}: an edge" in said for label in networks) == verdicts
        if verdicts[0]:
            assert ("strongest witness" in said) != verdicts[2]
        seen.add(verdicts)
    assert len(seen) >= 3

    (result / "aracne.tsv").write_text(
        "".join((result / "aracne.tsv").read_text().splitlines(True)[:9])
    )
    with pytest.raises(InputError, match=r"aracne\.tsv is missing or damaged"):
        explain_result(result, *pair)
