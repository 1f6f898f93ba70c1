"""Approximate Bayes factors (Wakefield 2009; Maller et al. 2012): exactly one causal variant, and no LD."""

import numpy as np

from locuslens.core.data.arrays import log_sum, normalise
from locuslens.core.finemapping.problem import Posterior, Problem
from locuslens.core.model.bayes_factor import single_variant

# Below this the PIPs still say "if there is a causal variant, it is here", but there is no signal to report.
_LEAST_EVIDENCE = np.log(10)


def abf(problem: Problem) -> Posterior:
    prepared = problem.prepared
    log_bf, _ = single_variant(prepared.z, problem.effect.fixed(prepared.locus))
    if prepared.likelihood is not None:
        log_bf = prepared.likelihood.softened(log_bf)
    pip = normalise(log_bf + problem.log_prior)
    signals = int(log_sum(log_bf + problem.log_prior) >= _LEAST_EVIDENCE)
    return Posterior(pip, pip[None][:signals], log_bf[None][:signals])
