"""From the values as read to one normalised row a gene. Every step is recorded."""

from collections.abc import Sequence
from dataclasses import replace

from threadpoolctl import threadpool_limits

from entronet.core.dataset import Dataset
from entronet.core.size import Cost
from entronet.core.stage import Output, Parent, stage
from entronet.prepare.autocorrelation import decorrelate
from entronet.prepare.covariates import regress
from entronet.prepare.filters import check_pairs, drop_empty_samples, drop_total, drop_uninformative
from entronet.prepare.genes import collapse_to_genes, keep_genes, match_regulators
from entronet.prepare.individuals import individuals, join_replicates, pool
from entronet.prepare.normalize import normalize
from entronet.prepare.samples import flag_outliers, groups, select_samples
from entronet.prepare.sparse import densified
from entronet.prepare.times import time_courses


@stage(
    parents={"dataset": Parent("read")},
    settings=[
        "normalize.method",
        "filter.most_variable",
        "dataset.select",
        "dataset.covariates",
        "dataset.split_by",
        "group",
        "dataset.unit",
        "dataset.time",
        "dataset.series",
        "dataset.perturbed",
    ],
    outputs={"dataset": Output("dataset.npz")},
    cost=lambda size, _: Cost(
        max(size.read, size.values) / 8, 56 * max(size.read, size.values), 8 * size.values
    ),
)
def prepare(
    dataset: Dataset,
    method: str,
    most_variable: int | None = None,
    select: Sequence[str] = (),
    covariates: Sequence[str] = (),
    split_by: str | None = None,
    group: str | None = None,
    unit: str | None = None,
    time: str | None = None,
    series: str | None = None,
    perturbed: str | None = None,
    threads: int = 1,
) -> Dataset:
    """Choose samples, normalise, and choose genes. Arguments are named after their settings."""
    dataset = select_samples(drop_total(dataset), select)
    if split_by and group:
        members = groups(dataset, split_by)[group]
        dataset = dataset.of_samples(members, f"Kept the group {group} of {split_by}.")
    if dataset.is_sparse:
        dataset, most_variable = densified(dataset, most_variable, perturbed), None
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        dataset = normalize(drop_uninformative(drop_empty_samples(dataset)), method)
        dataset = drop_uninformative(collapse_to_genes(dataset))
        dataset = match_regulators(flag_outliers(regress(dataset, covariates)))
        courses = time_courses(dataset, time, series, unit)
        dataset, individual = individuals(dataset, unit, covariates, courses, threads)
        dataset, column = join_replicates(dataset, individual, courses, time, covariates)
        dataset = drop_uninformative(keep_genes(dataset, most_variable, perturbed))
        check_pairs(dataset)
        dataset = decorrelate(pool(dataset, column, unit or time, covariates), courses, column)
    return replace(dataset, individual=individual if individual.max() < len(column) - 1 else None)
