import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from entronet.core.dataset import Dataset
from entronet.genes import (
    current_symbols,
    gene_sets,
    match_names,
    organism_of,
    transcription_factors,
)

# Entrez, Ensembl, RefSeq, an Ensembl transcript, and a symbol of some years ago
HUMAN = {
    "TP53": ["7157", "ENSG00000141510.18", "NM_000546.6", "ENST00000269305.4", "tp53"],
    "TBXT": ["6862", "ENSG00000164458", "NM_003181", "ENST00000296946", "T"],
    "SEPTIN2": ["4735", "ensg00000168385", "NM_004404", "LOC4735", "SEPT2"],
    "GAPDH": ["2597_at", "ENSG00000111640_at", "NM_002046", "HGNC:4141", "GAPD"],
    "CD99": ["4267", "ENSG00000002586.20_PAR_Y", "NM_002414", "ENSG00000002586.13_3", "MIC2"],
}
MOUSE = {
    "Trp53": ["22059", "ENSMUSG00000059552.13", "NM_011640", "ENSMUST00000108658", "TRP53"],
    "Marchf1": ["72925", "ENSMUSG00000036469", "MGI:1920175", "March1"],
}


def rows(names, **more):
    return Dataset(np.zeros((len(names), 1)), list(names), ["a"], **more)


@pytest.mark.parametrize(("organism", "genes"), [("human", HUMAN), ("mouse", MOUSE)])
def test_identifiers_and_old_symbols_give_the_current_symbol(organism, genes):
    for symbol, names in genes.items():
        assert current_symbols(names, organism) == [symbol] * len(names)
    others = ["", "7.297", "1.5", "QRX1", "ENSG99900000001", "ENSRNOG00000010756", "1007_s_at"]
    assert current_symbols(others, organism) == [""] * len(others)


def test_factors_bind_dna():
    human, mouse = transcription_factors("human"), transcription_factors("mouse")
    assert {"MAFG", "NFE2L2", "ESR1", "GATA3", "SPIB", "SPI1", "TBX21", "EOMES"} <= set(human)
    assert not {"EP300", "CREBBP", "MED1", "HDAC1", "CTNNB1", "ENO1", "ACTB"} & set(human)
    assert {"Trp53", "Pou5f1", "Spi1", "Foxp3"} <= set(mouse)
    assert 1300 < len(human) < 1700
    assert 1000 < len(mouse) < 1700
    assert current_symbols(human, "human") == human == sorted(set(human))


def test_a_process_has_the_genes_of_its_parts():
    sets = gene_sets("human")
    assert {"HMGCR", "DHCR7"} <= set(sets["cholesterol biosynthetic process"])
    assert set(sets["cholesterol biosynthetic process"]) < set(sets["sterol metabolic process"])
    assert all(genes == sorted(set(genes)) for genes in sets.values())
    assert "Hmgcr" in gene_sets("mouse")["cholesterol biosynthetic process"]


def test_the_organism_is_told_from_metadata_or_names():
    for organism, genes in [("human", HUMAN), ("mouse", MOUSE)]:
        assert organism_of(rows(genes)) == organism
        assert organism_of(rows([names[1] for names in genes.values()])) == organism
    assert organism_of(rows(["7157", "6862", "4735", "2597", "4267", "2099", "60"])) == "human"
    assert organism_of(rows(["a"], about={"organism": "Mus musculus"})) == "mouse"
    assert organism_of(rows(MOUSE, about={"organism": "Rattus norvegicus"})) is None
    assert organism_of(rows(["YAL001C", "GAL4", "CDC28", "SUC2"])) is None


@given(st.integers(0, 60_000), st.integers(30, 3000), st.sampled_from([1, 0.5]))
def test_numbered_rows_are_no_entrez_identifiers(first, count, share):
    kept = np.random.default_rng(first).random(count * 2) < share
    assert organism_of(rows([str(first + at) for at in np.flatnonzero(kept)])) is None


def test_a_list_matches_by_any_name():
    dataset = rows(
        ["TP53", "T", "SEPTIN2", "Abc", "ABC", "ENSG99900000001.2", "2597"],
        organism="human",
        identifiers={"TP53": "201746_at"},
    )
    right = {
        "201746_AT": "TP53",
        "7157": "TP53",
        "TBXT": "T",
        "ENSG00000164458.9": "T",
        "Sept2": "SEPTIN2",
        "Abc": "Abc",
        "ENSG99900000001": "ENSG99900000001.2",
    }
    assert match_names([*right, "abc", "GAPDH", ""], dataset) == right
    assert match_names(["TBXT", "t"], rows(["T"])) == {"t": "T"}
