"""Settings from a config file and the command line, with their faults put in words."""

import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from entronet.core.errors import InputError, a_few
from entronet.settings.model import Settings, fields
from entronet.settings.source import Source


def read_config(path: Path) -> Mapping[str, Any]:
    """A YAML or JSON file. A name given twice is an error, as one of the two would be lost."""
    if not path.is_file():
        raise InputError(f"The config file {path} does not exist.")
    try:
        config = YAML(typ="safe", pure=True).load(path) or {}
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise InputError(f"{place} is not valid YAML: {cause}.") from None
    if not isinstance(config, Mapping):
        raise InputError(f"{path} should hold lines such as 'name: value'.")
    return config


def parse_changes(assignments: list[str]) -> dict[str, str]:
    """`--set` options by dotted name. Values stay text until their setting reads them."""
    for assignment in assignments:
        if "=" not in assignment:
            raise InputError(
                f"--set takes NAME=VALUE, such as network.fdr=0.01, not {assignment!r}."
            )
    return {name.strip(): value for name, _, value in (a.partition("=") for a in assignments)}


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
            known = [f"datasets.{place[1]}.{part}" for part in Source.model_fields]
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


def relocated(settings: Settings, config: Path | None = None) -> Settings:
    """Find the pinned files that have moved with their project, as in a result's config.yaml.

    They are looked for by the longest end of their path: in the working folder, and in the folders
    that hold `config`. Their checksums then prove them.
    """
    bases = [Path.cwd(), *(config.absolute().parents if config else ())]

    def found(path: Path) -> str:
        ends = (Path(*path.parts[at:]) for at in range(len(path.parts)))
        places = (base / end for end in ends for base in bases)
        return str(next(filter(os.path.exists, places), path))

    def moved(source: Source) -> Source:
        paths = {role: Path(place) for role, place in source.places.items()}
        pinned = {role: found(path) for role, path in paths.items() if path.name in source.sha256}
        cohorts = {name: moved(cohort) for name, cohort in source.cohorts.items()}
        return source.model_copy(update={**pinned, "cohorts": cohorts} if cohorts else pinned)

    datasets = {name: moved(source) for name, source in settings.datasets.items()}
    return settings.model_copy(update={"datasets": datasets})
