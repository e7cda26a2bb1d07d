"""Every setting, with its default and its description."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)
from pydantic.fields import FieldInfo

from entronet.settings.durations import minutes_of
from entronet.settings.estimators import OF_INFORMATION, SMOOTH
from entronet.settings.labels import CRITERIA
from entronet.settings.names import cohort_names, is_accession

NO_ANNOTATION = "none"
KNOWN_REGULATORS = "known"


def _word(value: Any) -> Any:
    return value.strip().lower().replace("-", "_") if isinstance(value, str) else value


def _one_of(choices: Iterable[str]) -> Any:
    def check(value: Any) -> Any:
        if not isinstance(value, str) or _word(value) not in choices:
            raise ValueError(f"should be one of {', '.join(choices)}")
        return _word(value)

    return BeforeValidator(check)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            return {name: value for name, value in data.items() if value is not None}
        return data


def _place(value: Any) -> Any:
    """An accession in capitals, or else an absolute path, so that jobs find it from anywhere."""
    if not isinstance(value, str | os.PathLike):
        return value
    if isinstance(value, str) and is_accession(value.strip().upper()):
        return value.strip().upper()
    return str(Path(os.path.expanduser(value)).absolute())  # noqa: PTH111


def _place_or(word: str) -> Any:
    return BeforeValidator(lambda value: word if _word(value) == word else _place(value))


def _condition(text: str) -> str:
    if not re.fullmatch(r"[^=]+=.+", text):
        raise ValueError("should look like 'tissue=liver'")
    return text


def _contrast(text: str) -> str:
    if not re.fullmatch(r"[^=]*[^=!]=.+", text):
        raise ValueError("should look like 'status=tumour,normal', or 'status=tumour' for the rest")
    return text


Place = Annotated[str, BeforeValidator(_place)]
Url = Annotated[str, Field(pattern="^https?://"), AfterValidator(lambda url: url.rstrip("/"))]
_AUTO = BeforeValidator(lambda value: None if _word(value) == "auto" else value)
_ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


ROLES = (
    "source",
    "sheet",
    "annotation",
    "regulators",
    "genes",
    "samples",
    "gold_standard",
    "modulators",
    "regulons",
    "gene_sets",
)
OF_A_COHORT = (
    "source",
    "annotation",
    "platform",
    "transpose",
    "gene_column",
    "measure",
    "worksheet",
    "sheet",
    "samples",
    "select",
    "covariates",
    "unit",
    "time",
    "series",
)


class Source(Section):
    source: Place = Field(
        default="",
        description="A GSE or GDS accession, a file, or a folder of counts. A list of them gives "
        "`cohorts`.",
    )
    cohorts: dict[str, "Source"] = Field(
        default={},
        description="In place of `source`: [cohorts to join](cohorts.md), by name. Each has a "
        "`source`, and any of these settings in which it differs from the dataset.",
    )
    annotation: Annotated[str, _place_or(NO_ANNOTATION)] | None = Field(
        default=None,
        description="A platform table or GPL accession that names probes' genes. "
        "`none` keeps the rows' own names.",
    )
    organism: Annotated[str, _one_of(("auto", "human", "mouse", "none"))] = Field(
        default="auto",
        description="Whose gene names, transcription factors and gene sets to use: `human`, "
        "`mouse`, or `auto` to tell from the data. `none` takes symbols only from an annotation.",
    )
    regulators: Annotated[str, _place_or(KNOWN_REGULATORS)] | None = Field(
        default=None,
        description="A list of regulators, or `known` for the organism's transcription factors.",
    )
    gold_standard: Place | None = Field(
        default=None, description="Known edges, a regulator and a target a line, to score against."
    )
    genes: Place | None = Field(default=None, description="A list of the genes to keep.")
    platform: str | None = Field(default=None, description="One of a series' several platforms.")
    transpose: bool | None = Field(
        default=None,
        description="`true` if samples are in rows. `false` overrules the check for that.",
    )
    gene_column: str | None = Field(default=None, description="The column that names the rows.")
    measure: str | None = Field(
        default=None,
        description="One of each sample's several measures, such as `tpm`, or an h5ad's layer. "
        "`all` takes every column of numbers for a sample.",
    )
    worksheet: str | None = Field(default=None, description="One of a workbook's several sheets.")
    sheet: Place | None = Field(
        default=None, description="A table of the samples' characteristics, or their GEO series."
    )
    samples: Place | None = Field(default=None, description="A list of the samples to keep.")
    select: Annotated[tuple[Annotated[str, AfterValidator(_condition)], ...], _ONE_OR_MORE] = Field(
        default=(),
        description="Conditions that samples must meet, such as `tissue=liver,lung`, "
        "`title=*smoker*` or `sample!=GSM15684`.",
    )
    split_by: str | None = Field(
        default=None,
        description="One network for each value of a characteristic, as in `sex`, or for each "
        "pattern, as in `title=*current*,*never*`.",
    )
    covariates: Annotated[
        tuple[str, ...], BeforeValidator(lambda v: v.split(",") if isinstance(v, str) else v)
    ] = Field(
        default=(),
        description="Characteristics to regress out, such as `batch`. `cluster` stands for the "
        "clusters that the samples form.",
    )
    unit: str | None = Field(
        default=None,
        description="A characteristic that names each sample's individual, such as `donor`. An "
        "individual counts once. `sample` declares all samples independent.",
    )
    contrast: Annotated[str, AfterValidator(_contrast)] | None = Field(
        default=None,
        description="Two groups to compare, as in `er_status=1,0` or `title=*current*,*never*`. "
        "With one value, that group against the rest.",
    )
    regulons: Place | None = Field(
        default=None, description="Known targets to score too: a regulator and a target a line."
    )
    gene_sets: Place | None = Field(
        default=None, description="A GMT file of sets to name modules by. Unset: Gene Ontology."
    )
    time: str | None = Field(
        default=None,
        description="A characteristic with each sample's time, such as `30 min` or `day 2`. See "
        "[Experiments](experiments.md).",
    )
    series: str | None = Field(
        default=None, description="A characteristic that names each sample's time course."
    )
    perturbed: str | None = Field(
        default=None,
        description="A characteristic with the genes that were knocked out, knocked down or "
        "overexpressed in each sample, separated by commas.",
    )
    modulators: Place | None = Field(
        default=None, description="A list of genes to test for changing a regulator's effect."
    )
    sha256: dict[str, str] = Field(
        default={},
        description="Checksums by file name, as in provenance.json. Others stop the run.",
    )

    @model_validator(mode="before")
    @classmethod
    def _listed_cohorts(cls, data: Any) -> Any:
        sources = data.get("source") if isinstance(data, Mapping) else None
        if not (isinstance(sources, list | tuple) and sources) or data.get("cohorts"):
            return data
        if len(sources) == 1:
            return {**data, "source": sources[0]}
        named = zip(cohort_names(list(map(str, sources))), sources, strict=True)
        cohorts = {name: {"source": place} for name, place in named}
        return {key: data[key] for key in data if key != "source"} | {"cohorts": cohorts}

    @model_validator(mode="after")
    def _source_or_cohorts(self) -> "Source":
        if bool(self.source) == bool(self.cohorts):
            raise ValueError("should have either a 'source' or 'cohorts'")
        return self

    @field_validator("cohorts")
    @classmethod
    def _can_be_joined(cls, cohorts: dict[str, "Source"]) -> dict[str, "Source"]:
        if len(cohorts) == 1:
            raise ValueError("needs two cohorts or more")
        for name, cohort in cohorts.items():
            for setting in sorted(cohort.model_fields_set - {"sha256", *OF_A_COHORT}):
                raise ValueError(f"has {setting!r} under {name!r}, but that is set for all cohorts")
        return cohorts

    @model_validator(mode="after")
    def _series_have_times(self) -> "Source":
        if self.series and not self.time:
            raise ValueError("has `series` but no `time`. Name the samples' times with --time")
        return self

    @property
    def parts(self) -> dict[str, "Source"]:
        """Each cohort with the dataset's settings where it has none, or under "" the dataset."""
        shared = self.model_copy(update={"cohorts": {}, "sha256": {}})
        return {
            name: shared.model_copy(update={key: getattr(own, key) for key in own.model_fields_set})
            for name, own in self.cohorts.items()
        } or {"": self}

    @property
    def is_annotated(self) -> bool:
        """Whether rows get the names of their genes, if an annotation is given or found."""
        return self.annotation != NO_ANNOTATION

    @property
    def places(self) -> dict[str, str]:
        """The files and accessions that are named, by role."""
        named = {role: getattr(self, role) for role in ROLES}
        words = (None, "", NO_ANNOTATION, KNOWN_REGULATORS)
        return {role: place for role, place in named.items() if place not in words}


class Geo(Section):
    files_url: Url = Field(
        default="https://ftp.ncbi.nlm.nih.gov/geo", description="GEO's file server, or a mirror."
    )
    web_url: Url = Field(
        default="https://www.ncbi.nlm.nih.gov/geo",
        description="GEO's web server, for what the file server lacks.",
    )
    cache: Annotated[Path, BeforeValidator(_place)] | None = Field(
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
    method: Annotated[str, _one_of(NORMALIZATIONS)] = Field(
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
    method: Annotated[str, _one_of(BINNINGS)] = Field(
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
    estimator: Annotated[str, _one_of(OF_INFORMATION)] = Field(
        default=SMOOTH,
        description=f"One of `{'`, `'.join(OF_INFORMATION)}`. See [Estimators](estimators.md).",
    )


class Network(Section):
    criteria: Annotated[
        tuple[Annotated[str, _one_of(CRITERIA)], ...],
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
    condition_on: Annotated[str, _one_of(("witnesses", "all"))] = Field(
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
