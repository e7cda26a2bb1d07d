"""The kind of values is told from all the evidence, and the filters suit it."""

from dataclasses import replace

import numpy as np
import pytest

import entronet
from entronet.core.dataset import Dataset
from entronet.prepare import prepare
from entronet.prepare.kinds import kind_of_values

RNG = np.random.default_rng(5)
RATIOS = RNG.normal(0, 0.8, (1000, 16))
LOGS = RNG.normal(7, 2, (1000, 1)) + RATIOS
COUNTS = RNG.poisson(2 ** (LOGS - 3))
UMIS = RNG.poisson(2 ** (LOGS - 10)).clip(max=25)
SOME = RNG.random(LOGS.shape) < 0.3
PROBES = [f"{200000 + row}_s_at" for row in range(1000)]


def dataset(values, column="s{}", features=None, **about):
    features = features or [f"g{row}" for row in range(len(values))]
    samples = list(map(column.format, range(values.shape[1])))
    return Dataset(values.astype(float), features, samples, about)


KINDS = {
    "counts": {
        "plain": dataset(COUNTS),
        "estimated": dataset(COUNTS * np.where(SOME, 0.97, 1)),
        "UMIs": dataset(UMIS),
        "named, of bright genes": dataset(COUNTS + 50, "lib{}_count"),
    },
    "intensities": {
        "plain": dataset(2**LOGS),
        "whole, on an array": dataset(COUNTS, technology="array"),
        "whole, by probe": dataset(COUNTS, features=PROBES),
        "whole, over a background": dataset(COUNTS + 50),
        "whole, but named": dataset(COUNTS, "lib{} TPM"),
        "background subtracted": dataset(np.where(SOME, RATIOS - 1, 2**LOGS)),
        "ratios": dataset(2**RATIOS),
        "scaled to a median of 1": dataset((2 ** (LOGS / 2 - 3.5)).clip(max=40)),
        "scaled counts": dataset(COUNTS / RNG.uniform(0.5, 2, 16), "normalized_count{}"),
    },
    "log_intensities": {
        "plain": dataset(LOGS),
        "decimal logarithms": dataset(LOGS.clip(2) * np.log10(2) + RATIOS / 10),
        "of counts": dataset(np.log2(COUNTS + 1), "log2 count {}"),
        "of UMIs": dataset(np.log1p(UMIS)),
        "voom": dataset(np.log2((COUNTS + 0.5) / RNG.uniform(10, 30, 16))),
        "cycles": dataset(35 - LOGS),
    },
    "log_ratios": {
        "plain": dataset(RATIOS),
        "off centre": dataset(RATIOS - 0.7),
        "of two channels": dataset(RATIOS + 1.2, channels="2"),
        "times 100": dataset(RATIOS * 100),
    },
}


@pytest.mark.parametrize(("kind", "case"), [(k, case) for k in KINDS for case in KINDS[k]])
def test_each_kind_of_values_is_told(kind, case):
    assert kind_of_values(KINDS[kind][case])[0] == kind


def test_a_named_kind_overrules_the_evidence():
    (step, *_) = prepare(dataset(COUNTS + RATIOS.clip(0)), "intensities").steps
    assert "linear intensities, as normalize.method says so" in step["action"]


def test_the_column_of_tables_that_hold_one_sample_each_is_evidence(tmp_path):
    for sample in range(2):
        rows = "".join(f"g{row}\t{row + sample}\n" for row in range(90))
        (tmp_path / f"s{sample}.tsv").write_text(f"gene\tTPM\n{rows}")
    assert kind_of_values(entronet.read(tmp_path))[0] == "intensities"


def test_single_cells_keep_the_genes_that_are_seen_and_bulk_those_with_reads():
    rng = np.random.default_rng(6)
    cells = dataset(rng.poisson(rng.lognormal(-1.5, 1.5, (300, 1)), (300, 700)))
    assert len(prepare(cells, "auto").features) == np.sum((cells.values > 0).sum(axis=1) >= 10)
    bulk = replace(cells, values=rng.poisson([[1], [100], [100]] * 100, (300, 700)).astype(float))
    assert len(prepare(bulk, "auto").features) == 200
