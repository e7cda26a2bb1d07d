"""Settings from a config file and the command line."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from entronet.errors import InputError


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


def dataset_name(source: Path) -> str:
    """A folder name from a file's: GSE994_series_matrix.txt.gz gives GSE994."""
    stem = re.sub(r"(?i)(_series_matrix)?(\.(txt|tsv|csv|tab|soft|gz|bz2|xz))*$", "", source.name)
    return re.sub(r"[^\w.-]+", "_", stem).strip("._-")[:100] or "dataset"
