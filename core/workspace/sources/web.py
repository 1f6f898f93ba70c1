"""Requests to public servers: one at a time, with time-outs, back-off and resumption."""

import hashlib
import io
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import IO, TYPE_CHECKING, Self
from urllib.parse import urlsplit

from locuslens.core.data.arrays import fingerprint
from locuslens.core.data.findings import Refusal
from locuslens.core.io.files import LARGEST_FILE, TOO_LARGE, reading
from locuslens.core.runtime.cache import cache_folder
from locuslens.core.runtime.jobs import progress

if TYPE_CHECKING:
    import requests

BASES = {
    "LOCUSLENS_PUBLISHED": "https://raw.githubusercontent.com",
    "LOCUSLENS_GWAS_CATALOG": "https://ftp.ebi.ac.uk/pub/databases/gwas/summary_statistics",
    "LOCUSLENS_EQTL_CATALOGUE": "https://ftp.ebi.ac.uk/pub/databases/spot/eQTL/sumstats",
    "LOCUSLENS_1000_GENOMES": "https://ftp.1000genomes.ebi.ac.uk/vol1/ftp",
    "LOCUSLENS_ENSEMBL": "https://rest.ensembl.org",
}
"""Each can be set in the environment, to use a mirror."""
TIMEOUT, FIRST_PAUSE = 30.0, 1.0
_ATTEMPTS, _LONGEST_PAUSE, _PIECE = 4, 120, 2**16
# EBI blocks addresses that make frequent calls, and a classroom shares one address.
_TURN = threading.RLock()


class Absent(Refusal):
    """The server has no such file."""


class _Hiccup(Exception):
    """Worth another try, after a pause of at least so many seconds."""

    def __init__(self, cause: str, pause: float = 0) -> None:
        self.cause, self.pause = cause, pause


def address(setting: str, path: str) -> str:
    return f"{(os.environ.get(setting) or BASES[setting]).rstrip('/')}/{path}"


@dataclass(frozen=True)
class Remote:
    url: str
    size: int | None
    version: str = ""
    """Changes when the file does, which happens in place."""

    @classmethod
    def find(cls, url: str) -> Self:
        def ask() -> tuple[int | None, str]:
            with _response("HEAD", url) as response:
                size, headers = response.headers.get("Content-Length", ""), response.headers
            return int(size) if size.isdigit() else None, headers.get("ETag", headers.get("Last-Modified", ""))

        return cls(url, *_persistently(url, ask, lambda: 0))

    @property
    def name(self) -> str:
        return urlsplit(self.url).path.rsplit("/", 1)[-1]

    @cached_property
    def path(self) -> Path:
        """Where it is kept once downloaded."""
        return cache_folder() / "downloads" / fingerprint(self.url, self.size, self.version)[:24] / self.name

    @property
    def bytes_to_go(self) -> int:
        partial = self.path.with_name("partial")
        return 0 if self.path.exists() else (self.size or 0) - (partial.stat().st_size if partial.exists() else 0)

    def download(self, sha256: str | None = None) -> Path:
        """Once. A download that stops goes on from there the next time."""
        partial = self.path.with_name("partial")
        with _turn():
            if self.path.exists() and (sha256 is None or sha256 == checksum(self.path)):
                return self.path
            if (self.size or 0) > LARGEST_FILE:
                raise Refusal(f"{self.name} has no index, and {TOO_LARGE}.")
            with reading(self.path.parent):
                cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.parent.mkdir(parents=True, exist_ok=True)
                file = partial.open("ab")
            with file:
                self.copy(file, file.tell())
            if sha256 and checksum(partial) != sha256:
                partial.unlink()
                raise Refusal(f"{self.name} does not have the checksum that it was published with, so it was not used.")
            return partial.replace(self.path)

    def read(self, start: int = 0, size: int | None = None) -> bytes:
        self.copy(kept := io.BytesIO(), start, size)
        return kept.getvalue()

    def copy(self, file: IO[bytes], start: int = 0, size: int | None = None) -> None:
        """The bytes from `start`, to the end or so many of them. A cut connection is taken up where it broke."""
        at, stop = start, self.size if size is None else min(start + size, self.size or start + size)

        def ask() -> None:
            nonlocal at
            ranged = {"Range": f"bytes={at}-{'' if stop is None else stop - 1}"} if at or size else {}
            with _response("GET", self.url, ranged) as response:
                if ranged and response.status_code != 206:
                    raise Refusal(
                        f"{urlsplit(self.url).netloc} does not serve parts of files, which {self.name} needs."
                    )
                for piece in response.raw.stream(_PIECE, decode_content=False):
                    if at + len(piece) > (LARGEST_FILE if stop is None else stop):
                        raise Refusal(f"{self.name} is larger than expected, so it was not used.")
                    with reading(cache_folder()):
                        at += file.write(piece)
                    progress(f"Downloading {self.name}", stop and (at - start) / (stop - start))
            if stop is not None and at < stop:
                raise _Hiccup("the connection was cut")

        if stop is None or at < stop:
            _persistently(self.url, ask, lambda: at)


def checksum(path: Path) -> str:
    with reading(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _persistently[Result](url: str, ask: Callable[[], Result], reached: Callable[[], int]) -> Result:
    """Pauses after each passing failure, longer every time. Getting a megabyte further starts the count anew."""
    import requests
    import urllib3

    failures, host = 0, urlsplit(url).netloc
    with _turn():
        while True:
            before, pause = reached(), 0.0
            try:
                return ask()
            except _Hiccup as hiccup:
                cause, pause = hiccup.cause, hiccup.pause
            except requests.Timeout, urllib3.exceptions.TimeoutError:
                cause = f"there was no answer in {TIMEOUT:g} seconds"
            except requests.RequestException:
                cause = "it cannot be reached"
            except urllib3.exceptions.HTTPError:
                cause = "the connection was cut"
            if pause > _LONGEST_PAUSE:
                raise Refusal(f"{host} asks to be left alone for {pause / 60:.0f} minutes. Try again then.")
            if (failures := 1 if reached() - before > 2**20 else failures + 1) == _ATTEMPTS:
                raise Refusal(f"Could not get {url} in {_ATTEMPTS} tries: {cause}.")
            until = time.monotonic() + max(pause, FIRST_PAUSE * 2 ** (failures - 1))
            while (left := until - time.monotonic()) > 0:
                progress(f"Waiting to try {host} again: {cause}")
                time.sleep(min(left, 0.1))


@contextmanager
def _response(method: str, url: str, headers: dict[str, str] | None = None) -> Iterator[requests.Response]:
    import urllib3

    progress(f"Asking {urlsplit(url).netloc}")
    with _session().request(method, url, headers=headers, stream=True, timeout=TIMEOUT) as response:
        status = response.status_code
        if status == 429 or status >= 500:
            pause = 0.0
            with suppress(urllib3.exceptions.InvalidHeader):
                pause = urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
            raise _Hiccup(
                "it is getting too many requests (429)" if status == 429 else f"it has a fault ({status})", pause
            )
        if status >= 400:
            raise (Absent if status in (400, 404, 410) else Refusal)(f"The server does not offer {url} ({status}).")
        yield response


@contextmanager
def _turn() -> Iterator[None]:
    while not _TURN.acquire(timeout=0.1):
        progress("Waiting for another download")
    try:
        yield
    finally:
        _TURN.release()


@cache
def _session() -> requests.Session:
    import requests  # slow to import, and most commands never need it

    session = requests.Session()
    session.headers.update({"User-Agent": f"LocusLens/{version('locuslens')}", "Accept-Encoding": "identity"})
    return session
