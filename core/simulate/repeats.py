"""The same study, many times over: what a method's promises are really worth."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.finemapping.fit import finemap
from locuslens.core.runtime.jobs import progress
from locuslens.core.simulate.scenario import Scenario

PIP_EDGES = (0.02, 0.1, 0.3, 0.6, 0.9)


@dataclass(frozen=True, eq=False)
class Calibration:
    sets: int
    coverage: float
    """The share of sets that hold a causal variant. NaN without any set."""
    power: float
    """The share of causal variants that are in some set."""
    size: float
    """The mean number of variants in a set."""
    claimed: Floats
    """The mean PIP in each band that has any variants."""
    observed: Floats
    """The share of those variants that are causal."""
    counted: Indices


@lru_cache(maxsize=128)
def repeat(scenario: Scenario, method: str, times: int = 100) -> Calibration:
    """Each repeat has new noise, and a new panel where there is one."""
    holds, sizes, found, pips, truths = [], list[int](), [], [], []
    for number in range(times):
        progress(f"Repeating {method}", number / times)
        locus = scenario.model_copy(update={"seed": scenario.seed + number}).draw_disease()
        fit, is_causal = finemap(locus, method), np.isin(locus.ids, locus.trait.causal)
        holds += [is_causal[one.variants].any() for one in fit.credible_sets]
        sizes += map(len, fit.credible_sets)
        found += [any(variant in one.variants for one in fit.credible_sets) for variant in np.flatnonzero(is_causal)]
        pips.append(np.nan_to_num(fit.pip))
        truths.append(is_causal)
    pip, truth = np.concatenate(pips), np.concatenate(truths)
    band = np.digitize(pip, PIP_EDGES)
    counted = np.bincount(band)
    claimed, observed = (np.bincount(band, values)[counted > 0] / counted[counted > 0] for values in (pip, truth))
    coverage, power, size = (float(np.mean(values)) if values else np.nan for values in (holds, found, sizes))
    return Calibration(len(holds), coverage, power, size, claimed, observed, counted[counted > 0])


@lru_cache(maxsize=64)
def lead_is_causal(scenario: Scenario, times: int = 1000) -> float:
    """How often the smallest p-value is a causal variant's. A tie between exact proxies is broken at random."""
    z = np.abs(scenario.draw_scores(0, np.random.default_rng(scenario.seed), times))
    best = z >= z.max(axis=0) - 1e-4
    return float((best[list(scenario.causal)].sum(axis=0) / best.sum(axis=0)).mean())
