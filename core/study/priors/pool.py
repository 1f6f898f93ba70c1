"""The sufficient statistics of a whole study, and what the learners share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from locuslens.core.data.arrays import Floats
from locuslens.core.study.records import Effect, LocusResult, SufficientStatistics, TileResult

_WIDEST_RATIO = 100

ByChromosome = dict[str, Floats]
Learnt = tuple[ByChromosome, list[Effect], str]
"""Each class's weight on each chromosome, what that means for each annotation, and a note on the training."""


@dataclass(frozen=True)
class Pool:
    labels: Sequence[str]
    classes: Floats
    chromosomes: list[str]
    """Of each signal."""
    posterior: Floats
    """Signals × classes, under a flat prior."""
    prior: Floats
    """Signals × classes: the share of its locus's variants."""
    loci: int
    training: ByChromosome
    """Sure and unlikely QTL variants × classes."""
    products: ByChromosome

    def likelihood(self, weights: Floats) -> float:
        """Of the signals under these weights, against a flat prior, in logs."""
        return float(np.log((self.posterior * weights).sum(axis=1) / (self.prior * weights).sum(axis=1)).sum())


def pooled(labels: Sequence[str], loci: Iterable[LocusResult], tiles: Iterable[TileResult]) -> Pool:
    own, qtls = list[tuple[str, SufficientStatistics]](), list[tuple[str, SufficientStatistics]]()
    for locus in loci:
        own += (
            [(locus.site.region.chromosome, locus.statistics)] if locus.statistics and locus.statistics.signals else []
        )
        qtls += [(locus.site.region.chromosome, sums) for sums in locus.qtl_statistics]
    stretches = [(tile.region.chromosome, tile.statistics) for tile in tiles if tile.statistics]
    known = sorted({tuple(row) for _, sums in (*own, *qtls, *stretches) for row in sums.classes})
    place = {row: at for at, row in enumerate(known)}

    def places(sums: SufficientStatistics) -> list[int]:
        return [place[tuple(row)] for row in sums.classes]

    def spread(sums: SufficientStatistics, values: list[float]) -> Floats:
        return np.bincount(places(sums), values, len(known)).astype(np.float64)

    training: ByChromosome = {name: np.zeros((2, len(known))) for name, _ in qtls}
    for name, sums in qtls:
        training[name] += [spread(sums, sums.sure), spread(sums, sums.unlikely)]
    products: ByChromosome = {name: np.zeros((len(known) + 2,) * 2) for name in {name for name, _ in stretches}}
    for name, sums in stretches:
        products[name][np.ix_(*[[*places(sums), -2, -1]] * 2)] += sums.products
    signals = [
        (name, spread(sums, row), spread(sums, sums.sizes) / sum(sums.sizes))
        for name, sums in own
        for row in sums.signals
    ]
    posterior, prior = (np.array([signal[part] for signal in signals]) for part in (1, 2))
    return Pool(labels, np.array(known), [name for name, *_ in signals], posterior, prior, len(own), training, products)


def capped(weights: Floats) -> Floats:
    return np.maximum(weights / weights.max(), 1 / _WIDEST_RATIO) if weights.any() else np.ones(len(weights))


def average_effects(pool: Pool, weights: ByChromosome) -> list[Effect]:
    """The mean weight of the variants that have each annotation, over that of the rest."""
    rows = np.array([weights[name] for name in pool.chromosomes])
    mass, sizes = (
        (pool.prior * rows / (pool.prior * rows).sum(axis=1, keepdims=True)).sum(axis=0),
        pool.prior.sum(axis=0),
    )
    return [
        Effect(annotation=label, fold=(mass[has].sum() / sizes[has].sum()) / (mass[~has].sum() / sizes[~has].sum()))
        for label, has in zip(pool.labels, pool.classes.T >= 0.5, strict=True)
        if sizes[has].any() and sizes[~has].any()
    ]
