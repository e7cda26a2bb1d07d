"""Single cells: AnnData, and Cell Ranger's folders and HDF5 files."""

import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few
from entronet.io.readers.archive import Member
from entronet.io.readers.choices import Choices
from entronet.io.readers.columns import SYMBOL_HEADING, plain
from entronet.io.readers.ranger import gene_counts, prefix_of, read_market, read_ranger_group

HDF5 = b"\x89HDF"
MOST_DENSE = 50_000_000
"""Values. A larger sparse matrix stays sparse until its genes are chosen."""
COUNT_LAYER = re.compile(r"(?i)(raw|umi)?_?counts?(_raw|_rna)?|raw|umis?")


def from_anndata(data: Any) -> Dataset:
    return as_a_table(_in_memory(data, Choices()), Choices())


def _in_memory(data: Any, choices: Choices) -> Dataset:
    layers = {"X": data.X, **data.layers} | ({"raw": data.raw.X} if data.raw is not None else {})
    present = {name: matrix for name, matrix in layers.items() if name and matrix is not None}
    name = _layer(
        list(present), lambda n: _first_values(present[n]), choices.measure, "The AnnData"
    )
    genes = data.raw.var if name == "raw" and "raw" not in data.layers else data.var
    matrix = present[name].to_memory() if hasattr(present[name], "to_memory") else present[name]
    return _annotated(matrix, data.obs, genes, name, choices, "The AnnData")


def read_hdf5(file: Path | io.BytesIO, path: Path, choices: Choices) -> Dataset:
    """An h5ad, of which only the one matrix is loaded, or Cell Ranger's .h5."""
    import h5py

    try:
        with h5py.File(file, "r", locking=False) as root:
            if "obs" in root and "var" in root:
                return _h5ad(root, path, choices)
            groups = [g for g in root.values() if isinstance(g, h5py.Group) and "barcodes" in g]
            genomes = {group.name[1:]: group for group in groups}
            if len(groups) == 1 or choices.measure in genomes:
                return read_ranger_group(genomes.get(choices.measure, groups[0]))
            if groups:
                raise InputError(
                    f"{path} has the genomes {a_few(genomes)}. Choose one with --measure."
                )
            kind = "a loom file" if "row_attrs" in root else "neither an h5ad nor Cell Ranger's"
    except InputError:
        raise
    except (OSError, KeyError, ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged or incomplete ({error}).") from None
    raise InputError(f"{path} is an HDF5 file, but {kind}. Save it as h5ad, with scanpy.")


def _h5ad(root: Any, path: Path, choices: Choices) -> Dataset:
    from anndata.io import read_elem

    places = {"X": "X", **{n: f"layers/{n}" for n in root.get("layers", [])}}
    places = {"raw": "raw/X" if "raw" in root else "raw.X"} | places
    places = {name: place for name, place in places.items() if place in root}
    name = _layer(list(places), lambda n: _first_values(root[places[n]]), choices.measure, path)
    with warnings.catch_warnings(action="ignore"):  # of old versions of the format
        if "encoding-type" not in root["obs"].attrs:
            from anndata import read_h5ad

            return _in_memory(read_h5ad(root.filename), choices)
        genes = read_elem(root["raw/var" if places[name] == "raw/X" else "var"])
        return _annotated(
            read_elem(root[places[name]]), read_elem(root["obs"]), genes, name, choices, path
        )


def _first_values(matrix: Any) -> np.ndarray:
    """Of a dense or sparse matrix, in memory or in a file."""
    matrix = getattr(matrix, "group", matrix)
    if isinstance(matrix, Mapping):
        return np.asarray(matrix["data"][:100_000])
    return np.asarray(matrix.data[:100_000] if hasattr(matrix, "nnz") else matrix[:20])


def _layer(
    names: list[str], values_of: Callable[[str], np.ndarray], asked: str | None, source: object
) -> str:
    """The matrix that is asked for, or that has the counts, or that is not scaled by gene."""
    if not names or (asked and asked not in names):
        raise InputError(f"{source} has no matrix {asked or 'X'!r}. It has {a_few(names)}.")
    if asked:
        return asked
    usual = [name for name in names if name == "X" or COUNT_LAYER.fullmatch(name)] or names

    def faults(name: str) -> tuple[bool, bool, bool, bool]:
        values = values_of(name)
        return bool(np.any(values < 0)), bool(np.any(values % 1 > 0)), name == "raw", name != "X"

    return min(usual, key=faults)


def _annotated(
    matrix: Any, obs: Any, var: Any, layer: str, choices: Choices, source: object
) -> Dataset:
    def texts(column: Any) -> list[str]:
        pairs = zip(column.astype(object), column.isna(), strict=True)
        return ["" if is_missing else str(value) for value, is_missing in pairs]

    columns = {plain(str(name)): name for name in var.columns}
    features, symbols = texts(var.index), None
    if choices.gene_column:
        if plain(choices.gene_column) not in columns:
            has = a_few(var.columns)
            raise InputError(f"{source} has no {choices.gene_column!r} in var. It has {has}.")
        features = texts(var[columns[plain(choices.gene_column)]])
    elif "geneids" in columns and choices.annotate:  # as scanpy reads Cell Ranger's files
        features, symbols = texts(var[columns["geneids"]]), features
    elif named := next(filter(SYMBOL_HEADING.fullmatch, columns), None):
        symbols = texts(var[columns[named]])
    kinds = texts(var[columns["featuretypes"]]) if "featuretypes" in columns else []
    described = {str(name).lower(): texts(obs[name]) for name in obs.columns}
    dataset = gene_counts(
        matrix.T, features, symbols, kinds, texts(obs.index), f"the matrix {layer!r}"
    )
    return replace(dataset, characteristics=described)


def cell_matrices(members: list[Member]) -> list[Member]:
    """The matrices of cells among some files. Cell Ranger's raw ones have empty droplets too."""
    found = [member for member in members if re.search(r"\.mtx(\.gz)?$", member.path.name)]
    found = found or [m for m in members if re.search(r"(matrix|_bc\w*)\.h5$|\.h5ad$", m.path.name)]
    return [m for m in found if "filtered" in "/".join(m.path.parts[-3:])] or found


def read_libraries(matrices: list[Member], members: list[Member], choices: Choices) -> Dataset:
    """One matrix, or several of the same genes, whose cells then know their `library`."""
    from scipy.sparse import csr_array, hstack

    parts = [
        read_market(each, members)
        if ".mtx" in each.path.name
        else read_hdf5(io.BytesIO(each.read()), each.path, choices)
        for each in matrices
    ]
    if len(parts) == 1:
        return parts[0]
    for part, member in zip(parts, matrices, strict=True):
        if part.features != parts[0].features:
            raise InputError(f"{member.path} has other genes than {matrices[0].path}.")
    places = [(*m.path.parent.parts, prefix_of(m.path)) for m in matrices]
    shared = set(places[0]).intersection(*places)
    names = ["_".join(word for word in place if word and word not in shared) for place in places]
    owners = [
        (name, cell) for name, part in zip(names, parts, strict=True) for cell in part.samples
    ]
    keys = [key for key in parts[0].characteristics if all(key in p.characteristics for p in parts)]
    described = {key: [v for part in parts for v in part.characteristics[key]] for key in keys}
    return parts[0].after(
        f"Joined {len(parts):,} libraries.",
        values=hstack([csr_array(part.values) for part in parts], "csr"),
        samples=[f"{name}_{cell}" for name, cell in owners],
        characteristics=described | {"library": [name for name, _ in owners]},
    )


def as_a_table(dataset: Dataset, choices: Choices) -> Dataset:
    """Named and laid out as a table of the same cells would be, so that both give the same bits.

    Preparation breaks ties by the rows' names, so a symbol that only one row has is its name.
    """
    if dataset.symbols and choices.annotate:
        times = Counter(symbol for (symbol,) in dataset.symbols)
        pairs = list(zip(dataset.features, dataset.symbols, strict=True))
        own = {symbol: name for name, (symbol,) in pairs if times[symbol] == 1 and symbol != name}
        features = [symbol if symbol in own else name for name, (symbol,) in pairs]
        dataset = replace(dataset, features=features, identifiers=own)
    values: Any = dataset.values
    if len(dataset.features) * len(dataset.samples) <= MOST_DENSE:
        values = np.asfortranarray(values.toarray() if dataset.is_sparse else values, np.float64)
    elif not dataset.is_sparse:
        values = values.astype(np.float32, copy=False)
    return replace(dataset, values=values)
