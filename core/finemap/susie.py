"""The sum of single effects (Wang et al. 2020), from summary statistics (Zou et al. 2022)."""

from dataclasses import dataclass

import numpy as np

from locuslens.core.arrays import Floats, log_sum
from locuslens.core.finemap.bayes_factor import single_variant
from locuslens.core.finemap.model import Posterior, Problem, inclusion
from locuslens.core.priors.effect_size import Mixture

_MAX_SWEEPS = 200
_TOLERANCE = 1e-3
_CLEAR_SIGNAL = np.log(100)


@dataclass(frozen=True)
class _Effect:
    alpha: Floats
    log_bf: Floats
    evidence: float
    mean: Floats
    """The posterior mean effect of each variant, b."""
    fitted: Floats
    """R · b."""


def susie(problem: Problem) -> Posterior:
    fixed = problem.effect.fixed(problem.locus) if problem.effect.is_fixed else None
    effects: list[_Effect] = []
    converged = False
    for _ in range(_MAX_SWEEPS):
        change, slot = 0.0, 0
        # Effects with nothing to explain are not kept, so a sweep ends at the first new one that finds nothing.
        while slot < min(len(effects) + 1, problem.max_causal):
            old = effects.pop(slot) if slot < len(effects) else None
            new = _single_effect(problem, effects, fixed)
            if new:
                effects.insert(slot, new)
                slot += 1
            elif not old:
                break
            change = max(change, _change(old, new))
        if converged := change < _TOLERANCE:
            break

    next_effect = _single_effect(problem, effects, fixed) if len(effects) == problem.max_causal else None
    shape = (len(effects), len(problem.score))
    alpha = np.array([effect.alpha for effect in effects]).reshape(shape)
    return Posterior(
        pip=inclusion(alpha),
        alpha=alpha,
        log_bf=np.array([effect.log_bf for effect in effects]).reshape(shape),
        converged=converged,
        limit_reached=next_effect is not None and next_effect.evidence > _CLEAR_SIGNAL,
    )


def _single_effect(problem: Problem, others: list[_Effect], fixed: Mixture | None) -> _Effect | None:
    """The one effect that best explains what the others leave, or None where no effect fits better."""
    residual, noise = problem.score, 1.0
    if others:
        mean, fitted = (sum(part[1:], part[0]) for part in ([e.mean for e in others], [e.fitted for e in others]))
        residual = residual - fitted
        # Subtracting R·b with a panel's R leaves an error whose variance grows with bᵀRb.
        noise += problem.panel_error * max(float(mean @ fitted), 0.0)
    prior = fixed or Mixture.of(noise * _best_variance(residual**2 / noise, problem.log_prior))
    if not prior.variances.any():
        return None
    log_bf, shrinkage = single_variant(residual, prior, noise)
    evidence = float(log_sum(log_bf + problem.log_prior))
    if evidence <= 0:
        return None
    alpha = np.exp(log_bf + problem.log_prior - evidence)
    mean = alpha * shrinkage * residual
    return _Effect(alpha, log_bf, evidence, mean, problem.ld.times(mean))


def _best_variance(chi_square: Floats, log_prior: Floats) -> float:
    """The likelihood peaks where V = E_α[z²] − 1. From above, that map falls to the largest such V."""
    top = float(chi_square.max())
    half_gap = 0.5 * (chi_square - top)

    def step(variance: float) -> float:
        weights = np.exp(np.maximum(variance / (1 + variance) * half_gap + log_prior, -700))
        return float(weights @ chi_square / weights.sum()) - 1

    variance = top - 1
    for _ in range(100):
        if variance <= 1e-6:
            return 0.0
        previous, variance = variance, step(variance)
        if abs(previous - variance) < 1e-4 * variance:
            break
    return max(variance, 0.0)


def _change(old: _Effect | None, new: _Effect | None) -> float:
    if old is None or new is None:
        return 1.0
    return max(float(np.abs(old.alpha - new.alpha).max()), 0.1 * abs(old.evidence - new.evidence))
