"""The sum of single effects (Wang et al. 2020), from summary statistics (Zou et al. 2022).

With several cohorts, an effect has one causal variant but its own size in each, so their log Bayes factors add.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from locuslens.core.data.arrays import Floats, exp, log_sum, normalise
from locuslens.core.data.findings import Refusal
from locuslens.core.data.ld import IMPOSSIBLE
from locuslens.core.finemapping.dap import dap
from locuslens.core.finemapping.problem import Posterior, Problem, inclusion
from locuslens.core.model.bayes_factor import single_variant
from locuslens.core.model.likelihood import regress
from locuslens.core.priors.effect_size import EffectPrior, Mixture

_MAX_SWEEPS = 200
_SETTLING = 8
_WORTH_WATCHING = 3
_TOLERANCE = 1e-3


@dataclass(frozen=True, eq=False)
class _Effect:
    alpha: Floats
    log_bf: Floats
    evidence: float
    mean: Floats
    """Cohorts × variants: the posterior mean effect, b."""
    fitted: Floats
    """Cohorts × variants: R · b."""
    noise: float = 1.0


def susie(problem: Problem) -> Posterior:
    effects = [] if problem.effect.shape == "original" else _initial_effects(problem)
    converged = settle(problem, effects)
    log_bf = np.array([problem.likelihood.softened(effect.log_bf, effect.noise) for effect in effects])
    log_bf = log_bf.reshape(-1, len(problem.rows))
    fitted = np.array([effect.alpha.sum() for effect in effects])[:, None]
    alpha = fitted * normalise(log_bf + problem.log_prior)
    return Posterior(inclusion(alpha), alpha, log_bf, converged)


def settle(problem: Problem, effects: list[_Effect], watch: Callable[[int, int, Floats], None] | None = None) -> bool:
    """Refit these effects in turn, in place, and say whether they settled. `watch` sees each sweep, slot and α."""
    regression = _SingleEffect(problem)
    converged, room = False, problem.max_causal
    for sweep in range(_MAX_SWEEPS):
        change, slot = 0.0, 0
        # Effects with nothing to explain are not kept, so a sweep ends at the first new one that finds nothing.
        while slot < min(len(effects) + 1, room):
            old = effects.pop(slot) if slot < len(effects) else None
            new = regression.given(effects, old)
            if new:
                effects.insert(slot, new)
                if watch and new.evidence > _WORTH_WATCHING:
                    clear = [effect for effect in effects if effect.evidence > _WORTH_WATCHING]
                    watch(sweep, clear.index(new), np.array([effect.alpha for effect in clear]))
                slot += 1
            elif not old:
                break
            elif sweep >= _SETTLING:  # an effect that keeps coming and going would never let the fit end
                room = len(effects)
            change = max(change, _change(old, new))
        if converged := change < _TOLERANCE:
            break
    return converged


def _initial_effects(problem: Problem) -> list[_Effect]:
    """The leads of DAP's signals. Started from nothing, SuSiE settles on a tag between two causal variants."""
    places = np.searchsorted(problem.rows, problem.prepared.candidates)
    among = replace(problem, rows=problem.rows[places], log_prior=problem.log_prior[places], effect=EffectPrior())
    members = places[np.unique(dap(among).alpha[: problem.max_causal].argmax(axis=1))]
    members = members[np.argsort(-np.abs(problem.likelihood.z[members]))]
    fits = [regress(cohort.z, cohort.ld, members.tolist(), 1e-3) for cohort in problem.likelihoods]
    effects = []
    for place, variant in enumerate(members):
        alpha = 1.0 * (np.arange(len(problem.rows)) == variant)
        sizes = np.array([fit.effects[[place]] for fit in fits])
        effects.append(_Effect(alpha, alpha, 0.0, sizes * alpha, sizes * [fit.r[place] for fit in fits]))
    return effects


class _SingleEffect:
    def __init__(self, problem: Problem) -> None:
        self._cohorts = problem.likelihoods
        self._fixed = [problem.effect.fixed(locus) for locus in problem.loci] if problem.effect.is_fixed else None
        # The variants that are not fitted take part as one more, which shows nothing.
        unfitted = max(1 - float(np.exp(problem.log_prior).sum()), 1e-300)
        self._log_prior = np.append(problem.log_prior, np.log(unfitted))
        self._z = np.array([cohort.z for cohort in self._cohorts])
        self._runaway = 1_000 * (1 + np.abs(self._z).max())
        self._present = np.array([cohort.ld.known for cohort in self._cohorts], dtype=np.float64)
        # Effects with next to no evidence take most of the time, and only spread the prior over the PIPs. susieR
        # keeps them, so they are kept where that shows and the model is its own: a small locus with exact LD.
        is_exact = problem.prepared.is_exact and not problem.likelihood.ld_error
        as_in_susier = len(self._cohorts) == 1 and is_exact and len(problem.rows) < 2_000
        self._least_evidence = 0.0 if as_in_susier else 0.05

    def given(self, others: list[_Effect], before: _Effect | None) -> _Effect | None:
        """The one effect that best explains what the others leave, or None where no effect fits better."""
        residual, noise = self._z, np.ones(len(self._z))
        if others:
            mean, fitted = (sum(part[1:], part[0]) for part in ([e.mean for e in others], [e.fitted for e in others]))
            residual = residual - fitted
            if np.abs(residual).max() > self._runaway:
                raise Refusal(IMPOSSIBLE)
            explained = zip(self._cohorts, (mean * fitted).sum(axis=1), strict=True)
            noise = np.array([cohort.noise_after(own) for cohort, own in explained])
        chi_square = np.column_stack([residual**2 / noise[:, None], np.zeros(len(noise))])
        priors = self._fixed or [Mixture.of(v) for v in noise * self._best_variances(chi_square)]
        if not any(prior.variances.any() for prior in priors):
            return None
        parts = [single_variant(*cohort) for cohort in zip(residual, priors, noise, strict=True)]
        log_bf = (self._present * [log_bf for log_bf, _ in parts]).sum(axis=0)
        variances = np.array([prior.variances.mean() for prior in priors])
        shows_nothing = -np.log1p(variances / noise).sum() / 2
        evidence = float(log_sum(np.append(log_bf, shows_nothing) + self._log_prior))
        if evidence <= self._least_evidence:
            return None
        alpha = exp(log_bf + self._log_prior[:-1] - evidence)
        mean = alpha * residual * [shrinkage for _, shrinkage in parts]
        fitted = np.array([cohort.ld.times(b) for cohort, b in zip(self._cohorts, mean, strict=True)])
        return _Effect(alpha, log_bf, evidence, mean, fitted, float(noise.mean()))

    def _best_variances(self, chi_square: Floats) -> Floats:
        """The likelihood peaks where V = E_α[z²] − 1. Newton's method, from above, finds the largest such V."""
        variances: Floats = np.maximum(chi_square.max(axis=1) - 1, 0)
        squares = chi_square**2
        for _ in range(50):
            log_weights = 0.5 * variances / (1 + variances) @ chi_square + self._log_prior
            alpha = normalise(log_weights)
            mean = chi_square @ alpha
            slope = 0.5 * (squares @ alpha - mean**2) / (1 + variances) ** 2
            step = (mean - 1 - variances) / np.maximum(1 - slope, 0.1)
            previous, floor = variances, np.minimum(mean - 1, variances / 2)
            variances = np.maximum(variances + step, floor)
            variances[variances < 0.01] = 0
            if np.abs(previous - variances).max() <= 0.01 * variances.max():
                break
        return variances


def _change(old: _Effect | None, new: _Effect | None) -> float:
    if old is None or new is None:
        return 1.0
    return max(float(np.abs(old.alpha - new.alpha).max()), 0.1 * abs(old.evidence - new.evidence))
