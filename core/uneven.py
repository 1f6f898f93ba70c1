"""Variants measured in fewer people than their neighbours, or imputed worse. Their z falls short, so they would lose
to their own proxies, and the gap would pass for a second signal."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from locuslens.core.arrays import Floats, Indices, largest, rounding
from locuslens.core.locus import Locus

_EXAMINED = 300
_ENOUGH = 20
_NEARLY_ALL, _CLEAR_GAP = 0.97, 0.8
# Below this many people, chance alone makes a genotype's variance differ from 2p(1 − p) by several percent.
_LARGE_STUDY = 5_000
# How far two variants lack the same people: imputation errors are independent, a missing cohort is not.
_SHARING = (0.0, 0.7, 0.97)
_ERROR_PER_SPREAD = 0.08


@dataclass(frozen=True, eq=False)
class Evened:
    z: Floats
    share: Floats
    """Of the full sample, counting what proxies add."""
    ld_error: float = 0.0
    """The error variance that the remaining differences add to r."""


def shares(locus: Locus) -> Floats:
    """Of the full sample, for each variant: by its n, or by its se and frequency where those show less."""
    if locus.is_evened:
        return np.ones(len(locus))
    share = _relative(locus.column("n"))
    # With drift, it may be the frequencies that are not this study's.
    if locus.n and locus.n >= _LARGE_STUDY and locus.ld and not locus.ld.in_sample and not locus.drift:
        rows = largest(np.abs(locus.z), _EXAMINED)
        share[rows] = np.minimum(share[rows], _shares_by_se(locus, rows))
    return share


def _shares_by_se(locus: Locus, rows: Indices) -> Floats | float:
    z, se, maf, own, panel = (locus.column(name)[rows] for name in ("z", "se", "maf", "frequency", "panel_frequency"))
    is_borrowed = bool(np.isnan(maf).all())
    maf = 0.5 - np.abs(panel - 0.5) if is_borrowed else maf
    maf = np.where(maf > 0.01, maf, np.nan)
    precision = 1 / (se**2 * maf * (1 - maf) * (1 + z**2 / (locus.n or np.inf)))
    if (known := np.isfinite(precision)).sum() < _ENOUGH:
        return 1.0
    # Where cases are few, a Wald se goes by the frequency among them, which the effect itself moves.
    shift = np.nan_to_num(z * se * (1 - 2 * np.where(np.isnan(own), panel, own)))
    if shift[known].any():
        precision /= np.exp(shift * np.polyfit(shift[known], np.log(precision[known]), 1)[0].clip(0, 1))
    slack = (1 + 2 * rounding(se) / se) ** 2 * (1 + 2 * rounding(maf) / maf)
    share: Floats = np.fmin(_relative(precision) * slack, 1)
    # A panel's frequencies are themselves rough, so they are used only if its commonest variants show clear gaps.
    common = share[known & (maf >= np.quantile(maf[known], 0.6))]
    return 1.0 if is_borrowed and np.quantile(common, 0.1) > _CLEAR_GAP * np.quantile(common, 0.95) else share


def _relative(sizes: Floats) -> Floats:
    known = sizes[np.isfinite(sizes)]
    return np.fmin(sizes / np.quantile(known, 0.98), 1) if len(known) else np.ones(len(sizes))


def evened(locus: Locus, share: Floats) -> Evened:
    """Each strong variant's z as the test of its being causal, with its proxies standing in for the people it lacks."""
    assert locus.ld is not None
    if not locus.trait.signed or share.min() > _NEARLY_ALL:
        return Evened(locus.z, share)
    full, rows = locus.z / np.sqrt(share), np.flatnonzero(locus.has_ld)
    rows = rows[largest(np.abs(full[rows]), _EXAMINED)]
    own, full = share[rows], full[rows]
    if own.min(initial=1) > _NEARLY_ALL:
        return Evened(locus.z, share)
    ridge = 0.005 + 0.01 * locus.ld.sampling_error * float((full**2).max()) + 2 * locus.ld.deficit(rows)
    r = (locus.ld.r_or_zero(rows, rows) + ridge * np.eye(len(rows))) / (1 + ridge)
    together, alone = r * (1 / np.maximum(own, own[:, None]) - 1), np.diag(1 / own - 1)
    roots = (np.linalg.cholesky(r + part * together + (1 - part) * alone) for part in _SHARING)
    root = min(roots, key=lambda root: _deviance(root, full))
    whitened = linalg.solve_triangular(root, np.column_stack([full, r]), lower=True)
    z, share = locus.z.copy(), share.copy()
    share[rows] = reached = (whitened[:, 1:] ** 2).sum(axis=0)
    z[rows] = whitened[:, 0] @ whitened[:, 1:] / np.sqrt(reached)
    return Evened(z, share, _ERROR_PER_SPREAD * float(np.abs(reached / np.median(reached) - 1).mean()))


def _deviance(root: Floats, values: Floats) -> float:
    """Of a normal distribution with this Cholesky factor."""
    return float((linalg.solve_triangular(root, values, lower=True) ** 2).sum() + 2 * np.log(root.diagonal()).sum())
