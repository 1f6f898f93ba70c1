"""coloc (Giambartolomei et al. 2014; Wallace 2021): five hypotheses for a pair of signals."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np
from scipy import special

from locuslens.core.coloc.pair import Call, ColocPriors, Pair
from locuslens.core.data.arrays import Floats, Indices, largest, log_sum, normalise
from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import Locus
from locuslens.core.finemapping.fit import Fit
from locuslens.core.finemapping.infer import log_shares
from locuslens.core.finemapping.methods import DEFAULT_METHOD, METHODS
from locuslens.core.finemapping.sets import MIN_PURITY, CredibleSet
from locuslens.core.model.bayes_factor import single_variant
from locuslens.core.model.conditioning import left_over

HYPOTHESES = ("H0", "H1", "H2", "H3", "H4")
LEAST_KEPT = 0.5
CONVINCING = 0.8
# Beyond this many variants, priors of 1e-4 each would expect more causal variants than the one allowed.
_MOST_EXPECTED = 1.0
# The prior for "the second trait's variant is in LD with this one", shared equally by these bands of r².
_NEIGHBOUR_PRIOR = 1.5e-5
_BANDS = (0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95)
_LIKELIEST = 50
_PROXY_R2 = 0.95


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
    """How much of each signal's posterior lies on the variants that the traits share, or their proxies."""
    direction: int
    """+1 if one allele raises both traits, −1 if it raises one and lowers the other, 0 if unknown."""
    log_neighbour: Callable[[], float] = lambda: -np.inf
    """The evidence for two different variants in LD, on the scale of H4's. H3 spreads too thinly to stand for that."""
    likeliest: tuple[tuple[str, float], ...] = ()
    """If H4 holds: the likeliest shared variants, each with its probability."""
    names: tuple[str, str] = ("", "")
    """The ids of `leads`."""

    @property
    def prior_scale(self) -> float:
        return min(1.0, _MOST_EXPECTED / (self.variants * max(self.priors.p1, self.priors.p2)))

    def at(self, p12: float) -> Floats:
        """H0 to H4 under another p12."""
        return normalise(self._log_weights(p12))

    @property
    def log_odds(self) -> float:
        """Of H4 against all else, two different variants in LD included."""
        weights = self._log_weights(self.priors.p12)
        neighbour = self.log_neighbour() + np.log(self.prior_scale * _NEIGHBOUR_PRIOR)
        return float(weights[4] - log_sum(np.append(weights[:4], neighbour)))

    @property
    def probability(self) -> float:
        return float(special.expit(self.log_odds))

    @property
    def is_shared(self) -> bool:
        """Convincing as coloc counts, and still more likely than not once neighbours in LD are allowed for."""
        return self.posterior["H4"] >= CONVINCING and self.log_odds > 0

    @property
    def weighs_ld(self) -> bool:
        return bool(np.isfinite(self.log_neighbour()))

    @property
    def call(self) -> Call:
        h = self.posterior
        called: Call = "shared" if h["H4"] >= CONVINCING else "distinct" if h["H3"] >= CONVINCING else "cannot_tell"
        return called if self.is_comparable else "cannot_tell"

    def record(self) -> dict[str, object]:
        return {"lead_1": self.names[0], "lead_2": self.names[1], "variants": self.variants, **self.posterior}

    def _log_weights(self, p12: float) -> Floats:
        p1, p2, p12 = (self.prior_scale * p for p in (self.priors.p1, self.priors.p2, p12))
        weights: Floats = self.log_evidence + np.log([1, p1, p2, p1 * p2, p12])
        return weights

    @property
    def posterior(self) -> dict[str, float]:
        return dict(zip(HYPOTHESES, self.at(self.priors.p12).tolist(), strict=True))

    @property
    def is_comparable(self) -> bool:
        return min(self.kept) >= LEAST_KEPT


@lru_cache(maxsize=1)  # the verdict has just asked for it
def coloc_abf(pair: Pair) -> list[SignalPair]:
    """One causal variant for each trait, over every variant that they share."""
    return [_compare(pair, (_whole(pair, 0), _whole(pair, 1)))]


def coloc_susie(pair: Pair) -> list[SignalPair]:
    """Each of the first trait's credible sets against each of the second's."""
    for locus, prepared in zip(pair.loci, pair.prepared, strict=True):
        if lacking := METHODS["susie"].lacks(prepared):
            raise Refusal(
                f"coloc's susie needs {lacking}, which {locus.trait.label} lacks. The method abf works without."
            )
    firsts, seconds = (_sets(pair, side, "susie") for side in (0, 1))
    return [_compare(pair, (first, second)) for first in firsts for second in seconds]


def signal_pairs(pair: Pair) -> list[SignalPair]:
    """The default method's signals. A trait without any takes part whole, so that a weak eQTL is still compared."""
    if not any(sets := [_sets(pair, side, DEFAULT_METHOD) for side in (0, 1)]):
        return coloc_abf(pair)
    firsts, seconds = (sets[side] or [_whole(pair, side)] for side in (0, 1))
    return [_compare(pair, (first, second)) for first in firsts for second in seconds]


_Signal = tuple[Fit, Floats]
"""A fit, and each variant's log Bayes factor as the cause of one of its signals."""


def _whole(pair: Pair, side: int) -> _Signal:
    fit = pair.fit(side, "abf")
    return fit, single_variant(pair.loci[side].z, fit.model.effect.fixed(fit.locus))[0]


def _sets(pair: Pair, side: int, method: str) -> list[_Signal]:
    if not pair.loci[side].has_signed_ld:
        return []
    fit = pair.fit(side, method)
    return [(fit, _log_bf(fit, found)) for found in fit.credible_sets]


def _log_bf(fit: Fit, found: CredibleSet) -> Floats:
    """A method that averages over explanations leaves a little of each signal on unlinked variants. That is dropped."""
    log_bf: Floats = fit.posterior.log_bf[found.signal]
    if fit.locus.ld is None or fit.model.entry.purity_rule != "median":
        return log_bf
    is_unlinked = np.abs(fit.locus.ld.r_with(found.lead)) < MIN_PURITY
    is_unlinked[found.variants] = False
    return np.where(is_unlinked, np.nanmin(log_bf), log_bf)


def _compare(pair: Pair, signals: tuple[_Signal, _Signal]) -> SignalPair:
    fits, log_bfs = [fit for fit, _ in signals], [log_bf for _, log_bf in signals]
    method = next((fit.model.method for fit in fits if fit.model.method != "abf"), "abf")
    rows = pair.overlap.rows
    usable = np.isfinite(log_bfs[0][rows[0]]) & np.isfinite(log_bfs[1][rows[1]])
    leads, kept, shared = [], [], []
    for fit, log_bf, own_rows in zip(fits, log_bfs, rows, strict=True):
        log_prior = log_shares(fit.model.weights, len(log_bf))
        alpha = normalise(np.nan_to_num(log_bf, nan=-np.inf) + log_prior)
        leads.append(int(alpha.argmax()))
        kept.append(_represented(fit.locus, alpha, own_rows[usable]))
        if usable.any():  # p1 and p2 stay the average over the shared variants, whatever their weights
            log_prior = log_prior[own_rows[usable]]
            shared.append(log_bf[own_rows[usable]] + log_prior - log_sum(log_prior) + np.log(usable.sum()))
    names = fits[0].locus.ids[leads[0]], fits[1].locus.ids[leads[1]]
    if not shared:
        nothing = np.array([0, *[-np.inf] * 4])
        return SignalPair(method, (leads[0], leads[1]), nothing, pair.priors, 1, (0, 0), 0, names=names)

    first, second, both = log_sum(shared[0]), log_sum(shared[1]), log_sum(shared[0] + shared[1])
    with np.errstate(divide="ignore"):
        apart = first + second + np.log(-np.expm1(min(both - first - second, 0)))
    places, joint = np.flatnonzero(usable), normalise(shared[0] + shared[1])
    order = largest(joint, 3)
    best, neighbours = places[order[0]], partial(_neighbour_evidence, pair, places, shared)
    effects = [_own_z(fit, lead)[own[best]] for fit, lead, own in zip(fits, leads, rows, strict=True)]
    return SignalPair(
        method,
        (leads[0], leads[1]),
        np.array([0, first, second, apart, both]),
        pair.priors,
        int(usable.sum()),
        (kept[0], kept[1]),
        int(np.sign(effects[0] * effects[1] * pair.overlap.sign[best])),
        cache(lambda: float(np.logaddexp(neighbours(0), neighbours(1)) - np.log(2))),
        tuple((fits[0].locus.ids[rows[0][places[at]]], float(joint[at])) for at in order),
        names,
    )


def _own_z(fit: Fit, lead: int) -> Floats:
    """With the trait's other signals held fixed. A stronger one nearby can reverse the sign of the plain z."""
    if fit.model.entry.single_signal:
        return fit.prepared.z
    others = [found.lead for found in fit.credible_sets if lead not in found.variants]
    return left_over(fit.prepared, others) if others else fit.prepared.z


def _represented(locus: Locus, alpha: Floats, shared: Indices) -> float:
    """How much of a signal lies on the shared variants, or on near-perfect proxies of them."""
    held = np.zeros(len(locus), dtype=bool)
    held[shared] = True
    if locus.ld is not None and len(shared):
        lost = np.flatnonzero(~held & (alpha > 1e-3))
        held[lost] = (locus.ld.r(lost, shared) ** 2 >= _PROXY_R2).any(axis=1)
    return float(alpha[held].sum())


def _neighbour_evidence(pair: Pair, places: Indices, log_bfs: list[Floats], anchor: int) -> float:
    """log Σᵢ BF(i) in one trait × the other's mean BF over i's neighbours, where each band of r² counts alike."""
    first, second = log_bfs[anchor], log_bfs[1 - anchor]
    if (ld := pair.loci[side := pair.ld_side(1 - anchor)].ld) is None:
        return -np.inf
    rows, likeliest = pair.overlap.rows[side][places], largest(first, _LIKELIEST)
    r2 = ld.r_or_zero(rows[likeliest], rows) ** 2
    variant, neighbour = np.nonzero((r2 >= _BANDS[0]) & (r2 < _BANDS[-1]))
    bands = len(_BANDS) - 1
    cell = variant * bands + np.searchsorted(_BANDS, r2[variant, neighbour], side="right") - 1
    sums, sizes = (
        np.bincount(cell, weights, len(r2) * bands) for weights in (np.exp(second - second.max())[neighbour], None)
    )
    mean = (sums / sizes.clip(1)).reshape(-1, bands).mean(axis=1)
    with np.errstate(divide="ignore"):
        return float(log_sum(first) + second.max() + np.log(normalise(first[likeliest]) @ mean))
