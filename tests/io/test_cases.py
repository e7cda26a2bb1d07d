"""Invented files in the forms that people bring. cases/CASES.tsv has each one's right result."""

import csv
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import entronet
from entronet import InputError
from entronet.io.fetch import download
from entronet.prepare import prepare

FOLDER = Path(__file__).parent / "cases"
with (FOLDER / "CASES.tsv").open() as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))
COUNTS = pd.read_csv(FOLDER / "plain_counts.tsv", sep="\t", index_col=0).to_numpy()
GROUPS = ["ctl", "trt"] * 8
WORDS = {
    "minus_inf.tsv": "of -Inf for the lowest",
    "star_reverse": "STAR's column 4",
    "star_gdc": "'unstranded'",
    "served_platform_no_rows": "no table of the platform's genes",
    "served_platform_no_table": "no table of the platform's genes",
    "array_numbered_series_matrix.txt": "67% of the rows are lost.*no symbols",
    "array_illumina_series_matrix.txt": "4 controls",
}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def served(tmp_path, monkeypatch):
    """Read GSE1 from a folder that is served as GEO."""
    monkeypatch.setattr(download, "BRIEF", (0,))

    def read(folder):
        if (folder / "cache").is_dir():
            shutil.copytree(folder / "cache", tmp_path / "cache")
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            url = f"http://127.0.0.1:{server.server_port}"
            geo = {"files_url": f"{url}/geo", "web_url": f"{url}/web", "cache": tmp_path / "cache"}
            try:
                return entronet.read("GSE1", geo=geo)
            finally:
                server.shutdown()

    return read


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['file']} {case['options'][:40]}")
def test_a_case_has_its_right_result(case, served):
    name, path = case["file"], FOLDER / case["file"]
    option, _, value = case["options"].removeprefix("--").partition(" ")
    options = {option: FOLDER / value if value else True} if option else {}
    if name == "sage_family.soft":
        with pytest.raises(InputError, match="SAGE"):
            entronet.read(path)
        return
    if name.startswith("rows_are") and option != "transpose":
        with pytest.raises(InputError, match="--transpose"):
            entronet.read(path, **options)
        options["transpose"] = True
    dataset = served(path) if name.startswith("served") else entronet.read(path, **options)
    prepared = prepare(dataset, "auto")
    said = " ".join([step["action"] for step in prepared.steps] + prepared.warnings)

    genes = 20 if name == "array_numbered_series_matrix.txt" else int(case["genes"])
    assert prepared.values.shape == (genes, int(case["samples"]))
    assert len(set(prepared.samples)) == len(prepared.samples)
    if case["first_genes"]:
        assert prepared.features[:3] == case["first_genes"].split(", ")
    assert f"Took the values for {case['kind']}," in said
    assert re.search(WORDS.get(name, ""), said)
    if option == "regulators":
        assert len(prepared.regulators) == 6
    if option == "sheet" or name == "header_gct_1_3.gct":
        assert prepared.characteristics["group"] == GROUPS
    if case["kind"] == "counts" and not name.startswith("scale"):
        shortfall = 0.05 if name == "star_reverse" else 0  # the other strand's reads
        np.testing.assert_allclose(dataset.values, COUNTS, shortfall, 30 * shortfall)
