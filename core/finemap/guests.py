"""Variants without LD. Their own Bayes factors need none, so they can still compete for the signals found."""

from dataclasses import replace

import numpy as np

from locuslens.core.arrays import Floats, Mask, log_sum, normalise
from locuslens.core.finemap.bayes_factor import single_variant
from locuslens.core.finemap.evidence import score_statistics
from locuslens.core.finemap.model import Posterior, inclusion
from locuslens.core.locus import Locus
from locuslens.core.priors.effect_size import Mixture
from locuslens.core.statistics import GENOME_WIDE_Z

_REACH_OF_LD = 250_000
_BESIDE = 5_000


def admit(posterior: Posterior, locus: Locus, log_prior: Floats, *, room: bool) -> Posterior:
    """`room` says whether the causal limit allows one more signal."""
    guests = locus.covered & ~locus.has_ld
    score = score_statistics(locus)
    marginal, _ = single_variant(score, Mixture.reaching(score))
    evidence = marginal + log_prior
    alpha, log_bf = posterior.alpha.copy(), posterior.log_bf.copy()
    best = int(np.where(locus.has_ld, evidence, -np.inf).argmax())
    apart = guests if not len(alpha) else guests & _cannot_explain(locus, best) & room

    assert locus.ld is not None
    strongest = int((np.nan_to_num(locus.ld.r_with(best)) ** 2 @ alpha.T).argmax()) if len(alpha) else -1
    for signal, before in enumerate(posterior.alpha):
        lead = int(before.argmax())
        if signal == strongest:  # against all that the panel offers, as in ABF
            rivals = guests & ~apart
            shares = evidence - log_sum(evidence[locus.has_ld]) + np.log(before.sum())
        else:  # it may as well be a tag of the strongest signal, so it can join this one's set but not take it over
            likely = locus.position[before > 0.05 * before[lead]]
            rivals = (
                guests
                & ~apart
                & (locus.position >= likely.min() - _BESIDE)
                & (locus.position <= likely.max() + _BESIDE)
            )
            rivals &= (np.abs(score) < 1.25 * abs(score[lead])) & (abs(score[lead]) > GENOME_WIDE_Z)
            shares = np.minimum(evidence - evidence[lead], 0) + np.log(before[lead])
        shares = np.where(rivals, shares, np.log(np.maximum(before, 1e-300)))
        alpha[signal] = normalise(np.append(shares, np.log(max(1 - before.sum(), 1e-300))))[:-1]
        if len(log_bf):
            log_bf[signal, rivals] = (log_bf[signal, lead] + shares - shares[lead] - log_prior + log_prior[lead])[
                rivals
            ]

    if log_sum(own := np.where(apart, evidence, -np.inf)) > 0:
        if not len(posterior.alpha):
            own = np.where(locus.covered, evidence, -np.inf)
        alpha = np.vstack([alpha, normalise(own)])
        if len(log_bf) == len(posterior.alpha):
            log_bf = np.vstack([log_bf, np.where(locus.covered, np.maximum(own - log_prior, -1e3), np.nan)])
    pip = np.where(guests, 0.0, posterior.pip) + inclusion(alpha) - inclusion(posterior.alpha)
    return replace(posterior, pip=pip.clip(0, 1), alpha=alpha, log_bf=log_bf)


def excess(locus: Locus) -> float:
    """By what share a variant without LD outdoes the panel's best in z², if it could be that one's cause."""
    if locus.has_ld[locus.lead]:
        return 0.0
    tag = int(np.abs(locus.z * locus.has_ld).argmax())
    rivals = locus.z[locus.covered & ~_cannot_explain(locus, tag)]
    return float((rivals**2).max() / locus.z[tag] ** 2 - 1) if abs(locus.z[tag]) > GENOME_WIDE_Z else 0.0


def _cannot_explain(locus: Locus, tag: int) -> Mask:
    """Variants stronger than `tag`, but too far from it, or too unlike it in frequency, to be the cause of its z."""
    size, maf = np.abs(locus.z), locus.column("maf")
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = maf * (1 - maf[tag]) / (maf[tag] * (1 - maf))
        largest_r = np.sqrt(np.minimum(ratio, 1 / ratio))
    distant = np.abs(locus.position - locus.position[tag]) > _REACH_OF_LD
    stronger = (size > size[tag]) & (size[tag] > GENOME_WIDE_Z)
    apart: Mask = stronger & (distant | (size[tag] - largest_r * size > 4))
    return apart
