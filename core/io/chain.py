"""Moving a locus to another genome build, through a UCSC chain file."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from liftover import ChainFile

from locuslens.core.data.arrays import Indices, Mask
from locuslens.core.data.findings import Finding, Refusal, count
from locuslens.core.data.locus import Locus
from locuslens.core.data.region import Build, Region, build_named_in, chromosome_name
from locuslens.core.io.files import reading

_COMPLEMENT = str.maketrans("ACGT", "TGCA")
_FARTHEST_MOVE = 10_000_000


def builds_of(chain: Path) -> tuple[Build | None, Build | None]:
    """A chain file's name, such as hg19ToHg38, is all that tells its two builds."""
    source, target = (build_named_in(part) for part in [*re.split("_?[Tt]o_?", chain.name, maxsplit=1), ""][:2])
    return source, target


def panel_chain(panel: Path, chain: str | Path | None, build: Build | None) -> Path | None:
    """The chain, if it leads from the build in the panel's name to that of the statistics."""
    return Path(chain) if chain and build and builds_of(Path(chain)) == (build_named_in(panel.name), build) else None


def lifted(locus: Locus, chain: str | Path) -> Locus:
    source, target = builds_of(chain := Path(chain))
    with reading(chain):
        if source and locus.build and source != locus.build:
            raise Refusal(f"it lifts from {source}, but {locus.trait.name} is in {locus.build}.")
        variants, kept = lifted_variants(locus.variants, chain)
    message = (
        f"{locus.trait.name} was lifted to {target or 'another build'}, which lost "
        f"{count(int((~kept).sum()), 'variant')}."
    )
    finding = Finding("lifted", "note", message, locus.names(~kept))
    return replace(locus, variants=variants, build=target, findings=(*locus.findings, finding)).take(kept)


def lifted_variants(variants: pd.DataFrame, chain: Path) -> tuple[pd.DataFrame, Mask]:
    """Those of one chromosome in the new build, and which of them have a place there."""
    position, reversed_strand = _lift(
        variants["chromosome"].iloc[0], variants["position"].to_numpy(dtype=np.int64), chain
    )
    alleles = {
        name: column.mask(reversed_strand, column.str.translate(_COMPLEMENT).str[::-1])
        for name, column in ((name, variants[name]) for name in ("effect_allele", "other_allele"))
    }
    return variants.assign(position=position, **alleles), position > 0


def region_lifted(region: Region, chain: Path) -> Region:
    with reading(chain):
        after, _ = _lift(region.chromosome, np.linspace(region.start, region.end, 1000).astype(np.int64), chain)
    return _bulk(region, after[after > 0])


def region_before(region: Region, chain: Path) -> Region:
    """The region that lifts to this one."""
    before = np.arange(max(region.start - _FARTHEST_MOVE, 1), region.end + _FARTHEST_MOVE, 500)
    with reading(chain):
        after, _ = _lift(region.chromosome, before, chain)
        if not (inside := (after >= region.start) & (after <= region.end)).any():
            raise Refusal(f"it lifts nothing to {region}.")
    return _bulk(region, before[inside]).widened(500)


def positions_before(chromosome: str, positions: Indices, chain: Path) -> Indices:
    """What lifts to each of these, or 0. A stretch moves by few different amounts, so each of those is tried."""
    span = region_before(Region(chromosome, int(positions.min()), int(positions.max())).widened(500), chain)
    grid, before = np.arange(span.start, span.end, 100), np.zeros(len(positions), dtype=np.int64)
    after = _lift(chromosome, grid, chain)[0]
    shifts, sizes = np.unique((after - grid)[after > 0], return_counts=True)
    for shift in shifts[np.argsort(-sizes)][:200]:
        if len(left := np.flatnonzero((before == 0) & (positions > shift))):
            with suppress(Refusal):
                right = left[_lift(chromosome, positions[left] - shift, chain)[0] == positions[left]]
                before[right] = positions[right] - shift
    return before


def _bulk(region: Region, positions: Indices) -> Region:
    """The span of these positions, less any strays that moved far from the rest."""
    together = positions[np.abs(positions - np.sort(positions)[len(positions) // 2]) <= 2 * (region.end - region.start)]
    return Region(region.chromosome, int(together.min()), int(together.max()))


def _lift(chromosome: str, positions: Indices, chain: Path) -> tuple[Indices, Mask]:
    """The new positions, 0 where there is not exactly one on this chromosome, and which change strand."""
    places = []
    with suppress(KeyError):  # from liftover 1.2, the last with wheels for Intel Macs, if it lacks the chromosome
        blocks = _read_chain(chain, chain.stat().st_mtime_ns)[chromosome]
        places = [blocks[position] for position in positions.tolist()]
    new = [
        found[0] if len(found) == 1 and chromosome_name(found[0][0]) == chromosome else ("", 0, "+") for found in places
    ]
    if not any(position for _, position, _ in new):
        raise Refusal(f"it lifts nothing in {Region(chromosome, int(positions.min()), int(positions.max()))}.")
    return np.array([position for _, position, _ in new]), np.array([strand == "-" for *_, strand in new])


@lru_cache(maxsize=2)
def _read_chain(chain: Path, _version: int) -> Any:
    try:
        return ChainFile(str(chain), one_based=True)
    except ValueError:
        raise Refusal("this is not a chain file.") from None
