"""`entronet.read`: fetch and read, without the workflow."""

from os import PathLike
from typing import Any

from entronet.config import load_settings
from entronet.dataset import Dataset
from entronet.fetch import locate
from entronet.readers import read_files

File = str | PathLike[str]


def read(
    path: File,
    annotation: File | None = None,
    regulators: File | None = None,
    *,
    sheet: File | None = None,
    platform: str | None = None,
    transpose: bool | None = None,
    geo: dict[str, Any] | None = None,
) -> Dataset:
    """Read an accession, a file or a folder of counts. The content tells the format.

    The other arguments are the settings of those names.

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
    }
    settings = load_settings({"datasets": {"read": given}, "geo": geo})
    source = settings.datasets["read"]
    files = locate(source, settings.geo)
    return read_files(files, platform, transpose, annotate=source.is_annotated)
