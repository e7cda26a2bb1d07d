"""entronet inside other people's workflows, and with a stage that someone has added."""

import json
import re
import shutil

import pytest
from conftest import ROOT, command, tables, write_simulation

import entronet

SMALL = {"network": {"criteria": ["aracne"]}, "ranking": {"enabled": False}}


def blocks(page):
    return re.findall(r"^```\w+\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


def snakemake(folder, *arguments):
    done = command(*arguments, "--cores", 2, cwd=folder, module="snakemake")
    assert done.returncode == 0, done.stderr
    return re.findall(r"^local(?:rule|checkpoint) (\w+):", done.stderr, re.M)


def module(name, config, more=""):
    return (
        f"module {name}:\n    snakefile: PIPELINE / 'Snakefile'\n    config: {config!r}\n{more}\n"
        f"use rule * from {name} as {name}_*\n"
    )


def write_snakefile(folder, *parts):
    head = "from entronet.workflow.stages import PIPELINE\n"
    (folder / "Snakefile").write_text("\n".join([head, *parts]))


def genes(result):
    return json.loads((result / "provenance.json").read_text())["genes"]


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    write_simulation(folder)
    (folder / "Snakefile").write_text(blocks("snakemake.md")[0])
    assert snakemake(folder, "-n") == []
    return folder, snakemake(folder)


def test_modules_with_prefixes_publish_their_own_results(manual):
    folder, _ = manual
    for prefix, fdr in {"usual": 0.05, "strict": 0.0001}.items():
        expected = entronet.infer(entronet.read(folder / "data.csv"), fdr=fdr).networks["aracne"]
        lines = (folder / prefix / "results/liver/aracne.tsv").read_text().splitlines()
        assert [line.split("\t")[1] for line in lines[1:]] == list(expected.target)
    assert not {"results", "cache", "logs"} & {path.name for path in folder.iterdir()}


def test_a_users_rule_writes_into_a_result(manual):
    folder, rules = manual
    hubs = (folder / "usual/results/liver/hubs.tsv").read_text().split()
    edges = (folder / "usual/results/liver/aracne.tsv").read_text().count("\n") - 1
    assert (rules.count("hubs"), sum(map(int, hubs[::2]))) == (2, edges)


def test_a_rule_makes_the_matrix_and_a_new_matrix_makes_a_new_result(manual):
    folder, rules = manual
    assert rules[0] == "counts"
    assert snakemake(folder) == []
    before = (folder / "usual/results/liver/hubs.tsv").read_text()
    write_simulation(folder, genes=60)
    snakemake(folder, "usual/results/liver/hubs.tsv")
    assert genes(folder / "usual/results/liver") == 60
    assert (folder / "usual/results/liver/hubs.tsv").read_text() != before


def test_two_modules_without_a_prefix_run_their_own_datasets_and_share_the_cache(tmp_path):
    (tmp_path / "few").mkdir()
    write_simulation(tmp_path)
    write_simulation(tmp_path / "few", genes=40)
    first = {"datasets": {"a": {"source": "data.csv"}}} | SMALL
    second = {"datasets": {"b": {"source": "few/data.csv"}, "c": {"source": "data.csv"}}} | SMALL
    target = "rule both:\n    input: rules.one_all.input, rules.two_all.input\n"
    write_snakefile(tmp_path, module("one", first), module("two", second), target)
    assert sum(rule.endswith("_pairs") for rule in snakemake(tmp_path, "both")) == 2
    assert [genes(tmp_path / "results" / name) for name in "abc"] == [130, 40, 130]
    assert tables(tmp_path / "results/a") == tables(tmp_path / "results/c")

    write_snakefile(tmp_path, module("one", first), module("two", first), target)
    done = command("both", "-n", cwd=tmp_path, module="snakemake")
    assert "Two modules would write results/a" in done.stdout + done.stderr


def test_changed_params_cannot_put_a_wrong_file_in_the_cache(tmp_path):
    write_simulation(tmp_path)
    config = {"datasets": {"a": {"source": "data.csv"}}} | SMALL
    changed = "use rule discretize from one as one_discretize with:\n    params: bins=3\n"
    write_snakefile(tmp_path, module("one", config), changed)
    done = command("one_all", "--cores=2", "--show-failed-logs", cwd=tmp_path, module="snakemake")
    assert "The params of discretize were changed" in done.stderr
    assert not list(tmp_path.glob("cache/discretize/*/binned.npz"))


def test_the_manuals_new_stage_takes_its_two_parents_by_role(tmp_path, monkeypatch):
    for name in ("src", "rules", "scripts", "profiles"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    function, script, rule = blocks("architecture.md")
    (tmp_path / "src/entronet/analysis/agreement.py").write_text(function)
    (tmp_path / "scripts/agreement.py").write_text(script)
    with (tmp_path / "rules/networks.smk").open("a") as file:
        file.write("\n\n" + rule)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "src"))
    write_simulation(tmp_path, samples=600)
    changes = "--set=report.title=Mine", "--set=ranking.enabled=false"
    done = command("run", "data.csv", *changes, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    edges = json.loads((tmp_path / "results/data/provenance.json").read_text())["edges"]
    assert edges["aracne"] < edges["zero_one"]
    expected = f"Mine: {edges['aracne']} of aracne's {edges['aracne']} edges\n"
    assert (tmp_path / "results/data/agreement.txt").read_text() == expected
