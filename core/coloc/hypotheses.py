"""coloc (Giambartolomei et al. 2014; Wallace 2021): five hypotheses for a pair of signals."""

from dataclasses import dataclass

import numpy as np

from locuslens.core.coloc.constants import LEAST_KEPT
from locuslens.core.coloc.pair import Call, ColocPriors, Pair, represented
from locuslens.core.data.arrays import Floats, log_sum, normalise
from locuslens.core.data.findings import Refusal
from locuslens.core.finemapping.fit import Fit
from locuslens.core.finemapping.infer import log_shares
from locuslens.core.finemapping.methods import METHODS
from locuslens.core.model.bayes_factor import single_variant

HYPOTHESES = ("H0", "H1", "H2", "H3", "H4")
CONVINCING = 0.8
# Beyond this many variants, priors of 1e-4 each would expect more causal variants than the one allowed.
_MOST_EXPECTED = 1.0


@dataclass(frozen=True, eq=False)
class Hypotheses:
    """One signal of each trait. H0: neither is real; H1, H2: only one is; H3: two variants; H4: one shared."""

    leads: tuple[str, str]
    """Each signal's most probable variant."""
    log_evidence: Floats
    """For H0 to H4, before their priors."""
    priors: ColocPriors
    variants: int
    kept: tuple[float, float]
    """How much of each signal's posterior lies on the variants that the traits share, or their proxies."""

    @property
    def prior_scale(self) -> float:
        return min(1.0, _MOST_EXPECTED / (self.variants * max(self.priors.p1, self.priors.p2)))

    @property
    def posterior(self) -> dict[str, float]:
        p1, p2, p12 = (self.prior_scale * p for p in (self.priors.p1, self.priors.p2, self.priors.p12))
        chances = normalise(self.log_evidence + np.log([1, p1, p2, p1 * p2, p12]))
        return dict(zip(HYPOTHESES, chances.tolist(), strict=True))

    @property
    def is_comparable(self) -> bool:
        return min(self.kept) >= LEAST_KEPT

    @property
    def call(self) -> Call:
        h = self.posterior
        called: Call = "shared" if h["H4"] >= CONVINCING else "distinct" if h["H3"] >= CONVINCING else "cannot_tell"
        return called if self.is_comparable else "cannot_tell"

    def record(self) -> dict[str, object]:
        return {"lead_1": self.leads[0], "lead_2": self.leads[1], "variants": self.variants, **self.posterior}


def coloc_abf(pair: Pair) -> list[Hypotheses]:
    """One causal variant for each trait, over every variant that they share."""
    fits = [pair.fit(side, "abf") for side in (0, 1)]
    first, second = (
        (fit, single_variant(locus.z, fit.model.effect.fixed(fit.locus))[0])
        for fit, locus in zip(fits, pair.loci, strict=True)
    )
    return [_compare(pair, first, second)]


def coloc_susie(pair: Pair) -> list[Hypotheses]:
    """Each of the first trait's credible sets against each of the second's."""
    for locus, prepared in zip(pair.loci, pair.prepared, strict=True):
        if lacking := METHODS["susie"].lacks(prepared):
            raise Refusal(
                f"coloc's susie needs {lacking}, which {locus.trait.label} lacks. The method abf works without."
            )
    firsts, seconds = (
        [(fit, fit.posterior.log_bf[found.signal]) for found in fit.credible_sets]
        for fit in (pair.fit(0, "susie"), pair.fit(1, "susie"))
    )
    return [_compare(pair, first, second) for first in firsts for second in seconds]


def _compare(pair: Pair, *signals: tuple[Fit, Floats]) -> Hypotheses:
    """A signal is a fit, and each variant's log Bayes factor as its cause."""
    rows = pair.overlap.rows
    usable = np.isfinite(signals[0][1][rows[0]]) & np.isfinite(signals[1][1][rows[1]])
    leads, kept, shared = [], [], []
    for (fit, log_bf), own_rows in zip(signals, rows, strict=True):
        log_prior = log_shares(fit.model.weights, len(log_bf))
        alpha = normalise(np.nan_to_num(log_bf, nan=-np.inf) + log_prior)
        leads.append(fit.locus.ids[alpha.argmax()])
        kept.append(represented(fit.locus, alpha, own_rows[usable]))
        if usable.any():  # p1 and p2 stay the average over the shared variants, whatever their weights
            log_prior = log_prior[own_rows[usable]]
            shared.append(log_bf[own_rows[usable]] + log_prior - log_sum(log_prior) + np.log(usable.sum()))
    if not shared:
        return Hypotheses((leads[0], leads[1]), np.array([0, *[-np.inf] * 4]), pair.priors, 1, (0, 0))

    first, second, both = log_sum(shared[0]), log_sum(shared[1]), log_sum(shared[0] + shared[1])
    with np.errstate(divide="ignore"):
        apart = first + second + np.log(-np.expm1(min(both - first - second, 0)))
    evidence = np.array([0, first, second, apart, both])
    return Hypotheses((leads[0], leads[1]), evidence, pair.priors, int(usable.sum()), (kept[0], kept[1]))
