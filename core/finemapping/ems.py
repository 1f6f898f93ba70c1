"""SuSiE under a flat prior, with each effect then reweighted by a score, as EMS does (Wang et al. 2021)."""

from dataclasses import replace

import numpy as np

from locuslens.core.data.arrays import normalise
from locuslens.core.finemapping.problem import Posterior, Problem, inclusion
from locuslens.core.finemapping.sets import credible_sets
from locuslens.core.finemapping.susie import susie


def reweighted(problem: Problem) -> Posterior:
    size, total = len(problem.rows), problem.prepared.locus.covered.sum()
    flat = susie(replace(problem, log_prior=np.full(size, -np.log(total))))
    # An effect without a credible set holds next to no evidence, so its PIPs would be the score and nothing else.
    sound = [found.signal for found in credible_sets(problem.locus, flat.alpha, 0.95) if not found.rejection]
    alpha = flat.alpha.copy()
    alpha[sound] = normalise(flat.log_bf[sound] + problem.log_prior)
    return replace(flat, pip=inclusion(alpha), alpha=alpha)
