"""Deterministic approximation of posteriors (Wen et al. 2016): always grow and vary the best models of each size."""

import numpy as np

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.finemapping.configurations import scorer_for
from locuslens.core.finemapping.model import Posterior, Problem
from locuslens.core.finemapping.search import Search, on_distinct_variants
from locuslens.core.priors.effect_size import Mixture


def dap(problem: Problem) -> Posterior:
    scorer = scorer_for(problem, original=Mixture.of(4, 16, 25))
    return on_distinct_variants(scorer, lambda distinct: Search(distinct, problem.max_causal).run(best))


def best(scores: Floats, wanted: int) -> Indices:
    return np.argpartition(-scores, wanted)[:wanted]
