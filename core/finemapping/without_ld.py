"""Variants without LD. Their own Bayes factors need none, so each may be a signal's cause, or a signal of its own."""

from dataclasses import replace

import numpy as np
from scipy import special

from locuslens.core.data.arrays import Floats, Mask, log_sum, normalise
from locuslens.core.data.constants import EFFECT_VARIANCE, LEAST_LOSS, NEGLIGIBLE, UNTAGGED_ODDS
from locuslens.core.finemapping.problem import Posterior
from locuslens.core.model.likelihood import regress
from locuslens.core.model.prepared import Prepared


def with_variants_without_ld(posterior: Posterior, prepared: Prepared, log_prior: Floats, max_causal: int) -> Posterior:
    """`posterior` has every variant of the locus, but was fitted on those with LD."""
    links = prepared.links
    if not len(rows := links.rows):
        return posterior
    # The roles that a variant could have: the cause of each signal, or a signal of its own, with no tag in the panel.
    variance = EFFECT_VARIANCE + links.size[:, 0] ** 2
    alone = (
        log_prior[rows] - (links.size[:, 0] ** 2 / variance + np.log(np.pi * variance / 2)) / 2 + np.log(UNTAGGED_ODDS)
    )
    roles = np.vstack([_as_causes(posterior.alpha, prepared, log_prior), alone])
    role = roles.argmax(axis=0)
    # Its odds are against its being a mere tag: of the panel's variants, or of a stronger one with another role.
    of_stronger = np.where(np.tri(len(rows), k=-1, dtype=bool), links.log_tagging(rows), -np.inf)
    as_tag = np.logaddexp(links.log_density(), log_sum(np.where(role != role[:, None], of_stronger, -np.inf)))
    odds = np.array([_against_other_roles(roles - as_tag, own, role == own) for own in range(len(roles))])

    alpha, log_bf = posterior.alpha.copy(), posterior.log_bf.copy()
    for signal, before in enumerate(posterior.alpha):
        shares = np.log(np.append(before, 1 - before.sum()).clip(1e-300))
        shares[rows] = odds[signal]
        alpha[signal] = normalise(shares)[:-1]
        if len(log_bf):
            lead = before.argmax()
            log_bf[signal, rows] = (
                log_bf[signal, lead] + odds[signal] - shares[lead] + log_prior[lead] - log_prior[rows]
            )

    # A signal of its own is led by a variant that no stronger one explains, and its like could be the cause instead.
    leading = np.minimum(odds[-1], alone - log_sum(of_stronger))
    count = posterior.causal_count
    one_more = np.minimum(np.arange(len(count)) + 1, len(count) - 1)
    for lead in np.flatnonzero(leading > special.logit(0.05)):
        size = links.size[lead]
        rivals = (
            links.log_link(rows[[lead]], links.size, size) + np.minimum(links.size**2 - size**2, 0) / links.noise / 2
        )
        shares = np.full(len(log_prior), -np.inf)
        shares[rows] = rivals[:, 0] + log_prior[rows]
        exists = float(special.expit(leading[lead]))
        own = exists * normalise(shares)
        alpha = np.vstack([alpha, np.where(np.isfinite(shares), own, 0)])
        if len(log_bf) == len(alpha) - 1:
            log_bf = np.vstack([log_bf, np.log(own) - log_prior + leading[lead]])
        count = (1 - exists) * count + exists * np.bincount(one_more, count, len(count))

    kept = np.sort(np.argsort(-(alpha @ prepared.score**2), kind="stable")[: max(max_causal, len(posterior.alpha))])
    pip = posterior.pip + alpha[kept].sum(axis=0) - posterior.alpha.sum(axis=0)
    log_bf = log_bf[kept] if len(log_bf) == len(alpha) else log_bf[:0]
    return replace(
        posterior, pip=np.where(pip < 1e-200, 0, pip.clip(max=1)), alpha=alpha[kept], log_bf=log_bf, causal_count=count
    )


def _against_other_roles(odds: Floats, role: int, is_best: Mask) -> Floats:
    """Each variant's log odds of this role, against all else that it could be.

    Those that suit the role best are rivals for one place, so they share their leader's doubt and keep their order.
    """
    doubt = log_sum(np.vstack([np.zeros(odds.shape[1]), np.delete(odds, role, axis=0)]), axis=0)
    leader = np.where(is_best, odds[role], -np.inf).argmax()
    own: Floats = odds[role] - np.where(is_best, np.maximum(doubt, doubt[leader]), doubt)
    return own


def _as_causes(alpha: Floats, prepared: Prepared, log_prior: Floats) -> Floats:
    """Signals × variants without LD: the prior of its being the cause, times the density of its z if it is.

    It must then be linked to one of the signal's variants, and is taken to share that one's LD with other signals.
    """
    links, whole = prepared.links, prepared.whole
    found = np.full((len(alpha), len(links.rows)), -np.inf)
    # SuSiE's near-empty effects are no signals.
    clear = np.flatnonzero((alpha @ whole.z**2 > NEGLIGIBLE) | (alpha.max(axis=1, initial=0) > 0.01))
    fit = regress(whole.z, whole.ld, alpha[clear].argmax(axis=1).tolist(), 2 * LEAST_LOSS)
    for place, signal in enumerate(clear):
        members = np.flatnonzero(alpha[signal] > 1e-3 * alpha[signal].max())
        others = np.where(np.arange(len(clear)) == place, 0, fit.effects)
        shadow = others @ fit.r[:, members]
        theirs = whole.z[members] - shadow
        noise = links.noise * whole.noise_after(float(others @ fit.r[:, fit.variants] @ others))
        weights = np.log(alpha[signal, members]) - log_prior[members] + log_prior[links.rows, None]
        for sign in (1, -1):  # nothing says which of its alleles goes with theirs
            own = np.maximum(sign * links.size - shadow * np.sign(theirs), 0)
            density = links.log_link(members, own, np.abs(theirs)) + np.minimum(own**2 - theirs**2, 0) / noise / 2
            evidence = log_sum(density + weights)
            found[signal] = np.logaddexp(found[signal], evidence)
    return found
