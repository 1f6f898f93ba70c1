"""How large a credible set would be after more people were added, simulated on the locus's LD."""

from dataclasses import dataclass

import numpy as np

from locuslens.core.coloc.pair import overlap
from locuslens.core.data.arrays import Floats, Indices, largest, normalise
from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import Locus
from locuslens.core.finemapping.fit import Fit
from locuslens.core.finemapping.sets import CredibleSet
from locuslens.core.followup.effects import signal_effects

_CANDIDATES, _DRAWS = 400, 400
IMPRECISION = 0.004
"""No study is exact: each unit of the new data's z² adds this to the variance of their z. Tuned on simulations."""


@dataclass(frozen=True)
class Forecast:
    """Of a set's size."""

    median: int
    low: int
    high: int
    """Eight in ten simulations lie from `low` to `high`."""


def forecast(fit: Fit, found: CredibleSet, times: float, other: Locus | None = None) -> Forecast:
    """With `times` the present sample in all. The new people have the LD of `other`, or else the locus's own.

    Each simulation draws a cause from the signal's posterior, and updates that posterior with the new people's z.
    """
    if not 1 < times < np.inf:
        raise Refusal(f"The new sample must be more than 1 times the present one; got {times:g}.")
    locus, alpha = fit.locus, np.nan_to_num(fit.posterior.alpha[found.signal])
    rows = largest(alpha, min(_CANDIDATES, int((alpha > 1e-12).sum())))
    prior = alpha[rows] / alpha[rows].sum()
    r, spread = _linkage(locus, rows, other or locus)
    size = abs(signal_effects(fit)[found].conditional_z or locus.z[found.lead]) * np.sqrt(times - 1) * spread

    rng = np.random.default_rng(0)
    causes = rng.choice(len(rows), _DRAWS, p=prior)
    values, vectors = np.linalg.eigh(r)
    z = size[causes, None] * r[causes] + rng.standard_normal((_DRAWS, len(rows))) @ (vectors * values.clip(0) ** 0.5).T
    # The present data already tell how large the effect is, and which way it goes, whichever variant has it.
    log_bf = (size * np.abs(z) - size**2 / 2) / (1 + IMPRECISION * size.max() ** 2)
    posterior = -np.sort(-normalise(np.log(prior) + log_bf), axis=1)
    last = (posterior.cumsum(axis=1) < fit.coverage).sum(axis=1).clip(max=len(rows) - 1)
    sizes = (posterior >= posterior[np.arange(_DRAWS), last, None] * (1 - 1e-6)).sum(axis=1)
    return Forecast(*(int(value) for value in np.quantile(sizes, [0.5, 0.1, 0.9], method="nearest")))


def _linkage(locus: Locus, rows: Indices, other: Locus) -> tuple[Floats, Floats]:
    """The candidates' r among the new people, and how much larger each one's z is there, for its frequency."""
    if other.ld is None or other.ld_problem or not locus.has_ld[rows].any():
        raise Refusal(f"A forecast needs LD, which {other.trait.label} lacks for this signal.")
    # New people cannot be simulated for a variant without LD, so it follows the likeliest that has some.
    rows = np.where(locus.has_ld[rows], rows, rows[locus.has_ld[rows].argmax()])
    if other is locus:
        return other.ld.r_or_zero(rows, rows).astype(np.float64), np.ones(len(rows))
    places, common = np.full(len(locus), -1), overlap(locus, other).rows
    places[common[0]] = common[1]
    theirs = places[rows]
    ours, new = locus.column("panel_frequency")[rows], other.column("panel_frequency")[theirs]
    spread = np.sqrt(np.nan_to_num(new * (1 - new) / np.maximum(ours * (1 - ours), 1e-4), nan=1))
    # One that the other panel lacks is taken not to vary in its people.
    return other.ld.r_or_zero(theirs.clip(0), theirs.clip(0)).astype(np.float64), spread * (
        (theirs >= 0) & other.has_ld[theirs]
    )
