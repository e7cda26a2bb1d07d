"""The settings that hold for all datasets, each with its default and its description."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    field_validator,
)
from pydantic.fields import FieldInfo

from entronet.settings.durations import minutes_of
from entronet.settings.estimators import OF_INFORMATION, SMOOTH
from entronet.settings.labels import CRITERIA
from entronet.settings.section import Section, as_place, as_word, one_of
from entronet.settings.source import KNOWN_REGULATORS, Source

Url = Annotated[str, Field(pattern="^https?://"), AfterValidator(lambda url: url.rstrip("/"))]
_AUTO = BeforeValidator(lambda value: None if as_word(value) == "auto" else value)


class Geo(Section):
    files_url: Url = Field(
        default="https://ftp.ncbi.nlm.nih.gov/geo", description="GEO's file server, or a mirror."
    )
    web_url: Url = Field(
        default="https://www.ncbi.nlm.nih.gov/geo",
        description="GEO's web server, for what the file server lacks.",
    )
    cache: Annotated[Path, BeforeValidator(as_place)] | None = Field(
        default=None,
        description="Where downloads are kept for all projects. Unset: your user cache folder.",
    )


NORMALIZATIONS = (
    "auto",
    "counts",
    "intensities",
    "log_intensities",
    "log_ratios",
    "quantile",
    "none",
)


class Normalize(Section):
    method: Annotated[str, one_of(NORMALIZATIONS)] = Field(
        default="auto",
        description="`auto` tells `counts`, `intensities`, `log_intensities` and `log_ratios` "
        "apart; name one to overrule it. `quantile` is plain quantile normalisation, after log2 if "
        "needed. `none` leaves values as given.",
    )


class Filter(Section):
    most_variable: int | None = Field(
        default=None,
        ge=2,
        description="Keep all regulators, and this many genes: those that vary most for their "
        "level. Unset: keep all.",
    )


BINNINGS = ("equal_frequency", "equal_width", "freedman_diaconis")


class Discretize(Section):
    method: Annotated[str, one_of(BINNINGS)] = Field(
        default="equal_frequency",
        description="`equal_frequency` is robust to outliers. `equal_width` keeps the extremes "
        "apart, which suits knock-out experiments. `freedman_diaconis` lays one grid over the "
        "whole matrix, which suits log ratios.",
    )
    bins: Annotated[
        Annotated[int, Field(ge=2, le=64)] | None,
        _AUTO,
    ] = Field(
        default=None,
        description="Bins a gene, 2 to 64. `auto` follows the cube root of the samples, or is "
        "Freedman and Diaconis's number.",
    )


class Entropy(Section):
    estimator: Annotated[str, one_of(OF_INFORMATION)] = Field(
        default=SMOOTH,
        description=f"One of `{'`, `'.join(OF_INFORMATION)}`. See [Estimators](estimators.md).",
    )


class Network(Section):
    criteria: Annotated[
        tuple[Annotated[str, one_of(CRITERIA)], ...],
        BeforeValidator(lambda v: v.replace(",", " ").split() if isinstance(v, str) else v),
        AfterValidator(lambda names: tuple(name for name in CRITERIA if name in names)),
    ] = Field(
        default=("zero_one", "aracne"),
        min_length=1,
        description="The networks to write: any of `relevance`, `zero_one` and `aracne`.",
    )
    fdr: float = Field(
        default=0.05,
        ge=1e-6,
        lt=1,
        description="The false discovery rate of each network, from 0.000001 to below 1.",
    )
    dpi_tolerance: float = Field(
        default=0.0,
        ge=0,
        lt=1,
        description="ARACNE spares an edge that is within this share of its witness's weaker link.",
    )
    condition_on: Annotated[str, one_of(("witnesses", "all"))] = Field(
        default="witnesses",
        description="What 0-1 tests an edge against: its `witnesses`, or `all` genes (all "
        "regulators, with a list), which is slower and removes many true edges.",
    )
    subsamples: int = Field(
        default=0,
        ge=0,
        le=1000,
        description="Infer the networks again from this many random 63% of the samples, and give "
        "each edge the share that has it, as `support`.",
    )


class Ranking(Section):
    enabled: bool = Field(default=True, description="Whether to write `ranking.tsv`.")
    top: int = Field(
        default=100_000, ge=1, le=10_000_000, description="The pairs in it, up to 10 million."
    )


class Report(Section):
    title: str = Field(
        default="", description="The report's heading. Empty: the dataset's own title."
    )


class Slurm(Section):
    partition: str | None = Field(
        default=None, pattern=r"^[\w.,-]+$", description="Unset: the cluster's default."
    )
    account: str | None = Field(
        default=None, pattern=r"^[\w.-]+$", description="Unset: your default account."
    )
    qos: str | None = Field(
        default=None,
        pattern=r"^[\w.-]+$",
        description="The quality of service. Unset: your default.",
    )
    time: (
        Annotated[int, BeforeValidator(lambda v: minutes_of(str(v).strip())), Field(ge=1)] | None
    ) = Field(
        default=None,
        description="What each job asks for, up to its partition's limit: minutes, or a time in "
        "quotes such as `'2:00:00'`. Unset: from the job's size.",
    )
    jobs: int | None = Field(
        default=None, ge=1, description="The most jobs in the queue at once. Unset: 100."
    )


MOST_CHUNKS = 1000


class Settings(Section):
    datasets: dict[str, Source] = Field(default={}, description="Datasets by name.")
    geo: Geo = Geo()
    normalize: Normalize = Normalize()
    filter: Filter = Filter()
    discretize: Discretize = Discretize()
    entropy: Entropy = Entropy()
    network: Network = Network()
    ranking: Ranking = Ranking()
    report: Report = Report()
    slurm: Slurm = Slurm()
    chunks: Annotated[Annotated[int, Field(ge=1, le=MOST_CHUNKS)] | None, _AUTO] = Field(
        default=None,
        description="Jobs for the pairs, the ranking and each network's triplets, up to 1,000. "
        "`auto` gives each about five minutes of one core. Results do not depend on it.",
    )
    seed: int = Field(
        default=0, ge=0, description="Seeds the shuffles and simulations behind the nulls."
    )

    @field_validator("datasets")
    @classmethod
    def _folder_names(cls, datasets: dict[str, Source]) -> dict[str, Source]:
        for name in datasets:
            if not re.fullmatch(r"\w[\w.-]{0,99}", name):
                raise ValueError(f"needs names of letters, digits, '_', '-' and '.', not {name!r}")
            if name.lower() == "index.html":
                raise ValueError("needs another name than index.html, which lists the results")
        return datasets

    @property
    def analysis(self) -> dict[str, Any]:
        """The settings on which results depend, but for the datasets' own."""
        return self.model_dump(mode="json", exclude={"datasets", "chunks", "geo", "slurm"})

    def scope(self, dataset: Source | None = None) -> dict[str, Any]:
        """The names by which stages ask for settings. A dataset's own start with `dataset.`."""
        scope: dict[str, Any] = {}
        for section, value in self.model_dump(mode="json", exclude={"datasets"}).items():
            scope |= _dotted(section, value)
        scope["discretize.ordered"] = self.entropy.estimator == SMOOTH
        if dataset:
            own = dataset.model_dump(mode="json", exclude={"cohorts"})
            own |= {"annotate": dataset.is_annotated}
            own["known_regulators"] = dataset.regulators == KNOWN_REGULATORS
            scope |= _dotted("dataset", own) | {"group": None}
        return scope


def _dotted(section: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        return {section: value}
    return {f"{section}.{name}": item for name, item in value.items()}


def fields(model: type[BaseModel] = Settings, prefix: str = "") -> dict[str, FieldInfo]:
    """The settings by dotted name."""
    found: dict[str, FieldInfo] = {}
    for name, field in model.model_fields.items():
        if isinstance(field.default, Section):
            found |= fields(type(field.default), f"{name}.")
        else:
            found[prefix + name] = field
    return found
