"""Stepwise conditioning (COJO; Yang et al. 2012), then ABF for each signal given the others."""

import numpy as np

from locuslens.core.data.arrays import Indices, normalise
from locuslens.core.data.statistics import GENOME_WIDE_Z
from locuslens.core.finemapping.conditioning import conditional_z, each_given_the_rest
from locuslens.core.finemapping.model import Posterior, Problem, inclusion
from locuslens.core.model.bayes_factor import single_variant
from locuslens.core.model.evidence import Evidence, evidence_of
from locuslens.core.priors.effect_size import Mixture


def cojo(problem: Problem) -> Posterior:
    evidence, prior = evidence_of(problem.locus), problem.effect.fixed(problem.locus)
    selected, steps = select(evidence, problem.max_causal)
    log_bf = np.empty((len(selected), len(problem.locus)))
    for row, (z, left) in enumerate(each_given_the_rest(evidence, selected)):
        log_bf[row] = np.where(
            left > 0, single_variant(z, Mixture(prior.variances * left, prior.log_weights))[0], -np.inf
        )
    alpha = normalise(log_bf + problem.log_prior)
    return Posterior(inclusion(alpha), alpha, log_bf, steps=steps)


def select(evidence: Evidence, limit: int) -> tuple[list[int], Indices]:
    """Add the best variant while one has p < 5e-8 given those chosen, and drop any that no longer has."""
    selected: list[int] = []
    steps: list[list[int]] = []
    while len(selected) < limit:
        z = np.abs(conditional_z(evidence, selected)[0])
        grown = [*selected, int(z.argmax())]
        if z.max() < GENOME_WIDE_Z or grown in steps:
            break
        steps.append(selected := grown)
        joint = [
            abs(given[v]) for v, (given, _) in zip(selected[:-1], each_given_the_rest(evidence, selected), strict=False)
        ]
        if joint and min(joint) < GENOME_WIDE_Z:
            weakest = selected[int(np.argmin(joint))]
            steps.append(selected := [variant for variant in selected if variant != weakest])
    padded = np.array([step + [-1] * (limit - len(step)) for step in steps], dtype=np.int64)
    return selected, padded.reshape(-1, limit)
