import pytest

from entronet.io.readers.sets import read_sets, read_targets, targets_in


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
