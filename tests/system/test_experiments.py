"""Times, perturbations and modulators through the command."""

import json

import pandas as pd
import pytest
from conftest import command, rules_run, tables

import entronet

DESIGN = {name: name for name in ("time", "series", "perturbed")}
OPTIONS = [f"--{name}={name}" for name in DESIGN]


def test_the_command_writes_what_python_finds_and_scores_it_as_directed(data, tmp_path):
    folder, names = data / "experiments/dream4_100_1", ["G5", "G37", "G46"]
    source, sheet, gold = (folder / n for n in ("expression.tsv.gz", "samples.tsv", "gold.tsv"))
    (tmp_path / "list.txt").write_text("\r\n".join(names))
    given = source, "--sheet", sheet, "--gold-standard", gold, "--modulators=list.txt", "--name=a"
    printed, rules = rules_run(*given, *OPTIONS, "--set=chunks=3", cwd=tmp_path)
    result = tmp_path / "results/a"
    assert rules["modulation"] == 3
    assert "Direction: told for" in printed
    assert "Modulators: " in printed

    found = entronet.infer(entronet.read(source, sheet=sheet), modulators=names, **DESIGN)
    ours, saved = tables(result), tables(found.save(tmp_path / "saved"))
    for name in ("directed.tsv", "modulators.tsv", "modulator_ranking.tsv"):
        assert ours[name] == saved[name]

    aupr = entronet.evaluate(found.directed, pd.read_csv(gold, sep="\t"), directed=True).aupr
    provenance = json.loads((result / "provenance.json").read_text())
    assert provenance["evaluation"]["directed"]["aupr"] == aupr > 0.6
    assert provenance["direction"]["weights"]["time"] > 0.5
    scored = command("evaluate", result, "--gold-standard", gold, cwd=tmp_path).stdout
    (line,) = (line for line in scored.splitlines() if "directed.tsv" in line)
    assert f"\t{round(aupr, 4)}\t" in line


@pytest.mark.parametrize(("select", "least"), [((), 0.55), ("kind=time", 0.33)])
def test_dream4_is_solved_better_than_by_its_peers(data, select, least):
    folder = data / "experiments/dream4_100_2"
    dataset = entronet.read(folder / "expression.tsv.gz", sheet=folder / "samples.tsv")
    found = entronet.infer(dataset, select=select, **DESIGN).directed
    assert entronet.evaluate(found, pd.read_csv(folder / "gold.tsv", sep="\t")).aupr > least
