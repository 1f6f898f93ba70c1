"""coloc (Giambartolomei et al. 2014; Wallace 2021): five hypotheses for a pair of signals."""

from dataclasses import dataclass

import numpy as np

from locuslens.core.arrays import Floats, log_sum, normalise
from locuslens.core.coloc.pair import ColocPriors, Pair
from locuslens.core.finemap.bayes_factor import single_variant
from locuslens.core.finemap.fit import Fit
from locuslens.core.finemap.infer import log_shares

HYPOTHESES = ("H0", "H1", "H2", "H3", "H4")
LEAST_KEPT = 0.5
# Beyond this many variants, priors of 1e-4 each would expect more causal variants than the one allowed.
_MOST_EXPECTED = 1.0


@dataclass(frozen=True, eq=False)
class SignalPair:
    """One signal of each trait. H0: neither is real; H1, H2: only one is; H3: two variants; H4: one shared."""

    method: str
    leads: tuple[int, int]
    """Each signal's most probable variant, as a row of its own locus."""
    log_evidence: Floats
    """For H0 to H4, before their priors."""
    priors: ColocPriors
    variants: int
    kept: tuple[float, float]
    """How much of each signal's posterior lies on the variants that the traits share."""
    direction: int
    """+1 if one allele raises both traits, −1 if it raises one and lowers the other, 0 if unknown."""

    @property
    def prior_scale(self) -> float:
        return min(1.0, _MOST_EXPECTED / (self.variants * max(self.priors.p1, self.priors.p2)))

    def at(self, p12: float) -> Floats:
        """H0 to H4 under another p12."""
        p1, p2, p12 = (self.prior_scale * p for p in (self.priors.p1, self.priors.p2, p12))
        return normalise(self.log_evidence + np.log([1, p1, p2, p1 * p2, p12]))

    @property
    def posterior(self) -> dict[str, float]:
        return dict(zip(HYPOTHESES, self.at(self.priors.p12).tolist(), strict=True))

    @property
    def is_comparable(self) -> bool:
        return min(self.kept) >= LEAST_KEPT


def coloc_abf(pair: Pair) -> list[SignalPair]:
    """One causal variant for each trait, over every variant that they share."""
    fits = pair.fit(0, "abf"), pair.fit(1, "abf")
    first, second = (single_variant(fit.locus.z, fit.model.effect.fixed(fit.locus))[0] for fit in fits)
    return [_compare("abf", pair, fits, (first, second))]


def coloc_susie(pair: Pair) -> list[SignalPair]:
    """Each of the first trait's credible sets against each of the second's."""
    fits = pair.fit(0, "susie"), pair.fit(1, "susie")
    firsts, seconds = ([fit.posterior.log_bf[found.signal] for found in fit.credible_sets] for fit in fits)
    return [_compare("susie", pair, fits, (first, second)) for first in firsts for second in seconds]


def _compare(method: str, pair: Pair, fits: tuple[Fit, Fit], log_bfs: tuple[Floats, Floats]) -> SignalPair:
    rows = pair.overlap.rows
    usable = np.isfinite(log_bfs[0][rows[0]]) & np.isfinite(log_bfs[1][rows[1]])
    leads, kept, shared = [], [], []
    for fit, log_bf, own_rows in zip(fits, log_bfs, rows, strict=True):
        log_prior = log_shares(fit.model.weights, len(log_bf))
        alpha = normalise(np.nan_to_num(log_bf, nan=-np.inf) + log_prior)
        leads.append(int(alpha.argmax()))
        kept.append(float(alpha[own_rows[usable]].sum()))
        if usable.any():  # p1 and p2 stay the average over the shared variants, whatever their weights
            log_prior = log_prior[own_rows[usable]]
            shared.append(log_bf[own_rows[usable]] + log_prior - log_sum(log_prior) + np.log(usable.sum()))
    if not shared:
        nothing = np.array([0, *[-np.inf] * 4])
        return SignalPair(method, (leads[0], leads[1]), nothing, pair.priors, 1, (0, 0), 0)

    first, second, both = log_sum(shared[0]), log_sum(shared[1]), log_sum(shared[0] + shared[1])
    with np.errstate(divide="ignore"):
        apart = first + second + np.log(-np.expm1(min(both - first - second, 0)))
    best = np.flatnonzero(usable)[(shared[0] + shared[1]).argmax()]
    direction = fits[0].locus.z[rows[0][best]] * fits[1].locus.z[rows[1][best]] * pair.overlap.sign[best]
    return SignalPair(
        method,
        (leads[0], leads[1]),
        np.array([0, first, second, apart, both]),
        pair.priors,
        int(usable.sum()),
        (kept[0], kept[1]),
        int(np.sign(direction)),
    )
