"""The estimators' Python functions and `entronet entropy`."""

import io
import math

import numpy as np
import pandas as pd
import pytest
import slow
from typer.testing import CliRunner

import entronet
from entronet import InputError
from entronet.cli import app


def test_two_variables_together_reveal_what_each_alone_hides():
    x, z1, z2 = np.indices((2, 2, 2)).reshape(3, -1)
    y = x ^ z1 ^ z2
    conditional = entronet.conditional_mutual_information
    assert conditional(entronet.tabulate(x, y, z1), "ml") == pytest.approx(0)
    assert conditional(
        entronet.tabulate(x, y, z1, z2), "ml", given=2, unit="bits"
    ) == pytest.approx(1)


def test_a_batch_of_observations_gives_a_batch_of_informations():
    x, y, z = np.random.default_rng(0).integers(3, size=(3, 2, 4, 80))
    found = entronet.conditional_mutual_information(entronet.tabulate(x, y + x, z[0, 0]))
    assert found.shape == (2, 4)
    for at in np.ndindex(2, 4):
        table = slow.table((x[at], y[at] + x[at], z[0, 0]), (3, 5, 3))
        assert found[at] == pytest.approx(slow.information(table, "shrink"), abs=1e-10)


def test_labels_that_never_occur_keep_their_cells():
    assert entronet.tabulate("bab").tolist() == [1, 2]
    assert entronet.tabulate(["b", "a", "b"], levels=["cba"]).tolist() == [0, 2, 1]
    assert entronet.tabulate(pd.Series(pd.Categorical(list("bab"), list("abc")))).tolist() == [
        1,
        2,
        0,
    ]


def test_the_check_passes_a_short_tail_and_refuses_a_long_one():
    rng, weights = np.random.default_rng(1), 1 / np.arange(1, 10**5)
    even = rng.multinomial(3000, rng.dirichlet(np.ones(10**4)))
    assert entronet.convergence([even]).agrees
    found = entronet.convergence([rng.multinomial(3000, weights / weights.sum())])
    assert not found.agrees
    assert found.by_data.observations.tolist() == [375, 750, 1500, 3000]
    assert found.by_data.entropy.is_monotonic_increasing
    assert not entronet.convergence([[2] + [1] * 50], [math.inf]).agrees


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: entronet.entropy([1, -2]), r"-2 at \[1\] is negative"),
        (lambda: entronet.entropy([[1, 2], [3, np.nan]], "ml"), r"\[1, 1\] is NaN"),
        (lambda: entronet.entropy([1, np.inf]), "too large"),
        (lambda: entronet.entropy([1, 2**62]), "too large"),
        (lambda: entronet.entropy([1, 2.5], "nsb"), "2.5.*fractional, and nsb needs whole"),
        (lambda: entronet.entropy([]), "empty"),
        (lambda: entronet.entropy([[1, 2], [0, 0]]), r"all are 0 in the table at \[1\]"),
        (lambda: entronet.entropy(["a", "b"]), "tabulate"),
        (lambda: entronet.entropy([1, 1], "nsb", alphabet=math.inf), "coincidence"),
        (lambda: entronet.entropy([1, 1], "coincidence"), "coincidence"),
        (lambda: entronet.entropy([2, 1], alphabet=math.inf), "Only nsb"),
        (lambda: entronet.entropy([2, 1, 1], alphabet=2), "3 cells given"),
        (lambda: entronet.entropy([2, 1], "shrnk"), "Did you mean 'shrink'"),
        (lambda: entronet.entropy([2, 1], "dirichlet"), "needs a pseudocount"),
        (lambda: entronet.entropy([2, 1], unit="bytes"), "nats or bits"),
        (lambda: entronet.mutual_information([1, 2]), "2 or more axes"),
        (lambda: entronet.mutual_information([[1, -1], [2, 3]]), "negative"),
        (lambda: entronet.mutual_information(np.eye(2), "nsb", form="joint"), "only the separate"),
        (lambda: entronet.tabulate(["a", np.nan, None]), "2 missing labels"),
        (lambda: entronet.tabulate("ab", "a"), "shapes do not match"),
        (lambda: entronet.tabulate("ab", levels=["a"]), "outside its levels: 'b'"),
        (lambda: entronet.tabulate(*[range(1000)] * 3), "1,000,000,000 cells"),
        (
            lambda: entronet.partitioned_nsb([[3, 2], [1, 1]], [2, math.inf]),
            "Group 2: No value was",
        ),
        (lambda: entronet.partitioned_nsb([3, 2]), r"give \[counts\]"),
    ],
)
def test_a_fault_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.fixture
def entropy_of(tmp_path):
    def run(text, *options):
        (tmp_path / "file").write_text(text)
        arguments = [
            "entropy",
            str(tmp_path / "file"),
            "--estimator",
            "ml",
            "--unit",
            "bits",
            *options,
        ]
        printed = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
        return pd.read_csv(io.StringIO(printed), sep="\t")

    return run


@pytest.mark.parametrize(
    "text",
    [
        "4\n2\n0\n2\n",
        "4 2  0 2",
        "4,2,0,2,\n",
        "My counts\n\nreads\r\n4\r\n2\r\n0\r\n2\r\n",
        "a\t4\nb\t2\nc\t0\nd\t2\n",
        "Colours\nid;count\n1;4,0\n2;2\n3;0\n4;2\n",
        '"","x"\n"1",4\n"2",2\n"3",0\n"4",2\n',
        "      4 a\n      2 b\n      0 c\n      2 d\n",
    ],
)
def test_each_form_of_counts_gives_the_same_entropy(entropy_of, text):
    assert entropy_of(text)[["observations", "cells", "entropy_bits"]].values.tolist() == [
        [8, 4, 1.5]
    ]


def test_columns_of_counts_are_several_vectors_or_one_table(entropy_of):
    text = "label,a,b\nx,3,0\ny,0,3\nz,3,0\nw,0,3\n"
    assert entropy_of(text).set_index("variable").entropy_bits.to_dict() == {"a": 1, "b": 1}
    assert entropy_of(text, "--mutual").information_bits[0] == pytest.approx(1)


def test_nsb_prints_its_deviation(entropy_of):
    found = entropy_of("2" + " 1" * 8, "--estimator", "nsb", "--alphabet", "inf", "--unit", "nats")
    assert [found.entropy_nats[0], found.sd[0]] == pytest.approx([4.785708241, 1.308880816])


def test_observations(entropy_of):
    text = "x,y,z\n0,0,a\n0,1,b\n1,0,b\n1,1,a\n"
    assert entropy_of(text, "--observations").entropy_bits.tolist() == [1, 1, 1]
    assert entropy_of(text, "--between", "x,y").information_bits[0] == pytest.approx(0)
    assert entropy_of(text, "--between", "x,y", "--given", "z").information_bits[
        0
    ] == pytest.approx(1)
    assert entropy_of("a\nb\na\nb\n", "--observations").observations[0] == 4


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("4\n2\nmany\n", [], "line 3: 'many' is not a number"),
        ("word,n\na,about 4\nb,2\nc,1\n", [], "line 2: 'about 4' is not a number"),
        ("n\nabout 4\n2\n1\n", [], "line 2: 'about 4' is not a number"),
        ("a,\nb,2\nc,1\n", [], "NaN"),
        ("a,4\nb,2\nTotal,6\n", [], "line 3 is the sum"),
        ("4\n-2\n", [], "negative"),
        ("4\nNA\n", [], "NaN"),
        ("red\ngreen\n", [], "add --observations"),
        ("colour\nred\nred\n", ["--observations"], "a header or an observation"),
        ("x,y\na,\nb,c\n", ["--observations"], "line 2: 1 label"),
        ("x,y\na,b\n", ["--between", "x,w"], "no column 'w'"),
    ],
)
def test_a_faulty_file_is_named(entropy_of, text, options, message):
    with pytest.raises(InputError, match=message):
        entropy_of(text, *options)
