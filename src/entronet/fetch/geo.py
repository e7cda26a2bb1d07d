"""Which of GEO's files an accession needs, and where they are."""

import gzip
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import requests
from platformdirs import user_cache_path

from entronet.errors import InputError, SeveralPlatformsError, no_values
from entronet.fetch.download import DownloadError, download, get
from entronet.settings import Geo
from entronet.unpack import unpacking

Wanted = tuple[str, str, str]
"""A name in the cache, an address, and the pattern by which a whole file is known."""
MATRIX = r"!series_.*!series_matrix_table_end"


def fetch(
    accessions: Mapping[str, str], platform: str | None, annotate: bool, geo: Geo
) -> dict[str, Path]:
    """The files for accessions given as source, sheet or annotation."""
    files: dict[str, Path] = {}
    for role, accession in accessions.items():
        match role, accession[:3]:
            case "source", "GSE":
                files |= _series(accession, platform, annotate, geo)
            case "source", "GDS":
                url = f"{_folder(geo, 'datasets', accession)}/soft/{accession}.soft.gz"
                files[role] = _first(geo, (f"{accession}.soft.gz", url, r"\^dataset.*\nID_REF\t"))
                files |= _annotation(_head(files[role]), geo) if annotate else {}
            case "sheet", "GSE":
                files[role] = _matrices(accession, platform, geo)[0]
            case "annotation", "GPL":
                files[role] = _platform(accession, geo)
            case _, "GPL":
                raise InputError(
                    f"{accession} is a platform. Give it as --annotation, with a series."
                )
            case _:
                raise InputError(f"The {role} cannot be the accession {accession}.")
    return files


def _series(accession: str, platform: str | None, annotate: bool, geo: Geo) -> dict[str, Path]:
    first, *others = _matrices(accession, platform, geo)
    head = _head(first)
    if "!series_matrix_table_end" not in head.lower():
        files = {"source": first} | {f"source_{at}": path for at, path in enumerate(others, 2)}
        return files | (_annotation(head, geo) if annotate else {})
    name = f"{accession}_raw_counts_GRCh38.p13_NCBI.tsv.gz"
    try:
        counts = _counts_file(
            name, f"rnaseq_counts/{_stub(accession)}", f"&acc={accession}&format=file", geo
        )
    except DownloadError as error:
        if "/download/" not in str(
            error
        ):  # the file server failed, which says nothing of the series
            raise
        supplements = re.findall(r'(?im)^!series_supplementary_file\t"?([^"\r\n]+)', head)
        cause = "has no counts for it" if error.status == 404 else "gave no counts for it"
        raise no_values(accession, supplements, f", and NCBI {cause}") from None
    files = {"source": counts, "series": first}
    if annotate:
        with _unless_absent():
            name = "Human.GRCh38.p13.annot.tsv.gz"
            files["platform"] = _counts_file(name, "rnaseq_counts/annot", "&format=file", geo)
    return files


def _counts_file(name: str, folder: str, query: str, geo: Geo) -> Path:
    urls = (
        f"{geo.files_url}/{folder}/{name}",
        f"{geo.web_url}/download/?type=rnaseq_counts{query}&file={name}",
    )
    return _first(geo, *((name, url, r"^GeneID\t") for url in urls))


def _matrices(accession: str, platform: str | None, geo: Geo) -> list[Path]:
    """The series matrix of one platform, which for old series comes in parts."""
    folder, single = (
        f"{_folder(geo, 'series', accession)}/matrix/",
        f"{accession}_series_matrix.txt.gz",
    )
    pattern = rf"{accession}(?:-(GPL\d+))?_series_matrix(?:-\d+)?\.txt\.gz"
    try:
        found = _first(
            geo, (single, folder + single, MATRIX), (f"{accession}_matrices.html", folder, pattern)
        )
    except DownloadError as error:
        if error.status != 404:
            raise
        raise InputError(f"GEO has no public series {accession}: {folder} answered 404.") from None
    if found.name == single:
        return [found]
    by_platform: dict[str, dict[str, None]] = {}
    for match in re.finditer(pattern, found.read_text(errors="replace")):
        by_platform.setdefault(match[1] or "", {})[match[0]] = None
    names = by_platform.get((platform or "").upper()) or by_platform.get("")
    if not names and not platform and len(by_platform) == 1:
        (names,) = by_platform.values()
    if not names:
        samples = {
            gpl: sum(get(folder + n, _samples) for n in some) for gpl, some in by_platform.items()
        }
        raise SeveralPlatformsError(accession, samples, platform)
    return [_first(geo, (name, folder + name, MATRIX)) for name in sorted(names)]


def _samples(response: requests.Response) -> int:
    """From the first lines alone, as the other platforms' files may be large."""
    try:
        with gzip.open(response.raw, "rb") as file:
            listing = re.search(r"(?im)^!sample_geo_accession.*", _until_values(file))
    except (OSError, EOFError):
        listing = None
    if listing is None:
        raise DownloadError(response.url, "it is no series matrix")
    return listing[0].count("GSM")


def _annotation(head: str, geo: Geo) -> dict[str, Path]:
    with _unless_absent():
        if named := re.search(r"(?i)!(?:sample_platform_id|dataset_platform)\W+(GPL\d+)", head):
            return {"platform": _platform(named[1].upper(), geo)}
    return {}


def _platform(accession: str, geo: Geo) -> Path:
    """NCBI's own annotation where it made one, as its symbols are newer than the submitter's."""
    annot = f"{accession}.annot.gz"
    query = f"{geo.web_url}/query/acc.cgi?targ=self&acc={accession}&form=text&view=data"
    return _first(
        geo,
        (annot, f"{_folder(geo, 'platforms', accession)}/annot/{annot}", "!platform_table_end"),
        (f"{accession}.txt", query, "!platform_table_end"),
    )


def _first(geo: Geo, *choices: Wanted) -> Path:
    """The first that is in the cache, or else the first that the server has."""
    cache = geo.cache or user_cache_path("entronet") / "geo"
    for name, _, _ in choices:
        if (cache / name).is_file():
            return cache / name
    for name, url, sign in choices[:-1]:
        with _unless_absent():
            download(url, cache / name, sign)
            return cache / name
    name, url, sign = choices[-1]
    download(url, cache / name, sign)
    return cache / name


@contextmanager
def _unless_absent() -> Iterator[None]:
    try:
        yield
    except DownloadError as error:
        if error.status != 404:
            raise


def _stub(accession: str) -> str:
    return re.sub(r"\d{1,3}$", "nnn", accession)


def _folder(geo: Geo, kind: str, accession: str) -> str:
    return f"{geo.files_url}/{kind}/{_stub(accession)}/{accession}"


def _head(path: Path) -> str:
    with unpacking(path) as file:
        return _until_values(file)


def _until_values(lines: Iterable[bytes]) -> str:
    """The metadata, the table's header, and the line after it."""
    head: list[bytes] = []
    for line in lines:
        head.append(line)
        if len(head) > 1 and head[-2].lstrip(b'"').startswith(b"ID_REF"):
            break
    return b"".join(head).decode(errors="replace")
