"""Every tally of a study, and what the learners share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from locuslens.core.data.arrays import Floats
from locuslens.core.study.records import Effect, LocusResult, Tally, TileResult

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
    own, qtls = list[tuple[str, Tally]](), list[tuple[str, Tally]]()
    for locus in loci:
        own += [(locus.site.region.chromosome, locus.tally)] if locus.tally and locus.tally.signals else []
        qtls += [(locus.site.region.chromosome, tally) for tally in locus.qtl_tallies]
    stretches = [(tile.region.chromosome, tile.tally) for tile in tiles if tile.tally]
    known = sorted({tuple(row) for _, tally in (*own, *qtls, *stretches) for row in tally.classes})
    place = {row: at for at, row in enumerate(known)}

    def places(tally: Tally) -> list[int]:
        return [place[tuple(row)] for row in tally.classes]

    def spread(tally: Tally, values: list[float]) -> Floats:
        return np.bincount(places(tally), values, len(known)).astype(np.float64)

    training: ByChromosome = {name: np.zeros((2, len(known))) for name, _ in qtls}
    for name, tally in qtls:
        training[name] += [spread(tally, tally.sure), spread(tally, tally.unlikely)]
    products: ByChromosome = {name: np.zeros((len(known) + 2,) * 2) for name in {name for name, _ in stretches}}
    for name, tally in stretches:
        products[name][np.ix_(*[[*places(tally), -2, -1]] * 2)] += tally.products
    signals = [
        (name, spread(tally, row), spread(tally, tally.sizes) / sum(tally.sizes))
        for name, tally in own
        for row in tally.signals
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
