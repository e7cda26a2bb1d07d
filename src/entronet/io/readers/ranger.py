"""Cell Ranger's counts, as Matrix Market files or in HDF5."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.io.readers.archive import Member
from entronet.io.readers.text import NO_GENE, cells, lines_of, text_of

MATRIX_FILE = re.compile(r"(.*?)[._-]?(matrix)?\.(mtx|h5)(\.gz)?")


def read_ranger_group(group: Any) -> Dataset:
    from scipy.sparse import csc_array

    def texts(*places: str) -> list[str]:
        return next((group[place].asstr()[:].tolist() for place in places if place in group), [])

    matrix = csc_array(
        tuple(group[n][:] for n in ("data", "indices", "indptr")), tuple(group["shape"])
    )
    features, symbols = (
        texts("features/id", "genes"),
        texts("features/gene_name", "features/name", "gene_names"),
    )
    kinds = texts("features/feature_type")
    return gene_counts(matrix, features, symbols, kinds, texts("barcodes"), "Cell Ranger's counts")


def prefix_of(path: Path) -> str:
    """What GEO's submitters put before matrix.mtx, barcodes.tsv and features.tsv."""
    found = MATRIX_FILE.fullmatch(path.name)
    return found[1] if found else path.stem


def read_market(matrix: Member, members: list[Member]) -> Dataset:
    from scipy.io import mmread

    def beside(*words: str) -> list[list[str]]:
        near = [m for m in members if m.path.parent == matrix.path.parent]
        near = [m for m in near if re.search(rf"({'|'.join(words)})\.(tsv|txt|csv)", m.path.name)]
        start = re.compile(re.escape(prefix_of(matrix.path)) + r"[._-]?(" + "|".join(words) + ")")
        own = [m for m in near if start.match(m.path.name)] or (near if len(near) == 1 else [])
        if not own:
            raise InputError(f"{matrix.path} has no {words[0]}.tsv beside it.")
        lines = lines_of(text_of(own[0].read(), own[0].path), own[0].path)
        return [cells(line.text, "," if ".csv" in own[0].path.name else "\t") for line in lines]

    genes, barcodes = beside("features", "genes"), [row[0] for row in beside("barcodes", "cells")]
    try:
        values = mmread(io.BytesIO(matrix.read()))
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(f"{matrix.path} is damaged or incomplete ({error}).") from None
    if values.shape != (len(genes), len(barcodes)) and values.shape == (len(barcodes), len(genes)):
        values = values.T
    if values.shape != (len(genes), len(barcodes)):
        raise InputError(
            f"{matrix.path} is {values.shape[0]:,} by {values.shape[1]:,}, but the files beside it "
            f"list {counted(len(genes), 'gene')} and {counted(len(barcodes), 'barcode')}."
        )
    features, symbols, kinds = ([row[at] for row in genes if at < len(row)] for at in range(3))
    named = symbols if len(symbols) == len(features) else None
    return gene_counts(values, features, named, kinds, barcodes, "Cell Ranger's counts")


def gene_counts(
    matrix: Any,
    features: list[str],
    symbols: list[str] | None,
    kinds: list[str],
    barcodes: list[str],
    what: str,
) -> Dataset:
    """Without the antibodies, guides and peaks that Cell Ranger counts beside the genes."""
    from scipy.sparse import csr_array, issparse

    values = csr_array(matrix) if issparse(matrix) else np.asarray(matrix)
    named = None
    if symbols and symbols != features:
        named = [[own if s in NO_GENE else s] for s, own in zip(symbols, features, strict=True)]
    dataset = Dataset(values, features, barcodes, symbols=named).after(f"Read {what}.")
    is_gene = np.array([kind == "Gene Expression" for kind in kinds])
    if len(kinds) == len(features) and is_gene.any() and not is_gene.all():
        others = a_few(sorted(set(kinds) - {"Gene Expression"}))
        action = f"Dropped {counted(int(np.sum(~is_gene)), 'row')} of {others}."
        dataset = dataset.keeping(np.flatnonzero(is_gene), action)
    return dataset
