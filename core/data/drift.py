"""How far a panel's allele frequencies lie from the study's. Populations that differ in them differ in LD too."""

import numpy as np

from locuslens.core.data.arrays import Floats, quantile, rounding

_ENOUGH = 30
# A good panel looks up to this many times further off than sampling implies, and its other allowances cover that.
_ORDINARY = 5
# Standard errors show only gaps of one sign, and only the part of each that poor imputation could not hide.
_SHOWN = 0.2


def drift(maf: Floats, se: Floats, panel_frequency: Floats, chromosomes: tuple[float, float]) -> float:
    """The mean of (p − q)² / p(1 − p), beyond what samples of so many chromosomes explain. 0 where it is not known."""
    panel = 0.5 - np.abs(panel_frequency - 0.5)
    if np.fmax.reduce(maf) > np.fmin.reduce(maf):  # some files hold one placeholder for all
        distance = _distance(maf, panel, commonest=0.5)
    else:
        distance = _distance_by_se(se, panel)
    return max(distance - _ORDINARY * (1 / chromosomes[0] + 1 / chromosomes[1]), 0.0)


def goes_with_frequency(se: Floats, maf: Floats) -> bool:
    """Whether rarer variants have larger standard errors. They do not if effects are per SD of the genotype."""
    if (known := np.isfinite(se) & (maf > 0)).sum() < _ENOUGH:
        return False
    se, maf = se[known], maf[known]
    rare, common = se[maf <= quantile(maf, 0.25)], se[maf >= quantile(maf, 0.75)]
    return quantile(rare, 0.5) > 1.1 * quantile(common, 0.5)


def _distance(study: Floats, panel: Floats, commonest: float) -> float:
    mean = (study + panel) / 2
    used = (study > 0) & (mean > 0.05) & (mean <= commonest)
    gaps = (study - panel)[used] ** 2 / (mean * (1 - mean))[used]
    # Capped, since a few mismatched variants do not make another population.
    return float(np.minimum(gaps, quantile(gaps, 0.95)).mean()) if len(gaps) >= _ENOUGH else 0.0


def _distance_by_se(se: Floats, panel: Floats) -> float:
    """1/se² goes with p(1 − p). Poor imputation and missing cohorts lower it, so it gives a least frequency."""
    if not goes_with_frequency(se, panel):
        return 0.0
    known = np.isfinite(se) & (panel > 0)
    se, panel = se[known], panel[known]
    slack, high = rounding(se), quantile(panel, 0.75)
    scale = quantile(((se - slack) ** -2 / (panel * (1 - panel)))[panel >= high], 0.9)
    least = 0.5 - np.sqrt(np.maximum(0.25 - (se + slack) ** -2 / scale, 0))
    return _distance(np.maximum(least, panel), panel, commonest=0.3) / _SHOWN
