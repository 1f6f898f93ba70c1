"""A prior that was learned across loci: a weight for each combination of annotations."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import scipy

from locuslens.core.data.arrays import Floats
from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import Locus
from locuslens.core.priors.annotations import Annotation


@dataclass(frozen=True, eq=False)
class Learned(Annotation):
    annotations: tuple[Annotation, ...]
    classes: Floats
    log_weights: Floats
    about = "Learned from the whole study. The Study page shows what it found."
    default_fold = math.e
    adjustable = False

    def score(self, locus: Locus) -> Floats:
        nearest = scipy.spatial.KDTree(self.classes).query(scores_of(locus, self.annotations))[1]
        return self.log_weights.take(np.asarray(nearest, dtype=np.intp))


def scores_of(locus: Locus, annotations: Iterable[Annotation]) -> Floats:
    """Variants × annotations, to the nearest tenth, so that the variants fall into few classes."""

    def score(annotation: Annotation) -> Floats:
        with suppress(Refusal):  # a track may have nothing on this chromosome
            return annotation.score(locus)
        return np.zeros(len(locus))

    return np.column_stack([*map(score, annotations)]).round(1)
