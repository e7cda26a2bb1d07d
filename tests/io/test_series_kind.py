"""Series that are not one study of expression."""

import pytest
from conftest import command
from geo_files import (
    EXPRESSION,
    METHYLATION,
    SUPER,
    matrix,
)

import entronet


@pytest.mark.parametrize(
    ("lines", "word"),
    [
        (SUPER, "SuperSeries of the studies GSE5, GSE6"),
        (METHYLATION, "as 'Methylation profiling by array'"),
        (METHYLATION + EXPRESSION + "!Sample_molecule_ch1\tgenomic DNA\n", "Methylation"),
        (METHYLATION + EXPRESSION + "!Sample_molecule_ch1\ttotal RNA\n", None),
        (EXPRESSION + '!Series_relation\t"SubSeries of: GSE5"\n', None),
    ],
    ids=range(5),
)
def test_a_superseries_and_values_that_are_not_expression_are_warned_of(saved, lines, word):
    warnings = entronet.read(saved(matrix("GPL1", series=lines))).warnings
    assert [word in warning for warning in warnings] == ([True] if word else [])


def test_such_a_warning_comes_before_any_work(saved, tmp_path):
    path = saved(matrix("GPL1", series=METHYLATION))
    printed = command("run", path, "--annotation=none", "--dry-run", cwd=tmp_path).stdout
    assert printed.startswith("Warning: GEO lists this series as 'Methylation")
