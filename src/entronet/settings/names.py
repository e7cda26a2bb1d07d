"""The names that datasets and cohorts get from their sources."""

import re
from collections.abc import Sequence
from pathlib import Path

from entronet.core.files import stem


def is_accession(source: str) -> bool:
    return bool(re.fullmatch(r"(GSE|GDS|GPL)\d+", source))


def dataset_name(source: str) -> str:
    """A folder name from a file's: GSE994_series_matrix.txt.gz gives GSE994."""
    name = source.upper() if is_accession(source.upper()) else Path(source).absolute().name
    name = re.sub(r"_series_matrix$|_family$|_RAW$", "", stem(name))
    return re.sub(r"[^\w.-]+", "_", name).strip("._-")[:100] or "dataset"


def cohort_names(sources: Sequence[str]) -> list[str]:
    """From the files' names, or where those are the same from their folders', or else numbered."""
    names = [dataset_name(source) for source in sources]
    folders = [dataset_name(str(Path(source).absolute().parent)) for source in sources]
    for choice in (names, folders):
        if len(set(choice)) == len(sources):
            return choice
    return [f"{name}_{number}" for number, name in enumerate(names, 1)]
