"""The Bayes factor that every method shares: for one variant, and for a configuration of several."""

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, exp, log_sum
from locuslens.core.data.ld import LD
from locuslens.core.priors.effect_size import Mixture

_RIDGE = 2
_COLLINEAR_COST = 20
_PROXY_SLACK = 1.25


def single_variant(z: Floats, prior: Mixture, noise: float = 1.0) -> tuple[Floats, Floats]:
    """Wakefield's log Bayes factor for each variant, and the factor that shrinks z to the posterior mean effect."""
    shrinkage = prior.variances / (prior.variances + noise)
    parts = 0.5 * (shrinkage * z**2 / noise - np.log1p(prior.variances / noise)) + prior.log_weights[:, None]
    if len(parts) == 1:
        return parts[0], shrinkage[0]
    log_bf = log_sum(parts, axis=0)
    return log_bf, (np.exp(parts - log_bf) * shrinkage).sum(axis=0)


class Scorer:
    """Scores configurations, which are sets C of causal variants, by their log prior odds plus

    log BF(C) = ½ z_Cᵀ (I/V + R_CC)⁻¹ z_C − ½ log |I + V R_CC|, averaged over the prior's V.
    """

    def __init__(self, z: Floats, ld: LD, prior: Mixture, log_odds: Floats, ld_error: float) -> None:
        self.z, self.ld, self.prior, self.log_odds, self.ld_error = z, ld, prior, log_odds, ld_error
        self.size, self.components = len(z), len(prior.variances)
        self._variances = np.broadcast_to(prior.variances.astype(z.dtype), (self.components, self.size))
        self._log_weights = prior.log_weights.astype(z.dtype)[:, None, None]
        # A panel's r of 1 is only nearly 1 in the study, and a small gap in z must not read as a second signal.
        self._ridge = 1 / self._variances + _RIDGE * ld_error
        self._explained_alone = (z**2 / (1 + self._ridge)).max(axis=1)[:, None, None]
        self._trust = 1 / (1 + ld_error * float((z**2).max()))
        self._rows = np.empty((0, self.size), dtype=np.float32)
        self._row_of = np.full(self.size, -1)
        self._rows_used = 0

    def among(self, variants: Indices, log_odds: Floats) -> "Scorer":
        """A scorer for some of the variants. It is for searching, where float32 is precise enough and twice as fast."""
        prior = Mixture(self._variances[:, variants], self.prior.log_weights)
        z, log_odds = self.z[variants].astype(np.float32), log_odds.astype(np.float32)
        part = Scorer(z, self.ld.take(variants), prior, log_odds, float(self.ld_error))
        part._explained_alone, part._trust = self._explained_alone.astype(np.float32), self._trust
        return part

    def extend(self, bases: Indices, start: int = 0) -> tuple[Floats, Floats]:
        """The score of each base (a row of variants), and its scores with each variant from `start` on added.

        Arrays are prior components × bases × variants. Members of a base are conditioned on one at a time,
        which is a Cholesky factorisation grown by a row for every candidate at once.
        """
        count, depth = bases.shape
        self.load(bases.ravel())
        slots = self._row_of[bases]
        inner = self._rows[slots[:, :, None], bases[:, None, :]]

        def with_members(values: Floats) -> Floats:
            """The bases' own members ride along in the first columns, to be conditioned like any other variant."""
            both = np.empty((self.components, count, depth + self.size - start), self.z.dtype)
            both[..., :depth], both[..., depth:] = values[..., bases], values[..., None, start:]
            return both

        unexplained, residual = with_members(1 + self._ridge), with_members(self.z)
        explained, log_det = np.zeros((2, self.components, count, 1), self.z.dtype)
        volume = np.ones_like(explained)
        factors: list[Floats] = []
        for k in range(depth):
            pivot = np.maximum(unexplained[..., k, None], self._ridge[:, bases[:, k], None])
            column = np.concatenate([inner[:, k], self._rows[slots[:, k], start:]], axis=-1)
            for factor in factors:
                column = column - factor * factor[..., k, None]
            column = column * pivot**-0.5
            step = residual[..., k, None] * pivot**-0.5
            residual -= column * step
            unexplained -= column * column
            explained += step**2
            log_det += np.log(pivot * self._variances[:, bases[:, k], None])
            volume *= pivot / (1 + self._ridge[:, bases[:, k], None])
            factors.append(column)

        odds = self.log_odds[bases].sum(axis=1, keepdims=True)
        marginal = (self.z[bases] ** 2).sum(axis=1, keepdims=True)
        pivot = np.maximum(unexplained[..., depth:], self._ridge[:, None, start:])
        extended = self._log_bf(
            explained + residual[..., depth:] ** 2 / pivot,
            log_det + np.log(pivot * self._variances[:, None, start:]),
            volume * pivot / (1 + self._ridge[:, None, start:]) if self.ld_error else volume,
            marginal + self.z[start:] ** 2 if self.ld_error else marginal,
        )
        extended += self.log_odds[start:] + odds
        base, member = np.nonzero(bases >= start)
        extended[base, bases[base, member] - start] = -np.inf
        return (self._log_bf(explained, log_det, volume, marginal) + odds)[:, 0], extended

    def load(self, variants: Indices) -> None:
        """Keep these variants' rows of R at hand."""
        new = variants[self._row_of[variants] < 0]
        if not len(new):
            return
        new = np.unique(new)
        first, self._rows_used = self._rows_used, self._rows_used + len(new)
        if self._rows_used > len(self._rows):
            room = np.empty((min(2 * self._rows_used, self.size) - first, self.size), dtype=np.float32)
            self._rows = np.concatenate([self._rows[:first], room])
        self._rows[first : self._rows_used] = self.ld.r_or_zero(new)
        self._row_of[new] = np.arange(first, self._rows_used)

    def _log_bf(self, explained: Floats, log_det: Floats, volume: Floats, marginal: Floats) -> Floats:
        if self.ld_error:
            # What a configuration explains beyond the best single variant rests on the LD, whose error dilutes it.
            # So does all that it explains beyond its members' own z², as when two effects nearly cancel.
            safe = np.minimum(self._explained_alone, _PROXY_SLACK * marginal)
            explained = np.minimum(explained, self._trust * explained + (1 - self._trust) * safe)
            # The same error counts for more the less the members differ: |R_CC| is 1 where they are independent.
            # The square rules out near-copies, between which any slip in the data would pass for a signal.
            overlap = 1 / volume - 1
            explained -= (_COLLINEAR_COST * (1 - self._trust) + overlap / 2) * overlap
        parts = 0.5 * (explained - log_det) + self._log_weights
        log_bf: Floats = parts.max(axis=0)
        if self.components > 1:  # what the other components add is small, so float32 loses nothing of the total
            log_bf += np.log(exp((parts - log_bf).astype(np.float32)).sum(axis=0))
        return log_bf
