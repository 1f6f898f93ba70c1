"""Learning each prior, and keeping those that help."""

from collections.abc import Iterable, Sequence

import numpy as np

from locuslens.core.annotation.regulation import CELL_TYPES
from locuslens.core.data.findings import Refusal
from locuslens.core.runtime.jobs import progress
from locuslens.core.study.priors.forest import forest
from locuslens.core.study.priors.paintor import one_at_a_time, paintor
from locuslens.core.study.priors.polyfun import polyfun
from locuslens.core.study.priors.pool import pooled
from locuslens.core.study.records import Effect, LearnedPrior, Learning, LocusResult, TileResult

PRIOR_LABELS = {"paintor": "PAINTOR", "polyfun": "PolyFun", "forest": "EMS forest"}
_LEARNERS = {"paintor": paintor, "polyfun": polyfun, "forest": forest}
_FEWEST_LOCI = 10
# In log likelihood, over a flat prior. Less than this is what chance gives.
_LEAST_GAIN = 2.0


def learn(labels: Sequence[str], loci: Iterable[LocusResult], tiles: Iterable[TileResult]) -> Learning:
    """The results are read one at a time, and only their sufficient statistics are kept."""
    if not labels:
        return Learning(priors={})
    pool, priors = pooled(labels, loci, tiles), {}
    for key, learner in _LEARNERS.items():
        progress(f"Learning {PRIOR_LABELS[key]}")
        try:
            if pool.loci < _FEWEST_LOCI:
                raise Refusal(f"It takes {_FEWEST_LOCI} loci with a credible set, and there are {pool.loci}.")
            weights, effects, note = learner(pool)
        except Refusal as refusal:
            priors[key] = LearnedPrior(note=str(refusal))
            continue
        if pool.likelihood(np.array([weights[name] for name in pool.chromosomes])) < _LEAST_GAIN:
            weights, note = {}, f"{note} It places the signals no better than a flat prior does, so it is not offered."
        logs = {name: np.log(values).tolist() for name, values in weights.items()}
        priors[key] = LearnedPrior(note=note, effects=effects, classes=pool.classes.tolist(), log_weights=logs)
    return Learning(priors=priors)


def rank_cell_types(loci: Iterable[LocusResult]) -> list[Effect]:
    """By how enriched the signals are in each one's elements. None, from too few loci."""
    own = (LocusResult(site=locus.site, statistics=locus.cell_statistics) for locus in loci)
    pool = pooled([*CELL_TYPES], own, ())
    return one_at_a_time(pool) if pool.loci >= _FEWEST_LOCI else []
