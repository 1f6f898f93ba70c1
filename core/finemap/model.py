"""What every method is given, and what it gives back."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from locuslens.core.arrays import Floats, Indices
from locuslens.core.ld import LD
from locuslens.core.locus import Locus
from locuslens.core.priors.effect_size import EffectPrior

# A matrix of unknown origin is most often from about this many people of the 1000 Genomes Project.
_USUAL_PANEL_SIZE = 500


@dataclass(frozen=True, eq=False)
class Problem:
    locus: Locus
    """For a method that needs LD, only the variants that have it."""
    log_prior: Floats
    """Each variant's share of the prior."""
    max_causal: int
    effect: EffectPrior

    @property
    def ld(self) -> LD:
        assert self.locus.ld is not None
        return self.locus.ld

    @cached_property
    def score(self) -> Floats:
        return score_statistics(self.locus)

    @property
    def panel_error(self) -> float:
        """The variance of a panel's r about the study's, from sampling alone."""
        return 0.0 if self.ld.in_sample else 1 / (self.ld.panel_size or _USUAL_PANEL_SIZE)


@dataclass(frozen=True, eq=False)
class Posterior:
    """Arrays and numbers only, so that it can be cached without pickling."""

    pip: Floats
    """NaN for a variant that was not fitted."""
    alpha: Floats
    """Signals × variants: the probability that this variant is the one behind this signal."""
    log_bf: Floats
    """Signals × variants: the evidence for each variant as that signal, given the others."""
    converged: bool = True
    limit_reached: bool = False
    """Whether the data would support one more causal variant than was allowed."""
    mismatch: float = 0.0
    """Error variance of the LD beyond what the panel's size explains."""
    causal_count: Floats = field(default_factory=lambda: np.empty(0))
    """The probability of 0, 1, 2 … causal variants, from methods that weigh whole configurations."""
    configurations: Indices = field(default_factory=lambda: np.empty((0, 0), dtype=np.int64))
    """The most probable sets of causal variants, one to a row, padded with −1."""
    configuration_probability: Floats = field(default_factory=lambda: np.empty(0))


def score_statistics(locus: Locus) -> Floats:
    """z with the trait's whole variance as the noise: the statistic that is linear in the causal effects."""
    if locus.n is None:
        return locus.z
    score: Floats = locus.z * np.sqrt((locus.n - 1) / (locus.z**2 + locus.n - 2))
    return score


def inclusion(alpha: Floats) -> Floats:
    """The probability that at least one signal picks each variant."""
    with np.errstate(divide="ignore"):
        pip: Floats = 0.0 - np.expm1(np.log1p(-alpha.clip(max=1)).sum(axis=0))
    return pip
