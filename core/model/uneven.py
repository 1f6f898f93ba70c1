"""Variants measured in fewer people than their neighbours, or imputed worse. Their z falls short, so they would lose
to their own proxies, and the gap would pass for a second signal."""

from dataclasses import dataclass

import numpy as np
import scipy

from locuslens.core.data.arrays import Floats, Indices, largest, quantile, rounding
from locuslens.core.data.drift import goes_with_frequency
from locuslens.core.data.locus import Locus

_EXAMINED = 300
_PROXY_R2, _BLOCK_R2 = 0.3, 0.5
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
    """Of the full sample, for each variant: by its n, as far as its se and frequency bear that out."""
    if locus.is_evened:
        return np.ones(len(locus))
    share = shares_by_n(locus)
    # With drift, it may be the frequencies that are not this study's.
    if locus.n and locus.n >= _LARGE_STUDY and locus.ld and not locus.ld.in_sample and not locus.drift:
        rows = largest(np.abs(locus.z), _EXAMINED)
        least, most = _bounds_by_se(locus, rows)
        share[rows] = np.fmin(np.fmax(share[rows], least), np.fmin(most, 1))
    return share


def shares_by_n(locus: Locus) -> Floats:
    n = locus.column("n")
    return np.ones(len(n)) if locus.n is None else np.fmin(n / _full(n), 1)


def _full(sizes: Floats) -> float:
    return quantile(sizes[np.isfinite(sizes)], 0.98)


def _bounds_by_se(locus: Locus, rows: Indices) -> tuple[Floats | float, Floats | float]:
    z, se, maf, own, panel = (locus.column(name)[rows] for name in ("z", "se", "maf", "frequency", "panel_frequency"))
    is_borrowed = bool(np.isnan(maf).all())
    maf = 0.5 - np.abs(panel - 0.5) if is_borrowed else maf
    maf, beta = np.where(maf > 0.01, maf, np.nan), locus.column("beta")[rows]
    if not goes_with_frequency(se, maf):
        return 0, 1
    precision = 1 / (se**2 * maf * (1 - maf) * (1 + z**2 / (locus.n or np.inf)))
    known = np.isfinite(precision)
    # Where cases are few, a Wald se goes by the frequency among them, which the effect itself moves.
    shift = np.nan_to_num(z * se * (1 - 2 * np.where(np.isnan(own), panel, own))).clip(-3, 3)
    if np.ptp(shift[known]) > 1e-6:
        precision /= np.exp(shift * np.polyfit(shift[known], np.log(precision[known]), 1)[0].clip(0, 1))
    # An se that was worked out from beta and p has the rounding of beta, or of its odds ratio.
    of_beta = max(rounding(beta), rounding(np.exp(beta.clip(max=10)))) / np.fmax(np.abs(beta), 1e-9)
    slack = (1 + rounding(maf) / maf) / np.maximum(1 - rounding(se) / se - of_beta, 0.1) ** 2
    least, most = precision / slack / _full(precision * slack), precision * slack / _full(precision / slack)
    if not is_borrowed:
        return least, most
    # A panel's frequencies are themselves rough, so they are used only if its commonest variants show clear gaps.
    common = np.minimum(most, 1)[known & (maf >= quantile(maf[known], 0.6))]
    return 0, most if quantile(common, 0.1) < _CLEAR_GAP * quantile(common, 0.95) else 1


def evened(locus: Locus, share: Floats) -> Evened:
    """Each strong variant's z as the test of its being causal, with its proxies standing in for the people it lacks."""
    assert locus.ld is not None
    if share.min() > _NEARLY_ALL:
        return Evened(locus.z, share)
    full, usable, sign = locus.z / np.sqrt(share), locus.has_ld, np.ones(len(locus))
    if not locus.trait.signed:  # only in the lead's block does the LD tell the signs
        with_lead = locus.ld.r_or_zero(largest(full * usable, 1))[0]
        usable, sign = usable & (with_lead**2 >= _BLOCK_R2), np.sign(with_lead)
    rows = np.flatnonzero(usable)[largest(np.abs(full[usable]), _EXAMINED)]
    own, full = share[rows], (full * sign)[rows]
    if own.min(initial=1) > _NEARLY_ALL:
        return Evened(locus.z, share)
    ridge = 0.005 + 0.01 * locus.ld.sampling_error * float((full**2).max()) + 2 * locus.ld.deficit(rows)
    r = (locus.ld.r_or_zero(rows, rows) + ridge * np.eye(len(rows))) / (1 + ridge)
    together, alone = r * (1 / np.maximum(own, own[:, None]) - 1), np.diag(1 / own - 1)
    roots = (np.linalg.cholesky(r + part * together + (1 - part) * alone) for part in _SHARING)
    root = min(roots, key=lambda root: _deviance(root, full))
    # What many weak neighbours seem to tell of a variant is mostly the panel's noise.
    tagged = (r**2 >= _PROXY_R2).sum(axis=0) > 1
    whitened = scipy.linalg.solve_triangular(root, np.column_stack([full, r[:, tagged]]), lower=True)
    z, share, filled = locus.z.copy(), share.copy(), rows[tagged]
    share[filled] = (whitened[:, 1:] ** 2).sum(axis=0)
    z[filled] = whitened[:, 0] @ whitened[:, 1:] / np.sqrt(share[filled]) * sign[filled]
    spread = float(np.abs(share[rows] / np.median(share[rows]) - 1).mean())
    return Evened(z if locus.trait.signed else np.abs(z), share, _ERROR_PER_SPREAD * spread)


def _deviance(root: Floats, values: Floats) -> float:
    """Of a normal distribution with this Cholesky factor."""
    return float(
        (scipy.linalg.solve_triangular(root, values, lower=True) ** 2).sum() + 2 * np.log(root.diagonal()).sum()
    )
