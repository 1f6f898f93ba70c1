"""What every method is given, and what it gives back."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.data.locus import Locus
from locuslens.core.model.likelihood import Likelihood
from locuslens.core.model.prepared import Prepared
from locuslens.core.priors.effect_size import EffectPrior


@dataclass(frozen=True, eq=False)
class Problem:
    prepared: Prepared
    rows: Indices
    """The variants to fit, in order: all, all with LD, or the candidates."""
    log_prior: Floats
    """Each one's share of the whole locus's prior."""
    max_causal: int
    effect: EffectPrior

    @cached_property
    def locus(self) -> Locus:
        """Those variants, with their corrected z."""
        return self._part(self.prepared)

    @cached_property
    def loci(self) -> list[Locus]:
        """One for each cohort."""
        return [self._part(cohort) for cohort in self.prepared.cohorts] or [self.locus]

    @cached_property
    def likelihood(self) -> Likelihood:
        """With several cohorts, that of their meta-analysis."""
        return self._likelihood(self.prepared)

    @cached_property
    def likelihoods(self) -> list[Likelihood]:
        """One for each cohort."""
        return [self._likelihood(cohort) for cohort in self.prepared.cohorts] or [self.likelihood]

    @property
    def on_file_scale(self) -> list[Likelihood]:
        """With z on the file's own scale, as CAVIAR, FINEMAP and DAP-G take it."""
        return [replace(own, z=locus.z) for own, locus in zip(self.likelihoods, self.loci, strict=True)]

    def r(self, variants: Indices) -> Floats:
        """The LD as given, of these with every variant. Both are places in `rows`."""
        assert self.prepared.locus.ld is not None
        return self.prepared.locus.ld.r_or_zero(self.rows[variants], self.rows)

    def _part(self, prepared: Prepared) -> Locus:
        keep = np.zeros(len(prepared.locus), dtype=bool)
        keep[self.rows] = True
        return prepared.adjusted.take(keep)

    def _likelihood(self, prepared: Prepared) -> Likelihood:
        assert prepared.likelihood is not None
        return prepared.likelihood if len(self.rows) == len(prepared.candidates) else prepared.whole.take(self.rows)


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
