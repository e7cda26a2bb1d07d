"""Measures, statistics, names and orientation, in forms other than those of cases/."""

import gzip
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest

import entronet
from entronet import InputError
from entronet.prepare import prepare

RNG = np.random.default_rng(0)
ROWS = 120  # enough for the reader of large tables
GENES = [f"QRX{at + 1}" for at in range(ROWS)]
IDS = [f"ENSG999{at:08}" for at in range(ROWS)]
MEANS = np.exp(RNG.normal(5, 1, (ROWS, 1)) + RNG.normal(0, 0.5, (ROWS, 12)))
COUNTS = pd.DataFrame(RNG.poisson(MEANS), GENES, [f"lib{at + 1:02}" for at in range(12)])
COUNTS = COUNTS.rename_axis("gene")
TPM, LOGS = (COUNTS / 7.31).round(3), np.log2(COUNTS + 1).round(3)
SHARES = pd.DataFrame(RNG.random(COUNTS.shape).round(4), COUNTS.index, COUNTS.columns)
NOISE = RNG.normal(size=ROWS).round(3)
SHEET = pd.DataFrame({"sample": COUNTS.columns, "group": ["a", "b"] * 6})


def check(dataset, values=COUNTS):
    np.testing.assert_array_equal(dataset.values, values)
    assert [some[0] for some in dataset.symbols or zip(dataset.features)] == GENES


def beside(*named):
    return pd.concat([frame.rename(columns=form.format) for frame, form in named], axis=1)


@pytest.mark.parametrize(
    ("counts", "other"),
    [
        ("count.{}", "FPKM.{}"),
        ("{} (counts)", "{} (TPM)"),
        ("{}", "{}_FPKM"),
        ("{}.raw", "{}.norm"),
        ("{}_raw_counts", "{}_normalized_counts"),
        ("{} - Total gene reads", "{} - RPKM"),
    ],
)
def test_one_measure_is_taken_by_its_name(saved, counts, other):
    path = saved(beside((TPM, other), (COUNTS, counts)).to_csv())
    dataset = entronet.read(path)
    check(dataset)
    assert (dataset.samples, dataset.warnings) == (list(COUNTS), [])
    check(entronet.read(path, measure=other.format("").strip(" ._-()")), TPM)
    assert len(entronet.read(path, measure="all").samples) == 24
    with pytest.raises(InputError, match="no measure 'cpm', only"):
        entronet.read(path, measure="cpm")


@pytest.mark.parametrize(("first", "second"), [(COUNTS, TPM), (LOGS, SHARES)])
def test_one_measure_is_taken_by_its_values_with_a_warning(saved, first, second):
    dataset = entronet.read(saved(beside((first, "{}_a"), (second, "{}_b")).to_csv()))
    check(dataset, first)
    assert "--measure all" in dataset.warnings[0]


@pytest.mark.parametrize(
    "names",
    [
        [f"P{at}_{kind}" for at in range(6) for kind in ("norm", "tum")],
        [f"P{at}_{kind}_count" for at in range(6) for kind in ("norm", "tum")],
        [f"CD44_{level}_{at}" for at in range(6) for level in ("hi", "lo")],
        [f"A549_{virus}{at}" for at in range(6) for virus in ("", "CoV_")],
        [f"AVG_Signal-{at}" for at in range(12)],
        list("ABCDEFGHIJKP"),
        [*(f"s{at}" for at in range(11)), "pool"],
    ],
)
def test_samples_that_sound_like_measures_stay(saved, names):
    dataset = entronet.read(saved(COUNTS.set_axis(names, axis=1).to_csv()))
    assert dataset.samples == names


@pytest.mark.parametrize(
    "more",
    [
        {"logFC": NOISE, "t": NOISE, "B": NOISE},
        {"mean_ctl": LOGS.lib01, "mean_trt": LOGS.lib02},
        {"Gene start (bp)": np.arange(ROWS) * 999, "chromosome": [*range(ROWS - 1), "X"]},
        {"cluster": np.arange(ROWS) % 4},
        {"Score(d)": NOISE},
    ],
)
def test_statistics_and_positions_are_no_samples(saved, more):
    check(entronet.read(saved(LOGS.assign(**more).to_csv())), LOGS)


def test_headers_of_several_lines(saved, tmp_path):
    both = pd.concat({"tpm": TPM, "count": COUNTS}, axis=1)
    by_sample = both.swaplevel(axis=1).sort_index(axis=1)
    for frame in (both, by_sample):
        frame.to_excel(tmp_path / "merged.xlsx")
        for path in (saved(frame.to_csv()), tmp_path / "merged.xlsx"):
            check(dataset := entronet.read(path))
            assert dataset.samples == list(COUNTS)
    grouped = COUNTS.set_axis(pd.MultiIndex.from_frame(SHEET[["group", "sample"]]), axis=1)
    check(dataset := entronet.read(saved(grouped.to_csv())))
    assert dataset.characteristics == {"group": list(SHEET.group)}


NAMED = {
    "a symbol column": COUNTS.set_axis(IDS).rename_axis("id").assign(hgnc_symbol=GENES),
    "R's row numbers": COUNTS.reset_index().set_axis(range(1, ROWS + 1)),
    "a filtered index": COUNTS.reset_index().set_axis(np.arange(ROWS) * 3),
    "two indices": COUNTS.reset_index().reset_index(),
    "a biotype first": COUNTS.reset_index().set_axis(["coding"] * ROWS).rename_axis("type"),
    "positions first": COUNTS.reset_index().set_axis(["chr1"] * ROWS).rename_axis("#chr"),
    **{
        form: COUNTS.set_axis([form.format(id=i, gene=g) for i, g in zip(IDS, GENES, strict=True)])
        for form in ("{id}_{gene}", "{gene} ({id})", "{gene}|88000", "{id}.3|{gene}")
    },
}


@pytest.mark.parametrize("form", NAMED)
def test_the_files_own_symbols_are_used(saved, form):
    check(entronet.read(saved(NAMED[form].to_csv())))


def test_options_keep_or_choose_the_rows_names(saved):
    path = saved(NAMED["a symbol column"].to_csv())
    for options in ({"organism": "none"}, {"annotation": "none"}):
        assert prepare(entronet.read(path, **options), "none").features == IDS
    assert entronet.read(path, gene_column="HGNC symbol").features == GENES
    with pytest.raises(InputError, match=r"no column 'name'. Names are in 'id', 'hgnc_symbol'"):
        entronet.read(path, gene_column="name")


@pytest.mark.parametrize("has_names", [True, False])
def test_samples_in_rows_are_recognised_and_bring_their_groups(saved, has_names):
    path = saved(LOGS.T.assign(Group=list(SHEET.group)).to_csv(index=has_names))
    with pytest.raises(InputError, match="looks transposed"):
        entronet.read(path)
    check(dataset := entronet.read(path, transpose=True), LOGS)
    assert dataset.characteristics == {"group": list(SHEET.group)}


def test_parquet_and_a_workbooks_sheets(tmp_path):
    for frame in (TPM.rename_axis(None), TPM.reset_index()):
        frame.to_parquet(tmp_path / "table")
        check(entronet.read(tmp_path / "table"), TPM)
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        COUNTS.to_excel(book, sheet_name="counts")
        TPM.to_excel(book, sheet_name="TPM")
    check(entronet.read(path, worksheet="tpm"), TPM)
    with pytest.raises(InputError, match=r"'counts', 'TPM'.*--worksheet"):
        entronet.read(path)


def table(header=True, **columns):
    return pd.DataFrame(columns).to_csv(sep="\t", index=False, header=header)


FOLDERS = {
    "StringTie": lambda s: {
        f"{s}/{s}.tab": table(
            **{"Gene ID": IDS, "Gene Name": GENES, "Reference": [*range(ROWS - 1), "X"]},
            **{"Start": 1, "End": 9, "Coverage": 0.5, "FPKM": 0.1, "TPM": list(COUNTS[s])},
        ),
        f"{s}/{s}.gtf": "1\tStringTie",
    },
    "RSEM": lambda s: {
        f"{s}.genes.results": table(gene_id=GENES, expected_count=list(COUNTS[s]), TPM=0.5),
        f"{s}.isoforms.results": table(transcript_id=IDS, expected_count=1, TPM=0.5),
    },
    "STAR, forward": lambda s: {
        f"{s}/ReadsPerGene.out.tab": "N_unmapped\t1\t1\t1\n"
        + table(False, gene=GENES, both=list(COUNTS[s] + 1), forward=list(COUNTS[s]), reverse=1),
        f"{s}/SJ.out.tab": "1\t2\t3\n",
    },
    "two files each": lambda s: {
        f"{s}/{kind}.txt": table(False, gene=GENES, value=list(frame[s]))
        for kind, frame in (("fpkm", TPM), ("counts", COUNTS))
    },
    "with a merged table": lambda s: {
        f"{s}.txt": table(False, gene=GENES, value=list(COUNTS[s])),
        "merged.txt": COUNTS.to_csv(sep="\t"),
    },
}


def write(folder, files_of):
    for sample in COUNTS:
        for name, text in files_of(sample).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)


@pytest.mark.parametrize("kind", FOLDERS)
def test_a_quantifiers_folder_and_its_zip(tmp_path, kind):
    write(tmp_path / "out", FOLDERS[kind])
    for source in (tmp_path / "out", shutil.make_archive(tmp_path / "out", "zip", tmp_path, "out")):
        check(dataset := entronet.read(source))
        assert dataset.samples == list(COUNTS)


@pytest.mark.parametrize(
    "damage", ["", "QRX1\t1\nQRX2\t2\nQRX3\t3\nQRX4\tx\n", "<html>\n\n</html>"]
)
def test_a_damaged_sample_is_never_passed_over(tmp_path, damage):
    write(tmp_path, FOLDERS["with a merged table"])
    (tmp_path / "lib03.txt").write_text(damage)
    with pytest.raises(InputError, match=r"lib03.txt"):
        entronet.read(tmp_path)


@pytest.mark.parametrize(
    "form", ["{}_S1_L001", "/data/{}/quant.sf", "out.star.{}Aligned.out.bam", "Sample_{}"]
)
def test_a_sheet_fits_names_that_have_grown(saved, form):
    long_sheet = SHEET.assign(sample=SHEET["sample"].map(form.format))
    for matrix, sheet in ((COUNTS.rename(columns=form.format), SHEET), (COUNTS, long_sheet)):
        shuffled = saved(sheet.sample(frac=1, random_state=0).to_csv(index=False), "sheet")
        dataset = entronet.read(saved(matrix.to_csv()), sheet=shuffled)
        assert (dataset.characteristics, dataset.warnings) == ({"group": list(SHEET.group)}, [])


def test_a_sample_never_gets_anothers_characteristics(saved):
    matrix = saved("gene,CD4+ 1,CD4- 1,s1,s1_b,s10\nx,1,2,3,4,5\ny,1,2,3,4,5\n")
    dataset = entronet.read(matrix, sheet=saved("id,kind\nCD4+ 1,a\ns1,b\ns10,c\n", "sheet"))
    assert dataset.characteristics == {"kind": ["a", "", "b", "", "c"]}
    assert "lacks 2 of the 5 samples" in dataset.warnings[0]
    with pytest.raises(InputError, match="several rows for 's1', which differ in 'kind'"):
        entronet.read(matrix, sheet=saved("id,kind\ns1,a\ns1,b\ns10,c\n", "sheet"))
    with pytest.raises(InputError, match="names none"):
        entronet.read(matrix, sheet=saved("id,replicate\nu,1\nv,2\n", "sheet"))


@pytest.mark.parametrize(
    "text",
    [
        'n,HGNC symbol,Is TF?,Notes\n0,QRX1,Yes,"a;b\nc;d"\n1,QRX2,Yes,e;f;g\n2,QRX3,No,h;i\n',
        '"","x"\n"1","QRX1"\n"2","QRX2"\n',
    ],
)
def test_a_table_of_regulators(saved, text):
    dataset = entronet.read(saved(COUNTS.to_csv()), regulators=saved(text, "factors"))
    assert prepare(dataset, "none").regulators == ["QRX1", "QRX2"]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"\n<!DOCTYPE html>\n<html>a,b\n", "a web page"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "an R object.*write.csv"),
        (b"version https://git-lfs.github.com/spec/v1\noid 1\n", "git lfs pull"),
        (pickle.dumps([1]), "a Python object"),
        (b"@\0\0\0\4\0\0\0", "CEL"),
        (b"@read\nACGT\n+\nIIII\n", "sequences"),
        (b"%%MatrixMarket matrix\n1 1 1\n", "Give the folder"),
    ],
)
def test_a_file_of_another_kind_is_named(saved, content, kind):
    with pytest.raises(InputError, match=f"file.txt is.*{kind}"):
        entronet.read(saved(content))
