"""Shotgun stochastic search, after FINEMAP (Benner et al. 2016): move at random, favouring good configurations."""

import numpy as np

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.data.findings import Refusal
from locuslens.core.finemapping.configurations import scorer_for
from locuslens.core.finemapping.dap import best
from locuslens.core.finemapping.model import Posterior, Problem
from locuslens.core.finemapping.search import Search, on_distinct_variants
from locuslens.core.model.bayes_factor import Scorer
from locuslens.core.priors.effect_size import Mixture

SEED = 0


def shotgun(problem: Problem) -> Posterior:
    rng = np.random.default_rng(SEED)

    def draw(scores: Floats, wanted: int) -> Indices:
        """Without replacement, in proportion to posterior probability."""
        return best(scores + rng.gumbel(size=len(scores)), wanted)

    return on_distinct_variants(
        finemap_scorer(problem), lambda distinct: Search(distinct, problem.max_causal).run(draw)
    )


def finemap_scorer(problem: Problem) -> Scorer:
    if problem.effect.shape == "original" and problem.locus.n is None:
        raise Refusal("FINEMAP's own effect-size prior needs the sample size. Give it (--n).")
    return scorer_for(problem, original=Mixture.of((problem.locus.n or 1) * 0.05**2))
