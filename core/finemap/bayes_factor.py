"""The Bayes factor that every method shares: for one variant, and for a configuration of several."""

import numpy as np

from locuslens.core.arrays import Floats, Indices, log_sum
from locuslens.core.ld import LD
from locuslens.core.priors.effect_size import Mixture


def single_variant(z: Floats, prior: Mixture, noise: float = 1.0) -> tuple[Floats, Floats]:
    """Wakefield's log Bayes factor for each variant, and the factor that shrinks z to the posterior mean effect."""
    shrinkage = prior.variances / (prior.variances + noise)
    parts = 0.5 * (shrinkage * z**2 / noise - np.log1p(prior.variances / noise)) + prior.log_weights[:, None]
    if len(parts) == 1:
        return parts[0], shrinkage[0]
    log_bf = log_sum(parts, axis=0)
    return log_bf, (np.exp(parts - log_bf) * shrinkage).sum(axis=0)


class Configurations:
    """Scores sets C of causal variants by their log prior odds plus

    log BF(C) = ½ z_Cᵀ (I/V + R_CC)⁻¹ z_C − ½ log |I + V R_CC|, averaged over the prior's V.
    """

    def __init__(self, z: Floats, ld: LD, prior: Mixture, log_odds: Floats, ld_error: float) -> None:
        self.size = len(z)
        self._z, self._ld, self._log_odds = z, ld, log_odds
        self._log_weights = prior.log_weights[:, None, None]
        self._variances = np.broadcast_to(prior.variances, (len(prior.variances), self.size))
        # A panel's r of 1 is only nearly 1 in the study, and a small gap in z must not read as a second signal.
        self._ridge = 1 / self._variances + _RIDGE * ld_error
        # What a configuration explains beyond the best single variant rests on the LD, so its error dilutes it.
        self._explained_alone = (z**2 / (1 + self._ridge)).max(axis=1)[:, None, None]
        self._trust = 1 / (1 + ld_error * float((z**2).max()))
        self._rows = np.empty((0, self.size), dtype=np.float32)
        self._row_of = np.full(self.size, -1)
        self._rows_used = 0

    @property
    def components(self) -> int:
        return len(self._variances)

    def extend(self, bases: Indices, start: int = 0) -> Floats:
        """The score of each base (a row of variants) with each variant from `start` on added to it.

        Arrays are prior components × bases × variants. Members of a base are conditioned on one at a time,
        which is a Cholesky factorisation grown by a row for every candidate at once.
        """
        count, depth = bases.shape
        self.load(bases.ravel())
        # The bases' own members ride along in the first columns, to be conditioned like any other variant.
        slots = self._row_of[bases]
        inner = self._rows[slots[:, :, None], bases[:, None, :]]

        def with_members(values: Floats) -> Floats:
            candidates = np.broadcast_to(values[..., None, start:], (*values.shape[:-1], count, self.size - start))
            return np.concatenate([values[..., bases], candidates], axis=-1)

        ridge = with_members(self._ridge)
        unexplained = ridge + 1
        residual = np.broadcast_to(with_members(self._z), ridge.shape).copy()
        explained, log_det = np.zeros((2, self.components, count, 1))
        factors: list[Floats] = []
        for k in range(depth):
            pivot = np.maximum(unexplained[..., k, None], ridge[..., k, None])
            column = np.concatenate([inner[:, k], self._rows[slots[:, k], start:]], axis=-1)
            for factor in factors:
                column = column - factor * factor[..., k, None]
            column = column / np.sqrt(pivot)
            step = residual[..., k, None] / np.sqrt(pivot)
            residual -= column * step
            unexplained -= column * column
            explained += step**2
            log_det += np.log(pivot * self._variances[:, bases[:, k], None])
            factors.append(column)

        pivot = np.maximum(unexplained[..., depth:], ridge[..., depth:])
        explained = explained + residual[..., depth:] ** 2 / pivot
        if self._trust < 1:
            explained = np.minimum(explained, self._explained_alone + self._trust * (explained - self._explained_alone))
        parts = 0.5 * (explained - np.log(pivot * self._variances[:, None, start:])) + (
            self._log_weights - 0.5 * log_det
        )
        scores: Floats = parts[0] if self.components == 1 else log_sum(parts, axis=0)
        scores += self._log_odds[start:] + self._log_odds[bases].sum(axis=1, keepdims=True)
        base, member = np.nonzero(bases >= start)
        scores[base, bases[base, member] - start] = -np.inf
        return scores

    def load(self, variants: Indices) -> None:
        """Keep these variants' rows of R at hand."""
        new = np.unique(variants[self._row_of[variants] < 0])
        if not len(new):
            return
        first, self._rows_used = self._rows_used, self._rows_used + len(new)
        if self._rows_used > len(self._rows):
            room = np.empty((min(2 * self._rows_used, self.size) - first, self.size), dtype=np.float32)
            self._rows = np.concatenate([self._rows[:first], room])
        self._rows[first : self._rows_used] = self._ld.r(new)
        self._row_of[new] = np.arange(first, self._rows_used)


_RIDGE = 2.0
