"""Every setting, with its default and its description."""

import os
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic.fields import FieldInfo

from entronet.errors import InputError, a_few
from entronet.estimators import ESTIMATORS

CRITERIA = {"relevance": "Relevance", "zero_one": "0-1", "aracne": "ARACNE"}
"""Each criterion's name for people. Each network holds the next."""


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


File = Annotated[Path, AfterValidator(lambda path: Path(os.path.expanduser(path)).absolute())]  # noqa: PTH111


class Files(Section):
    source: File = Field(description="A GEO series matrix, or a table with genes in rows.")
    annotation: File | None = Field(
        default=None, description="A platform table that names probes' genes."
    )
    regulators: File | None = Field(default=None, description="A list of regulators, one a line.")


class Normalize(Section):
    method: Annotated[str, _one_of(("auto", "quantile", "none"))] = Field(
        default="auto",
        description="`quantile` takes log2 of values that are not yet logarithms and gives all "
        "samples one distribution. `auto` does the same, but leaves the distributions alone below "
        "1,000 rows. `none` leaves values as given.",
    )


class Discretize(Section):
    method: Annotated[str, _one_of(("equal_frequency", "equal_width"))] = Field(
        default="equal_frequency",
        description="`equal_frequency` is robust to outliers. `equal_width` keeps the extremes "
        "apart, which suits knock-out experiments.",
    )
    bins: Annotated[
        Annotated[int, Field(ge=2, le=64)] | None,
        BeforeValidator(lambda value: None if _word(value) == "auto" else value),
    ] = Field(
        default=None, description="Bins a gene, 2 to 64. `auto` is the cube root of the samples."
    )


class Entropy(Section):
    estimator: Annotated[str, _one_of(ESTIMATORS)] = Field(
        default="shrink",
        description=f"One of `{'`, `'.join(ESTIMATORS)}`. See [Estimators](estimators.md).",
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
        description="The false discovery rate among significant pairs, from 0.000001 to below 1.",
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


class Ranking(Section):
    enabled: bool = Field(
        default=False, description="This version ranks no pairs: it must be `false`."
    )

    @field_validator("enabled")
    @classmethod
    def _refuse(cls, enabled: bool) -> bool:
        if enabled:
            raise ValueError("should be false, as this version ranks no pairs")
        return enabled


class Report(Section):
    title: str = Field(
        default="", description="The report's heading. Empty: the dataset's own title."
    )


class Settings(Section):
    datasets: dict[str, Files] = Field(default={}, description="Datasets by name.")
    normalize: Normalize = Normalize()
    discretize: Discretize = Discretize()
    entropy: Entropy = Entropy()
    network: Network = Network()
    ranking: Ranking = Ranking()
    report: Report = Report()
    chunks: int = Field(
        default=1,
        ge=1,
        le=1000,
        description="Jobs for the pairs, and for each network's triplets, up to 1,000. One job "
        "uses all cores of a machine. Results do not depend on it.",
    )
    seed: int = Field(
        default=0, ge=0, description="Seeds the shuffles and simulations behind the nulls."
    )

    @field_validator("datasets")
    @classmethod
    def _folder_names(cls, datasets: dict[str, Files]) -> dict[str, Files]:
        for name in datasets:
            if not re.fullmatch(r"\w[\w.-]{0,99}", name):
                raise ValueError(f"needs names of letters, digits, '_', '-' and '.', not {name!r}")
        return datasets

    def for_criterion(self, name: str) -> dict[str, Any]:
        """The settings on which one criterion depends."""
        network, estimator = self.network, self.entropy.estimator
        table: dict[str, dict[str, Any]] = {
            "relevance": {},
            "zero_one": {"estimator": estimator, "condition_on": network.condition_on},
            "aracne": {"dpi_tolerance": network.dpi_tolerance},
        }
        return table[name]


def fields(model: type[BaseModel] = Settings, prefix: str = "") -> dict[str, FieldInfo]:
    """The settings by dotted name."""
    found: dict[str, FieldInfo] = {}
    for name, field in model.model_fields.items():
        if isinstance(field.default, Section):
            found |= fields(type(field.default), f"{name}.")
        else:
            found[prefix + name] = field
    return found


def load_settings(config: Mapping[str, Any], changes: Mapping[str, Any] | None = None) -> Settings:
    """Check a config, after applying `changes`, which are keyed by dotted name."""
    merged = dict(config)
    for name, value in (changes or {}).items():
        *sections, last = name.split(".")
        place = merged
        for section in sections:
            before = place.get(section)
            place[section] = dict(before) if isinstance(before, Mapping) else {}
            place = place[section]
        place[last] = value
    try:
        return Settings.model_validate(merged)
    except ValidationError as error:
        faults = [
            _explain(fault)
            for fault in error.errors()
            if fault["type"] != "too_short" or not fault["input"]
        ]
        raise InputError(" ".join(faults[:2])) from None


def _explain(fault: Mapping[str, Any]) -> str:
    place = [str(part) for part in fault["loc"] if not isinstance(part, int)]
    name, value = ".".join(place), fault["input"]
    if fault["type"] == "extra_forbidden":
        while isinstance(value, Mapping) and value:
            inner, value = next(iter(value.items()))
            name += f".{inner}"
        known = list(fields())
        if place[0] == "datasets":
            known = [f"datasets.{place[1]}.{part}" for part in Files.model_fields]
        near = [other for other in known if other.endswith(f".{name}")]
        near = near or get_close_matches(name.lower(), known, 1)
        return f"There is no setting {name!r}." + (f" Did you mean {near[0]!r}?" if near else "")
    if fault["type"] == "missing":
        return f"The setting {name!r} is missing."
    if fault["type"] in ("model_type", "dict_type"):
        example = "source: FILE" if len(place) > 1 else "name: value"
        return f"{name!r} should hold indented lines such as '{example}', not {a_few([value])}."
    if fault["type"] == "too_short":
        return f"The setting {name!r} is empty."
    cause = re.sub(r"^(Value error,|Input) |, unable to .*", "", fault["msg"])
    given = "" if isinstance(value, Mapping) else f"; it is {a_few([value])}"
    return f"The setting {name!r} {cause}{given}."
