"""Tabix indexes: which bytes of a bgzipped file hold a region. htslib would do, but has no wheel for Windows."""

import gzip
import io
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from isal import isal_zlib

from locuslens.core.data.findings import Refusal
from locuslens.core.data.region import Region, chromosome_name
from locuslens.core.runtime.jobs import progress

BLOCK = 2**16
"""No BGZF block is longer, packed or unpacked."""
_LARGEST_INDEX = 2**28
# Each level of bins: the number of its first bin, and log2 of the bases that one bin spans.
_LEVELS = ((0, 29), (1, 26), (9, 23), (73, 20), (585, 17), (4681, 14))
_LAST_BIN = 37_449  # past it, a pseudo-bin holds counts


@dataclass(frozen=True)
class Span:
    """Two virtual offsets: a block's place in the file times 2¹⁶, plus a place inside that block."""

    first: int
    last: int

    @property
    def start(self) -> int:
        return self.first >> 16

    @property
    def size(self) -> int:
        """Enough bytes to hold the last block whole."""
        return (self.last >> 16) - self.start + BLOCK

    def text(self, read: Callable[[int], bytes]) -> Iterator[bytes]:
        """The unpacked lines, a block at a time. `read` gives the next bytes of the file, from `start` on."""
        at, packed = self.start, b""
        while at << 16 < self.last:
            packed += read(BLOCK - len(packed))
            unpacker = isal_zlib.decompressobj(wbits=31)
            block = unpacker.decompress(packed, BLOCK + 1)
            if not unpacker.eof:
                raise Refusal("the file is cut short, or its index belongs to another file.")
            yield block[: self.last - (at << 16)][max(self.first - (at << 16), 0) :]
            at, packed = at + len(packed) - len(unpacker.unused_data), unpacker.unused_data


def locate(index: bytes, region: Region) -> Span | None:
    """A stretch of the file with every line that starts in the region, and a few more. None if there are none."""
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(index)) as file:
            data = file.read(_LARGEST_INDEX)
        magic, *_, names_size = struct.unpack_from("<4s8i", data)
        if magic != b"TBI\1":
            raise ValueError
        at = 36 + names_size
        for name in data[36 : at - 1].decode().split("\0"):
            (bins,), at, chunks = struct.unpack_from("<i", data, at), at + 4, []
            for _ in range(bins):
                number, count = struct.unpack_from("<II", data, at)
                if chromosome_name(name) == region.chromosome and number < _LAST_BIN:
                    offsets = struct.unpack_from(f"<{2 * count}Q", data, at + 8)
                    chunks.append((_side(number, region), min(offsets), max(offsets)))
                at += 8 + 16 * count
            at += 4 + 8 * struct.unpack_from("<I", data, at)[0]
            if across := [chunk for chunk in chunks if not chunk[0]]:
                # A wide bin has lines from far away too. The file is sorted, so the bins to each side fence them off.
                first = max([min(chunk[1] for chunk in across), *(last for side, _, last in chunks if side < 0)])
                last = min([max(chunk[2] for chunk in across), *(first for side, first, _ in chunks if side > 0)])
                return Span(first, last) if first < last else None
    except (ValueError, struct.error, gzip.BadGzipFile, EOFError):
        raise Refusal("its .tbi file is not a tabix index.") from None
    return None


def blocks_in(path: Path, region: Region) -> Iterator[bytes] | None:
    """The text in and around the region, if the file has an index that finds any."""
    index = Path(f"{path}.tbi")
    if not index.is_file() or (span := locate(index.read_bytes(), region)) is None:
        return None

    def blocks() -> Iterator[bytes]:
        with path.open("rb") as file:
            file.seek(span.start)
            for block in span.text(file.read):
                progress(f"Reading {path.name}", (file.tell() - span.start) / span.size)
                yield block

    return blocks()


def header(head: bytes) -> bytes:
    """From a file's first blocks: its lines that start with #, or else its first line, which tabix never returns."""
    text = b""
    while head and len(text) < 2**22:
        unpacker = isal_zlib.decompressobj(wbits=31)
        text, head = text + unpacker.decompress(head, BLOCK + 1), unpacker.unused_data
    first = text.splitlines(keepends=True)
    return b"".join([*takewhile(lambda line: line.startswith(b"#"), first)] or first[:1])


def lines(blocks: Iterator[bytes]) -> Iterator[str]:
    rest = b""
    for block in blocks:
        *whole, rest = (rest + block).split(b"\n")
        yield from (line.decode() + "\n" for line in whole)
    yield from [rest.decode()] if rest else []


def _side(number: int, region: Region) -> int:
    """−1 for a bin that lies before the region, +1 for one after it, and 0 for one that reaches into it."""
    first, shift = next(level for level in reversed(_LEVELS) if number >= level[0])
    start = (number - first) << shift
    return -1 if start + (1 << shift) < region.start else int(start >= region.end)
