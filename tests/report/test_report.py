"""The page, and the files that other tools open."""

import json
import re
import xml.etree.ElementTree as ET
from zipfile import ZipFile

import networkx as nx
import openpyxl
import pandas as pd
import pytest
from conftest import HOSTILE, command, rules_run, write_hostile
from scipy.stats import spearmanr

import entronet


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    arguments = write_hostile(folder)
    rules_run(*arguments, cwd=folder)
    return folder, arguments


@pytest.fixture
def result(run):
    return run[0] / "results/data"


def table(path):
    return pd.read_csv(path, sep="\t").replace("'=1+1", "=1+1")


@pytest.mark.parametrize("name", ["aracne", "zero_one"])
def test_networkx_reads_the_graphml_back_equal(result, name):
    graph = nx.read_graphml(result / f"{name}.graphml")
    edges = nx.from_pandas_edgelist(table(result / f"{name}.tsv"), edge_attr=True)
    assert set(HOSTILE) < set(graph) == set(edges)
    assert graph.adj == edges.adj
    genes = table(result / "genes.tsv").set_index("gene")
    for gene, node in graph.nodes.items():
        own = genes.loc[gene, ["module", "regulator"]].to_dict()
        assert node == own | {"name": gene, "degree": edges.degree[gene]}


def test_the_regulon_has_vipers_columns(result):
    regulon = table(result / "regulon.tsv")
    values = table(result / "expression.tsv.gz").set_index("gene")
    assert list(regulon) == ["regulator", "target", "mor", "likelihood"]
    assert set(regulon.regulator) == set(table(result / "genes.tsv").query("regulator").gene)
    for regulator, rows in regulon.groupby("regulator"):
        assert (len(rows), rows.likelihood.max()) == (50, 1)
        signs = [spearmanr(values.loc[regulator], values.loc[gene])[0] for gene in rows.target]
        assert list(rows.mor) == pytest.approx(signs, abs=1e-4)


def test_every_name_in_the_workbook_is_a_text_cell(result):
    book = openpyxl.load_workbook(result / "edges.xlsx")
    rows = list(book["aracne"].iter_rows(min_row=2, max_col=2))
    assert {(cell.data_type, cell.number_format) for row in rows for cell in row} == {("s", "@")}
    names = table(result / "aracne.tsv").iloc[:, :2].to_numpy().tolist()
    assert [[cell.value for cell in row] for row in rows] == names


def test_no_table_has_a_formula(result):
    for path in result.glob("*.tsv*"):
        cells = pd.read_csv(path, sep="\t", header=None, dtype=str).stack()
        has_names = path.stem not in ("drivers", "modules", "enrichment")
        assert cells.str.startswith("'=").any() or not has_names
        assert not cells.str.startswith("=").any()


def test_figures_keep_names_as_text(result):
    figures = result.glob("figures/components_*.svg")
    texts = {text for path in figures for text in ET.parse(path).getroot().itertext()}
    assert set(HOSTILE[1:]) < texts


def test_the_page_has_the_runs_numbers_and_cautions(result):
    page = " ".join((result / "report.html").read_text().split())
    record = json.loads((result / "provenance.json").read_text())
    assert "<img id=planted" not in page
    assert f"<b>{len(table(result / 'aracne.tsv'))} edges</b>" in page
    assert f"Of {13 * 117 + 13 * 12 // 2:,} pairs" in page
    read = entronet.read(result / "../../data.csv", sheet=result / "../../sheet.csv")
    found = entronet.infer(read, table(result / "genes.tsv").query("regulator").gene)
    assert record["warnings"] == found.warnings
    assert record["expected_false_edges"] == found.expected_false_edges
    assert found.warnings[0].partition(".")[0] in page
    assert re.search("cut into 8 bins of equal frequency.*smoothed plug-in", page)
    assert record["inputs"]["source"]["sha256"] in page


def test_snakemakes_own_report_has_the_captions(run):
    folder, arguments = run
    done = command("run", *arguments, "--", "--report", "snakemake.zip", cwd=folder)
    assert done.returncode == 0, done.stderr
    with ZipFile(folder / "snakemake.zip") as archive:
        assert "The degree distribution" in archive.read("snakemake/report.html").decode()
        assert any(name.endswith("degrees.svg") for name in archive.namelist())


def test_the_page_links_every_file_and_has_the_datasets_settings(result):
    page = (result / "report.html").read_text()
    linked = set(re.findall(r'href="([^#"/]+)/?"', page))
    assert linked == {path.name for path in result.glob("[!.]*")} - {"report.html", "evidence"}
    assert all(f"<th>{name}</th>" in page for name in ("select", "split_by", "covariates"))
