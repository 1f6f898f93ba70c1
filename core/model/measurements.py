"""What the error model is given and what it gives back, and the Gaussian algebra that its steps share."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from locuslens.core.data.arrays import Floats, Mask
from locuslens.core.data.constants import EFFECT_VARIANCE
from locuslens.core.data.findings import Refusal
from locuslens.core.data.ld import IMPOSSIBLE, LD
from locuslens.core.model.likelihood import Likelihood


@dataclass(frozen=True, eq=False)
class Measurements:
    """Of the candidates."""

    z: Floats
    """Score statistics."""
    ld: LD
    least_ld_error: float
    share: Floats
    """Of the full sample."""
    information: Floats
    maf: Floats
    frequency_shift: Floats
    trusted: Mask


@dataclass(frozen=True, eq=False)
class Errors:
    """What the model made of the candidates."""

    likelihood: Likelihood
    expected: Floats
    """Each z as the other variants predict it."""
    outlier: Floats
    """The probability that a variant is flipped, misplaced, or has lost half its information."""
    is_exact: bool = False
    """Whether z and R are used as they were given."""


def effect_covariance(r: Floats, z: Floats) -> Floats:
    """The covariance that leaves the effects of some variants open, given their rows of R and their z."""
    scaled = r * np.sqrt(EFFECT_VARIANCE + z**2)[:, None]
    covariance: Floats = scaled.T @ scaled
    return covariance


def cholesky(covariance: Floats) -> Floats:
    root, failed = lapack.dpotrf(covariance.T, lower=True, overwrite_a=True)
    if failed:
        raise Refusal(IMPOSSIBLE)
    return np.asarray(root)


def leave_one_out(covariance: Floats, noise: Floats, z: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The mean and variance of each t given the other variants' z; then Σ⁻¹ and Σ⁻¹z. `covariance` is used up."""
    covariance.flat[:: len(z) + 1] += noise
    lower = lapack.dpotri(cholesky(covariance), lower=True, overwrite_c=True)[0]
    precision = lower + lower.T
    np.fill_diagonal(precision, lower.diagonal())
    weighted_z = precision @ z
    return z - weighted_z / lower.diagonal(), np.maximum(1 / lower.diagonal() - noise, 0), precision, weighted_z
