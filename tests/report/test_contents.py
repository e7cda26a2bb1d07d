"""What the page claims and holds, checked without a browser."""

import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from entronet.analysis.samples import samples
from entronet.core.dataset import Dataset
from entronet.core.files import PACKAGE
from entronet.prepare import prepare
from entronet.report.answers import draw_samples
from entronet.report.evidence import draw_distributions
from entronet.report.explorer import best_at_each_gene, other_names
from entronet.report.findings import hubs
from entronet.report.index import refresh_index, write_index
from entronet.report.preparation import PHRASES, preparation


def pairs_of(ends, genes):
    source, target = np.array(ends, np.int32).reshape(-1, 2).T
    return SimpleNamespace(source=source, target=target, genes=[""] * genes)


@given(st.permutations([(a, b) for a in range(8) for b in range(a)]), st.integers(8, 30))
def test_each_gene_keeps_its_best_pairs_without_a_gap(ends, room):
    held, whole = best_at_each_gene(pairs_of(ends, 9), room)
    assert len(held) == min(room, len(ends))
    for gene in range(9):
        is_held = [at in held for at, pair in enumerate(ends) if gene in pair]
        assert whole[gene] == [*is_held, False].index(False) >= min(1, len(is_held))


def test_hubs_are_claimed_only_beyond_chance():
    assert not hubs(pairs_of([(a, b) for a in range(40) for b in range(a)], 1000))
    for seed in range(20):
        scattered = np.random.default_rng(seed).integers(0, 1000, (2000, 2)).tolist()
        assert not hubs(pairs_of(scattered, 1000))
    assert list(hubs(pairs_of(scattered + [(7, b) for b in range(100, 130)], 1000))) == [7]


@pytest.fixture(scope="module")
def prepared():
    values = np.random.default_rng(0).normal(8, 1, (5, 20)).astype(np.float32)
    values[4] = 1
    symbols = [["CDC2"], ["HBA1", "HBA2"], ["TP53"], ["TP53", "XIST"], ["ALB"]]
    names = [f"p{at}" for at in range(5)], [f"s{at}" for at in range(20)]
    return prepare(Dataset(values, *names, symbols=symbols, organism="human"), "none")


def test_an_absent_gene_has_its_reason_or_its_other_name(prepared):
    names = other_names(prepared)
    reasons = {gene: step for step, genes in names["dropped"] for gene in genes}
    assert reasons.keys() == {"HBA1", "HBA2", "XIST", "ALB"}
    assert "several genes" in reasons["HBA2"]
    assert "constant" in reasons["ALB"]
    assert {("CDK1", "CDC2"), ("p2", "TP53")} <= set(names["aliases"])


def test_the_methods_put_the_steps_in_their_own_words(prepared):
    assert preparation(prepared) == [
        "constant rows were removed",
        "rows that did not stand for exactly one gene were removed",
    ]
    noted = prepared.after("Found 20 samples in the sample sheet. It has 1 with no values: s20.")
    assert preparation(noted) == preparation(prepared)
    emptied = prepared.of_samples(np.arange(19), "Dropped 1 sample with no values: 's19'.")
    assert preparation(emptied)[-1] == "empty samples were removed"
    files = [*PACKAGE.glob("prepare/**/*.py"), *PACKAGE.glob("genes/*.py")]
    code = "".join(path.read_text() for path in files)
    assert [words for words in PHRASES if words not in code] == []


def test_cells_that_were_read_as_a_sparse_matrix_are_drawn_as_prepared(prepared):
    read = replace(prepared, values=csr_array(prepared.values))
    assert [a.get_title("left") for a in draw_distributions(read, prepared).axes] == ["As prepared"]


def test_a_legend_has_whole_names_and_outliers_are_ringed():
    kinds = [f"resting T cells of the blood, CD{n}+" for n in (4, 8)]
    values = np.random.default_rng(0).normal(size=(30, 20)).astype(np.float32)
    dataset = Dataset(values, [f"g{at}" for at in range(30)], [f"s{at}" for at in range(20)])
    found = samples(replace(dataset, characteristics={"kind": kinds * 10}, outliers=["s3"]), [])
    figure = draw_samples(found, "kind")
    assert [text.get_text() for text in figure.legends[0].texts] == kinds
    assert figure.legends[0].get_window_extent().x1 <= figure.bbox.x1
    assert figure.axes[0].lines[0].get_xydata().tolist() == [found.scores[:2, 3].tolist()]


def test_the_index_warns_of_sizes_and_follows_a_renamed_folder(tmp_path):
    settings = {"report": {"title": ""}, "entropy": {"estimator": "ml"}, "network": {"fdr": 0.05}}
    record = {"settings": settings, "dataset": {}, "genes": 9, "edges": {}, "warnings": []}
    small, large = (record | {"samples": count} for count in (18, 34))
    write_index(tmp_path, {"a": small, "b": large})
    assert "follow the numbers of samples" in (tmp_path / "index.html").read_text()
    refresh_index(tmp_path, {"a": small, "new name": small})
    page = (tmp_path / "index.html").read_text()
    assert re.findall('href="(.*)/report', page) == ["a", "new%20name"]
    assert "follow the numbers of samples" not in page
