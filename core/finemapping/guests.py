"""Variants without LD. Their own Bayes factors need none, so they can still compete for the signals found."""

from dataclasses import replace

import numpy as np

from locuslens.core.data.arrays import Floats, log_sum, normalise
from locuslens.core.data.locus import Locus
from locuslens.core.data.statistics import GENOME_WIDE_Z
from locuslens.core.finemapping.model import Posterior, inclusion
from locuslens.core.model.bayes_factor import single_variant
from locuslens.core.model.evidence import score_statistics
from locuslens.core.model.guests import cannot_explain
from locuslens.core.priors.effect_size import Mixture

_BESIDE = 5_000


def admit(posterior: Posterior, locus: Locus, log_prior: Floats, *, room: bool) -> Posterior:
    """`room` says whether the causal limit allows one more signal."""
    guests = locus.covered & ~locus.has_ld
    score = score_statistics(locus)
    marginal, _ = single_variant(score, Mixture.reaching(score))
    evidence = marginal + log_prior
    alpha, log_bf = posterior.alpha.copy(), posterior.log_bf.copy()
    best = int(np.where(locus.has_ld, evidence, -np.inf).argmax())
    apart = guests if not len(alpha) else guests & cannot_explain(locus, best) & room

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
