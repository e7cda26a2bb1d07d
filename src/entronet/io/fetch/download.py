"""Download a file, judge it by its content, and only then put it in the cache."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import requests
import tenacity
import urllib3
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TransferSpeedColumn

from entronet.core.errors import InputError
from entronet.core.files import atomic, checksum, write_text
from entronet.io.unpack import MOST_BYTES, too_large, unpacking

Result = TypeVar("Result")
TIMEOUT, LONGEST_WAIT = 60, 120
BRIEF, PATIENT = (0.5, 1, 2), (2, 4, 8, 16, 32)
"""The seconds between attempts. A server that is busy or down needs a while."""


class DownloadError(InputError):
    """An address gave no usable file."""

    def __init__(
        self, url: str, cause: str, status: int = 0, waits: Sequence[float] = BRIEF
    ) -> None:
        super().__init__(f"Could not download {url}: {cause}.")
        self.url, self.status, self.waits = url, status, waits


def _stop(state: Any) -> bool:
    return bool(state.attempt_number > len(state.outcome.exception().waits))


def _wait(state: Any) -> float:
    return 0 if _stop(state) else float(state.outcome.exception().waits[state.attempt_number - 1])


def _announce(state: Any) -> None:
    if (seconds := _wait(state)) > max(BRIEF):
        print(f"{state.outcome.exception()} Trying again in {seconds:.0f} s.", file=sys.stderr)


def _refusal(url: str, response: requests.Response) -> DownloadError:
    status, after = response.status_code, response.headers.get("Retry-After", "")
    waits: Sequence[float] = PATIENT if status == 429 or status >= 500 else BRIEF
    if status == 404:  # GEO has answered 403 and 404 for files that exist
        waits = BRIEF[:1]
    if after.isdecimal():
        waits = [max(wait, min(int(after), LONGEST_WAIT)) for wait in waits]
    return DownloadError(url, f"the server answered {status} {response.reason}", status, waits)


def _unreachable(url: str, error: requests.RequestException) -> DownloadError:
    if reason := re.search(r"certificate verify failed:? ?([^(]*)", str(error)):
        cause = (
            f"the server's certificate is not trusted ({reason[1].strip(' .')}). If your network "
            "has an authority of its own, set REQUESTS_CA_BUNDLE to the file of its certificate"
        )
        return DownloadError(url, cause, waits=())
    causes = {
        requests.exceptions.ProxyError: "the proxy in HTTPS_PROXY or HTTP_PROXY gave no connection",
        requests.exceptions.SSLError: "no secure connection could be agreed with the server",
        requests.Timeout: f"the server gave no answer in {TIMEOUT} s",
        requests.ConnectionError: "there is no connection to the server",
    }
    known = (cause for kind, cause in causes.items() if isinstance(error, kind))
    return DownloadError(url, next(known, str(error).rstrip(".")))


@tenacity.retry(
    retry=tenacity.retry_if_exception_type(DownloadError),
    stop=_stop,
    wait=_wait,
    before_sleep=_announce,
    reraise=True,
)
def get(url: str, use: Callable[[requests.Response], Result]) -> Result:
    """Hand a response to `use`, which may refuse its content with an InputError."""
    try:
        headers = {"Accept-Encoding": "identity"}
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
            if not response.ok:
                raise _refusal(url, response)
            return use(response)
    except requests.RequestException as error:
        raise _unreachable(url, error) from None
    except urllib3.exceptions.HTTPError:
        raise DownloadError(url, "the transfer broke off") from None


def download(url: str, path: Path, sign: str) -> None:
    """Save a file whose start and end, joined, match the pattern `sign`."""

    def save(response: requests.Response) -> None:
        with atomic(path) as temporary:
            with temporary.open("wb") as file:
                for chunk in _with_progress(response, path.name):
                    if file.tell() > MOST_BYTES:
                        raise too_large(path)
                    file.write(chunk)
            if fault := _fault(temporary, sign, url):
                raise DownloadError(url, fault)

    path.parent.mkdir(parents=True, exist_ok=True)
    get(url, save)
    write_text(_record(path), checksum(path))


def is_whole(path: Path, sign: str) -> bool:
    """Whether a file in the cache can be trusted. Its checksum saves unpacking it each time."""
    record, found = _record(path), checksum(path)
    if record.is_file():
        if record.read_bytes() == found.encode():
            return True
        if path.suffix != ".gz":  # gzip's own checksum can still vouch for a newer copy
            return False
    if _fault(path, sign, path.name):
        return False
    with suppress(OSError):  # a shared cache may be read-only
        write_text(record, found)
    return True


def _record(path: Path) -> Path:
    return path.with_name(f".{path.name}.checksum")


def _with_progress(response: requests.Response, name: str) -> Iterator[bytes]:
    console, length = Console(stderr=True), response.headers.get("Content-Length", "")
    columns = TextColumn(name, markup=False), BarColumn(), DownloadColumn(), TransferSpeedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(name, total=int(length) if length.isdigit() else None)
        for chunk in response.raw.stream(2**18, decode_content=False):
            bar.advance(task, len(chunk))
            yield chunk


def _fault(path: Path, sign: str, name: str) -> str | None:
    """Why a file is not the whole of what `sign` describes."""
    with path.open("rb") as packed:
        first = packed.read(1024)
    is_page = re.search(rb"(?i)<!doctype html|<html", first)
    try:
        with unpacking(path) as file:
            head, tail, size = file.read(2**20), b"", 0
            while size <= MOST_BYTES and (chunk := file.read(2**22)):
                tail, size = (tail + chunk)[-4096:], size + len(chunk)
        # Without gzip's checksum, a table of counts that was cut at a line end would look whole.
        whole = first.startswith(b"\x1f\x8b") or path.suffix != ".gz"
        whole = whole and bool(re.search(sign.encode(), head + tail, re.IGNORECASE | re.DOTALL))
    except InputError:
        whole, size = False, 0
    if size > MOST_BYTES:
        raise too_large(Path(name))
    if whole:
        return None
    return "a web page came in its place" if is_page else "it came incomplete"
