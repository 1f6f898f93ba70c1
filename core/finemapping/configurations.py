"""From scored configurations to PIPs and signals. Shared by the methods that weigh whole sets of causal variants."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, largest, log_sum, normalise
from locuslens.core.data.constants import FEWEST_VARIANTS, LINKED_R2, NEGLIGIBLE, SIGNAL_ODDS, SIGNAL_R2
from locuslens.core.data.findings import Refusal
from locuslens.core.data.ld import IMPOSSIBLE
from locuslens.core.finemapping.problem import Posterior, Problem
from locuslens.core.model.bayes_factor import Scorer
from locuslens.core.priors.effect_size import Mixture

SHOWN = 20


def scorer_for(problem: Problem, original: Mixture, original_probability: float | None = None) -> Scorer:
    """A prior that the user sets expects one causal variant. `original` is the prior of the method's own program."""
    effect, likelihoods = problem.effect, problem.likelihoods
    size = int(problem.prepared.locus.covered.sum())
    if effect.shape == "auto" and not effect.is_fixed:
        priors = [Mixture.reaching(likelihood.z) for likelihood in likelihoods]
        odds = SIGNAL_ODDS * min(size / FEWEST_VARIANTS, 1)
        return Scorer(likelihoods, priors, problem.log_prior + np.log(odds), detectable=True)
    probability = 1 / max(size, 2)
    if effect.shape == "original":
        likelihoods, probability = problem.on_file_scale, original_probability or probability
    priors = [effect.fixed(locus) if effect.is_fixed else original for locus in problem.loci]
    log_odds = problem.log_prior + np.log(size * probability / (1 - probability))
    return Scorer(likelihoods, priors, log_odds, detectable=False)


@dataclass(frozen=True, eq=False)
class Visit:
    """Configurations of one size, with the score of every swap of one member for another variant."""

    members: Indices
    rests: Indices
    """The distinct configurations that are one member short of these."""
    rest_of: Indices
    """For each configuration and member, the row of `rests` that lacks it."""
    rest_scores: Floats
    swap_scores: Floats
    """Rests × variants."""

    @property
    def scores(self) -> Floats:
        own: Floats = self.swap_scores[self.rest_of[:, 0], self.members[:, 0]]
        return own


def less_one(members: Indices) -> Indices:
    """Configurations × members × the other members."""
    size = members.shape[1]
    others = np.arange(size - 1)
    return members[:, others + (others >= np.arange(size)[:, None])]


def visit(scorer: Scorer, members: Indices) -> Visit:
    members = np.sort(members)
    places: dict[tuple[int, ...], int] = {}
    rest_of = [[places.setdefault(tuple(rest), len(places)) for rest in rests] for rests in less_one(members).tolist()]
    rests = np.array(list(places), dtype=np.int64)
    return Visit(members, rests, np.array(rest_of), *scorer.extend(rests))


@dataclass(frozen=True, eq=False)
class Explanations:
    """Configurations of one size, each standing also for those that differ from it by swaps."""

    members: Indices
    scores: Floats
    alternatives: Floats
    """Configurations × members × variants: who else could take that member's place, given the others."""
    evidence: Floats
    """Configurations × members: the log odds of that member, or an alternative, against none."""

    @classmethod
    def of(cls, visits: Sequence[Visit], least: float = -np.inf) -> Explanations:
        parts = []
        for one in visits:
            kept = one.scores >= least
            rests, totals = one.rest_of[kept], log_sum(one.swap_scores)
            alternatives = normalise(one.swap_scores)[rests]
            parts.append((one.members[kept], one.scores[kept], alternatives, (totals - one.rest_scores)[rests]))
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def log_weights(self) -> Floats:
        """Each one's score, raised by the mass of the unvisited configurations that it stands for.

        That is p(C) over the share of its own alternatives, taken as independent, that was visited. The weights sum
        to the whole mass of a mode with independent signals, however few of its configurations were visited.
        Two members that each make the other redundant have no such mode, so the share is at least what the other
        visited configurations imply.
        """
        chances = normalise(self.scores)
        reaches = self.alternatives.sum(axis=1).clip(max=1)[:, self.members].prod(axis=-1)
        visited = np.maximum(reaches.sum(axis=1), chances @ reaches / chances)
        log_weights: Floats = self.scores - np.log(visited.clip(1e-300))
        return log_weights


def averaged(problem: Problem, visits: Sequence[Visit], *, converged: bool = True) -> Posterior:
    """The posterior that these visits imply."""
    best = max((float(one.scores.max()) for one in visits), default=0)
    if not best < np.inf:
        raise Refusal(IMPOSSIBLE)
    worthy = [one for one in visits if one.scores.max() >= best - NEGLIGIBLE]
    by_size = groupby(sorted(worthy, key=lambda one: one.members.shape[1]), key=lambda one: one.members.shape[1])
    explanations = [Explanations.of(list(alike), best - NEGLIGIBLE) for _, alike in by_size]
    log_weights = [one.log_weights for one in explanations]
    log_total = float(log_sum(np.concatenate([[0], *log_weights])))
    weights = [np.exp(own - log_total) for own in log_weights]

    causal_count = np.zeros(min(problem.max_causal, len(problem.rows)) + 1)
    causal_count[0] = np.exp(-log_total)
    pip = np.zeros(len(problem.rows))
    for one, weight in zip(explanations, weights, strict=True):
        causal_count[one.members.shape[1]] = weight.sum()
        pip += weight @ one.alternatives.sum(axis=1)
    members = padded([one.members for one in explanations], len(causal_count) - 1)
    scores = np.concatenate([[0], *(one.scores for one in explanations)])
    shown = largest(scores, SHOWN)
    return Posterior(
        pip.clip(max=1),
        *signals_of(problem, explanations, weights),
        converged=converged,
        causal_count=causal_count,
        configurations=members[shown],
        configuration_probability=np.exp(scores[shown] - log_total),
    )


def padded(configurations: Sequence[Indices], limit: int) -> Indices:
    """The empty configuration and then these, each filled up with −1."""
    filled = [np.pad(own, ((0, 0), (0, limit - own.shape[1])), constant_values=-1) for own in configurations]
    return np.concatenate([np.full((1, limit), -1), *filled])


def signals_of(
    problem: Problem, explanations: Sequence[Explanations], weights: Sequence[Floats]
) -> tuple[Floats, Floats]:
    """Group the configurations' members into signals, and give each signal's probabilities and log Bayes factors.

    Take the block of LD with the largest remaining PIP. From each configuration, assign it the member that is in
    highest LD with it. A signal's row then sums to the probability that it exists.
    """
    size = len(problem.rows)
    alternatives = np.concatenate([np.empty((0, size)), *(one.alternatives.reshape(-1, size) for one in explanations)])
    evidence = np.concatenate([[], *(one.evidence.ravel() for one in explanations)])
    members = np.concatenate([np.empty(0, dtype=np.int64), *(one.members.ravel() for one in explanations)])
    sizes = np.concatenate([[], *([one.members.shape[1]] * len(one.members) for one in explanations)]).astype(int)
    configuration, weight = np.arange(len(sizes)).repeat(sizes), np.concatenate([[], *weights]).repeat(sizes)

    alpha, log_bf = [], []
    while (left := weight @ alternatives).sum() > 0.5:
        likely = largest(left, SHOWN)
        r2 = problem.r(likely) ** 2
        r2 = r2[(r2 @ left).argmax()]
        closeness = alternatives @ r2
        # Of two proxies in one configuration, each could be swapped for anything. One must stand for itself.
        itself = (closeness < LINKED_R2) & (r2[members] > SIGNAL_R2)
        closeness = np.where(weight > 0, np.where(itself, LINKED_R2 + 1e-3 * r2[members], closeness), 0)
        order = np.argsort(-closeness, kind="stable")
        taken = order[np.unique(configuration[order], return_index=True)[1]]
        taken = taken[closeness[taken] > LINKED_R2]
        if weight[taken].sum() < 0.01:
            break
        if weight[taken].sum() > 0.5:
            alone = taken[itself[taken]]
            alternatives[alone] = 1e-300
            alternatives[alone, members[alone]] = 1
            alpha.append(weight[taken] @ alternatives[taken])
            strength = np.average(evidence[taken], weights=weight[taken])
            log_bf.append(np.log(alpha[-1]) - problem.log_prior + strength)
        weight[taken] = 0
    return np.array(alpha).reshape(-1, size), np.array(log_bf).reshape(-1, size)
