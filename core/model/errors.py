"""The error model: how the statistics depart from the LD, estimated for one locus. docs/methods.md states it.

    z_j = a_j t_j + noise_j      t ~ N(R b, τ R + tag error)

t is what a full sample of perfect genotypes would show. Each variant's a and noise come from one of a few classes.
"""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.linalg import lapack
from threadpoolctl import ThreadpoolController

from locuslens.core.data.arrays import Floats, Mask, normalise
from locuslens.core.data.constants import (
    EFFECT_VARIANCE,
    FLIP_ODDS,
    FREQUENCY_SLACK,
    LEAST_LOSS,
    LINKED_R2,
    LOSSY_ODDS,
    MARGIN_SDS,
    NEARLY_STRONGEST,
    PRIOR_WEIGHT,
    SHARED_ABSENCE,
    SIGNAL_R2,
    TAG_ERROR,
    UNSEEN_HAPLOTYPES,
)
from locuslens.core.data.ld import LD
from locuslens.core.model.agreement import as_given, decay_error
from locuslens.core.model.likelihood import Likelihood, regress, stepwise
from locuslens.core.model.measurements import Errors, Measurements, cholesky, effect_covariance, leave_one_out

# The classes: sound; itself a signal; flipped; misplaced; six that fall short; and their three worst as inflation.
_LOSSES = 1 - 1 / (1 + LEAST_LOSS * 4.0 ** np.arange(6))
_LOSS_ODDS = LOSSY_ODDS / 2.0 ** np.arange(6)
_LOSS = np.r_[0, 0, 0, 0, _LOSSES, _LOSSES[3:]][:, None]
_FACTOR = np.r_[1, 1, -1, 0, (1 - _LOSSES) ** 0.5, (1 - _LOSSES[3:]) ** -0.5][:, None]
_PRIOR = np.r_[1, FLIP_ODDS, FLIP_ODDS, FLIP_ODDS, _LOSS_ODDS, 2 * _LOSS_ODDS[3:]]
_SIGNAL, _MISPLACED = 1, 3
_INFLATED, _GROSS = _FACTOR[:, 0] > 1, _FACTOR[:, 0] < 0.8
_LEAST_FACTOR = (1 - _LOSSES[-1]) ** 0.5
_ROUNDING = 1e-4
_PROXIES = 3
_ROUNDS, _EM_STEPS = 4, 15  # the estimates barely move after these


def estimate(data: Measurements) -> Errors:
    # NumPy's and SciPy's threads would fight over small matrices.
    with _thread_pools().limit(limits=1 if len(data.z) < 1_000 else None):
        if not data.trusted.all():
            data = replace(data, least_ld_error=max(data.least_ld_error, decay_error(data)))
        return as_given(data) or _fitted(data)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _fitted(data: Measurements) -> Errors:
    model = _Model(data)
    for number in range(_ROUNDS):
        model.improve(refit=number < _ROUNDS - 1)
    return Errors(model.likelihood(), model.expected * np.sqrt(data.share), model.classes[_GROSS].sum(axis=0))


class _Model:
    """Estimation in turns: each variant's class given the others, then τ, then the signals."""

    def __init__(self, data: Measurements) -> None:
        self.data, size = data, len(data.z)
        self.z = data.z / np.sqrt(data.share)
        self.expected: Floats = self.z
        ridge = 2 * data.ld.deficit  # a rounded matrix is not quite positive definite
        self.r = (data.ld.r_or_zero(slice(None)) + ridge * np.eye(size)) / (1 + ridge)
        # Proxies in the panel whose frequencies differ in the study are at most this closely linked there.
        shift, slack = np.nan_to_num(data.frequency_shift), 5 * FREQUENCY_SLACK
        if shift.any():
            self.r *= np.exp((slack - np.hypot(shift - shift[:, None], slack)) / 2)
        self.squares = self.r * self.r
        self.spread = np.nan_to_num(data.maf * (1 - data.maf), nan=0.2).clip(0.002)

        # The noise of the people that each variant lacks.
        absent = 1 / data.share - 1
        self.absence = SHARED_ABSENCE * self.r * np.minimum.outer(absent, absent)
        np.fill_diagonal(self.absence, absent)
        # Signals not yet found must not pass for error, so while estimating, every variant has a small effect.
        self.background = self.r @ self.r.T * (2 * EFFECT_VARIANCE / size)

        # Rare variants are imputed worst. No class may put a variant's t, or a tag's z, far past the strongest z.
        size_share = np.abs(self.z) / max(np.abs(self.z).max(), 1)
        self.propensity = 1.0 * (size_share * NEARLY_STRONGEST**2 < np.abs(_FACTOR))
        self.propensity[_INFLATED] = (size_share < NEARLY_STRONGEST) / (4 * self.spread)
        # Only a proxy can tell another variant's z from a signal.
        best_proxy = (self.squares - np.eye(size)).max(axis=1)
        self.propensity[_MISPLACED] = best_proxy > np.where(size_share < NEARLY_STRONGEST, 1, 2) * SIGNAL_R2
        self.proxies = np.argpartition(np.eye(size) - self.squares, min(_PROXIES, size) - 1)[:, :_PROXIES]
        self.propensity[_MISPLACED] *= ~(self._is_borne_out() & (size_share > 2 / 3))
        self.propensity[_SIGNAL + 1 :, data.trusted] = 0
        self.weights = _PRIOR / _PRIOR.sum()
        self.classes: Floats = np.zeros_like(self.propensity)
        self.ld_error = data.least_ld_error
        self.signals = regress(self.z, data.ld, [int(np.abs(data.z).argmax())])
        self._start()

    def _is_borne_out(self) -> Mask:
        """A chip's variants tower over their proxies too. But those follow them part of the way, and one fully."""
        followed = self.r * self.z / np.where(self.z == 0, 1, self.z)[:, None]  # r² where a proxy follows fully
        near, fully = (np.take_along_axis(part, self.proxies, axis=1).sum(axis=1) for part in (followed, self.squares))
        peers = ((followed > NEARLY_STRONGEST * self.squares) & (self.squares > SIGNAL_R2)).sum(axis=1) - 1
        borne_out: Mask = (near > _LEAST_FACTOR * fully) & (peers > 0)
        return borne_out

    def _start(self) -> None:
        """A gross outlier would pass for a signal or a bad panel, so first judge each variant by its best proxies."""
        r = np.take_along_axis(self.r, self.proxies, axis=1)
        self.expected, loose = np.median(r * self.z[self.proxies], axis=1), 1 - np.median(r**2, axis=1)
        self._classify(self.inflation * (loose + 2 * self._unseen) + (loose * self.z) ** 2)

        is_gross = self.classes[_GROSS].sum(axis=0) > 0.5
        self.weights = _PRIOR / _PRIOR.sum()
        mild = self.propensity * (self.weights * ~_GROSS * ~_INFLATED)[:, None]
        self.classes = np.where(is_gross, self.classes, mild / mild.sum(axis=0))
        self.expected = np.where(is_gross, self.expected, self.z)
        self.signals = regress(self.z, self.data.ld, [int(np.abs(self.data.z * ~is_gross).argmax())])

    @property
    def explained(self) -> float:
        return max(self.signals.explained, 1)

    @property
    def inflation(self) -> float:
        return 1 + self.ld_error * self.explained

    def improve(self, *, refit: bool) -> None:
        z, noise = self._corrected()
        covariance = (
            self._covariance(self._study_ld())
            + self.background
            + effect_covariance(self.signals.r, self.z[self.signals.variants])
        )
        self.expected, variance, precision, weighted_z = leave_one_out(covariance, noise, z)
        self._classify(variance)

        # MacKay's update of τ, shrunk towards what the panel's size and frequencies imply.
        scaled, least = self.r + self.absence, 1 + self.data.least_ld_error * self.explained
        freedom = self.inflation * float(np.vdot(precision, scaled))
        squares = self.inflation**2 * float(weighted_z @ scaled @ weighted_z)
        inflation = (squares + PRIOR_WEIGHT * least) / (freedom + PRIOR_WEIGHT)
        self.ld_error = max((inflation - 1) / self.explained, self.data.least_ld_error)

        if refit:
            z, noise = self._corrected()
            own = self.absence.diagonal() + self._unseen + (noise + self._tag_error() ** 2) / self.inflation
            self.signals = stepwise(z, self.data.ld, self.ld_error, own)

    def likelihood(self) -> Likelihood:
        """With Σ the covariance over τ, h = R Σ⁻¹ z and Λ = R Σ⁻¹ R carry all that the data say about b."""
        (z, noise), r = self._corrected(), self._study_ld()
        root = cholesky((self._covariance(r) + np.diag(noise)) / self.inflation)
        whitened = lapack.dtrtrs(root, np.vstack([z, r]).T, lower=True)[0]
        score, inner = whitened[:, 0] @ whitened[:, 1:], whitened[:, 1:].T @ whitened[:, 1:]
        scale = np.sqrt(inner.diagonal())
        z = self._bounded(score / scale)
        lead = np.abs(z).argmax()
        # LD that is worse than its size implies can hide a signal, which then moves the lead's z too.
        hidden = max(self.ld_error - self.data.ld.sampling_error, 0) * EFFECT_VARIANCE * LINKED_R2
        lead_error = np.sqrt(self.inflation * max(1 - scale[lead] ** 2, 0) + hidden)
        ld = LD.unchecked(inner / scale / scale[:, None])
        return Likelihood(z, ld, self.ld_error, self.explained, float(MARGIN_SDS * 2 * abs(z[lead]) * lead_error))

    def _bounded(self, z: Floats) -> Floats:
        """Neighbours can lift a z past the strongest, or pull a top one down, only as far as the LD is right."""
        measured, size = np.abs(self.z), np.abs(z)
        is_top = (measured > NEARLY_STRONGEST * measured.max()) & (z * self.z > 0)
        lifted, pulled = np.maximum(size - measured.max(), 0), np.maximum(measured - size, 0) * is_top
        as_expected = (1 + self.data.ld.sampling_error * self.explained) / self.inflation
        bounded: Floats = z + np.sign(z) * (pulled * (1 - as_expected) - lifted * (1 - 1 / self.inflation))
        return bounded

    @property
    def _unseen(self) -> float:
        return min(UNSEEN_HAPLOTYPES * self.ld_error, 0.5)

    def _study_ld(self) -> Floats:
        """Variants that the panel cannot tell apart still differ in the study."""
        r = self.r * (1 - self._unseen)
        np.fill_diagonal(r, 1)
        return r

    def _tag_error(self) -> Floats:
        """Its SD. A signal's own variant has none, and close proxies little."""
        r, effects = self.signals.r, self.signals.effects
        loose = np.maximum(1 - r**2, 0)
        linked = effects @ (r * loose)
        # Few people carry a rare variant, so its r with another is the roughest.
        rarity = self.data.ld.sampling_error / (8 * np.sqrt(self.spread * self.spread[self.signals.variants, None]))
        error: Floats = np.sign(linked) * np.sqrt(TAG_ERROR * linked**2 + effects**2 @ (rarity * np.abs(r) * loose))
        return error

    def _covariance(self, r: Floats) -> Floats:
        """Of t. The tag error is shared by variants as far as they are in LD."""
        tag = self._tag_error()
        covariance: Floats = self.inflation * (r + self.absence) + self.squares * tag * tag[:, None]
        return covariance

    def _noise(self) -> Floats:
        """Classes × variants. What a variant lost is noise, and leaves its factor uncertain."""
        # The noise holds a trace of the signals too.
        unit, information = 1 + LEAST_LOSS * self.explained, self.data.information
        size = np.maximum(np.abs(self.expected), np.abs(self.z))
        declared = (1 / information - 1) * unit + ((1 - information) * size / 2) ** 2
        noise: Floats = _LOSS * unit + ((1 - np.abs(_FACTOR)) * self.expected / 2) ** 2 + declared + _ROUNDING
        noise[_MISPLACED] = (self.z**2).mean() + self.z**2
        return noise

    def _corrected(self) -> tuple[Floats, Floats]:
        """Each z over its mean factor, and the variance of that about t."""
        factor = np.maximum(np.abs(_FACTOR[:, 0]) @ self.classes, 0.5)
        variance = (self.classes * (self._noise() + ((_FACTOR - factor) * self.expected) ** 2)).sum(axis=0)
        return self.z / factor, variance / factor**2

    def _classify(self, predicted_variance: Floats) -> None:
        """Each variant's class, and by EM how common each class is in this locus."""
        variance = _FACTOR**2 * predicted_variance + self._noise()
        # A signal shows in a variant's own residual only as far as its proxies cannot predict it.
        variance[_SIGNAL] += (EFFECT_VARIANCE + self.z**2) * np.minimum(predicted_variance / self.inflation, 1) ** 2
        deviance = (self.z - _FACTOR * self.expected) ** 2 / variance + np.log(variance)
        fit = normalise(-deviance.T / 2).T * self.propensity
        prior = _PRIOR / _PRIOR.sum()
        for _ in range(_EM_STEPS):
            counts = self.weights * (fit @ (1 / (self.weights @ fit)))
            exposure = self.propensity @ (1 / (self.weights @ self.propensity))
            self.weights = (counts + PRIOR_WEIGHT * prior) / (exposure + PRIOR_WEIGHT)
            self.weights[_SIGNAL] = prior[_SIGNAL]
            self.weights /= self.weights.sum()
        self.classes = self.weights[:, None] * fit / (self.weights @ fit)
