"""The commands of the README and docs/ that need no outside data or cluster."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from conftest import ROOT
from human_example import human_example

# Those with an accession, a cohort or a cluster.
ELSEWHERE = re.compile(r"GSE\d|corrected|h5ad|scanb|slurm")
FILES = {
    "counts.txt": "4 2 3 0 2 4 0 0 2 1 1\n",
    "table.csv": ",yes,no\nsmoker,20,5\nother,8,17\n",
    "patients.csv": "smoker,cancer,sex,age\n"
    + "y,y,f,old\nn,n,m,old\ny,n,f,young\nn,y,m,young\n" * 3,
}


def commands(page):
    lines = re.findall(r"^    ((?:entronet|snakemake|cd) .*)", page.read_text(), re.M)
    return [line for line in lines if not ELSEWHERE.search(line)]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shell("entronet init && entronet run", folder)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    frame = human_example()
    (2**frame * 100).round().astype(int).to_csv(folder / "counts.tsv", sep="\t")
    sheet = pd.DataFrame({"hours": range(len(frame.columns)), "knockout": ""}, frame.columns)
    sheet["dish"], sheet["hours"] = divmod(sheet.hours, 10)
    sheet.loc[sheet.dish == 0, "knockout"] = frame.index[0]
    sheet.to_csv(folder / "samples.tsv", sep="\t")
    (folder / "kinases.txt").write_text("\n".join(frame.index[-3:]))
    return folder


def shell(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-exc", script], cwd=folder, env=os.environ | {"PATH": path}, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize(
    "page",
    [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if commands(page)],
    ids=lambda page: page.name,
)
def test_a_pages_commands_run(page, project):
    shell("\n".join(commands(page)), project)
