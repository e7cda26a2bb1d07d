"""The settings of one dataset, each with its default and its description."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    field_validator,
    model_validator,
)

from entronet.settings.names import cohort_names
from entronet.settings.section import Section, as_place, as_word, one_of

NO_ANNOTATION = "none"
KNOWN_REGULATORS = "known"


def _place_or(word: str) -> Any:
    return BeforeValidator(lambda value: word if as_word(value) == word else as_place(value))


def _condition(text: str) -> str:
    if not re.fullmatch(r"[^=]+=.+", text):
        raise ValueError("should look like 'tissue=liver'")
    return text


def _contrast(text: str) -> str:
    if not re.fullmatch(r"[^=]*[^=!]=.+", text):
        raise ValueError("should look like 'status=tumour,normal', or 'status=tumour' for the rest")
    return text


Place = Annotated[str, BeforeValidator(as_place)]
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
    organism: Annotated[str, one_of(("auto", "human", "mouse", "none"))] = Field(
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
        default=None,
        description="A GMT or GMX file of sets to name modules by. Unset: Gene Ontology.",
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
