"""Variants without LD: whether they could be the cause of what the panel shows."""

import numpy as np

from locuslens.core.data.arrays import Mask
from locuslens.core.data.locus import Locus
from locuslens.core.data.statistics import GENOME_WIDE_Z

_REACH_OF_LD = 250_000


def excess(locus: Locus) -> float:
    """By what share a variant without LD outdoes the panel's best in z², if it could be that one's cause."""
    if locus.has_ld[locus.lead]:
        return 0.0
    tag = int(np.abs(locus.z * locus.has_ld).argmax())
    rivals = locus.z[locus.covered & ~cannot_explain(locus, tag)]
    return float((rivals**2).max() / locus.z[tag] ** 2 - 1) if abs(locus.z[tag]) > GENOME_WIDE_Z else 0.0


def cannot_explain(locus: Locus, tag: int) -> Mask:
    """Variants stronger than `tag`, but too far from it, or too unlike it in frequency, to be the cause of its z."""
    size, maf = np.abs(locus.z), locus.column("maf")
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = maf * (1 - maf[tag]) / (maf[tag] * (1 - maf))
        largest_r = np.sqrt(np.minimum(ratio, 1 / ratio))
    distant = np.abs(locus.position - locus.position[tag]) > _REACH_OF_LD
    stronger = (size > size[tag]) & (size[tag] > GENOME_WIDE_Z)
    apart: Mask = stronger & (distant | (size[tag] - largest_r * size > 4))
    return apart
