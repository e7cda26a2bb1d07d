import gzip
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import entronet
from entronet import InputError
from entronet.io.readers.lists import read_names
from entronet.io.tables import write_matrix

CLEAN = "gene\ta\tb\tc\nNA\t1.5\t2\t-3e2\n007\t4.25\tNA\t6\nTP53\t7\t8\t9.125\n"
EXPECTED = pd.DataFrame(
    [[1.5, 2, -300], [4.25, np.nan, 6], [7, 8, 9.125]], ["NA", "007", "TP53"], ["a", "b", "c"]
)
SERIES = (
    '!Series_title\t"Smoke"\n\n!Sample_geo_accession\t"a"\t"b"\t"c"\n'
    '!Sample_platform_id\t"GPL1"\t"GPL1"\t"GPL1"\n'
    f"!series_matrix_table_begin\n{CLEAN}!series_matrix_table_end\n"
)


FORMS = {
    "clean": CLEAN,
    "series matrix": SERIES,
    "series matrix through a spreadsheet": SERIES.replace('"', "").replace("\t", ","),
    "commas": CLEAN.replace("\t", ","),
    "commas and spaces": CLEAN.replace("\t", " , "),
    "semicolons and decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(".", ","),
    "spaces": CLEAN.replace("\t", " "),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": "Expression, normalised\n" + CLEAN,
    "padded title": "My data\t\t\t\n\t\t\t\n" + CLEAN,
    "comment": "# made by a script\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n\t\t\t\n"),
    "trailing separators": CLEAN.replace("\n", "\t\t\n"),
    "trailing separators below the header": CLEAN.replace("\n", "\t\n").replace("c\t", "c"),
    "R's short header": CLEAN.removeprefix("gene\t"),
    "empty corner": CLEAN.removeprefix("gene"),
    "quotes": "".join('"' + line.replace("\t", '","') + '"\n' for line in CLEAN.splitlines()),
    "null": CLEAN.replace("\tNA", "\tnull"),
    "gzip under any name": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_a_table_reads_alike(saved, form):
    pd.testing.assert_frame_equal(entronet.read(saved(FORMS[form])).expression, EXPECTED)


@pytest.mark.parametrize(
    "form", [form for form in FORMS if "series" not in form and "gzip" not in form]
)
@pytest.mark.parametrize("fault", ["", "high", "inf"])
def test_a_long_table_reads_as_a_short_one(saved, form, fault):
    text = FORMS[form].removesuffix("\n") + "\n"
    rows = text[re.search('"?NA', text).start() :]
    path = saved(text + rows * 50 + rows.replace("8", fault or "8"))
    if fault:
        with pytest.raises(InputError, match=f"'{fault}' is not a number"):
            entronet.read(path)
    else:
        pd.testing.assert_frame_equal(entronet.read(path).expression, pd.concat([EXPECTED] * 52))


FAULTS = {
    r"line 3: 'high' is not a number \(row '007', column 'b'\)": CLEAN.replace("\tNA", "\thigh"),
    "line 4: 'Inf' is not a number": CLEAN.replace("\t8", "\tInf"),
    "'1,234' is not a number.*thousands": "gene\ta\tb\nx\t1,234\t5\ny\t6\t7\n",
    "the point in 1.234 could mark thousands": "gene;a;b\nx;1.234;567\ny;6;7\n",
    "line 3: 3 cells where other rows have 4": CLEAN.replace("\tNA", ""),
    "line 1: the header holds numbers": CLEAN.split("\n", 1)[1],
    "the header names 2 samples, but the rows have 3": CLEAN.replace("\tb", "\t"),
    "no rows of values": "gene\ta\tb\n",
    "one column": "TP53\nMYC\n",
    "is empty": "\n\n",
    "not UTF-8 text. If it": CLEAN.encode("utf-16"),
    "'TP\ufffd' is not UTF-8": CLEAN.replace("53", "é").encode("latin-1"),
    "damaged or incomplete": gzip.compress(CLEAN.encode())[:-9],
    "incomplete: its table has no end marker": SERIES.removesuffix("!series_matrix_table_end\n"),
    "holds no values": SERIES.replace(CLEAN, "ID_REF\ta\tb\tc\n"),
    "several platforms: GPL1 .2 samples., GPL2": SERIES.replace("GPL1", "GPL2", 1),
    "differ in 'c', 'd'": SERIES.replace('"c"', '"d"'),
    "incomplete: it has no samples": "^DATABASE = Geo\n!Series_title = x\n",
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(saved, message):
    with pytest.raises(InputError, match=f"file.txt.*{message}"):
        entronet.read(saved(FAULTS[message]))


@given(
    st.lists(
        st.tuples(st.integers(0, len(SERIES)), st.text('\t\n",;.!#^ 1e-', max_size=3)), max_size=4
    ),
    st.booleans(),
)
def test_a_damaged_file_gives_a_result_or_a_message(tmp_path_factory, edits, is_series):
    text = SERIES if is_series else CLEAN
    for place, new in edits:
        text = text[: place % len(text)] + new + text[place % len(text) + 1 :]
    path = tmp_path_factory.getbasetemp() / "damaged.txt"
    path.write_text(text)
    try:
        dataset = entronet.read(path)
    except InputError as error:
        assert "damaged.txt" in str(error)  # noqa: PT017
    else:
        assert dataset.values.shape == (len(dataset.features), len(dataset.samples))


@pytest.mark.parametrize(
    "platform",
    [
        "^PLATFORM = GPL1\n#ID = x\n!platform_table_begin\nID\tGene Title\tGene Symbol\n"
        'NA\t5" end\tA\n007\tx\tB /// C\nTP53\n!platform_table_end\n',
        "My probes\nprobe,SYMBOL\nNA,A\n007,B///C\nTP53,---\n",
        "symbol;probe\nA;NA\nB;007\nC;007\n",
        "ID\tgene_assignment\nNA\tNM_1 // A // a /// NM_2 // A // a\n"
        "007\t1 // B /// 2 // C\nTP53\t---\n",
    ],
)
def test_a_platform_table_gives_each_probes_genes(saved, platform):
    dataset = entronet.read(saved(SERIES), saved(platform, "platform"))
    assert dataset.symbols == [["A"], ["B", "C"], []]


@pytest.mark.parametrize(
    ("platform", "message"),
    [
        ("ID\tGene Symbol\nNA\tA\nx\tB\n", "knows 1 of the matrix's 3 rows"),
        ("ID\tSEQUENCE\nNA\tA\n", "no table with a column such as 'Gene Symbol'"),
        ("!platform_table_begin\nID\tGene Symbol\nNA\tA\n", "incomplete"),
    ],
)
def test_a_wrong_platform_table_is_refused(saved, platform, message):
    with pytest.raises(InputError, match=message):
        entronet.read(saved(SERIES), saved(platform, "platform"))


@pytest.mark.parametrize(
    "text",
    ["A\nB\nC", '\ufeff"A"\r\n\r\n B \r\nC\r\n', "A, B, C\n", "A B C", "# TFs\nA;\nB;\nC;\n"],
)
def test_each_form_of_a_regulator_list_reads_alike(saved, text):
    assert read_names(saved(text)) == ["A", "B", "C"]


def test_a_table_is_no_regulator_list(saved):
    with pytest.raises(InputError, match="several columns"):
        read_names(saved("A\tB\nA\tC\n"))


def test_a_written_matrix_reads_back_and_holds_no_formula(tmp_path):
    values = np.random.default_rng(0).normal(size=(3, 2))
    values[1, 1] = np.nan
    write_matrix("gene", ["=1+1", 'a"\tb', "MYC"], ["@x", "y"], values, tmp_path / "out.tsv.gz")
    found = pd.read_csv(tmp_path / "out.tsv.gz", sep="\t")
    assert list(found.gene) == ["'=1+1", 'a"\tb', "MYC"]
    np.testing.assert_allclose(found[["'@x", "y"]], values, rtol=1e-14)
