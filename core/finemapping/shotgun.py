"""Shotgun stochastic search, after FINEMAP (Benner et al. 2016): move at random, favouring good configurations."""

import numpy as np

from locuslens.core.data.findings import Refusal
from locuslens.core.finemapping.configurations import averaged, scorer_for
from locuslens.core.finemapping.problem import Posterior, Problem
from locuslens.core.finemapping.search import Search
from locuslens.core.model.bayes_factor import Scorer
from locuslens.core.priors.effect_size import Mixture

SEED = 0


def shotgun(problem: Problem) -> Posterior:
    search = Search(finemap_scorer(problem), problem.max_causal, np.random.default_rng(SEED)).run()
    return averaged(problem, search.visits, converged=search.converged)


def finemap_scorer(problem: Problem) -> Scorer:
    n = problem.prepared.locus.n
    if problem.effect.shape == "original" and n is None:
        raise Refusal("FINEMAP's own effect-size prior needs the sample size. Give it (--n).")
    return scorer_for(problem, original=Mixture.of((n or 1) * 0.05**2))
