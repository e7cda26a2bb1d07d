import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from cohorts import regulated

import entronet
from entronet.cli.why import explain_result

TABLES = "genes samples drivers modules enrichment regulon regulators changed_modules rewired"


@pytest.fixture(scope="module")
def result():
    dataset = regulated(0, regulators=6)
    known = pd.DataFrame({"tf": "X", "target": [f"G{at}" for at in range(6, 12)], "mor": -1})
    sets = {"first": [f"G{at}" for at in range(6, 26)]}
    return entronet.infer(
        dataset, contrast="group=a,b", regulons=known, gene_sets=sets, criteria="aracne", threads=1
    )


def test_it_prints_its_answer_in_a_few_lines(result):
    lines = repr(result).splitlines()
    assert len(lines) <= 16
    assert "a (40 samples) against b (40 samples)" in lines[1]
    assert lines[3].startswith(f"  {result.regulators.regulator[0]}: higher in a")


def test_the_graph_has_the_edges_and_the_genes_columns(result):
    graph, best = result.graph(), result.networks["aracne"].iloc[0]
    assert graph.number_of_edges() == len(result.networks["aracne"])
    assert graph.edges[best.source, best.target]["mi"] == best.mi
    assert graph.nodes[best.source]["module"] == result.genes.set_index("gene").module[best.source]
    with pytest.raises(entronet.InputError, match="only 'aracne', 'ranking'"):
        result.graph("zero_one")


def test_it_draws_its_figures(result):
    widths = [bar.get_width() for bar in result.plot().axes[0].patches]
    assert widths == pytest.approx(result.regulators.score)
    assert (result.plot("modules").axes[0].images[0].get_array().shape) == result.eigengenes.shape
    assert result.plot(by="group").axes[0].get_title("left") == "group"


def test_the_saved_folder_is_a_result_with_the_same_tables(result, tmp_path):
    folder = result.save(tmp_path / "my result")
    (folder / "notes.txt").write_text("mine")
    result.save(folder)
    for name in TABLES.split():
        table, read = getattr(result, name), pd.read_csv(folder / f"{name}.tsv", sep="\t")
        expected = table.replace("", np.nan).dropna(axis=1, how="all")
        assert list(read) == list(table)
        pd.testing.assert_frame_equal(read[list(expected)], expected, check_dtype=False)
    for name, table in (
        ("activity.tsv.gz", result.activity),
        ("eigengenes.tsv", result.eigengenes),
    ):
        read = pd.read_csv(folder / name, sep="\t", index_col=0)
        pd.testing.assert_frame_equal(read, table, check_dtype=False)
    assert json.loads((folder / "provenance.json").read_text())["genes"] == len(result.genes)
    text = re.sub("<[^>]*>", "", (folder / "report.html").read_text())
    assert ", ".join(result.regulators.targets[0].split(", ")[:4]) in text
    assert str(result.why("G0", "G7")) == explain_result(folder, "G0", "G7")
    with pytest.raises(entronet.InputError, match="not a result"):
        result.save(tmp_path)


def test_without_regulators_a_contrast_says_how_to_get_them():
    dataset = replace(regulated(0, regulators=6, targets=3), regulators=None)
    found = entronet.infer(dataset, contrast="group=a", criteria="aracne", enabled=False)
    assert found.activity is None
    assert found.regulators.empty
    assert "--regulators" in found.warnings[-1]


def test_a_contrast_holds_across_joined_cohorts_that_lack_genes(tmp_path):
    whole = regulated(1, 160, 6)
    first, second = (whole.of_samples(np.arange(80) + start, "") for start in (0, 80))
    second = replace(second, values=2 * second.values + 5).keeping(np.r_[:20, 40:300], "")
    found = entronet.infer([first, second], contrast="group=a,b", criteria="aracne", enabled=False)
    assert set(found.regulators.regulator[:3]) == {"G0", "G1", "G2"}
    assert found.activity.notna().all(axis=None)
    assert (found.save(tmp_path) / "cohorts.tsv").exists()


def test_a_frame_takes_its_groups_from_a_sheet():
    frame = regulated(0, regulators=6, targets=5).expression
    sheet = pd.DataFrame({"Treated": [1, 0] * 39 + [None, 0]}, frame.columns)[::-1]
    found = entronet.infer(
        frame, ["G0", "G5"], sheet=sheet, contrast="treated=1,0", criteria="aracne", enabled=False
    )
    assert "treated 1 (39 samples) against treated 0 (40 samples)" in repr(found)
    assert found.regulators.score[0] > 0
