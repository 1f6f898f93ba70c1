"""The likelihood that every method uses, and least squares under it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.data.constants import CAUTION, NEGLIGIBLE, PROXY_R2
from locuslens.core.data.ld import LD

_MOST_STEPS = 16


@dataclass(frozen=True, eq=False)
class Likelihood:
    """z ~ N(R b, τ R), where τ = 1 + e bᵀRb. Measurement error has been folded into z and R."""

    z: Floats
    """Score statistics. 0 for a variant without LD."""
    ld: LD
    ld_error: float = 0.0
    """e, the variance of r's error."""
    explained: float = 0.0
    """bᵀRb, at the signals that were found while e was estimated."""
    margin: float = 0.0
    """How far measurement error may have moved the largest z²."""

    @property
    def inflation(self) -> float:
        """τ."""
        return self.noise_after(self.explained)

    def noise_after(self, explained: float) -> float:
        """The variance of what is left once effects with this bᵀRb are subtracted."""
        return 1 + CAUTION * self.ld_error * max(explained, 0)

    def tempered(self, explained: Floats, best_single: Floats | float) -> Floats:
        """A χ² counts in full up to the best single variant's, which needs no LD. Beyond that it is divided by τ."""
        if self.inflation == 1:
            return explained
        safe = np.maximum(best_single - self.margin, 0)
        counted: Floats = np.minimum(explained, safe + (explained - safe) / self.inflation)
        return counted

    def softened(self, log_bf: Floats, noise: float = 1.0) -> Floats:
        """The same for one signal's log Bayes factors, of which `noise` is already allowed for. The best is kept."""
        within_margin = np.minimum(log_bf.max() - log_bf, self.margin / noise / 2)
        softened: Floats = log_bf + max(1 - noise / self.inflation, 0) * within_margin
        return softened

    def conditional(self, given: Sequence[int]) -> tuple[Floats, Floats]:
        """Each variant's z given these, and the share of its variance that they leave. Their proxies get z = 0."""
        fit = regress(self.z, self.ld, given)
        left = np.where(fit.left < 1 - PROXY_R2, 0, fit.left)
        sd = np.sqrt(left * self.noise_after(fit.explained))
        return np.divide(fit.residual, sd, out=np.zeros(len(left)), where=left > 0), left

    def given(self, held: Sequence[int]) -> Self:
        """What is left with these variants held fixed. Their share of τ is taken out of z, and the rest stays."""
        z, left = self.conditional(held)
        taken = regress(self.z, self.ld, held).explained
        noise = self.noise_after(taken)
        ld = self.ld.given(np.array(held, dtype=np.int64)).scaled(1.0 * (left > 0))
        return replace(self, z=z, ld=ld, explained=max(self.explained - taken, 0) / noise, margin=self.margin / noise)

    def take(self, rows: Indices) -> Self:
        return replace(self, z=self.z[rows], ld=self.ld.take(rows))


@dataclass(frozen=True, eq=False)
class Regression:
    """Of z on a few variants."""

    variants: list[int]
    r: Floats
    """Those variants × all."""
    inverse: Floats
    effects: Floats
    explained: float
    residual: Floats
    left: Floats
    """The share of each variant's variance that they leave."""

    def without_each(self) -> tuple[Floats, Floats]:
        """`residual` and `left` with each of the variants let go in turn."""
        slopes, weight = self.inverse @ self.r, self.inverse.diagonal()[:, None]
        return self.residual + slopes * self.effects[:, None] / weight, self.left + slopes**2 / weight


def regress(z: Floats, ld: LD, variants: Sequence[int], noise: Floats | float = 1e-6) -> Regression:
    """`noise` is each variant's own variance, which also keeps proxies apart."""
    chosen = np.array(variants, dtype=np.int64)
    return _regress(z, ld.r_or_zero(chosen), list(variants), np.broadcast_to(noise, len(z)))


def stepwise(z: Floats, ld: LD, ld_error: float, noise: Floats) -> Regression:
    """A rough first fit: the strongest variant, then the strongest given those, while that is not negligible."""
    fit = regress(z, ld, [], noise)
    while len(fit.variants) < _MOST_STEPS:
        chi_square = fit.residual**2 / (fit.left + noise) / (1 + ld_error * fit.explained)
        best = int(chi_square.argmax())
        if fit.variants and (chi_square[best] < NEGLIGIBLE or best in fit.variants):
            break
        fit = _regress(z, np.vstack([fit.r, ld.r_or_zero(np.array([best]))]), [*fit.variants, best], noise)
    return fit


def _regress(z: Floats, r: Floats, variants: list[int], noise: Floats) -> Regression:
    inverse = np.linalg.inv(r[:, variants] + np.diag(noise[variants]))
    effects = inverse @ z[variants]
    left = np.maximum(1 - np.einsum("ij,ij->j", inverse @ r, r), 0)
    return Regression(variants, r, inverse, effects, max(float(effects @ z[variants]), 0), z - effects @ r, left)
