"""Which of GEO's files an accession needs, and where they are."""

import gzip
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import requests
from platformdirs import user_cache_path

from entronet.core.errors import InputError, SeveralPlatformsError, no_values, unasked_annotation
from entronet.io.fetch.download import DownloadError, download, get, is_whole
from entronet.io.series_kind import attribute, series_warnings
from entronet.io.unpack import unpacking
from entronet.settings.model import Geo

Wanted = tuple[str, str, str]
"""A name in the cache, an address, and the pattern by which a whole file is known."""
MATRIX = r"!series_.*!series_matrix_table_end"
PLATFORM = (
    r"!platform_table_end|!platform_data_row_count = 0\s*\Z"
    # A platform without a table has nothing but attributes, of which none promises one.
    r"|\A\^platform = \w+\r?(\n!(?!platform_data_row_count = [1-9])[\w/]+ =[^\n\0]*+)*\s*\Z"
)
GENOMES = {"Homo sapiens": "Human.GRCh38.p13", "Mus musculus": "Mouse.GRCm39"}
"""The organisms whose reads NCBI counts, and how it names the table of their genes."""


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
                files |= _numbered(role, _matrices(accession, platform, geo))
            case "annotation", "GPL":
                files[role] = _platform(accession, geo)
            case _, "GPL":
                raise InputError(
                    f"{accession} is a platform. Give it as --annotation, with a series."
                )
            case _:
                raise InputError(f"The {role} cannot be the accession {accession}.")
    return files


def _numbered(role: str, paths: list[Path]) -> dict[str, Path]:
    return {f"{role}_{at}" if at > 1 else role: path for at, path in enumerate(paths, 1)}


def _series(accession: str, platform: str | None, annotate: bool, geo: Geo) -> dict[str, Path]:
    matrices = _matrices(accession, platform, geo)
    head = _head(matrices[0])
    if _has_values(head):
        return _numbered("source", matrices) | (_annotation(head, geo) if annotate else {})
    counts, genome = _counts(accession, head, geo)
    files = {"source": counts} | _numbered("series", matrices)
    if annotate:
        with _unasked():
            name = f"{genome}.annot.tsv.gz"
            files["platform"] = _counts_file(name, "rnaseq_counts/annot", "&format=file", geo)
    return files


def _counts(accession: str, head: str, geo: Geo) -> tuple[Path, str]:
    """NCBI's counts of a series' reads, and the genome that they are for."""
    organisms, faults = attribute(head, "sample_organism_ch1"), []
    for genome in (GENOMES[each] for each in organisms or GENOMES if each in GENOMES):
        name = f"{accession}_raw_counts_{genome.partition('.')[2]}_NCBI.tsv.gz"
        folder, query = f"rnaseq_counts/{_stub(accession)}", f"&acc={accession}&format=file"
        try:
            return _counts_file(name, folder, query, geo), genome
        except DownloadError as error:
            if not error.url.startswith(f"{geo.web_url}/download/"):
                raise  # the file server failed, which says nothing of the series
            lack = f"NCBI has no counts for it: neither of its servers has {name}."
            faults.append(lack if error.status == 404 else f"NCBI gave no counts for it. {error}")
    faults = faults or [f"NCBI counts only human and mouse reads, not {', '.join(organisms)}."]
    supplements = attribute(head, "series_supplementary_file")
    raise no_values(accession, supplements, faults + series_warnings(head))


def _counts_file(name: str, folder: str, query: str, geo: Geo) -> Path:
    urls = (
        f"{geo.files_url}/{folder}/{name}",
        f"{geo.web_url}/download/?type=rnaseq_counts{query}&file={name}",
    )
    return _first(geo, *((name, url, r"^GeneID\t") for url in urls))


def _matrices(accession: str, platform: str | None, geo: Geo) -> list[Path]:
    """The series matrix of one platform, which for old series comes in parts.

    Unless one is chosen, the sequencers of one organism go together: their reads are counted alike.
    """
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
        heads = {
            gpl: [_preview(name, folder + name, geo) for name in some]
            for gpl, some in by_platform.items()
        }
        every = [head for some in heads.values() for head in some]
        if platform or not _are_counted_together(every):
            samples = {
                gpl: len(attribute("".join(some), "sample_geo_accession"))
                for gpl, some in heads.items()
            }
            parts = [line for line in series_warnings(every[0]) if "SuperSeries" in line]
            raise SeveralPlatformsError(accession, samples, platform, parts)
        names = {name: None for some in by_platform.values() for name in some}
    return [_first(geo, (name, folder + name, MATRIX)) for name in sorted(names)]


def _has_values(head: str) -> bool:
    return "!series_matrix_table_end" not in head.lower()


def _are_counted_together(heads: list[str]) -> bool:
    are_reads = (attribute(h, "sample_library_strategy") and not _has_values(h) for h in heads)
    return all(are_reads) and len(attribute("".join(heads), "sample_organism_ch1")) < 2


def _preview(name: str, url: str, geo: Geo) -> str:
    """A matrix's first lines alone, as the files of platforms that are not wanted may be large."""

    def head(response: requests.Response) -> str:
        with suppress(OSError, EOFError, zlib.error), gzip.open(response.raw, "rb") as file:
            if attribute(text := _until_values(file), "sample_geo_accession"):
                return text
        raise DownloadError(url, "it is no series matrix")

    path = _cache(geo) / name
    return _head(path) if path.is_file() and is_whole(path, MATRIX) else get(url, head)


def _annotation(head: str, geo: Geo) -> dict[str, Path]:
    with _unasked():
        if named := re.search(r"(?i)!(?:sample_platform_id|dataset_platform)\W+(GPL\d+)", head):
            return {"platform": _platform(named[1].upper(), geo)}
    return {}


def _platform(accession: str, geo: Geo) -> Path:
    """NCBI's own annotation where it made one, as its symbols are newer than the submitter's."""
    annot = f"{accession}.annot.gz"
    query = f"{geo.web_url}/query/acc.cgi?targ=self&acc={accession}&form=text&view=data"
    return _first(
        geo,
        (annot, f"{_folder(geo, 'platforms', accession)}/annot/{annot}", PLATFORM),
        (f"{accession}.txt", query, PLATFORM),
    )


def _first(geo: Geo, *choices: Wanted) -> Path:
    """The first that is whole in the cache, or else the first that the server has."""
    cache = _cache(geo)
    for path, sign in {cache / name: sign for name, _, sign in choices}.items():
        if path.is_file():
            if is_whole(path, sign):
                return path
            print(f"{path} is damaged, so it is downloaded again.", file=sys.stderr)
    for name, url, sign in choices[:-1]:
        with _unless_absent():
            download(url, cache / name, sign)
            return cache / name
    name, url, sign = choices[-1]
    download(url, cache / name, sign)
    return cache / name


def _cache(geo: Geo) -> Path:
    return geo.cache or user_cache_path("entronet") / "geo"


@contextmanager
def _unasked() -> Iterator[None]:
    """For an annotation that the user did not name. A run goes on if GEO has none."""
    try:
        with _unless_absent():
            yield
    except InputError as error:
        raise unasked_annotation(error) from None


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
