"""What a locus, or a stretch of the genome, adds to the learning: sums over classes of variants."""

from collections.abc import Iterable

import numpy as np

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.data.locus import Locus
from locuslens.core.data.region import Region
from locuslens.core.finemapping.fit import Fit
from locuslens.core.priors.annotations import Annotation
from locuslens.core.priors.learned import scores_of
from locuslens.core.study.records import SufficientStatistics

SURE, _UNLIKELY = 0.9, 1e-4
_ROWS_AT_ONCE = 1_000


def _classes(locus: Locus, annotations: Iterable[Annotation]) -> tuple[Floats, Indices]:
    classes, member = np.unique(scores_of(locus, annotations), axis=0, return_inverse=True)
    return classes, member.ravel()


def sufficient_statistics(fit: Fit, annotations: Iterable[Annotation]) -> SufficientStatistics:
    classes, member = _classes(fit.locus, annotations)

    def summed(values: Floats) -> list[float]:
        return [float(total) for total in np.bincount(member, np.nan_to_num(values))]

    return SufficientStatistics(
        classes=classes.tolist(),
        sizes=summed(1.0 * np.isfinite(fit.pip)),
        signals=[summed(fit.posterior.alpha[found.signal]) for found in fit.credible_sets],
        sure=summed(1.0 * (fit.pip > SURE)),
        unlikely=summed(1.0 * (fit.pip < _UNLIKELY)),
    )


def ld_score_sums(locus: Locus, tile: Region, annotations: Iterable[Annotation]) -> SufficientStatistics:
    assert locus.ld is not None
    classes, member = _classes(locus, annotations)
    belongs, people = np.eye(len(classes), dtype=np.float32)[member], locus.ld.panel_size or np.inf
    inside = np.flatnonzero((locus.position >= tile.start) & (locus.position <= tile.end))
    size = np.nan_to_num(locus.column("n") / (locus.n or 1), nan=1)
    products = np.zeros((len(classes) + 2,) * 2)
    for rows in np.array_split(inside, len(inside) // _ROWS_AT_ONCE + 1):
        squares = locus.ld.r_or_zero(rows) ** 2 @ belongs
        scores = squares - (belongs.sum(axis=0) - squares) / (people - 2)  # less what sampling alone gives
        # A variant in much LD is both counted many times over and noisier.
        terms = np.column_stack([scores * size[rows, None], np.ones(len(rows)), locus.z[rows] ** 2 - 1])
        terms /= np.maximum(scores.sum(axis=1, keepdims=True), 1)
        products += terms.T @ terms
    return SufficientStatistics(
        classes=classes.tolist(), sizes=belongs[inside].sum(axis=0).tolist(), products=products.tolist()
    )
