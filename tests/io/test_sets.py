from itertools import zip_longest

import pytest

from entronet import InputError
from entronet.io.readers.edges import read_edges
from entronet.io.readers.sets import read_sets
from entronet.io.readers.targets import read_targets, targets_in


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("source,target,confidence,weight\nA,B,E,1\nA,C,E,-0.5\n", [1, -0.5]),
        ("source,mor,target,note\nA,1,B,x\nA,-1,C,y\n", [1, -1]),
        ("source,target,likelihood,mor\nA,B,0.5,1\nA,C,0.25,-1\n", [0.5, -0.25]),
        ("TF,Target,Mode,Note\nA,B,Activation,-\nA,C,Repression,x\n", [1, -1]),
    ],
)
def test_signs_come_from_the_column_that_is_headed_so(saved, text, weights):
    header, *rows = (line.split(",") for line in text.splitlines())
    assert read_targets(saved(text)) == (["A", "A"], ["B", "C"], weights)
    assert targets_in(header, rows)[2] == weights


def test_signs_are_found_beside_the_row_names_that_r_writes(saved):
    text = "source\ttarget\tconfidence\tmor\n1\tA\tB\tE\t1\n2\tA\tC\tE\t-1\n"
    assert read_targets(saved(text)) == (["A", "A"], ["B", "C"], [1, -1])


def test_a_weight_with_a_typeset_minus_keeps_its_size(saved):
    assert read_targets(saved("A,B,1\nA,C,\N{MINUS SIGN}0.25\n"))[2] == [1, -0.25]


def test_a_cell_of_a_gene_set_may_hold_several_genes(saved):
    path = saved("one\tna\tA, B,C\ntwo\tna\tD;E\tF,0.5\n", "sets.gmt")
    assert read_sets(path) == {"one": ["A", "B", "C"], "two": ["D", "E", "F"]}


def test_the_numbers_of_papers_are_no_weights(saved):
    table = "TF,Target,PMID,Effect\nMYC,CDK4,10688915,Activation\nMYC,CDKN1A,12545156,Repression\n"
    assert read_targets(saved(table))[2] == [1, -1]


HUMAN = [["CDK4", "NCL", "ODC1"], ["MDM2", "BAX", "FAS", "CDKN1A", "C1orf43"], ["PGR", "TFF1"]]
MEMBERS = {
    "human": HUMAN,
    "mouse": [[gene.capitalize() for gene in genes] for genes in HUMAN],
    "entrez": [["1019", "4691", "4953"], ["4193", "581", "355", "1026", "25912"], ["5241", "7031"]],
}
DESCRIPTIONS = {
    "none": lambda name, genes: [],
    "empty": lambda name, genes: [""],
    "na": lambda name, genes: ["NA"],
    "placeholder": lambda name, genes: ["DESC"],
    "name": lambda name, genes: [name],
    "size": lambda name, genes: [str(len(genes))],
    "address": lambda name, genes: [f"https://example.org/{name}"],
    "words": lambda name, genes: [f"Genes up, in {name}"],
}


@pytest.mark.parametrize("names", [("MYC", "TP53", "ESR1"), ("HALLMARK_MYC", "p53 path", "GO:01")])
@pytest.mark.parametrize("in_columns", [False, True])
@pytest.mark.parametrize("description", DESCRIPTIONS)
@pytest.mark.parametrize("kind", MEMBERS)
def test_sets_are_the_same_in_lines_or_columns(saved, kind, description, in_columns, names):
    sets = dict(zip(names, MEMBERS[kind], strict=True))
    rows = [[name, *DESCRIPTIONS[description](name, own), *own] for name, own in sets.items()]
    rows = zip_longest(*rows, fillvalue="") if in_columns else rows
    path = saved("My sets\n" + "".join("\t".join(row) + "\n" for row in rows), "sets.txt")
    assert read_sets(path) == sets
    regulators, targets, _ = read_targets(path)
    assert list(zip(regulators, targets, strict=True)) == [(n, g) for n in sets for g in sets[n]]


def test_sets_may_have_a_line_for_each_gene(saved):
    text = "term,gene\n" + "".join(f"TF{at},{g}\n" for at, own in enumerate(HUMAN) for g in own)
    assert [read_sets(saved(text))[f"TF{at}"] for at in range(3)] == HUMAN


@pytest.mark.parametrize(
    ("up", "down"), [("activates", "inhibits"), ("1", "-1"), ("+", "-"), ("->", "-|")]
)
def test_a_relation_may_stand_between_the_regulator_and_its_targets(saved, up, down):
    path = saved(f"MYC {up} CDK4 NCL\nMYC {down} CDKN1A\nLONELY\nTP53 {up} BAX\n")
    ends = ["MYC", "MYC", "MYC", "TP53"], ["CDK4", "NCL", "CDKN1A", "BAX"]
    assert read_targets(path) == (*ends, [1, 1, -1, 1])
    assert (read_edges(path).sources, read_edges(path).targets) == ends


def test_genes_in_small_letters_are_no_relations(saved):
    path = saved("bcd\thb\tactivates\nbcd\teve\tactivates\nhb\teve\trepresses\n")
    assert read_targets(path) == (["bcd", "bcd", "hb"], ["hb", "eve", "eve"], [1, 1, -1])


@pytest.mark.parametrize("negative", ["(0.25)", "0.25-", '"-0,25"'])
def test_a_negative_weight_keeps_its_size_however_it_is_written(saved, negative):
    assert read_targets(saved(f"A\tB\t0.5\nA\tC\t{negative}\n"))[2] == [0.5, -0.25]


def test_omnipaths_table_gives_symbols_and_signs(saved):
    text = (
        "source,target,source_genesymbol,target_genesymbol,is_directed,is_stimulation,is_inhibition\n"
        "P01106,P11802,MYC,CDK4,True,True,False\nP01106,P38936,MYC,CDKN1A,True,False,True\n"
        "P01106,P04637,MYC,TP53,True,True,True\n"
    )
    header, *rows = (line.split(",") for line in text.splitlines())
    wanted = ["MYC"] * 3, ["CDK4", "CDKN1A", "TP53"], [1, -1, 1]
    assert read_targets(saved(text)) == targets_in(header, rows) == wanted


def test_a_missing_weight_does_not_outweigh_the_others(saved):
    text = "A,B,0.01\nA,C,-0.02\nA,D,0.04\nA,E,n/a\n"
    assert read_targets(saved(text))[2] == [0.01, -0.02, 0.04, 0.02]


def test_regulons_that_are_sorted_by_size_are_not_taken_for_columns(saved):
    sets = {
        "MYC": [f"RPL{at}" for at in range(20)],
        "TP53": HUMAN[1],
        "ESR1": HUMAN[2],
        "SP1": ["A"],
    }
    text = "".join("\t".join([name, "na", *genes]) + "\n" for name, genes in sets.items())
    assert read_sets(saved(text)) == sets


@pytest.mark.parametrize("read", [read_sets, read_targets])
def test_a_grid_of_genes_is_refused_until_its_name_says_which_way_it_runs(saved, read):
    text = "MYC,TP53,ESR1\nCDK4,MDM2,PGR\nNCL,BAX,TFF1\nODC1,FAS,GREB1\n"
    with pytest.raises(InputError, match="its lines or its columns"):
        read(saved(text, "sets.csv"))
    assert read_sets(saved(text, "sets.gmx"))["MYC"] == ["CDK4", "NCL", "ODC1"]
    assert read_sets(saved(text, "sets.gmt"))["MYC"] == ["TP53", "ESR1"]


def test_a_regulator_may_have_all_its_targets_in_one_cell(saved):
    path = saved("MYC\tCDK4;NCL\nTP53\tMDM2;BAX\nESR1\tPGR;TFF1\n")
    assert read_targets(path)[1] == ["CDK4", "NCL", "MDM2", "BAX", "PGR", "TFF1"]
