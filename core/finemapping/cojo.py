"""Stepwise conditioning (COJO; Yang et al. 2012), then ABF for each signal given the others."""

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, normalise
from locuslens.core.data.statistics import GENOME_WIDE_Z
from locuslens.core.finemapping.problem import Posterior, Problem, inclusion
from locuslens.core.model.bayes_factor import single_variant
from locuslens.core.model.likelihood import Likelihood
from locuslens.core.priors.effect_size import Mixture


def cojo(problem: Problem) -> Posterior:
    likelihood, prior = problem.likelihood, problem.effect.fixed(problem.locus)
    selected, steps = select(likelihood, problem.max_causal)
    log_bf = np.empty((len(selected), len(problem.rows)))
    for row, (z, left) in enumerate(each_given_the_rest(likelihood, selected)):
        own, _ = single_variant(z, Mixture(prior.variances * left, prior.log_weights))
        log_bf[row] = np.where(left > 0, own, -np.inf)
    alpha = normalise(log_bf + problem.log_prior)
    return Posterior(inclusion(alpha), alpha, log_bf, steps=steps)


def each_given_the_rest(likelihood: Likelihood, selected: list[int]) -> list[tuple[Floats, Floats]]:
    """`Likelihood.conditional` for each selected variant's signal in turn, with the others held fixed."""
    return [likelihood.conditional([other for other in selected if other != variant]) for variant in selected]


def select(likelihood: Likelihood, limit: int) -> tuple[list[int], Indices]:
    """Add the best variant while one has p < 5e-8 given those chosen, and drop any that no longer has."""
    selected: list[int] = []
    steps: list[list[int]] = []
    while len(selected) < limit:
        z = np.abs(likelihood.conditional(selected)[0])
        grown = [*selected, int(z.argmax())]
        if z.max() < GENOME_WIDE_Z or grown in steps:
            break
        steps.append(selected := grown)
        conditionals = each_given_the_rest(likelihood, selected)
        joint = [abs(z[variant]) for variant, (z, _) in zip(selected[:-1], conditionals, strict=False)]
        if joint and min(joint) < GENOME_WIDE_Z:
            weakest = selected[int(np.argmin(joint))]
            steps.append(selected := [variant for variant in selected if variant != weakest])
    padded = np.array([step + [-1] * (limit - len(step)) for step in steps], dtype=np.int64)
    return selected, padded.reshape(-1, limit)
