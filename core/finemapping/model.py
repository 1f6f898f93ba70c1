"""What every method is given, and what it gives back."""

from dataclasses import dataclass, field

import numpy as np

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.data.locus import Locus
from locuslens.core.priors.effect_size import EffectPrior


@dataclass(frozen=True, eq=False)
class Problem:
    locus: Locus
    """For a method that needs LD, only the variants that have it."""
    log_prior: Floats
    """Each variant's share of the prior."""
    max_causal: int
    effect: EffectPrior


@dataclass(frozen=True, eq=False)
class Posterior:
    """Arrays and numbers only, so that it can be cached without pickling."""

    pip: Floats
    """NaN for a variant that was not fitted."""
    alpha: Floats
    """Signals × variants: the probability that this variant is the one behind this signal."""
    log_bf: Floats
    """Signals × variants: the evidence for each variant as that signal, given the others. No rows if not computed."""
    converged: bool = True
    causal_count: Floats = field(default_factory=lambda: np.empty(0))
    """The probability of 0, 1, 2 … causal variants, from methods that weigh whole configurations."""
    configurations: Indices = field(default_factory=lambda: np.empty((0, 0), dtype=np.int64))
    """The most probable sets of causal variants, one to a row, padded with −1."""
    configuration_probability: Floats = field(default_factory=lambda: np.empty(0))
    steps: Indices = field(default_factory=lambda: np.empty((0, 0), dtype=np.int64))
    """From a stepwise method: the selected variants after each step, one step to a row, padded with −1."""


def inclusion(alpha: Floats) -> Floats:
    """The probability that at least one signal picks each variant."""
    with np.errstate(divide="ignore"):
        pip: Floats = 0.0 - np.expm1(np.log1p(-alpha.clip(max=1)).sum(axis=0))
    return pip
