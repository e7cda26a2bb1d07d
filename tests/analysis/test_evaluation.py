import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import entronet
from entronet.analysis.evaluation.from_files import score_files
from entronet.analysis.evaluation.overlap import overlap
from entronet.io.readers.edges import read_edges

PUBLISHED = {  # Marbach et al. 2012
    1: {"CLR": 0.255, "Community": 0.327, "GENIE3": 0.291, "Pearson": 0.189},
    3: {"CLR": 0.075, "Community": 0.090, "GENIE3": 0.093, "Pearson": 0.064},
}


@pytest.mark.parametrize("network", PUBLISHED)
@pytest.mark.long
def test_dream5s_published_areas(data, network):
    folder, published = data / f"benchmarks/dream5_net{network}", PUBLISHED[network]
    paths = [folder / f"predictions/{name}.tsv.gz" for name in published if name != "Pearson"]
    found = [s.aupr for s in score_files(paths, folder / "gold.tsv", None, None)[0].values()]
    # The entry Correlation2 ranks by signed correlation. The published figure is for its size.
    frame = entronet.read(folder / "expression.tsv.gz").expression
    regulators = (folder / "regulators.txt").read_text().split()
    size = pd.DataFrame(abs(np.corrcoef(frame)), frame.index, frame.index).loc[regulators]
    pairs = size.stack().nlargest(101_000).index.to_frame()
    gold = pd.read_csv(folder / "gold.tsv", sep="\t")
    found.append(entronet.evaluate(pairs, gold, regulators, directed=True).aupr)
    assert found == pytest.approx(list(published.values()), abs=0.001)


@given(st.integers(0, 2**32), st.integers(1, 60))
def test_scores_equal_a_walk_down_the_list(seed, listed):
    rng = np.random.default_rng(seed)
    pairs = [(f"g{a}", f"g{b}") for a in range(4) for b in range(16) if a != b]
    known = {(f"g{(b + 1) % 4}", f"g{b}") for b in range(16)}
    ranked = [pairs[at] for at in rng.permutation(len(pairs))[:listed]]
    found = entronet.evaluate(
        pd.DataFrame(ranked), pd.DataFrame(sorted(known)), ["g0", "g1", "g2", "g3"], directed=True
    )
    hits = [float(pair in known) for pair in ranked]
    assert (found.precision, found.recall) == (sum(hits) / listed, sum(hits) / 16)
    # The unlisted pairs, in steps of a thousandth of one.
    left = 1000 * (60 - listed)
    true = np.cumsum(hits + [(16 - sum(hits)) / max(left, 1)] * left)
    places = np.cumsum([1] * listed + [0.001] * left)
    assert found.aupr == pytest.approx(np.trapezoid(true / places, true) / 15, abs=1e-5)
    assert found.auroc == pytest.approx(np.trapezoid([0, *true], [0, *(places - true)]) / 16 / 44)


def test_an_undirected_edge_counts_from_each_end_that_is_a_regulator():
    gold = pd.DataFrame([("a", "b"), ("a", "c"), ("b", "d")])
    edges = pd.DataFrame([("c", "a"), ("b", "a")])
    found = entronet.evaluate(edges, gold, ["a", "b"])
    assert (found.scored, found.true) == (3, 2)


@pytest.mark.parametrize(
    "text",
    [
        "A\tB\nA\tC\nB\tC\n",
        "Known edges\n\nTF;Target gene\r\nA;B\r\nA;C\r\n\r\nB;C\r\n",
        "target,regulator\nB,A\nC,A\nC,B\n",
        '"from" "to"\n"1" "A" "B"\n"2" "A" "C"\n"3" "B" "C"\n',
        "one,other,weight\nA,B,1\nA,C,1\nB,C,1\n",
    ],
)
def test_edges_are_read_as_people_save_them(saved, text):
    edges = read_edges(saved(text))
    assert (edges.sources, edges.targets) == (list("AAB"), list("BCC"))


def test_genes_that_are_named_like_a_header_are_genes(saved):
    assert len(read_edges(saved("gene3\tgene1\ngene1\tgene2\ngene2\tgene4\n")).sources) == 3


def test_rows_that_are_left_out_are_counted(saved):
    gold = saved("A\tB\t1\nA\tB\t1\nA\tA\t1\na\tc\t1\nB\tC\t0\n", "gold")
    notes = score_files([saved("A\tB\nA\tC\n")], gold, None, None)[1]
    assert "5 rows, left out 1 marked 0, 1 from a gene to itself, 1 listed before" in notes[-1]
    with pytest.raises(entronet.InputError, match="no gene in common"):
        score_files([saved("X\tY\n")], gold, None, None)


@pytest.mark.parametrize("gap", ["", "NA", "?"])
@pytest.mark.parametrize("place", [0, 3])
def test_a_missing_mark_makes_no_edge_of_a_zero(saved, gap, place):
    rows = [("A", "B", "1"), ("A", "C", "1"), ("B", "C", "0"), ("B", "D", "0")]
    rows.insert(place, ("A", "D", gap))
    gold = saved("".join("\t".join(row) + "\n" for row in rows), "gold")
    scores, notes = score_files([saved("A\tB\nA\tC\n")], gold, None, None)
    assert [score.known for score in scores.values()] == [2]
    assert "5 rows, left out 2 marked 0, 1 with no mark" in notes[-1]
    for frame in (pd.DataFrame(rows), pd.read_csv(gold, sep="\t", header=None)):
        assert entronet.evaluate(frame, frame).known == 2


def test_marks_may_precede_the_genes(saved):
    assert read_edges(saved("weight,target,TF\n1,B,A\n0,C,A\n")).scores == [1, 0]


def test_edges_need_no_mark_where_only_the_others_have_one():
    gold = pd.DataFrame([("A", "B", None), ("A", "C", None), ("B", "C", 0)])
    assert entronet.evaluate(gold, gold).known == 2


def test_two_networks_are_compared_whichever_way_a_pair_is_written(saved):
    summary, table = overlap(saved("A\tB\nA\tC\n", "one"), saved("B\tA\nD\tC\n", "other"))
    assert summary.startswith("In both: 1 pair, 33% of those in either")
    assert table == "source\ttarget\tin\nB\tA\tboth\nA\tC\tfirst\nD\tC\tsecond\n"
