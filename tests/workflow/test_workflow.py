"""The command line and Snakemake, run as a user runs them."""

import json
import os
import re
import resource
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from conftest import command, pairs_of, rules_run

import entronet
from entronet.core.files import atomic
from entronet.simulate import simulate

MATRIX = "my {odd} $file's.csv"
MARKUP = "<script>alert(1)</script>"
NETWORKS = ("aracne", "zero_one", "relevance")


def run(folder, *changes, options=()):
    """Run on the matrix, and return what was printed and how often each rule ran."""
    changes = [f"--set={change}" for change in ("network.criteria=" + ",".join(NETWORKS), *changes)]
    return rules_run(MATRIX, "--name", "test", *changes, *options, cwd=folder)


def results(folder, pattern="*.*"):
    return {path.name: path.read_bytes() for path in (folder / "results/test").glob(pattern)}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    simulation = simulate(130, 120, 3)
    genes = [MARKUP, *simulation.genes[1:]]
    pd.DataFrame(simulation.levels, genes).add_prefix("s").to_csv(folder / MATRIX)
    return folder, run(folder)[0]


@pytest.fixture
def project(first_run, tmp_path):
    """A finished project that was moved, which also leaves the cache valid."""
    shutil.copytree(first_run[0], tmp_path / "my project")
    return tmp_path / "my project"


def test_the_command_gives_what_infer_gives(first_run):
    folder, printed = first_run
    expected = entronet.infer(entronet.read(folder / MATRIX), criteria=NETWORKS)
    for name, network in (expected.networks | {"ranking": expected.ranking}).items():
        types = dict.fromkeys(network.columns[2:], np.float32)
        found = pd.read_csv(folder / f"results/test/{name}.tsv", sep="\t", dtype=types)
        pd.testing.assert_frame_equal(found, network, check_exact=True)
        line = "Ranking: {:,} pairs" if name == "ranking" else "network: {:,} edges"
        assert line.format(len(network)) in printed
    found = entronet.read(folder / "results/test/expression.tsv.gz").expression
    pd.testing.assert_frame_equal(found, expected.expression, check_exact=True)
    assert printed.endswith("Report: results/test/report.html\n")


def test_only_what_a_change_touches_runs_again(project):
    run(project)
    before = results(project)
    printed, rules = run(project)
    assert not rules
    assert "up to date" in printed

    _, rules = run(project, f"report.title={MARKUP}")
    assert rules == {"report": 1, "publish": 1}
    page = (project / "results/test/report.html").read_text()
    assert "<h1>&lt;script&gt;" in page
    assert MARKUP not in page

    (project / MATRIX).touch()
    assert run(project, "chunks=2")[1] == {"publish": 1}
    assert results(project) == before


def test_chunks_and_threads_change_no_byte(first_run, tmp_path):
    shutil.copy(first_run[0] / MATRIX, tmp_path)
    _, rules = run(tmp_path, "chunks=4", options=["--cores", 1])  # one more than there are tiles
    assert (rules["pairs"], rules["triplets"]) == (4, 12)
    assert results(tmp_path, "*.tsv*") == results(first_run[0], "*.tsv*")


def test_results_hold_one_run_and_the_users_own_files(project):
    (project / "results/test/notes.txt").write_text("mine")
    run(project, "network.criteria=aracne")
    (project / "results/test/aracne.tsv").unlink()
    assert run(project, "network.criteria=aracne")[1] == {"publish": 1}
    kept = {"aracne.tsv", "expression.tsv.gz", "report.html", "provenance.json", "notes.txt"}
    kept |= {"aracne.graphml", "ranking.tsv", "genes.tsv", "edges.xlsx", "config.yaml"}
    kept |= {"samples.tsv", "drivers.tsv", "modules.tsv", "enrichment.tsv", "eigengenes.tsv"}
    assert set(results(project, "[!.]*.*")) == kept


def test_a_changed_file_is_read_again_and_its_fault_spoils_nothing(project):
    before, path = results(project), project / MATRIX
    then = path.stat()
    path.write_text(re.sub(r"\nTF2,.", "\nTF2,x", path.read_text()))
    os.utime(path, ns=(then.st_atime_ns, then.st_mtime_ns))
    done = command("run", MATRIX, "--name", "test", cwd=project)
    assert done.returncode == 1
    assert re.fullmatch(
        r"Error: .*line 3: 'x.*' is not a number \(row 'TF2', column 's0'\).*\n", done.stderr
    )
    assert results(project) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.tsv"], "source file .*absent.tsv does not exist"),
        ([MATRIX, "--annotation", "absent"], "annotation file .*absent does not exist"),
        ([MATRIX, "--set", "network.fdrr=0.1"], "Did you mean 'network.fdr'"),
        ([MATRIX, "--set", "fdr"], "NAME=VALUE"),
        ([MATRIX, "--regulators", "list.txt"], "No regulator is among the genes.*'MYC'.*'TF2'"),
        ([], "There is no dataset"),
    ],
)
def test_a_fault_is_one_line_before_any_long_work(first_run, tmp_path, arguments, message):
    shutil.copy(first_run[0] / MATRIX, tmp_path)
    (tmp_path / "list.txt").write_text("MYC\n")
    done = command("run", *arguments, cwd=tmp_path)
    assert done.returncode == 1
    assert re.fullmatch(f"Error: .*{message}.*\n(Log: .*\n)?", done.stderr)
    assert not (tmp_path / "cache/pairs").exists()


@pytest.mark.long
def test_plain_snakemake_runs_several_datasets(project):
    noise = np.random.default_rng(0).normal(size=(30, 12))
    pd.DataFrame(noise).add_prefix("s").to_csv(project / "noise.csv")
    datasets = {"copy": {"source": MATRIX}, "noise": {"source": "noise.csv"}}
    assert command("init", cwd=project).returncode == 0
    (project / "config/config.yaml").write_text(json.dumps({"datasets": datasets}))
    done = command("--cores", 2, cwd=project, module="snakemake")
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("localrule pairs:") == 1
    assert (project / "results/copy/aracne.tsv").read_bytes() == results(project)["aracne.tsv"]
    assert (project / "results/noise/aracne.tsv").read_text() == "source\ttarget\tmi\tq\tspearman\n"
    assert "the networks are empty" in (project / "results/noise/report.html").read_text()


@pytest.mark.long
def test_a_split_gives_one_network_a_group(first_run, tmp_path):
    groups = ["Never smoked"] * 60 + ["CD4+"] * 55 + ["rare"] * 3 + [""] * 2
    (tmp_path / "sheet.csv").write_text(
        "id,kind\n" + "".join(f"s{i},{g}\n" for i, g in enumerate(groups))
    )
    options = [
        "--sheet",
        "sheet.csv",
        "--split-by",
        "kind",
        "--select",
        "sample!=s0",
        "--name",
        "x",
    ]
    done = command(
        "run", first_run[0] / MATRIX, *options, "--set=network.criteria=aracne", cwd=tmp_path
    )
    for line in (
        "3 samples in the group rare",
        "2 samples in no group",
        "x-cd4plus: 130 genes, 55 samples",
    ):
        assert line in done.stdout, done.stderr
    prepared = entronet.read(tmp_path / "results/x-never_smoked/expression.tsv.gz")
    assert prepared.samples == [f"s{at}" for at in range(1, 60)]


def test_a_dry_run_estimates_and_computes_nothing(project):
    printed, rules = run(project, "seed=1", "chunks=3", options=["--dry-run"])
    assert not rules
    assert re.search(r"^triplets +9 +\d+ s +\d+ MB +\d+ MB$", printed, re.M)
    assert len(list(project.glob("cache/threshold/*"))) == 1


@pytest.mark.long
def test_runs_stand_side_by_side_and_clean_spares_what_they_need(project):
    rules = run(project, "network.dpi_tolerance=0.2", options=["--name=loose"])[1]
    assert rules == dict.fromkeys(
        ["triplets", "network", "exports", "figures", "report", "publish"], 1
    )
    loose = (project / "results/loose/aracne.tsv").read_bytes()
    assert len(loose) > len(results(project)["aracne.tsv"])
    assert 'href="loose/report.html"' in (project / "results/index.html").read_text()
    entries = set(project.glob("cache/*/*")) - set(project.glob("cache/plan/*"))
    command("clean", cwd=project)
    assert set(project.glob("cache/*/*")) == entries

    shutil.rmtree(project / "results/loose")
    assert "cache/triplets: 1 unused folder" in command("clean", "-n", cwd=project).stdout
    assert set(project.glob("cache/*/*")) == entries
    command("clean", cwd=project)
    assert len(entries - set(project.glob("cache/*/*"))) == 5
    (project / "results/test/aracne.tsv").unlink()
    assert run(project)[1] == {"publish": 1}


def test_a_results_own_config_remakes_it(first_run, tmp_path):
    shutil.copytree(first_run[0] / "cache", tmp_path / "cache")
    rules = rules_run("--config", first_run[0] / "results/test/config.yaml", cwd=tmp_path)[1]
    assert rules == {"publish": 1}
    assert results(tmp_path) == results(first_run[0])


def test_why_says_what_infer_says(first_run):
    folder = first_run[0]
    relevance, zero_one = (
        pairs_of(pd.read_csv(folder / f"results/test/{name}.tsv", sep="\t"))
        for name in ("relevance", "zero_one")
    )
    pair = min(map(sorted, relevance - zero_one))
    expected = entronet.infer(entronet.read(folder / MATRIX), criteria=NETWORKS).why(*pair)
    assert "0-1: removed by" in str(expected)
    assert command("why", "results/test", *pair, cwd=folder).stdout == f"{expected}\n"


def test_help_waits_for_no_large_library(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = set(re.findall(r"\| +(\w+)", command("--help", cwd=tmp_path).stderr))
    assert imported & {"typer", "snakemake", "numba", "pandas"} == {"typer"}


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")

    def write_half():
        with atomic(tmp_path / "file") as temporary:
            temporary.write_text("half")
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        write_half()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.long
def test_gse994(data, tmp_path):
    series, platform = data / "geo/GSE994_series_matrix.txt.gz", data / "geo/GPL96.txt.gz"
    done = command(
        "run", series, "--annotation", platform, "--set=ranking.enabled=no", cwd=tmp_path
    )
    assert "GSE994: 12,632 genes, 75 samples" in done.stdout, done.stderr
    aracne, zero_one = (
        pairs_of(pd.read_csv(tmp_path / f"results/GSE994/{name}.tsv", sep="\t"))
        for name in ("aracne", "zero_one")
    )
    assert {frozenset(("DDX3Y", "EIF1AY")), frozenset(("DDX3Y", "XIST"))} < aracne < zero_one
    unit = 1 if sys.platform == "darwin" else 1024
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit < 2 * 2**30
