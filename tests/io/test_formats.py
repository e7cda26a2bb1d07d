"""SOFT files, tables of counts, workbooks, sample sheets and limits."""

import gzip
import io
import tarfile

import numpy as np
import pandas as pd
import pytest

import entronet
from entronet import InputError
from entronet.io import unpack
from entronet.prepare import prepare
from entronet.prepare.samples import groups, select_samples

SHAPES = {
    "GSE994_series_matrix.txt.gz": (22215, 75),
    "GSE42872_series_matrix.txt.gz": (33297, 6),
    "GSE25302.soft": (39429, 3),
    "GDS507.soft.gz": (22645, 17),
    "GDS100.soft.txt.gz": (5764, 8),
    "GSE13949.soft.gz": (50, 48),
    "GSE17109_family.soft": (100, 100),
    "GSE2221_family.soft.gz": (500, 30),
    "GSE164073_raw_counts_GRCh38.p13_NCBI.tsv.gz": (39376, 18),
    "GSE60424_GEOSubmit_FC1to11_normalized_counts.txt.gz": (50045, 134),
    "GSE63310_RAW.tar": (27179, 11),
    "GSE66793_cmp1-3-geo-gene.tsv.gz": (13932, 6),
    "Sample_WGC088207-MA1-10_count.txt": (51826, 1),
}
WITHOUT_VALUES = {
    "GSE99709_series_matrix.txt.gz": "Stat3RNA-Seq-counts.csv.gz",
    "GSE164073_family.soft.gz": "GSE164073_Eye_count_matrix.csv.gz",
    "GPL17021.soft": "Give a series",
    "GPL96.txt.gz": "22,283 probes in 16 columns.*--annotation",
    "GPL97.annot.gz": "22,645 probes in 21 columns.*--annotation",
    "GPL4133.txt": "13 probes in 22 columns.*--annotation",
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_real_file_has_its_shape(data, name):
    assert entronet.read(data / "geo" / name).values.shape == SHAPES[name]


@pytest.mark.parametrize("name", WITHOUT_VALUES)
def test_a_real_file_without_values_says_what_to_do(data, name):
    with pytest.raises(InputError, match=WITHOUT_VALUES[name]):
        entronet.read(data / "geo" / name)


def sample(name, platform, table):
    return (
        f"^SAMPLE = {name}\n!Sample_platform_id = {platform}\n!Sample_data_row_count = 2\n"
        f"!Sample_characteristics_ch1 = Sex: {name[-1]}\n"
        f"!sample_table_begin\n{table}!sample_table_end\n"
    )


FAMILY = (
    "^SERIES = GSE1\n!Series_sample_id = GSM3\n^PLATFORM = GPL1\n!platform_table_begin\n"
    "ID\tCONTROL_TYPE\tGENE_SYMBOL\n1\tFALSE\tA\n2\tpos\t\n!platform_table_end\n"
    + sample("GSM1", "GPL1", "ID_REF\tRAW\tVALUE\n1\t9\t1.5\n2\t9\t\n")
    + sample("GSM2", "GPL2", "ID_REF\tVALUE\nx\t7\ny\t8\n")
    + sample("GSM3", "GPL1", "ID_REF\tVALUE\tCALL\n2\t4\tP\n1\t3\tA\n")
)


def test_a_family_is_read_one_platform_at_a_time(saved):
    with pytest.raises(InputError, match=r"GPL1 \(2 samples\), GPL2 \(1 sample\)"):
        entronet.read(saved(FAMILY))
    dataset = entronet.read(saved(FAMILY), platform="gpl1")
    np.testing.assert_array_equal(dataset.values, [[1.5, 3], [np.nan, 4]])
    assert (dataset.symbols, dataset.characteristics) == (
        [["A"], ["--Control"]],
        {"sex": ["1", "3"]},
    )


OLD_GDS = (
    "^dataset = GDS1\n!dataset_maximum_probes = 2\n^subset = GDS1_1\n!subset_description = dark\n"
    "!subset_sample_id = GSM2\n!subset_type = light\n^dataset = GDS1\n"
    "ID_REF\tIDENTIFIER\tGSM1\tGSM2\n1\tthrA\t0.5\tnull\n2\tthrB\t1\t2\n"
)


def test_an_old_dataset_has_no_markers(saved):
    dataset = entronet.read(saved(OLD_GDS.replace("\n", "\r\n")))
    np.testing.assert_array_equal(dataset.values, [[0.5, np.nan], [1, 2]])
    assert (dataset.symbols, dataset.characteristics["light"]) == (
        [["thrA"], ["thrB"]],
        ["", "dark"],
    )


@pytest.mark.parametrize("text", [FAMILY, OLD_GDS])
def test_a_soft_file_cut_at_any_line_end_is_refused(saved, text):
    lines = text.splitlines(keepends=True)
    for kept in range(1, len(lines)):
        with pytest.raises(InputError):
            entronet.read(saved("".join(lines[:kept])), platform="GPL1")


COUNTS = pd.DataFrame([[5, 0], [7, 12]], ["007", "NA"], ["a", "b"], float)


@pytest.mark.parametrize(
    "text",
    [
        '# Program:featureCounts v2; Command:"featureCounts" "-a"\n'
        "Geneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb\n007\t1;1\t5;9\t7;12\t+;+\t7\t5\t0\nNA\t2\t3\t8\t-\t6\t7\t12\n",
        "id,log2FoldChange,pval,a,b,name\n007,Inf,0.1,5,0,x\nNA,-1,NA,7,12,y\n",
        "gene\ta\tb\n007\t5\t0\nNA\t7\t12\n__no_feature\t9\t9\n",
        '"","gene","a","b"\n"1","007",5,0\n"2","NA",7,12\n',
    ],
)
def test_only_samples_and_genes_are_read(saved, text):
    pd.testing.assert_frame_equal(entronet.read(saved(text)).expression, COUNTS)


def test_a_workbook_compressed_or_not(saved):
    book = io.BytesIO()
    COUNTS.rename_axis("gene").to_excel(book, startrow=2, startcol=1)
    for content in (book.getvalue(), gzip.compress(book.getvalue())):
        pd.testing.assert_frame_equal(entronet.read(saved(content)).expression, COUNTS)


def test_a_folder_or_tar_of_samples(tmp_path):
    (tmp_path / "counts").mkdir()
    (tmp_path / "counts/a.txt").write_text("007\t5\nNA\t7\n__ambiguous\t3\n")
    (tmp_path / "counts/b.txt.gz").write_bytes(
        gzip.compress(b"ID\tLength\tCount\nNA\t9\t12\n007\t9\t0\n")
    )
    (tmp_path / "counts/README").write_text("Counts")
    with tarfile.open(tmp_path / "counts.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "counts", "../counts")
    for source in ("counts", "counts.tar.gz"):
        pd.testing.assert_frame_equal(entronet.read(tmp_path / source).expression, COUNTS)


def test_a_transposed_matrix_is_named_and_turned(saved):
    path = saved("sample,TP53,FDR\nGSM1,1,2\nGSM2,3,4\n")
    with pytest.raises(InputError, match=r"looks transposed.*--transpose"):
        entronet.read(path)
    assert entronet.read(path, transpose=True).expression.loc["FDR"].to_dict() == {
        "GSM1": 2,
        "GSM2": 4,
    }
    assert entronet.read(path, transpose=False).features == ["GSM1", "GSM2"]


MATRIX = "gene,a,b,c,d\nx,1,2,3,4\ny,5,6,7,8\n"
SHEET = 'name,Sex,tissue\nb,F,liver\na,M,"lung, left"\nc,f,\nd,M,liver\nz,M,liver\n'


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        "\ufeffMy samples\r\n\r\n" + SHEET.replace("\n", ",\r\n"),
        "Who,What,\n" + SHEET,
        "Sex;tissue\nB; F ;liver\nA;M;lung, left\nC;f;\nD;M;liver\n",
        "Sex\tname\ttissue\nF\tb\tliver\nM\ta\tlung, left\nf\tc\nM\td\tliver\n",
    ],
)
def test_each_form_of_a_sheet_reads_alike(saved, text):
    dataset = entronet.read(saved(MATRIX), sheet=saved(text, "sheet"))
    assert dataset.characteristics == {
        "sex": list("MFfM"),
        "tissue": ["lung, left", "liver", "", "liver"],
    }


def test_samples_are_selected_and_grouped(saved):
    dataset = entronet.read(saved(MATRIX), sheet=saved(SHEET, "sheet"))
    cases = {("SEX=f",): "bc", ("tissue=lung, left",): "a", ("tissue=l*", "sample!=a,d"): "b"}
    for conditions, kept in cases.items():
        assert select_samples(dataset, conditions).samples == list(kept)
    for split_by, found in {
        "sex": {"f": [1, 2], "m": [0, 3]},
        "tissue=*ver,lu*": {"ver": [1, 3], "lu": [0]},
    }.items():
        assert {name: list(at) for name, at in groups(dataset, split_by).items()} == found
    for condition, message in {
        "age=3": "no 'age', only 'sample', 'sex'",
        "sex=x": "They have 'M'",
    }.items():
        with pytest.raises(InputError, match=message):
            select_samples(dataset, [condition])
    with pytest.raises(InputError, match="fits several groups"):
        groups(dataset, "tissue=l*,*r")


def test_gene_filters_spare_the_regulators():
    values = np.random.default_rng(0).normal(size=(5, 40)) * [[0.1], [9], [3], [1], [5]]
    frame = pd.DataFrame(values, list("ABCDE"))
    found = entronet.infer(frame, "A", genes=["c", "d", "e"], most_variable=2, criteria="relevance")
    assert list(found.expression.index) == ["A", "C", "E"]
    assert [(step["rows_before"], step["rows"]) for step in found.steps[-2:]] == [(5, 4), (4, 3)]


def test_controls_are_counted(saved):
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(4, 8)), ["1", "2", "3", "AFFX-x"])
    platform = "ID\tcategory\tGB_LIST\n1\tmain\tA1\n2\tmain\tA2\n3\tcontrol->affx\tA3\n"
    prepared = prepare(entronet.read(saved(frame.to_csv()), saved(platform, "platform")), "none")
    assert prepared.features == ["A1", "A2"]
    assert "0 with several and 2 controls" in prepared.steps[-1]["action"]


def test_limits(saved, monkeypatch):
    for text, message in {
        "a\t1\t2\n" * 2_000_001: "2,000,000 rows",
        ("a" + "\t1" * 70_001 + "\n") * 2: "70,002 columns",
    }.items():
        with pytest.raises(InputError, match=message):
            entronet.read(saved(text))
    monkeypatch.setattr(unpack, "UNCHECKED", 10)
    assert entronet.read(saved(MATRIX)).values.shape == (2, 4)
    monkeypatch.setattr(unpack, "MOST_BYTES", 20)
    with pytest.raises(InputError, match="unpacks to over"):
        entronet.read(saved(gzip.compress(MATRIX.encode())))
