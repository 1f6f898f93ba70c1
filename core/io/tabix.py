"""Tabix and CSI indexes: which bytes of a bgzipped file hold a region. htslib has no wheel for Windows."""

import gzip
import io
import struct
import zlib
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
_TBI_BINS = 14, 5
"""Log2 of the bases in the smallest bin, and the levels below the largest. A CSI index states its own."""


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
        is_csi = data.startswith(b"CSI\1")
        if is_csi:
            shift, depth, extra = struct.unpack_from("<3I", data, 4)
            if not extra:  # a BCF's, which leaves the chromosomes' names to the file
                return None
            names, at = _names(data, 40), 20 + extra
        else:
            (shift, depth), names = _TBI_BINS, _names(data, 32)
            at = 36 + sum(len(name) + 1 for name in names)
        if not (is_csi or data.startswith(b"TBI\1")) or shift + 3 * depth > 64:
            raise ValueError
        # Each level of bins: the number of its first bin, and log2 of the bases that one bin spans.
        levels = [(8**level // 7, shift + 3 * (depth - level)) for level in range(depth + 1)]
        all_bins = 8 ** (depth + 1) // 7  # past them, a pseudo-bin holds counts
        bin_head = struct.Struct("<I8xI" if is_csi else "<II")
        for name in names:
            (bins,), at, chunks = struct.unpack_from("<i", data, at), at + 4, []
            is_ours = chromosome_name(name.decode()) == region.chromosome
            for _ in range(bins):
                number, count = bin_head.unpack_from(data, at)
                if is_ours and number < all_bins:
                    offsets = struct.unpack_from(f"<{2 * count}Q", data, at + bin_head.size)
                    chunks.append((_side(number, levels, region), min(offsets), max(offsets)))
                at += bin_head.size + 16 * count
            if not is_csi:  # its linear index
                at += 4 + 8 * struct.unpack_from("<I", data, at)[0]
            if across := [chunk for chunk in chunks if not chunk[0]]:
                # A wide bin has lines from far away too. The file is sorted, so the bins to each side fence them off.
                first = max([min(chunk[1] for chunk in across), *(last for side, _, last in chunks if side < 0)])
                last = min([max(chunk[2] for chunk in across), *(first for side, first, _ in chunks if side > 0)])
                return Span(first, last) if first < last else None
    except ValueError, struct.error, gzip.BadGzipFile, zlib.error, EOFError:
        raise Refusal("its index (.tbi or .csi) is damaged, or is no index.") from None
    return None


def index_of(path: Path) -> Path | None:
    return next(filter(Path.is_file, (Path(f"{path}.tbi"), Path(f"{path}.csi"))), None)


def blocks_in(path: Path, region: Region) -> Iterator[bytes] | None:
    """The text in and around the region, if the file has an index that finds any."""
    index = index_of(path)
    if index is None or (span := locate(index.read_bytes(), region)) is None:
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


def _names(index: bytes, at: int) -> list[bytes]:
    """The chromosomes, which follow their length in bytes."""
    (size,) = struct.unpack_from("<I", index, at)
    return index[at + 4 : at + 4 + size].split(b"\0")[:-1]


def _side(number: int, levels: list[tuple[int, int]], region: Region) -> int:
    """−1 for a bin that lies before the region, +1 for one after it, and 0 for one that reaches into it."""
    first, shift = next(level for level in reversed(levels) if number >= level[0])
    start = (number - first) << shift
    return -1 if start + (1 << shift) < region.start else int(start >= region.end)
