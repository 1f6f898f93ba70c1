"""The few hundred variants that matter. The rest could not be causal, and say little about those that could."""

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, largest
from locuslens.core.data.constants import CANDIDATES, LEAST_LOSS, NEGLIGIBLE, PROXY_R2, SIGNAL_R2
from locuslens.core.data.ld import LD
from locuslens.core.model.likelihood import regress, stepwise

_WITNESSES, _MOST_ALONE = 4, 20


def candidates(z: Floats, ld: LD, ld_error: float) -> Indices:
    """Of the variants with LD: all that rival the best for some signal, and then the next strongest. In order."""
    least, most = CANDIDATES
    usable = np.flatnonzero(ld.known)
    if len(usable) <= least:
        return usable
    noise = np.full(len(z), 2 * LEAST_LOSS)
    fit = stepwise(z, ld, ld_error, noise)
    first = regress(z, ld, fit.variants[:1], noise)
    residual, left = fit.without_each()
    # Alone; given the lead; as each signal given the others; and as one more.
    chi_square = np.vstack([z, first.residual, residual, fit.residual]) ** 2
    chi_square[1:] /= (np.vstack([first.left, left, fit.left]) + noise) * (1 + ld_error * fit.explained)
    chi_square = chi_square[:, usable]

    rivals = chi_square > np.maximum(chi_square.max(axis=1, keepdims=True) - NEGLIGIBLE, NEGLIGIBLE / 2)
    top = np.sort(np.partition(-chi_square, least, axis=1)[:, : least + 1])
    rank = np.array([np.searchsorted(best, -row) for best, row in zip(top, chi_square, strict=True)])
    rank[1:] *= 2  # the strongest variants also show the most about the errors
    rank = np.where(rivals, rank - 2 * least - 3, rank).min(axis=0)
    wanted = max(least, int(rivals.any(axis=0).sum()) + least // 5)
    tied = int((rank <= np.sort(rank)[min(wanted, len(rank)) - 1]).sum())
    chosen = usable[largest(-rank.astype(np.float64), min(tied, 2 * wanted, most))]
    return np.union1d(chosen, _witnesses(z, ld, chosen))


def _witnesses(z: Floats, ld: LD, chosen: Indices) -> Indices:
    """The closest proxies of each strong variant that stands alone. However weak, they show whether it is real."""
    strong = chosen[z[chosen] ** 2 > NEGLIGIBLE]
    alone = strong[(ld.r_or_zero(strong, strong) ** 2 > PROXY_R2).sum(axis=1) == 1]
    r2 = ld.r_or_zero(alone[largest(np.abs(z[alone]), _MOST_ALONE)]) ** 2
    least = np.partition(r2, -_WITNESSES, axis=1)[:, [-_WITNESSES]] - 1e-5
    return np.flatnonzero((r2 > np.maximum(least, SIGNAL_R2)).any(axis=0))
