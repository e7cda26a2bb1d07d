"""The workflow's stages, run in memory."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from entronet.analysis.evaluation import Score
from entronet.analysis.evaluation.named import score_list
from entronet.analysis.knowledge import GeneSets, KnownTargets
from entronet.analysis.modulation.listed import Listed
from entronet.core.arrays import LANES, MAX_SAMPLES, Floats
from entronet.core.chain import InMemory
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few
from entronet.core.threads import available_cpus
from entronet.genes.naming import name_genes, with_known_regulators
from entronet.io.fetch import locate
from entronet.io.readers.edges import EdgeList, as_scores, has_direction
from entronet.io.readers.sheet import describe, read_sheet
from entronet.io.readers.targets import targets_in
from entronet.network import pairs
from entronet.network.discretize.bins import bin_codes, default_bins
from entronet.result import Inference
from entronet.settings.loading import load_settings
from entronet.settings.model import Settings, fields
from entronet.settings.source import KNOWN_REGULATORS
from entronet.workflow.stages import all_stages

if TYPE_CHECKING:
    from anndata import AnnData

File = str | PathLike[str]
Matrix: TypeAlias = "pd.DataFrame | Dataset | AnnData"


def read(
    path: File,
    annotation: File | None = None,
    regulators: File | None = None,
    *,
    sheet: File | None = None,
    platform: str | None = None,
    transpose: bool | None = None,
    organism: str = "auto",
    gene_column: str | None = None,
    measure: str | None = None,
    worksheet: str | None = None,
    geo: dict[str, Any] | None = None,
) -> Dataset:
    """Read an accession, a file or a folder of counts. The content tells the format.

    Parameters
    ----------
    path
        A GSE or GDS accession, a file, or a folder of counts.
    annotation
        A platform table or GPL accession that names probes' genes. "none" keeps the rows' names.
    regulators
        A file that lists regulators, or "known" for the organism's transcription factors.
    sheet
        A table of the samples' characteristics, or their GEO series.
    platform, measure, worksheet
        Which to read, of a series' platforms, a sample's measures or a workbook's sheets.
    transpose
        True if samples are in rows. False overrules the check for that.
    organism
        Whose gene names to use: "human", "mouse", "none", or "auto" to tell from the data.
    gene_column
        The column that names the rows.
    geo
        The settings of the section `geo`, which govern downloads.

    Returns
    -------
    Dataset
        Its `expression` has the values as they are in the file, features by samples, and its
        `characteristics` describe the samples.
    """
    given = {
        "source": path,
        "annotation": annotation,
        "regulators": regulators,
        "sheet": sheet,
        "platform": platform,
        "transpose": transpose,
        "organism": organism,
        "gene_column": gene_column,
        "measure": measure,
        "worksheet": worksheet,
    }
    settings = load_settings({"datasets": {"read": given}, "geo": geo})
    source = settings.datasets["read"]
    files = {role: str(path) for role, path in locate(source, settings.geo).items()}
    dataset: Dataset = _stages(settings.scope(source) | {"files": files}, {}).one("read")
    return dataset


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
        As the settings `entropy.estimator`, `discretize.bins` and `discretize.method`. The default
        estimator is James-Stein shrinkage (Hausser and Strimmer 2009).
    threads
        The result does not depend on it.

    Returns
    -------
    DataFrame
        Genes by genes, symmetric, in single precision. The diagonal has each gene with itself.
    """
    from entronet.information.kernels.quantiles import quantile_bins

    settings = _settings({"estimator": estimator, "bins": bins, "discretize.method": method})
    frame = pd.DataFrame(frame)
    values = _values(frame)
    method = settings.discretize.method
    genes, ordered = len(values), settings.scope()["discretize.ordered"]
    bins = settings.discretize.bins or default_bins(values, method, ordered)
    is_by_rank = method == "equal_frequency"
    codes = quantile_bins(values, bins) if is_by_rank else bin_codes(values, method, bins)
    matrix = np.empty((genes, genes), np.float32)
    tiles = range(-(-genes // LANES))
    blocks = pairs.blocks(codes, bins, genes, settings.entropy.estimator, tiles, _threads(threads))
    for first, block in zip(range(0, genes, LANES), blocks, strict=True):
        own, square = slice(first, first + LANES), block[:, first:]
        matrix[own, :first], matrix[:first, own] = block[:, :first], block[:, :first].T
        matrix[own, own] = np.tril(square) + np.tril(square, -1).T
    return pd.DataFrame(matrix, frame.index, frame.index, copy=False)


def infer(
    frame: "Matrix | Sequence[Matrix] | Mapping[str, Matrix]",
    regulators: Iterable[str] | None = None,
    *,
    sheet: pd.DataFrame | None = None,
    genes: Iterable[str] | None = None,
    select: str | Sequence[str] = (),
    covariates: str | Sequence[str] = (),
    unit: str | None = None,
    organism: str = "auto",
    contrast: str | None = None,
    time: str | None = None,
    series: str | None = None,
    perturbed: str | None = None,
    modulators: Iterable[str] | None = None,
    regulons: pd.DataFrame | File | None = None,
    gene_sets: Mapping[str, Iterable[str]] | File | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Inference:
    """Find networks, modules and regulators, as `entronet run` does.

    Parameters
    ----------
    frame
        Genes in rows and samples in columns, an AnnData, or what `entronet.read` returned. A list
        of those, or a dict by name, is joined as cohorts.
    regulators
        The genes that may be the source of an edge, or a witness, or "known" for the organism's
        transcription factors. By default all may.
    sheet
        The samples' characteristics, indexed by sample.
    genes, select, covariates, unit, organism, contrast, time, series, perturbed
        As the settings of a dataset, but `genes` are the names themselves.
    modulators
        The genes to test for changing a regulator's effect.
    regulons
        Known targets: a file, or a frame of regulators, targets and perhaps weights.
    gene_sets
        To name modules by: a GMT file, or each set's genes by its name.
    threads
        By default one for each CPU. The result does not depend on it.
    **settings
        As in the config, `network={"fdr": 0.01}`, or by the last part of a name, `fdr=0.01`.

    Returns
    -------
    Inference
        The result's tables as DataFrames. Nothing is written until its `save` is called.

    References
    ----------
    The networks' criteria are ARACNE (Margolin et al. 2006) and 0-1 (Hausser 2006). The report of
    a saved result cites every method that was used.
    """
    given: dict[str, Any] = {}
    if isinstance(regulons, pd.DataFrame):
        given["known_targets"], regulons = _known_targets(regulons), None
    if isinstance(gene_sets, Mapping):
        members = {str(name): _names(some) for name, some in gene_sets.items()}
        given["gene_sets"], gene_sets = GeneSets(members), None
    own = {
        "source": "",
        "select": _names(select),
        "covariates": covariates,
        "unit": unit,
        "organism": organism,
        "contrast": contrast,
        "regulons": regulons,
        "gene_sets": gene_sets,
        "time": time,
        "series": series,
        "perturbed": perturbed,
    }
    scope = _scope(_settings(settings, own))
    if modulators is not None:
        given["modulator_list"], scope["dataset.modulators"] = Listed(_names(modulators)), True
    lists = [None if names is None else _names(names) for names in (regulators, genes)]
    read = {
        n: _dataset(each, scope["dataset.organism"], *lists) for n, each in _cohorts(frame).items()
    }
    if sheet is not None:
        read = {name: _described(each, sheet) for name, each in read.items()}
    if None not in read:
        scope |= {"cohort_names": list(read), "cohorts": [{"cohort": name} for name in read]}
    given["read"] = lambda own: read.get(own.get("cohort"))
    return Inference(_stages(scope, given, _threads(threads)))


def evaluate(
    edges: pd.DataFrame,
    gold: pd.DataFrame,
    regulators: Iterable[str] | None = None,
    *,
    directed: bool | None = None,
) -> Score:
    """Score a network or a ranking against known edges, as `entronet evaluate` does.

    Parameters
    ----------
    edges, gold
        Sources in the first column and targets in the second. The best edge comes first. Where
        `gold` has numbers in a third column, 0 marks a pair that is no edge.
    regulators
        The genes that could be a source, if not all could.
    directed
        Whether an edge counts only from its source to its target. By default those of
        `result.directed` do, and all others count both ways.

    Returns
    -------
    Score
        Precision, recall, AUPR and AUROC, by the protocol of DREAM5 (Marbach et al. 2012).
    """
    for frame in (edges, gold):
        if frame.shape[1] < 2:
            raise InputError("Edges need two columns: sources, then targets.")
    predicted, known = ([_names(frame.iloc[:, at]) for at in (0, 1)] for frame in (edges, gold))
    marks = as_scores(_names(gold.iloc[:, 2:3].to_numpy().ravel()))
    genes = list(dict.fromkeys(name for names in (*predicted, *known) for name in names))
    listed = None if regulators is None else _names(regulators)
    lists = EdgeList(predicted[0], predicted[1], None), EdgeList(known[0], known[1], marks)
    directed = has_direction(edges.columns) if directed is None else directed
    return score_list(*lists, genes, listed, directed)[0]


def _scope(settings: Settings) -> dict[str, Any]:
    """For a matrix in memory, with what a saved result records of its settings."""
    source = settings.datasets["frame"]
    files = {role: str(path) for role, path in locate(source, settings.geo).items()}
    del files["source"]
    own = source.model_dump(mode="json", exclude_defaults=True) | {"source": "MATRIX"}
    return settings.scope(source) | {"files": files, "settings": settings.analysis, "dataset": own}


def _stages(scope: Mapping[str, Any], given: Mapping[str, Any], threads: int = 1) -> InMemory:
    all_stages()
    return InMemory(scope, given, threads)


def _settings(given: Mapping[str, Any], dataset: Mapping[str, Any] | None = None) -> Settings:
    changes: dict[str, Any] = {}
    for name, value in given.items():
        if isinstance(value, Mapping):
            changes |= {f"{name}.{inner}": item for inner, item in value.items()}
            continue
        meant = [full for full in fields() if full.endswith(f".{name}")] or [name]
        if len(meant) > 1:
            raise InputError(f"{name!r} could be {' or '.join(meant)}. Name the section too.")
        changes[meant[0]] = value
    return load_settings({"datasets": dataset and {"frame": dataset}}, changes)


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


def _cohorts(given: Any) -> Mapping[str | None, Matrix]:
    """Several by name, or one matrix under None. A list or dict of numbers is one matrix."""
    named: Mapping[Any, Any] = given if isinstance(given, Mapping) else {}
    if isinstance(given, list | tuple):
        named = {f"cohort_{number}": each for number, each in enumerate(given, 1)}
    if not named or not all(isinstance(m, Dataset) or np.ndim(m) == 2 for m in named.values()):
        return {None: given}
    return {str(name) if len(named) > 1 else None: each for name, each in named.items()}


def _dataset(
    given: Any, organism: str, regulators: list[str] | None, genes: list[str] | None
) -> Dataset:
    if isinstance(given, Dataset):
        dataset = given if organism == "auto" else name_genes(given, organism)
    elif hasattr(given, "obs_names"):
        from entronet.io.readers.cells import from_anndata

        dataset = name_genes(from_anndata(given), organism)
    else:
        frame = pd.DataFrame(given)
        features = ["" if pd.isna(name) else str(name) for name in frame.index]
        dataset = Dataset(_values(frame), features, list(map(str, frame.columns)))
        dataset = name_genes(dataset, organism)
    if genes is not None:
        dataset = replace(dataset, wanted_genes=genes)
    if regulators == [KNOWN_REGULATORS]:
        return with_known_regulators(dataset)
    return dataset if regulators is None else replace(dataset, regulators=regulators)


def _described(dataset: Dataset, sheet: pd.DataFrame) -> Dataset:
    """As if the sheet were a file, in which whole numbers beside missing ones have no ".0"."""
    if not isinstance(sheet, pd.DataFrame | pd.Series):
        raise InputError("sheet should be a DataFrame. Give a file to entronet.read instead.")
    text, name = pd.DataFrame(sheet).convert_dtypes().to_csv(sep="\t"), Path("sheet")
    return describe(dataset, read_sheet(text, name, dataset.samples), name, is_given=True)


def _known_targets(frame: pd.DataFrame) -> KnownTargets:
    if frame.shape[1] < 2:
        raise InputError("Regulons need two columns: regulators, then targets.")
    return KnownTargets(
        *targets_in(_names(frame.columns), frame.astype(str).fillna("").to_numpy().tolist())
    )
