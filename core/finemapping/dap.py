"""Deterministic approximation of posteriors, after Wen et al. 2016: grow and vary the best models of each size."""

from locuslens.core.finemapping.configurations import averaged, scorer_for
from locuslens.core.finemapping.problem import Posterior, Problem
from locuslens.core.finemapping.search import Search
from locuslens.core.priors.effect_size import Mixture


def dap(problem: Problem) -> Posterior:
    search = Search(scorer_for(problem, original=Mixture.of(4, 16, 25)), problem.max_causal).run()
    return averaged(problem, search.visits, converged=search.converged)
