"""Each setting reruns the rules that depend on it, and no others."""

import shutil

import pytest
from conftest import rules_run, tables, write_simulation

from entronet.settings.model import fields
from entronet.settings.source import Source

CONFIG = "datasets: {a: {source: data.csv, sheet: sheet.csv, gold_standard: gold.tsv}}"
REPORT = "report publish"
SCORES = f"evaluate exports figures {REPORT}"
NETWORKS = f"threshold triplets triplets network network {SCORES}"
NULLS = f"pair_null triplet_null {NETWORKS}"
ANSWERS = "samples modules regulons"
PREPARED = (
    f"prepare expression gold embedding candidates ranking discretize pairs {ANSWERS} {NULLS}"
)
CHANGES = {
    "report.title=New": REPORT,
    "ranking.top=10": f"candidates ranking {SCORES}",
    "ranking.enabled=false": SCORES,
    "network.criteria=aracne": SCORES,
    "network.dpi_tolerance=0.1": f"triplets network {SCORES}",
    "network.condition_on=all": f"triplets network {SCORES}",
    "network.subsamples=1": f"subsample network network {SCORES}",
    "network.subsamples=2": f"subsample network network {SCORES}",
    "network.fdr=0.01": NETWORKS,
    "seed=1": NULLS,
    "entropy.estimator=ml": f"discretize pairs {NULLS}",  # smooth has bins of its own
    "discretize.bins=3": f"discretize pairs {NULLS}",
    "discretize.method=equal_width": f"discretize pairs {NULLS}",
    "normalize.method=none": PREPARED,
    "filter.most_variable=125": PREPARED,
    "datasets.a.gold_standard=half.tsv": f"gold evaluate figures {REPORT}",
    "datasets.a.covariates=batch": PREPARED,
    "datasets.a.regulators=regulators.txt": PREPARED,  # planning does the reading
    "datasets.a.contrast=batch=1,0": f"rewiring changes {REPORT}",
    "datasets.a.regulons=gold.tsv": f"known_targets regulons {REPORT}",
    "datasets.a.gene_sets=sets.gmt": f"gene_sets modules exports {REPORT}",
    "datasets.a.modulators=regulators.txt": f"modulator_list modulation modulators {REPORT}",
    "datasets.a.time=batch": f"directed {PREPARED}",
    "chunks=3": "",
    "slurm.partition=long": "",
    "slurm.account=lab": "",
    "slurm.qos=high": "",
    "slurm.time=30": "",
    "slurm.jobs=5": "",
    "geo.cache=downloads": "",
    "geo.files_url=http://127.0.0.1": "",
    "geo.web_url=http://127.0.0.1": "",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reruns")
    write_simulation(folder)
    (folder / "sheet.csv").write_text("id,batch\n" + "".join(f"s{n},{n % 2}\n" for n in range(120)))
    (folder / "half.tsv").write_text(
        "".join((folder / "gold.tsv").read_text().splitlines(True)[::2])
    )
    (folder / "sets.gmt").write_text("first\t\tTF1\tTF2\tTF3\n")
    (folder / "my.yaml").write_text(CONFIG)
    rules_run("--config=my.yaml", cwd=folder)
    shutil.copytree(folder / "results/a", folder / "first")
    return folder


def test_the_table_has_every_setting():
    changed = {change.partition("=")[0] for change in CHANGES}
    assert changed - set(fields(Source, "datasets.a.")) == set(fields()) - {"datasets"}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_reruns_its_rules_and_changing_it_back_computes_nothing(project, change):
    rules = rules_run("--config=my.yaml", f"--set={change}", cwd=project)[1]
    assert sorted(rules.elements()) == sorted(CHANGES[change].split())
    back = rules_run("--config=my.yaml", cwd=project)[1]
    assert list(back.elements()) == ["publish"] * bool(rules)
    assert tables(project / "results/a") == tables(project / "first")
