"""How alike two studies' noise is, as when two diseases have the same controls."""

import numpy as np
from scipy import special

from locuslens.core.coloc.constants import OVERLAP_CHANCE, OVERLAP_SD, SEEN_Z
from locuslens.core.coloc.pair import overlap
from locuslens.core.coloc.signals import Signals
from locuslens.core.data.arrays import Indices, Mask
from locuslens.core.data.constants import LD_REACH
from locuslens.core.data.locus import Locus

_BLOCKS, _FEWEST = 10, 100
_STRETCH = 10_000
"""Without LD, so many base pairs count as one independent variant."""
_UNLINKED_Z = 0.5
"""A variant is null if the signals would give it less than this z."""


def noise_correlation(first: Signals, second: Signals) -> float:
    """That of the null variants' z, shrunk towards 0 by how few independent ones a locus has."""
    common = overlap(first.locus, second.locus)
    rows = common.rows
    null = _null(first)[rows[0]] & _null(second)[rows[1]] & (common.sign != 0)
    if null.sum() < _FEWEST:
        return 0.0
    ours, theirs = first.locus.z[rows[0]][null], (second.locus.z[rows[1]] * common.sign)[null]
    products = np.array([ours * theirs, ours**2, theirs**2])[:, np.argsort(first.locus.position[rows[0]][null])]
    # A block jackknife, since variants in LD repeat each other's noise.
    blocks = np.array([block.sum(axis=1) for block in np.array_split(products, _BLOCKS, axis=1)])
    across, own, other = (blocks.sum(axis=0) - blocks).T
    estimates = across / np.sqrt(own * other).clip(1e-9)
    estimate = estimates.mean()
    variance = max(float((_BLOCKS - 1) * estimates.var()), 1 / _independent(first, rows[0][null]))
    prior = OVERLAP_SD**2 * _size_ratio(first.locus, second.locus)
    spread = variance + prior
    log_bf = (estimate**2 * (1 / variance - 1 / spread) + np.log(variance / spread)) / 2
    return float(special.expit(special.logit(OVERLAP_CHANCE) + log_bf) * estimate * prior / spread)


def _size_ratio(first: Locus, second: Locus) -> float:
    """It bounds the squared correlation: 500 people can be only a small part of 50,000."""
    if first.n and second.n:
        return min(first.n / second.n, second.n / first.n)
    return 1.0 if first.trait.type == second.trait.type else 0.01


def _null(signals: Signals) -> Mask:
    locus = signals.locus
    null = np.abs(locus.z) < SEEN_Z
    for signal in signals.found:
        is_far = np.abs(locus.position - locus.position[signal.lead]) > LD_REACH
        if locus.ld is not None and locus.has_ld[signal.lead]:
            is_far |= np.abs(locus.ld.r_with(signal.lead) * signal.z[signal.lead]) < _UNLINKED_Z
        null &= is_far
    return null


def _independent(signals: Signals, rows: Indices) -> float:
    """How many independent variants these are worth: their count over the LD score of a sample of them."""
    locus = signals.locus
    if locus.ld is None or locus.has_ld[rows].sum() < _FEWEST:
        return float(len(np.unique(locus.position[rows] // _STRETCH)))
    rows = rows[locus.has_ld[rows]]
    sample = rows[:: len(rows) // 50]
    return float(1 / np.mean(locus.ld.r(sample, rows) ** 2))
