"""What a biologist knows of real cohorts."""

import pandas as pd
from conftest import rules_run

import entronet
from entronet.analysis.modules import modules
from entronet.prepare import prepare


def test_smoking_is_answered_and_a_new_contrast_reuses_the_rest(data, tmp_path):
    geo = data / "geo"
    options = [geo / "GSE994_series_matrix.txt.gz", f"--annotation={geo / 'GPL96.txt.gz'}"]
    options += ["--set=ranking.enabled=false", "--set=network.criteria=aracne"]
    printed, _ = rules_run(*options, "--contrast=title=*current*,*never*", cwd=tmp_path)
    best = pd.read_csv(tmp_path / "results/GSE994/regulators.tsv", sep="\t")[:3]
    assert {"MAFG", "NFE2L2"} & set(best.query("score > 0 and q < 0.001").regulator)
    assert "two clusters, of 25 and 50 samples" in printed
    assert (
        "not explained by 'current smoker / never smoker / former smoker' in the titles" in printed
    )
    _, rules = rules_run(*options, "--contrast=title=*former*", cwd=tmp_path)
    assert set(rules) == {"rewiring", "changes", "report", "publish"}


def test_sex_and_interferon_are_modules_beside_the_cell_types(data):
    read = entronet.read(data / "geo/GSE60424_GEOSubmit_FC1to11_normalized_counts.txt.gz")
    dataset = prepare(read, "auto")
    module = pd.Series(modules(dataset, None).of_genes, dataset.features)
    for genes, most in (("RPS4Y1 DDX3Y KDM5D UTY", 30), ("IFIT1 IFI44L MX1 ISG15 OAS3", 200)):
        (own,) = set(module[genes.split()])
        assert own > 0
        assert (module == own).sum() <= most
