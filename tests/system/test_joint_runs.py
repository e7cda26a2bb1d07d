"""Cohorts through the command."""

import shutil

import numpy as np
import pandas as pd
from conftest import command, rules_run, tables, write_simulation

import entronet


def test_a_joint_run_gives_what_infer_does_and_its_config_remakes_it_after_a_move(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    write_simulation(folder)
    frame = pd.read_csv(folder / "data.csv", index_col=0)
    for name, part in {"one": frame.iloc[:, :70], "two": 2 * frame.iloc[:-20, 70:] + 1}.items():
        (folder / name).mkdir()
        part.to_csv(folder / name / "data.csv")
    options = (
        "--regulators=regulators.txt",
        "--gold-standard=gold.tsv",
        "--set=network.subsamples=2",
    )
    printed, _ = rules_run("one/data.csv", "two/data.csv", "--name=both", *options, cwd=folder)
    assert "110 of the 130 genes are in every cohort" in printed

    read = {name: entronet.read(folder / name / "data.csv") for name in ("one", "two")}
    regulators = (folder / "regulators.txt").read_text().split()
    expected = entronet.infer(read, regulators, subsamples=2).networks["aracne"]
    found = pd.read_csv(folder / "results/both/aracne.tsv", sep="\t")
    assert list(found.columns[5:]) == ["support", "cohorts", "cohorts_measured"]
    assert list(found.target) == list(expected.target)
    np.testing.assert_allclose(found.iloc[:, 2:], expected.iloc[:, 2:], rtol=1e-6)
    why = command("why", "results/both", found.source[0], found.target[0], cwd=folder)
    assert "ARACNE: an edge" in why.stdout, why.stderr

    moved = shutil.move(folder, tmp_path / "moved")
    before = tables(moved / "results/both")
    assert set(rules_run("--config=results/both/config.yaml", cwd=moved)[1]) == {"publish"}
    assert tables(moved / "results/both") == before
    (moved / "both.csv").write_bytes((moved / "data.csv").read_bytes())
    assert "holds the result of one and two" in command("run", "both.csv", cwd=moved).stderr
