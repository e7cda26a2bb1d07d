import re

import numpy as np
import pandas as pd
import pytest
from conftest import command, expected

from entronet.core.store import load
from entronet.study import STUDIES
from entronet.study.estimators import slides
from entronet.study.estimators.thesis import REPETITIONS, true_entropy
from entronet.study.networks import experiments
from entronet.study.networks.page import render


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    done = command("study", "estimators", cwd=folder)
    assert done.stdout == "Report: results/studies/estimators/report.html\n", done.stderr
    return folder


@pytest.mark.long
def test_errors_agree_with_an_independent_simulation(folder):
    table = pd.read_csv(folder / "results/studies/estimators/errors.tsv", sep="\t")
    scores = []
    for case in expected("simulation"):
        ours = table[
            (table.distribution == case["distribution"]) & (table.estimator == case["estimator"])
        ]
        # The standard error of a difference, where theirs has 500 repetitions.
        scale = np.sqrt(1 + REPETITIONS / 500)
        bias_se = np.sqrt((ours.mse - ours.bias**2) / REPETITIONS)
        scores += [
            (ours.mse - case["mse"]) / ours.mse_se / scale,
            (ours.bias - case["bias"]) / bias_se / scale,
        ]
    assert np.size(scores) == 480
    assert np.abs(scores).max() < 4.5
    assert np.sqrt(np.mean(np.square(scores))) < 1.3


@pytest.mark.long
def test_the_long_tail_agrees_with_an_independent_simulation(folder):
    records = folder.glob("cache/experiment/*/record.npz")
    found = load(next(path for path in records if "by_groups" in np.load(path)), slides.LongTail)
    for row, case in enumerate(expected("long_tail")):
        assert (found.samples[row], found.truth) == (case["n"], pytest.approx(case["truth"]))
        for name, bias in case["bias"].items():
            runs = getattr(found, name)[row]
            error = runs.std() * np.sqrt(1 / len(runs) + 1 / case["repetitions"])
            assert runs.mean() - found.truth == pytest.approx(bias, abs=4 * error)


@pytest.mark.long
def test_the_page_judges_each_claim_and_is_cached(folder):
    page = folder / "results/studies/estimators/report.html"
    text, then = page.read_text(), page.stat().st_mtime_ns
    assert text.count("<img") == 7
    assert re.search(r"ZINB finds more structural zeros[^\n]*Does not hold", text)
    assert re.search(r"Every fixed pseudocount[^\n]*Holds", text)
    assert command("study", "estimators", cwd=folder).returncode == 0
    assert page.stat().st_mtime_ns == then


def test_the_spike_train_has_its_known_words_and_entropy():
    probabilities = slides.word_probabilities(0.26)
    assert (len(probabilities), probabilities.sum()) == (84_018, pytest.approx(1))
    assert true_entropy(probabilities) == pytest.approx(14.22, abs=0.005)


@pytest.mark.long
def test_the_study_of_networks_tells_chains_from_triangles(monkeypatch):
    for name, value in {"SAMPLES": (100, 900), "GENES": 60, "NETWORKS": 1, "TRIPLES": 60}.items():
        monkeypatch.setattr(experiments, name, value)
    monkeypatch.setattr(experiments, "BINS", (8, 14))
    wanted = [
        e
        for e in STUDIES["networks"]
        if e.get("estimator", "ml") in ("ml", "shrink", "nsb", "smooth")
    ]
    rows = pd.DataFrame(row for each in wanted for row in experiments.run(**each, seed=0).rows)
    blended = rows.query("samples == 900").pivot_table("kept", "motif", "test")
    assert blended.diff(axis=1).iloc[:, 1]["Coherent triangle (0.75, 0.75, 0.65)"] > 0.1
    kept = rows.query("samples == 900").pivot_table("kept", "motif", "criterion")
    assert kept.zero_one["Chain (0.9, 0.9)"] <= 0.05
    assert kept.zero_one["Triangle (0.75, 0.75, 0.35)"] >= 0.9
    assert kept.aracne["Triangle (0.75, 0.75, 0.35)"] == 0
    best = rows.query("criterion == 'aracne' and estimator == 'smooth'").f1.max()
    assert f"{best:.3f}" in render(rows)
