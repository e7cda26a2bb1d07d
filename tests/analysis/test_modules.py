from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from cohorts import dataset_of, with_blocks
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from entronet import InputError
from entronet.analysis.enrichment import enrichment, log_tail
from entronet.analysis.knowledge import GeneSets
from entronet.analysis.modules import modules
from entronet.analysis.rates import q_values
from entronet.genes import gene_sets


@pytest.mark.parametrize(
    ("sizes", "loose"), [((120, 60, 25, 10), 400), ((30, 20, 10), 0), ((300,), 100), ((12, 8), 20)]
)
@pytest.mark.parametrize("missing", [0, 0.1])
def test_planted_blocks_are_the_modules(sizes, loose, missing):
    planted, placed = np.arange(1, len(sizes) + 1).repeat(sizes), []
    for seed in range(1, 6):
        values, factors = with_blocks(seed, sizes, loose)
        values[::5] *= -1
        values[np.random.default_rng(0).random(values.shape) < missing] = np.nan
        found = modules(dataset_of(values), None)
        placed.append(np.mean(found.of_genes[: len(planted)] == planted))
        assert np.count_nonzero(found.of_genes[len(planted) :]) <= 0.05 * loose + 1
        along = np.diag(np.corrcoef(found.eigengenes[: len(sizes)], factors), len(sizes))
        assert along.min() > 0.9
        assert np.nanmax(found.membership[: len(planted) : 5]) < 0
    assert np.mean(placed) > 0.97


@pytest.mark.parametrize("shape", [(2, 8), (9, 8), (1500, 12), (1500, 60), (100, 700)])
def test_independent_genes_form_no_module(shape):
    found = modules(
        dataset_of(np.random.default_rng(0).normal(size=shape), {"a": [0, 1] * (shape[1] // 2)}),
        None,
    )
    assert not found.of_genes.any()
    assert found.table["module"] == found.enrichment["module"] == []


def test_the_order_of_the_rows_changes_no_module():
    dataset = dataset_of(with_blocks(2, (40, 40, 15), 200, 25)[0])
    turned = replace(dataset, values=dataset.values[::-1], features=dataset.features[::-1])
    assert (modules(dataset, None).of_genes == modules(turned, None).of_genes[::-1]).all()


def test_a_module_has_its_name_its_hubs_and_its_trait():
    values, factors = with_blocks(3, (40, 20), 200)
    values[45] = factors[1]
    traits = {"sex": np.where(factors[1] > 0, "f", "m"), "age": (50 - 9 * factors[0]).round(1)}
    sets = {"second": [f"g{at}" for at in range(42, 58)], "loose": ["G100", "G101", "G102"]}
    table = pd.DataFrame(modules(dataset_of(values, traits), GeneSets(sets)).table)
    assert table.name.tolist() == ["", "second"]
    assert table.hubs[1].startswith("G45, ")
    assert table.follows.tolist() == ["age", "sex"]
    assert (table["age: highest"][0], table["sex: highest"][1]) == ("low", "f")


def test_gene_ontology_names_a_module_of_a_known_organism():
    genes = gene_sets("human")["cholesterol biosynthetic process"][:25]
    dataset = dataset_of(with_blocks(4, (25,), 300)[0], organism="human")
    found = modules(replace(dataset, features=genes + dataset.features[25:]), None)
    assert set(genes) <= set(gene_sets("human")[found.table["name"][0]])


def test_gene_sets_of_other_names_are_refused():
    with pytest.raises(InputError, match=r"sets have 'x'.*matrix has 'G0'"):
        modules(dataset_of(with_blocks(0, (9,), 9)[0]), GeneSets({"a": ["x"]}))


def test_the_background_of_an_overlap_is_the_analysed_genes():
    module = np.repeat([1, 2, 0], [10, 10, 80])
    found = enrichment(list(map(str, range(100))), module, {"a": np.r_[:6, 50:54]}, 0.05)
    assert (found["module"], found["shared"], found["fold"]) == ([1], [6], [6.0])
    assert found["q"][0] == pytest.approx(2 * stats.hypergeom.sf(5, 100, 10, 10), 0.01)


@given(st.integers(1, 300), st.integers(1, 300), st.integers(600, 20_000), st.floats(0, 1))
def test_the_tail_is_the_hypergeometric_one(first, second, genes, place):
    shared = int(np.interp(place, [0, 1], [first * second // genes + 1, min(first, second)]))
    found = log_tail(*np.array([[shared], [first], [second]]), genes)[0]
    assert found == pytest.approx(stats.hypergeom.logsf(shared - 1, genes, first, second), abs=1e-6)


@given(st.lists(st.floats(1e-20, 1), min_size=1, max_size=30))
def test_q_values_are_benjamini_and_hochbergs(p_values):
    assert q_values(np.array(p_values)) == pytest.approx(
        stats.false_discovery_control(p_values), 0.006
    )
