"""PolyFun (Weissbrod et al. 2020): per-variant heritability, by stratified LD score regression."""

import numpy as np
import scipy

from locuslens.core.data.arrays import Floats
from locuslens.core.data.findings import Refusal
from locuslens.core.study.priors.pool import Learnt, Pool, average_effects, capped

_BINS = 4
_PENALTIES = np.geomspace(1e-4, 100, 13)


def polyfun(pool: Pool) -> Learnt:
    if not pool.products:
        raise Refusal("It reads the LD of the whole genome, so it runs only when asked for (--polyfun).")
    halves = [{name: sums for name, sums in pool.products.items() if _is_odd(name) == odd} for odd in (False, True)]
    if min(map(len, halves)) < 2:
        raise Refusal("It takes at least two odd chromosomes and two even ones.")
    design = np.column_stack([pool.classes, np.ones(len(pool.classes))])
    bins = [_binned(design @ _ridge(design, list(half.values()))) for half in halves]
    weights = {}
    for name in set(pool.chromosomes):
        members, rest = (
            bins[not _is_odd(name)],
            [sums for other, sums in halves[_is_odd(name)].items() if other != name],
        )
        gram, target = _normal_equations(members, np.sum(rest, axis=0))
        root = scipy.linalg.cholesky(gram + 1e-9 * np.trace(gram) * np.eye(len(gram)))
        weights[name] = capped(
            members @ scipy.optimize.nnls(root, scipy.linalg.solve_triangular(root, target, trans="T"))[0]
        )
    note = (
        "Each chromosome's variants are binned by a regression on those of the other parity, and the bins weighed "
        "without it."
    )
    return weights, average_effects(pool, weights), note


def _is_odd(chromosome: str) -> bool:
    return not chromosome.isdigit() or int(chromosome) % 2 == 1


def _normal_equations(design: Floats, products: Floats) -> tuple[Floats, Floats]:
    """For χ² − 1 on the LD scores of the design's columns, with a free intercept taken out."""
    centred = products - np.outer(products[-2], products[-2]) / max(products[-2, -2], 1e-300)
    return design.T @ centred[:-2, :-2] @ design, design.T @ centred[:-2, -1]


def _ridge(design: Floats, chromosomes: list[Floats]) -> Floats:
    """With the penalty that best predicts each chromosome from the others. The last column, the base, has none."""
    parts = [_normal_equations(design, sums) for sums in chromosomes]
    gram, target = (np.sum([part[side] for part in parts], axis=0) for side in (0, 1))
    scale = np.diag([*np.diag(gram)[:-1], 0])

    def solved(penalty: float, without: tuple[Floats | int, Floats | int] = (0, 0)) -> Floats:
        found: Floats = np.linalg.lstsq(gram - without[0] + penalty * scale, target - without[1])[0]
        return found

    def error(penalty: float) -> float:
        return float(sum((fit := solved(penalty, part)) @ (part[0] @ fit - 2 * part[1]) for part in parts))

    return solved(min(_PENALTIES, key=error))


def _binned(values: Floats) -> Floats:
    """Classes × bins of similar value."""
    centres = scipy.cluster.vq.kmeans(values, np.linspace(values.min(), values.max(), _BINS))[0]
    members: Floats = np.eye(len(centres))[scipy.cluster.vq.vq(values, centres)[0]]
    return members
