"""From a dataset's settings to files on this machine, by their roles."""

from pathlib import Path

from entronet.core.errors import InputError
from entronet.settings.model import Geo
from entronet.settings.names import is_accession
from entronet.settings.source import Source


def locate(dataset: Source, geo: Geo) -> dict[str, Path]:
    """The user's files, and GEO's for each accession, which are downloaded if need be.

    Besides the settings' own roles there are `series` (the metadata of NCBI's counts), `platform`
    (an annotation that the user did not ask for), and `source_2`, `series_2` or `sheet_2` onwards
    (a matrix in parts, or on several sequencers).
    """
    given = dataset.places
    accessions = {role: value for role, value in given.items() if is_accession(value)}
    files = {role: Path(value) for role, value in given.items() if role not in accessions}
    for role, path in files.items():
        if not (path.is_file() or (role == "source" and path.is_dir())):
            cause = "is not a file" if path.exists() else "does not exist"
            raise InputError(f"The {role.replace('_', ' ')} file {path} {cause}.")
    if not accessions:
        return files
    from entronet.io.fetch.geo import fetch  # a run on files need not wait for an HTTP client

    return fetch(accessions, dataset.platform, dataset.annotation is None, geo) | files
