"""Download a file, judge it by its content, and only then put it in the cache."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import requests
import tenacity
import urllib3
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TransferSpeedColumn

from entronet.errors import InputError
from entronet.files import atomic
from entronet.unpack import MOST_BYTES, too_large, unpacking

Result = TypeVar("Result")
ATTEMPTS, TIMEOUT, LONGEST_WAIT = 4, 60, 30


class DownloadError(InputError):
    """An address gave no usable file."""

    def __init__(self, url: str, cause: str, status: int = 0, wait: float = 0) -> None:
        super().__init__(f"Could not download {url}: {cause}.")
        self.status, self.wait = status, wait


def _stop(state: Any) -> bool:
    # GEO has answered 403 and 404 for files that exist, so even a 404 is asked for again.
    return bool(
        state.attempt_number >= (2 if state.outcome.exception().status == 404 else ATTEMPTS)
    )


def _wait(state: Any) -> float:
    return float(
        min(max(2**state.attempt_number / 4, state.outcome.exception().wait), LONGEST_WAIT)
    )


@tenacity.retry(
    retry=tenacity.retry_if_exception_type(DownloadError), stop=_stop, wait=_wait, reraise=True
)
def get(url: str, use: Callable[[requests.Response], Result]) -> Result:
    """Hand a response to `use`, which may refuse its content with an InputError."""
    try:
        headers = {"Accept-Encoding": "identity"}
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
            if not response.ok:
                after, status = response.headers.get("Retry-After", ""), response.status_code
                cause = f"the server answered {status} {response.reason}"
                raise DownloadError(url, cause, status, int(after) if after.isdigit() else 0)
            return use(response)
    except requests.RequestException:
        raise DownloadError(url, "there is no connection to the server") from None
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
            _check(url, temporary, sign)

    path.parent.mkdir(parents=True, exist_ok=True)
    get(url, save)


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


def _check(url: str, path: Path, sign: str) -> None:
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
        raise too_large(Path(url))
    if not whole:
        raise DownloadError(
            url, "a web page came in its place" if is_page else "it came incomplete"
        )
