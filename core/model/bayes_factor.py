"""The Bayes factor that every method shares: for one variant, and for a configuration of several."""

from collections.abc import Sequence
from functools import cached_property
from math import lgamma

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, log_sum
from locuslens.core.data.constants import DETECTABLE
from locuslens.core.model.likelihood import Likelihood
from locuslens.core.priors.effect_size import Mixture

_ROWS_AT_ONCE = 1_000


def single_variant(z: Floats, prior: Mixture, noise: float = 1.0) -> tuple[Floats, Floats]:
    """Wakefield's log Bayes factor for each variant, and the factor that shrinks z to the posterior mean effect."""
    shrinkage = prior.variances / (prior.variances + noise)
    parts = 0.5 * (shrinkage * z**2 / noise - np.log1p(prior.variances / noise)) + prior.log_weights[:, None]
    if len(parts) == 1:
        return parts[0], shrinkage[0]
    log_bf = log_sum(parts, axis=0)
    return log_bf, (np.exp(parts - log_bf) * shrinkage).sum(axis=0)


class Scorer:
    """Scores configurations, which are sets C of causal variants, by their log prior odds plus, for each cohort,

    log BF(C) = ½ z_Cᵀ (I/V + R_CC)⁻¹ z_C − ½ log |I + V R_CC|, tempered, and averaged over the prior's V.

    With `detectable`, the prior is the default one. It is on effects that could be seen, and each makes another
    likelier. It also has the factor |R_CC|^½, so that variants in LD gain nothing by being hard to tell apart.
    """

    def __init__(
        self, likelihoods: Sequence[Likelihood], priors: Sequence[Mixture], log_odds: Floats, *, detectable: bool
    ) -> None:
        self.cohorts = [_Cohort(*cohort, tempered=detectable) for cohort in zip(likelihoods, priors, strict=True)]
        self.log_odds, self.size, self._detectable = log_odds, len(log_odds), detectable
        self.strength: Floats = np.sum([likelihood.z**2 for likelihood in likelihoods], axis=0)
        self.components = sum(len(prior.variances) for prior in priors)

    def extend(self, bases: Indices, start: int = 0) -> tuple[Floats, Floats]:
        """The score of each base (a row of variants), and its scores with each variant from `start` on added."""
        depth = bases.shape[1]
        own = self.log_odds[bases].sum(axis=1)
        extended = own[:, None] + self.log_odds[start:]
        fits = [_Extension(cohort, bases, start) for cohort in self.cohorts]
        for fit in fits:
            own_log_bf, extended_log_bf = fit.log_bfs(diluted=self._detectable)
            own += own_log_bf
            extended += extended_log_bf
        if self._detectable:
            members, joined, added = (
                sum(part[1:], part[0]) for part in zip(*(f.strengths() for f in fits), strict=True)
            )
            own += lgamma(depth + 1) - np.log(rarity(members).prod(axis=1))
            extended += lgamma(depth + 2) - np.log(rarity(joined).prod(axis=1) * rarity(added))
        base, member = np.nonzero(bases >= start)
        extended[base, bases[base, member] - start] = -np.inf
        return own, extended


def rarity(chi_square: Floats) -> Floats:
    """The factor by which the prior disfavours an effect of this strength."""
    ratio = DETECTABLE / (chi_square + 0.01)
    ratio *= ratio
    ratio += 1
    return ratio


class _Cohort:
    def __init__(self, likelihood: Likelihood, prior: Mixture, *, tempered: bool) -> None:
        self.likelihood, self.z, self.log_weights = likelihood, likelihood.z, prior.log_weights[:, None, None]
        self.ridge = 1 / np.broadcast_to(prior.variances, (len(prior.variances), len(self.z)))
        self.log_det_alone = np.log1p(likelihood.ld.known / self.ridge)
        if tempered:  # τ weakens the data and not the prior, or huge effects that nearly cancel would come cheap
            self.ridge = self.ridge * likelihood.inflation
        self.diagonal = likelihood.ld.known + self.ridge
        self.best_single = (self.z**2 / self.diagonal).max(axis=1)[:, None, None]

    @cached_property
    def r(self) -> Floats:
        r = np.empty((len(self.z),) * 2, dtype=np.float32)
        for start in range(0, len(r), _ROWS_AT_ONCE):
            r[start : start + _ROWS_AT_ONCE] = self.likelihood.ld.r_or_zero(slice(start, start + _ROWS_AT_ONCE))
        return r


class _Extension:
    """Ridge regression on each base, and every variant's residual. Arrays are components × bases × …"""

    def __init__(self, cohort: _Cohort, bases: Indices, start: int) -> None:
        self.cohort, self.bases, self.start = cohort, bases, start
        count, depth = bases.shape
        r = cohort.r if depth else np.empty((0, len(cohort.z)))
        rows, members = r[bases, start:].astype(np.float64), np.arange(depth)
        inner = np.empty((len(cohort.ridge), count, depth, depth))
        inner[:] = r[bases[:, :, None], bases[:, None, :]]
        inner[..., members, members] = cohort.diagonal[:, bases]
        inverse = np.linalg.inv(inner)
        self.inner = inner
        self.effects = inverse @ cohort.z[bases][..., None]
        self.explained = (self.effects[..., 0] * cohort.z[bases]).sum(axis=-1, keepdims=True)
        self.variances = inverse[..., members, members, None]
        self.slopes = inverse @ rows
        predicted = np.einsum("cbkv,bkv->cbv", self.slopes, rows)
        self.left = np.maximum(cohort.diagonal[:, None, start:] - predicted, cohort.ridge[:, None, start:])
        residual = cohort.z[start:] - (self.effects.swapaxes(-1, -2) @ rows)[..., 0, :]
        self.added_effect = residual / self.left
        self.gain = residual * self.added_effect

    def log_bfs(self, *, diluted: bool) -> tuple[Floats, Floats]:
        """Of the bases, and of their extensions. If `diluted`, |R_CC|^½ cancels the LD in the determinant."""
        cohort = self.cohort
        if diluted:
            log_det = cohort.log_det_alone[:, self.bases].sum(axis=-1, keepdims=True)
            added_log_det = cohort.log_det_alone[:, None, self.start :]
        else:
            log_det = np.linalg.slogdet(self.inner / cohort.ridge[:, self.bases, None])[1][..., None]
            added_log_det = np.log(self.left / cohort.ridge[:, None, self.start :])
        own = self._averaged(self.explained, log_det)[:, 0]
        return own, self._averaged(self.explained + self.gain, log_det + added_log_det)

    def strengths(self) -> tuple[Floats, Floats, Floats]:
        """Each effect's χ² given the others: of the members, of the members once extended, and of the added variant."""
        depth, inflation = self.bases.shape[1], self.cohort.likelihood.inflation
        effects, variances, slopes = self.effects[0], self.variances[0] * inflation, self.slopes[0]
        joined = effects - slopes * self.added_effect[0][:, None]
        joined *= joined
        joined /= variances + slopes * slopes * (inflation / self.left[0][:, None])
        # One variant alone needs no LD, so τ does not weaken it.
        members = (effects**2 / variances)[..., 0] * (inflation if depth == 1 else 1)
        return members, joined, self.gain[0] / (inflation if depth else 1)

    def _averaged(self, explained: Floats, log_det: Floats) -> Floats:
        parts = 0.5 * (self.cohort.likelihood.tempered(explained, self.cohort.best_single) - log_det)
        log_bf: Floats = parts[0] if len(parts) == 1 else log_sum(parts + self.cohort.log_weights, axis=0)
        return log_bf
