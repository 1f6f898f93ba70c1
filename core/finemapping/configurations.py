"""From scored configurations to signals. Shared by the methods that weigh whole sets of causal variants."""

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, exp, largest, normalise
from locuslens.core.data.findings import Refusal
from locuslens.core.data.ld import IMPOSSIBLE, LD
from locuslens.core.finemapping.model import Posterior, Problem
from locuslens.core.model.bayes_factor import Scorer
from locuslens.core.model.evidence import evidence_of
from locuslens.core.priors.effect_size import Mixture

_KEPT = 100_000
SHOWN = 20
_NEGLIGIBLE = 1e-5  # of the best configuration
_CAUTION = 1.5  # the best of many configurations has met more than the typical error of the LD
_SIGNAL_R2 = 0.25
_LEAST_SIGNAL = 0.5


def scorer_for(problem: Problem, original: Mixture, original_probability: float | None = None) -> Scorer:
    """By default one causal variant is expected. The `original` arguments are the prior of the method's program."""
    size, effect, evidence = len(problem.locus), problem.effect, evidence_of(problem.locus)
    probability = 1 / max(size, 2)
    if effect.shape == "original":
        z, prior, probability = problem.locus.z, original, original_probability or probability
    else:
        z = evidence.z
        prior = effect.fixed(problem.locus) if effect.is_fixed else Mixture.reaching(z)
    log_odds = problem.log_prior + np.log(size * probability / (1 - probability))
    return Scorer(z, evidence.ld, prior, log_odds, _CAUTION * evidence.ld_error)


class Tally:
    """Adds up configurations as they are scored, in bounded memory. The empty one is counted from the start."""

    def __init__(self, size: int, max_causal: int) -> None:
        self._top = 0.0
        self._by_variant = np.zeros(size)
        self._by_count = np.zeros(max_causal + 1)
        self._by_count[0] = 1
        self._members = [np.full((1, max_causal), -1)]
        self._scores: list[Floats] = [np.zeros(1)]
        self._held = 1

    def add(self, bases: Indices, scores: Floats, start: int = 0) -> None:
        """Count the result of `Scorer.extend`. Each configuration must come once, or with a score of −inf."""
        if not (top := float(scores.max())) < np.inf:
            raise Refusal(IMPOSSIBLE)
        if top > self._top:
            for total in (self._by_variant, self._by_count):
                total *= np.exp(self._top - top)
            self._top = top
        weights = exp(scores - self._top)
        by_base, depth = weights.sum(axis=1), bases.shape[1]
        self._by_variant[start:] += weights.sum(axis=0)
        self._by_variant += np.bincount(bases.ravel(), by_base.repeat(depth), len(self._by_variant))
        self._by_count[depth + 1] += by_base.sum()

        base, added = np.divmod(np.flatnonzero(weights > _NEGLIGIBLE), weights.shape[1])
        members = np.full((len(base), len(self._by_count) - 1), -1)
        members[:, :depth], members[:, depth] = bases[base], added + start
        self._members.append(members)
        self._scores.append(scores[base, added])
        self._held += len(base)
        if self._held > 2 * _KEPT:
            self._keep_best()

    @property
    def log_total(self) -> float:
        return float(self._top + np.log(self._by_count.sum()))

    def best(self, count: int) -> tuple[list[tuple[int, ...]], Floats]:
        """The most probable configurations, and their probabilities among themselves."""
        members, scores = self._keep_best()
        order = largest(scores, count)
        return [tuple(sorted(v for v in row if v >= 0)) for row in members[order].tolist()], normalise(
            scores[order].astype(np.float64)
        )

    def posterior(self, scorer: Scorer, *, converged: bool = True) -> Posterior:
        members, scores = self._keep_best()
        total = self._by_count.sum()
        probability = np.exp(scores - self._top) / total
        shown = largest(scores, SHOWN)
        alpha = signals_of(members, probability / probability.sum(), scorer.ld)
        return Posterior(
            pip=(self._by_variant / total).clip(max=1),
            alpha=alpha,
            log_bf=np.empty((0, scorer.size)),
            converged=converged,
            causal_count=self._by_count / total,
            configurations=members[shown],
            configuration_probability=probability[shown],
        )

    def _keep_best(self) -> tuple[Indices, Floats]:
        members, scores = np.concatenate(self._members), np.concatenate(self._scores)
        keep = np.flatnonzero(scores > self._top + np.log(_NEGLIGIBLE))
        if len(keep) > _KEPT:
            keep = keep[np.argpartition(-scores[keep], _KEPT)[:_KEPT]]
        self._members, self._scores, self._held = [members[keep]], [scores[keep]], len(keep)
        return self._members[0], self._scores[0]


def signals_of(members: Indices, probability: Floats, ld: LD) -> Floats:
    """The variant with most probability left anchors a signal, and each configuration gives it its closest member.

    A row sums to the probability that the signal exists, since no configuration counts twice in it.
    """
    members = members[:, (members >= 0).any(axis=0)].copy()
    signals: list[Floats] = []
    for _ in range(2 * members.shape[1]):
        left = np.bincount(members.ravel() + 1, probability.repeat(members.shape[1]), len(ld) + 1)[1:]
        if left.sum() < _LEAST_SIGNAL:
            break
        closeness = np.append(ld.r_with(int(left.argmax())) ** 2, -1)[members]
        closest = closeness >= np.maximum(closeness.max(axis=1, keepdims=True) - 1e-5, _SIGNAL_R2)
        given, column = np.nonzero(closest)
        share = probability[given] / closest.sum(axis=1)[given]  # exact proxies share alike
        signals.append(np.bincount(members[given, column], share, len(ld)).astype(np.float64))
        members[given, closest.argmax(axis=1)[given]] = -1
    return np.array([alpha for alpha in signals if alpha.sum() >= _LEAST_SIGNAL]).reshape(-1, len(ld))
