"""The workflow's stages, run in memory."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from entronet import pairs, triplets
from entronet.arrays import LANES, MAX_SAMPLES, Floats
from entronet.config import load_settings
from entronet.dataset import Dataset, Step
from entronet.discretize import default_bins, discretize
from entronet.discretize.bins import bin_codes
from entronet.errors import InputError, a_few
from entronet.networks import Network, assemble
from entronet.null.pairs import pair_null
from entronet.null.triplets import triplet_null
from entronet.prepare import prepare
from entronet.settings import Settings, fields
from entronet.threads import available_cpus
from entronet.threshold import threshold
from entronet.triplets.criteria import criterion


@dataclass(frozen=True)
class Inference:
    """What `infer` found."""

    networks: dict[str, pd.DataFrame]
    """By criterion: `source`, `target`, `mi` and `q`, with the best edge first."""
    expression: pd.DataFrame
    """The prepared matrix."""
    steps: list[Step]
    """What was done to prepare it."""
    warnings: list[str]


def mi_matrix(
    frame: pd.DataFrame,
    estimator: str = "shrink",
    bins: int | None = 8,
    threads: int = 1,
    method: str = "equal_frequency",
) -> pd.DataFrame:
    """The mutual information of every pair of rows, in nats.

    Parameters
    ----------
    frame
        Genes in rows and samples in columns. Values are neither normalised nor filtered, and a
        pair uses the samples in which neither gene is NaN.
    estimator, bins, method
        As the settings `entropy.estimator`, `discretize.bins` and `discretize.method`.
    threads
        The result does not depend on it.

    Returns
    -------
    DataFrame
        Genes by genes, symmetric, in single precision. The diagonal has each gene with itself.
    """
    settings = _settings({"estimator": estimator, "bins": bins, "discretize.method": method})
    frame = pd.DataFrame(frame)
    values = _values(frame)
    genes, bins = len(values), settings.discretize.bins or max(2, default_bins(values.shape[1]))
    codes = bin_codes(values, settings.discretize.method, bins)
    matrix = np.empty((genes, genes), np.float32)
    tiles = range(-(-genes // LANES))
    blocks = pairs.blocks(codes, bins, genes, settings.entropy.estimator, tiles, _threads(threads))
    for first, block in zip(range(0, genes, LANES), blocks, strict=True):
        own, square = slice(first, first + LANES), block[:, first:]
        matrix[own, :first], matrix[:first, own] = block[:, :first], block[:, :first].T
        matrix[own, own] = np.tril(square) + np.tril(square, -1).T
    return pd.DataFrame(matrix, frame.index, frame.index, copy=False)


def infer(
    frame: pd.DataFrame | Dataset,
    regulators: Iterable[str] | None = None,
    *,
    genes: Iterable[str] | None = None,
    select: str | Sequence[str] = (),
    covariates: str | Sequence[str] = (),
    threads: int | None = None,
    **settings: Any,
) -> Inference:
    """Infer networks, as `entronet run` does.

    Parameters
    ----------
    frame
        Genes in rows and samples in columns, or what `entronet.read` returned.
    regulators
        The genes that may be the source of an edge, or a witness. By default all may.
    genes, select, covariates
        As the settings of a dataset, but `genes` are the names themselves.
    threads
        By default one for each CPU. The result does not depend on it.
    **settings
        As in the config, `network={"fdr": 0.01}`, or by the last part of a name, `fdr=0.01`.
    """
    chosen, threads = _settings(settings), _threads(threads)
    estimator = chosen.entropy.estimator
    dataset = prepare(
        _dataset(frame, regulators=regulators, wanted_genes=genes),
        chosen.normalize.method,
        chosen.filter.most_variable,
        _names(select),
        _names(covariates),
    )
    binned = discretize(dataset, chosen.discretize.method, chosen.discretize.bins)
    tiles, histogram = pairs.chunk_tiles(binned, 0, 1), pairs.empty_histogram(binned)
    blocks = list(pairs.tallied_blocks(binned, estimator, tiles, histogram, threads))
    null = pair_null(binned, estimator, chosen.seed, threads)
    significant = threshold([histogram], null, chosen.network.fdr)
    networks = {}
    for name in chosen.network.criteria:
        given = (
            triplet_null(binned, estimator, chosen.seed, threads) if name == "zero_one" else None
        )
        keep = criterion(name, binned, given, **chosen.for_criterion(name))
        edges = triplets.select(binned, blocks, significant, keep, tiles, threads)
        networks[name] = _frame(assemble(edges, binned, significant))
    return Inference(networks, dataset.expression, dataset.steps, dataset.warnings)


def _settings(given: Mapping[str, Any]) -> Settings:
    changes: dict[str, Any] = {}
    for name, value in given.items():
        if isinstance(value, Mapping):
            changes |= {f"{name}.{inner}": item for inner, item in value.items()}
            continue
        meant = [full for full in fields() if full.endswith(f".{name}")] or [name]
        if len(meant) > 1:
            raise InputError(f"{name!r} could be {' or '.join(meant)}. Name the section too.")
        changes[meant[0]] = value
    return load_settings({}, changes)


def _threads(threads: int | None) -> int:
    if threads is not None and threads < 1:
        raise InputError(f"threads should be at least 1; it is {threads}.")
    return threads or available_cpus()


def _values(frame: pd.DataFrame) -> Floats:
    if frame.empty or frame.shape[1] > MAX_SAMPLES:
        raise InputError(
            f"The frame is {frame.shape[0]:,} by {frame.shape[1]:,}. It needs genes in rows and "
            f"1 to {MAX_SAMPLES:,} samples in columns."
        )
    try:
        values = frame.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError):
        numbers = frame.apply(pd.to_numeric, errors="coerce")
        values = np.where(numbers.isna() & frame.notna(), np.inf, numbers.astype(np.float64))
    if np.isinf(values).any():
        row, column = np.argwhere(np.isinf(values))[0]
        raise InputError(
            f"{a_few([frame.iat[row, column]])} is not a number "
            f"(row {a_few([frame.index[row]])}, column {a_few([frame.columns[column]])})."
        )
    return values


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else [str(name).strip() for name in names]


def _dataset(frame: pd.DataFrame | Dataset, **lists: Iterable[str] | None) -> Dataset:
    if not isinstance(frame, Dataset):
        frame = pd.DataFrame(frame)
        features = ["" if pd.isna(name) else str(name) for name in frame.index]
        frame = Dataset(_values(frame), features, list(map(str, frame.columns)))
    given: dict[str, Any] = {
        key: _names(names) for key, names in lists.items() if names is not None
    }
    return replace(frame, **given)


def _frame(network: Network) -> pd.DataFrame:
    genes = pd.Index(network.genes)
    ends = {"source": genes[network.source], "target": genes[network.target]}
    return pd.DataFrame(ends | {"mi": network.mi, "q": network.q})
