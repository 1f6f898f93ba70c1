"""PAINTOR (Kichaev et al. 2014): how much likelier each annotation makes a variant to be causal."""

import numpy as np

from locuslens.core.data.arrays import Floats
from locuslens.core.data.findings import count
from locuslens.core.study.priors.pool import Learnt, Pool
from locuslens.core.study.records import Effect

_ENRICHMENT_SD = 3.0


def paintor(pool: Pool) -> Learnt:
    log_folds, errors = _enrichment(pool, pool.classes)
    clear = np.abs(log_folds) > 1.96 * errors
    effects = [*map(_effect, pool.labels, log_folds, errors, strict=True)]
    weights = np.exp(pool.classes @ _enrichment(pool, pool.classes * clear)[0])
    note = (
        f"From {count(len(pool.chromosomes), 'signal')}. The prior uses the annotations whose 95% interval excludes 1."
    )
    return dict.fromkeys(pool.chromosomes, weights), effects, note


def one_at_a_time(pool: Pool) -> list[Effect]:
    """Each annotation's enrichment by itself, ranked by the lower end of its interval."""
    fits = (_enrichment(pool, pool.classes[:, [at]]) for at in range(len(pool.labels)))
    effects = [_effect(label, value[0], error[0]) for label, (value, error) in zip(pool.labels, fits, strict=True)]
    return sorted(effects, key=lambda effect: effect.interval or (), reverse=True)


def _effect(label: str, log_fold: float, error: float) -> Effect:
    low, fold, high = np.exp(log_fold + np.array([-1.96, 0, 1.96]) * error)
    return Effect(annotation=label, fold=fold, interval=(low, high))


def _enrichment(pool: Pool, marks: Floats) -> tuple[Floats, Floats]:
    """Log folds by EM, with one Newton step for each M-step, and their standard errors."""

    def moments(shares: Floats) -> tuple[Floats, Floats]:
        shares = shares * np.exp(marks @ log_folds)
        shares /= shares.sum(axis=1, keepdims=True)
        means = shares @ marks
        return means.sum(axis=0), (marks.T * shares.sum(axis=0)) @ marks - means.T @ means

    log_folds, ridge = np.zeros(marks.shape[1]), np.eye(marks.shape[1]) / _ENRICHMENT_SD**2
    for _ in range(1_000):
        (found, missing), (expected, information) = moments(pool.posterior), moments(pool.prior)
        step = np.linalg.solve(information + ridge, found - expected - ridge @ log_folds)
        log_folds += step / max(2 * np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-6:
            break
    # Not knowing which variant is causal takes information away (Louis 1982). It cannot take the prior's.
    values, vectors = np.linalg.eigh(information - missing)
    return log_folds, np.sqrt(vectors**2 @ (1 / (values.clip(0) + _ENRICHMENT_SD**-2)))
