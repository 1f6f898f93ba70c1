"""What people type to mean a place: coordinates, a gene or a variant."""

import re
from collections.abc import Callable, Iterable

from locuslens.core.data.findings import Refusal
from locuslens.core.data.genes import find_gene
from locuslens.core.data.region import Build, Region, chromosome_name

_COORDINATES = re.compile(
    r"(?i)((?:chr)?(?:\d{1,2}|X|Y|MT?))[:_](\d+(?:\.\d+)?)(?:[-–](\d+(?:\.\d+)?))?(mb)?(?:[:_][ACGT]+[:_/][ACGT]+.*)?"
)
_ON_A_CONTIG = re.compile(r"(?i)([^:]+):(\d+(?:\.\d+)?)[-–](\d+(?:\.\d+)?)(mb)?")


def coordinates(text: str) -> Region | None:
    """Of 1:2,000-3,000, of chr1:2.0–3.0 Mb, or of one position."""
    text = re.sub(r"(?i)[,\s]|mb(?=\s*[-–])", "", text)
    if not (found := _COORDINATES.fullmatch(text) or _ON_A_CONTIG.fullmatch(text)):
        return None
    unit = 10**6 if found[4] or "." in found[2] + (found[3] or "") else 1
    start, end = (round(float(side or found[2]) * unit) for side in (found[2], found[3]))
    if start > end or end >= 2**31:
        raise Refusal(f"{text!r} is not a region. Write it as chromosome:start-end, such as 22:39500000-39900000.")
    return Region(chromosome_name(found[1]), start, end)


def find_region(
    text: str, flank: int, build: Build | None, finders: Iterable[Callable[[str], Region | None]]
) -> Region:
    """A stretch is taken as it is. A gene, a position or a variant that one of `finders` knows gets a `flank`."""
    text = text.strip()
    if (region := coordinates(text)) and region.start < region.end:
        return region
    region = region or (find_gene(text, build) if build else None)
    if region := region or next(filter(None, (find(text) for find in finders)), None):
        return region.widened(flank)
    if build is None and not text.lower().startswith("rs"):
        raise Refusal(
            f"No variant is called {text!r}. If it is a gene, choose the genome build, so that it can be placed."
        )
    raise Refusal(f"No gene or variant here is called {text!r}.")
