import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import entronet
from entronet import InputError
from entronet.core.dataset import Dataset
from entronet.genes.naming import name_genes
from entronet.prepare import prepare

SYMBOLS = ["TP53", "ESR1", "GAPDH", "ACTB", "SEPTIN2", "MYC"]
ENTREZ = ["7157", "2099", "2597", "60", "4735", "4609"]
ENSEMBL = [f"ENSG00000{n}.7" for n in ("141510", "091831", "111640", "075624", "168385", "136997")]
REFSEQ = ["NM_000546", "NM_000125", "NM_002046", "NM_001101", "NM_004404", "NM_002467"]
VALUES = np.random.default_rng(0).normal(8, 1, (6, 20))
QUICK = {"criteria": "relevance", "ranking": {"enabled": False}}


def prepared(names, **options):
    dataset = Dataset(VALUES[: len(names)], names, [f"s{at}" for at in range(20)])
    return prepare(name_genes(dataset, **options), "none")


@pytest.mark.parametrize("names", [ENTREZ, ENSEMBL, REFSEQ, [f"{n}_at" for n in ENTREZ]])
def test_identifiers_become_symbols_and_are_kept(names):
    dataset = prepared(names)
    assert (dataset.features, dataset.organism) == (SYMBOLS, "human")
    assert dataset.identifiers == dict(zip(SYMBOLS, names, strict=True))
    assert prepared(names, organism="none").features == names


def test_given_symbols_and_unknown_identifiers_stay():
    names = ["SEPT2", "T", "LOC4735", "ENSG99900000001.2", ENSEMBL[0]]
    assert prepared(names).features == [*names[:4], "TP53"]


def test_known_regulators_need_no_file_but_an_organism():
    frame = pd.DataFrame(VALUES, [*ENSEMBL[:5], "T"])
    genes = entronet.infer(frame, "known", **QUICK).genes
    assert set(genes.gene[genes.regulator]) == {"TP53", "ESR1", "T"}
    assert set(genes.identifier) == set(frame.index)
    with pytest.raises(InputError, match=r"known for human and mouse.*--organism"):
        entronet.infer(frame, "known", organism="none")


@pytest.mark.parametrize("date", ["1-Mar", "Mar-01", "2021-03-01", "01/03/2021", "44256"])
def test_dates_never_merge_two_genes(date):
    dataset = prepared(["TP53", date, "MYC", date, "ACTB"])
    assert dataset.features == ["TP53", date, "MYC", f"{date} (2)", "ACTB"]
    assert "dates" in dataset.warnings[0]


def test_a_date_is_known_again_by_its_identifier(saved):
    text = "id,symbol,a,b\nENSG00000186205,1-Mar,1,2\nENSG00000145416,1-Mar,3,4\n"
    assert entronet.read(saved(text)).symbols == [["MTARC1"], ["MARCHF1"]]


@given(st.lists(st.sampled_from([0, 1, 2]), min_size=4, max_size=9))
def test_transcripts_are_summed_to_genes(owners):
    genes = [f"G{owner}" for owner in owners]
    frame = pd.DataFrame(np.random.default_rng(owners).uniform(0, 900, (len(owners), 3)), genes)
    names = [f"ENSDART{at:011}" for at in range(len(owners))]
    summed = name_genes(Dataset(frame.to_numpy(), names, list("abc"), symbols=[[g] for g in genes]))
    np.testing.assert_allclose(summed.values, frame.groupby(level=0, sort=False).sum())


def test_transcripts_are_known_but_their_logarithms_are_not_summed():
    names = ["ENST00000269305.9", "ENST00000229239.10", "ENST00000445888.6"]
    counts = np.array([[100.0, 5], [7, 8], [20, np.nan]])
    summed = name_genes(Dataset(counts, names, ["a", "b"]))
    assert (summed.features, summed.values.tolist()) == (["TP53", "GAPDH"], [[120, 5], [7, 8]])
    assert name_genes(Dataset(np.log2(counts), names, ["a", "b"])).features == names


PLATFORMS = {
    "ENTREZ_GENE_ID": ENTREZ,
    "SPOT_ID": ENTREZ,  # Brainarray
    "GB_ACC": REFSEQ,
    "Composite Element": SYMBOLS,
    "Definition": [f"Homo sapiens a (b) protein ({symbol}), mRNA." for symbol in SYMBOLS],
    "gene_assignment": [
        f"NM_1 // {s} // a // 1p // {n} /// uc1 // OLD{n} // a // 1p // {n} /// OTT // RP11-1.1 "
        "// NULL // --- // ---"
        for s, n in zip(SYMBOLS, ENTREZ, strict=True)
    ],
    "Gene Assignment": [
        f"a // {names.replace(' ', ' /// b // ')}"
        for names in (*SYMBOLS[:4], "SEPTIN2 SEPT2", "AC012345.1 MYC LOC1")
    ],
    "GB_LIST": ["NM_000546,NM_001126112", *REFSEQ[1:]],
}


@pytest.mark.parametrize("heading", PLATFORMS)
def test_a_platform_gives_symbols_by_whatever_it_has(saved, heading):
    probes = [f"p{at}" for at in range(6)]
    platform = pd.DataFrame({"ID": probes, "RANGE_START": 5, heading: PLATFORMS[heading]})
    matrix = saved(pd.DataFrame(VALUES, probes).to_csv())
    dataset = entronet.read(matrix, saved(platform.to_csv(sep="\t", index=False), "platform"))
    assert dataset.symbols == [[symbol] for symbol in SYMBOLS]


@pytest.mark.parametrize(
    "annotation",
    [
        "t1\tg1\tA\nt2\tg1\tA\nt3\tg2\tB\n",
        "".join(
            f'1\tx\ttranscript\t1\t9\t.\t+\t.\tgene_id "{g}"; transcript_id "t{t}";\n'
            for t, g in enumerate("AAB", 1)
        ),
    ],
)
def test_a_gtf_or_a_bare_table_gives_the_transcripts_genes(saved, annotation):
    matrix = saved("transcript_id,a,b\nt1,1,2\nt2,30,40\nt3,5,6\n")
    dataset = entronet.read(matrix, saved(annotation, "annotation"))
    assert dataset.expression.T.to_dict("list") == {"A": [31, 42], "B": [5, 6]}


def test_a_real_table_of_ensembl_identifiers_has_most_known_factors(data):
    path = data / "geo" / "GSE60424_GEOSubmit_FC1to11_normalized_counts.txt.gz"
    dataset = entronet.read(path, regulators="known")
    named = {some[0] for some in dataset.symbols}
    assert len(named & set(dataset.regulators)) > 0.97 * len(dataset.regulators)
