"""Opening files: within limits, with progress, and with every failure turned into a refusal."""

import codecs
import csv
import gzip
import hashlib
import io
import re
import secrets
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import pandas as pd
import pyarrow
from isal import igzip, isal_zlib

from locuslens.core.data.findings import Refusal
from locuslens.core.runtime.jobs import Cancelled, progress

LARGEST_FILE = 5 * 2**30
TOO_LARGE = "a file may hold 5 GB"
# Real tables shrink about 5-fold, and genotypes, being mostly zeros, up to a few hundred.
TABLE_RATIO, GENOTYPE_RATIO = 100, 600
_ALWAYS_UNPACKED = 2**27
_BUFFER = 2**20
_BAD_STREAM: type[Exception] = isal_zlib.error  # type: ignore[assignment]
_BINARY_KINDS = {
    b"\x1f\x8b": "a gzip file. Add .gz to its name",
    b"\x28\xb5\x2f\xfd": "a zstd file. Add .zst to its name",
    b"BZh": "a bzip2 file. Unpack it first",
    b"\xfd7zXZ": "an xz file. Unpack it first",
    b"PK\x03\x04": "a zip archive. Unpack it first",
    b"\xd0\xcf\x11\xe0": "an old Excel or Office file. Save the table as xlsx or CSV",
}


class Damaged(Refusal):
    """A packed file that does not unpack."""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a file into a refusal that names it."""
    try:
        yield
    except Refusal as refusal:
        refusal.args = (f"{path}: {refusal}",)
        raise
    except UnicodeDecodeError as error:
        raise Refusal(f"{path}: this is {_instead_of_text(path, error.object)}.") from None
    except (gzip.BadGzipFile, zlib.error, _BAD_STREAM, EOFError) as error:
        raise Damaged(f"{path}: the file is damaged or cut short ({error}).") from None
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror or error}.") from None
    except pyarrow.ArrowInvalid as error:
        raise Damaged(f"{path}: the file is damaged ({error}).") from None
    except pd.errors.EmptyDataError:
        raise Refusal(f"{path}: the file holds no rows.") from None
    except (pd.errors.ParserError, csv.Error) as error:
        raise Refusal(f"{path}: the rows do not form a table ({str(error).split('error: ')[-1].strip()}).") from None


def _instead_of_text(path: Path, data: bytes) -> str:
    """What a file is, and the cure, going by the bytes that did not decode."""
    if path.suffix.lower() in (".rds", ".rdata", ".rda"):  # most are gzipped, but a new name would not help
        return "a binary file of R's. Write its table out as text, with write.table"
    for magic, kind in _BINARY_KINDS.items():
        if data.startswith(magic):
            return kind
    if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and re.search(rb"[\x01-\x08]|\x00{4}", data):
        return "a binary file, of a kind that cannot be read here"
    return "not UTF-8 text. Save it as UTF-8 text, such as 'CSV UTF-8'"


@contextmanager
def refusing(message: str) -> Iterator[None]:
    """Around a library's reader, which can fail on a damaged file with an error of any kind."""
    try:
        yield
    except Refusal, Cancelled, MemoryError, FileNotFoundError, PermissionError:
        raise
    except Exception:
        raise Refusal(message) from None


def is_packed(path: Path) -> bool:
    return path.suffix.lower() in (".gz", ".bgz", ".zst")


def stem(path: Path) -> str:
    """The name without its format's suffix or its compression's."""
    return (path.stem if is_packed(path) else path.name).rsplit(".", 1)[0]


def open_bytes(path: Path, ratio: int = TABLE_RATIO) -> BinaryIO:
    """`ratio` is how many times its size the file may unpack to."""
    return io.BufferedReader(_Watched(path, ratio), _BUFFER)


def open_text(path: Path, ratio: int = TABLE_RATIO) -> TextIO:
    return io.TextIOWrapper(open_bytes(path, ratio), encoding="utf-8-sig")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which then takes the place of `path` whole or not at all."""
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def checksum(path: Path) -> str:
    with reading(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_archive(path: Path, most: int) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > most:
            raise Refusal(f"it unpacks to over {most / 2**30:g} GB, which is the limit.")


class _Watched(io.RawIOBase):
    def __init__(self, path: Path, ratio: int) -> None:
        self._name, self._size, self._ratio, self._unpacked = path.name, path.stat().st_size, ratio, 0
        self._file: BinaryIO = path.open("rb")
        self._stream: Any = self._file
        if path.suffix.lower() == ".zst":
            self._stream = pyarrow.CompressedInputStream(self._file, "zstd")
        elif is_packed(path):
            self._stream = igzip.IGzipFile(fileobj=self._file)  # type: ignore[no-untyped-call]

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self._stream.readinto(buffer)
        except OSError as error:
            if error.errno is None:  # pyarrow's way to report bad zstd data
                raise EOFError(error) from None
            raise
        self._unpacked += size
        done = self._file.tell()
        # The head of a larger file may be read, since an index may lead on from there.
        if self._size > LARGEST_FILE and self._unpacked > _ALWAYS_UNPACKED // 8:
            raise Refusal(f"{TOO_LARGE} unless it has a tabix index; this one has {self._size / 2**30:.1f}.")
        if self._unpacked > max(_ALWAYS_UNPACKED, self._ratio * done):
            raise Refusal(f"it unpacks to over {self._ratio} times its size, which no real data does.")
        progress(f"Reading {self._name}", done / max(self._size, 1))
        return size

    def close(self) -> None:
        if hasattr(self, "_stream"):
            self._stream.close()
            self._file.close()
        super().close()


def slug(title: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:40] or "locus"
