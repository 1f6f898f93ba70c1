"""What a study's statistics say before any prior: its clearest signals, and how far its LD can be trusted."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, largest
from locuslens.core.data.ld import LD
from locuslens.core.data.locus import Locus
from locuslens.core.model.climb import climb

# An optimiser seeks out the panel's worst errors, so it must allow for more than the typical one.
_CAUTION = 3
# Where the effects being subtracted predict a large z, a panel errs by this many times its typical amount.
_TAG_ERROR = 5
# A good panel already looks up to this many times rougher than its size implies, and the other allowances cover that.
_ORDINARY_ROUGHNESS = 6
_CONTRASTS = 300
_SUSPICIOUSLY_MANY = 4
_MEDIAN_CHI_SQUARE = 0.455


@dataclass(frozen=True, eq=False)
class Evidence:
    z: Floats
    """Score statistics."""
    ld: LD
    mismatch: float
    """Error variance of r beyond what the panel's size explains: another population, or uneven data."""
    anchors: Indices
    """Variants that stand for the signals that are beyond doubt."""
    anchor_effects: Floats

    @property
    def ld_error(self) -> float:
        return self.ld.sampling_error + self.mismatch

    def subtraction_error(self, explained: float, predicted_square: Any) -> Any:
        """The variance left by subtracting R·b with this LD, given bᵀRb and (R·b)² at the variant."""
        return self.ld_error * (max(explained, 0) + _TAG_ERROR * predicted_square)


_known: WeakKeyDictionary[Locus, Evidence] = WeakKeyDictionary()


def evidence_of(locus: Locus) -> Evidence:
    if locus not in _known:
        assert locus.ld is not None
        _known[locus] = _weigh(score_statistics(locus) * locus.has_ld, locus.ld, locus.position, locus.drift)
    return _known[locus]


def score_statistics(locus: Locus) -> Floats:
    """z with the trait's whole variance as the noise: the statistic that is linear in the causal effects."""
    if locus.n is None:
        return locus.z
    score: Floats = locus.z * np.sqrt((locus.n - 1) / (locus.z**2 + locus.n - 2))
    return score


def _weigh(z: Floats, ld: LD, position: Indices, drift: float) -> Evidence:
    sampling = ld.sampling_error
    anchors, effects = climb(z, ld, _CAUTION * sampling)
    mismatch = 0.0
    if sampling and len(anchors):
        roughness = _roughness(z, ld, anchors, effects) - _ORDINARY_ROUGHNESS * sampling
        mismatch = max(
            roughness, _wrong_decay(z, ld, position, anchors, effects), _patchwork(z, ld, anchors, effects), 0.0
        )
    if mismatch := max(mismatch, drift):
        anchors, effects = climb(z, ld, _CAUTION * (sampling + mismatch))
    return Evidence(z, ld, mismatch, anchors, effects)


def _roughness(z: Floats, ld: LD, anchors: Indices, effects: Floats) -> float:
    """The error variance shown by pairs of variants in tight LD, whose residuals should nearly agree.

    A signal that the fit has missed moves both of a pair alike, so it barely counts here, unlike in plain residuals.
    """
    fitted = effects @ ld.r_or_zero(anchors)
    tags = largest(np.abs(fitted), _CONTRASTS)
    r = ld.r_or_zero(tags, tags)
    r[r**2 > 0.97] = 0  # there the rounding of a file would dominate
    partner = np.abs(r).argmax(axis=1)
    r = r[np.arange(len(tags)), partner]
    residual = (z - fitted)[tags]
    contrasts = ((residual - r * residual[partner]) ** 2 / (1 - r**2))[r**2 > 0.5]
    if len(contrasts) < 20:
        return 0.0
    scale = max(float(np.median(contrasts)) / _MEDIAN_CHI_SQUARE, 1)
    excess = np.minimum(contrasts, 16 * scale).mean() - 1 - 3 / np.sqrt(len(contrasts))
    return float(excess / (effects @ fitted[anchors]))


def _patchwork(z: Floats, ld: LD, anchors: Indices, effects: Floats) -> float:
    """With another ancestry's LD a fit piles up signals, which hide the roughness, and still explains the data badly.

    The error is then measured around the strongest variant alone.
    """
    fitted = effects @ ld.r_or_zero(anchors)
    expected = 1 + ld.sampling_error * float(effects @ fitted[anchors])
    if len(anchors) < _SUSPICIOUSLY_MANY or ((z - fitted)[ld.known] ** 2).mean() < 1.3 * expected:
        return 0.0
    lead = np.array([np.abs(z).argmax()])
    return max(
        _roughness(z, ld, lead, z[lead]),
        float(((z - z[lead] @ ld.r_or_zero(lead))[ld.known] ** 2).mean() - 1) / z[lead[0]] ** 2,
    )


def _wrong_decay(z: Floats, ld: LD, position: Indices, anchors: Indices, effects: Floats) -> float:
    """Where LD fades faster or slower than in the panel, a fit patches both flanks of the peak in the same way.

    One such signal may well be real. One on each side is far likelier to be the wrong population.
    """
    lead = int(np.abs(z).argmax())
    r = ld.r_or_zero(np.array([lead]))[0]
    expected = r * z[lead]
    tags = r**2 > 0.2
    flanks = anchors[(r[anchors] ** 2 > 0.03) & (r[anchors] ** 2 < 0.8)]
    lean = np.sign((z - expected)[flanks] * expected[flanks])
    for direction in (-1, 1):
        sides = np.sign(position[flanks] - position[lead])[lean == direction]
        alike = ((z - expected) * expected * direction > 0)[tags].mean()
        if {-1, 1} <= set(sides.tolist()) and alike > 0.9:
            return float(np.mean((z - expected)[tags] ** 2) / z[lead] ** 2)
    return 0.0
