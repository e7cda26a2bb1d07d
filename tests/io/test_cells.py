"""Single cells give the same dataset in each of their formats."""

import gzip
import io
import tarfile

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import mmwrite

import entronet
from entronet import InputError
from entronet.core import store
from entronet.core.dataset import Dataset
from entronet.io.readers import cells
from entronet.prepare import prepare

pytestmark = pytest.mark.filterwarnings("ignore:The .* option is deprecated")
RNG = np.random.default_rng(0)
GENES, IDS = [f"G{at}" for at in range(400)], [f"ID{at}" for at in range(400)]
CELLS, TYPES = [f"c{at}" for at in range(150)], ["B", "T", "T"] * 50
VARIABLE = GENES[::20]
MEANS = np.exp(RNG.normal(0, 0.5, (400, 1)) + RNG.normal(0, 0.3, 150))
MEANS[::20] *= np.exp(RNG.normal(0, 1.5, (20, 150)))
COUNTS = RNG.poisson(MEANS)


def index(names):
    return pd.Index(names, object)


def annotated(matrix, **more):
    obs = pd.DataFrame({"Type": pd.Categorical(TYPES, index(["B", "T"]))}, index(CELLS))
    var = pd.DataFrame(index=index(GENES))
    return anndata.AnnData(sparse.csr_matrix(matrix.T.astype(np.float32)), obs, var, **more)


def h5ad(data, path):
    with pd.option_context("future.infer_string", False):  # which older anndata cannot write
        data.write_h5ad(path)
    return path


def market(folder, prefix="", columns=slice(None)):
    """With one antibody below the genes."""
    folder.mkdir(parents=True, exist_ok=True)
    mmwrite(text := io.BytesIO(), sparse.coo_matrix(np.vstack([COUNTS, COUNTS[0]])[:, columns]))
    rows = [f"{a}\t{b}\tGene Expression\n" for a, b in zip(IDS, GENES, strict=True)]
    files = {
        "matrix.mtx": text.getvalue(),
        "features.tsv": "".join([*rows, "CD3\tCD3\tAntibody Capture\n"]).encode(),
        "barcodes.tsv": "\n".join(CELLS[columns]).encode(),
    }
    for name, content in files.items():
        (folder / f"{prefix}{name}.gz").write_bytes(gzip.compress(content, 1))


def test_each_format_is_prepared_to_the_same_bits(tmp_path):
    pd.DataFrame(COUNTS, GENES, CELLS).to_csv(tmp_path / "table.csv")
    market(tmp_path / "outs" / "filtered_feature_bc_matrix")
    market(tmp_path / "outs" / "raw_feature_bc_matrix", columns=slice(9))
    with h5py.File(tmp_path / "ranger.h5", "w") as file:
        matrix = sparse.csc_matrix(COUNTS)
        for part in ("data", "indices", "indptr", "shape"):
            file[f"matrix/{part}"] = getattr(matrix, part)
        for place, names in {"barcodes": CELLS, "features/id": IDS, "features/name": GENES}.items():
            file[f"matrix/{place}"] = np.array(names, "S")
    h5ad(annotated(COUNTS), tmp_path / "cells.h5ad")
    right = prepare(entronet.read(tmp_path / "table.csv"), "auto", 50)
    for name in ("outs", "ranger.h5", "cells.h5ad"):
        found = prepare(entronet.read(tmp_path / name), "auto", 50)
        assert (found.features, found.samples) == (right.features, CELLS)
        assert found.values.tobytes() == right.values.tobytes()
        assert found.identifiers.get("G20") == (None if name == "cells.h5ad" else "ID20")
    assert found.characteristics == {"type": TYPES}


def test_the_counts_are_preferred_and_a_layer_can_be_chosen(tmp_path):
    data = annotated(np.log1p(COUNTS), layers={"counts": COUNTS.T, "spliced": COUNTS.T // 2})
    path = h5ad(data, tmp_path / "cells.h5ad")
    np.testing.assert_array_equal(entronet.read(path).values, COUNTS)
    np.testing.assert_array_equal(entronet.read(path, measure="spliced").values, COUNTS // 2)
    with pytest.raises(InputError, match=r"no matrix 'tpm'. It has 'X', 'counts', 'spliced'"):
        entronet.read(path, measure="tpm")
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged or incomplete"):
        entronet.read(path)


def test_infer_takes_an_anndata_and_its_raw_genes():
    data = annotated(COUNTS - 1.5)[:, :100].copy()
    data.raw = annotated(COUNTS)
    quick = {"criteria": "relevance", "ranking": {"enabled": False}}
    found = entronet.infer(data, genes=GENES[-5:], select="type=T", **quick)
    assert found.expression.shape == (5, 100)


def test_libraries_in_a_tar_are_joined(tmp_path):
    market(tmp_path / "raw", "GSM1_a_", slice(100))
    market(tmp_path / "raw", "GSM2_b_", slice(100, None))
    with tarfile.open(tmp_path / "raw.tar", "w") as archive:
        archive.add(tmp_path / "raw", ".")
    dataset = entronet.read(tmp_path / "raw.tar")
    np.testing.assert_array_equal(dataset.values, COUNTS)
    assert dataset.characteristics == {"library": ["GSM1_a"] * 100 + ["GSM2_b"] * 50}


def test_a_large_matrix_stays_sparse_until_its_genes_are_chosen(tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "MOST_DENSE", 1000)
    (tmp_path / "regulators").write_text("G1\n")
    path = h5ad(annotated(COUNTS), tmp_path / "cells.h5ad")
    store.save(entronet.read(path, regulators=tmp_path / "regulators"), tmp_path / "read.npz")
    dataset = store.load(tmp_path / "read.npz", Dataset)
    assert dataset.is_sparse
    np.testing.assert_array_equal(dataset.expression, COUNTS)
    prepared = prepare(dataset, "auto", 20, select=["type=T"])
    assert (set(prepared.features), len(prepared.samples)) == ({*VARIABLE, "G1"}, 100)
