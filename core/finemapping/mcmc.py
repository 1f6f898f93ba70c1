"""Markov chain Monte Carlo over configurations, in the manner of piMASS and JAM."""

from collections import Counter

import numpy as np

from locuslens.core.data.arrays import Floats, exp, log_sum, normalise
from locuslens.core.finemapping.configurations import SHOWN, Explanations, signals_of, visit
from locuslens.core.finemapping.problem import Posterior, Problem
from locuslens.core.finemapping.search import Search
from locuslens.core.finemapping.shotgun import SEED, finemap_scorer
from locuslens.core.model.bayes_factor import Scorer

Configuration = tuple[int, ...]

_CHAINS = 64
_GROUPED = 2_000
_BURN_IN = 10
_SWEEPS_A_CHECK = 40
_MOST_CHECKS = 6
_BUDGET = 30_000_000
_MEMORY = 10_000_000
# The largest standard error of any PIP, between chains, at which sampling stops and at which it has converged.
_PRECISE, _CONVERGED = 0.003, 0.015


def mcmc(problem: Problem) -> Posterior:
    scorer, limit = finemap_scorer(problem), min(problem.max_causal, len(problem.rows))
    pool: dict[Configuration, float] = {(): 0.0}
    for one in Search(scorer, limit).run().visits:
        pool |= zip(map(tuple, one.members.tolist()), one.scores.tolist(), strict=True)
    ranked = sorted(pool, key=pool.__getitem__, reverse=True)
    chains = _Chains(scorer, limit, ranked, normalise(np.array([pool[members] for members in ranked])))
    for _ in range(_BURN_IN):
        chains.sweep()
    sums, visits = np.zeros((_CHAINS, scorer.size)), Counter[Configuration]()
    for check in range(1, _MOST_CHECKS + 1):
        for _ in range(_SWEEPS_A_CHECK):
            sums += chains.sweep()
            visits.update(chains.states)
        by_chain = sums / (check * _SWEEPS_A_CHECK)
        error = float(by_chain.std(axis=0, ddof=1).max() / np.sqrt(_CHAINS))
        if error < _PRECISE or chains.scored > _BUDGET:
            break

    states = [state for state, _ in visits.most_common()]
    frequency = np.array([visits[state] for state in states]) / visits.total()
    sizes = np.array([len(state) for state in states])
    grouped = [np.flatnonzero(sizes[:_GROUPED] == size) for size in set(sizes[:_GROUPED]) - {0}]
    explanations = [Explanations.of([visit(scorer, np.array([states[k] for k in alike]))]) for alike in grouped]
    weights = [frequency[alike] / frequency[:_GROUPED].sum() for alike in grouped]
    return Posterior(
        by_chain.mean(axis=0).clip(max=1),
        *signals_of(problem, explanations, weights),
        converged=error < _CONVERGED,
        causal_count=np.bincount(sizes, frequency, limit + 1).astype(np.float64),
        configurations=np.array([(*state, *[-1] * (limit - len(state))) for state in states[:SHOWN]]),
        configuration_probability=frequency[:SHOWN],
    )


class _Chains:
    """Chains in step, so that the configurations they all need are scored together."""

    def __init__(self, scorer: Scorer, limit: int, pool: list[Configuration], chances: Floats) -> None:
        self.states, self.scored = [pool[0]] * _CHAINS, 0
        self._pool, self._in_pool, self._pool_chances = pool, set(pool), chances
        self._scorer, self._limit = scorer, limit
        self._rng = np.random.default_rng(SEED)
        # Draws go by strength, so that the order of the file does not matter.
        self._order = np.lexsort((scorer.log_odds, scorer.strength.round(4)))
        self._rank = np.argsort(self._order).tolist()
        self._known: dict[Configuration, tuple[float, Floats]] = {}

    def sweep(self) -> Floats:
        """Leap, redraw each member given the rest, then try to add or drop one.

        Returns each chain's probabilities for its redraws, which estimate the PIPs better than the draws do.
        """
        self._leap()
        pips = np.zeros((len(self.states), self._scorer.size))
        turns = [self._rng.permutation(self._ranked(state)).tolist() for state in self.states]
        for turn in range(max(map(len, turns))):
            moving = [chain for chain, members in enumerate(turns) if turn < len(members)]
            bases = [_without(self.states[chain], turns[chain][turn]) for chain in moving]
            _, chances = self._additions(bases)
            pips[moving] += chances
            for chain, base, added in zip(moving, bases, self._draw(chances), strict=True):
                self.states[chain] = tuple(sorted((*base, added)))
        self._add_or_drop()
        return pips

    def _leap(self) -> None:
        """No small move crosses between rival explanations, so a chain on a known configuration redraws it whole."""
        drawn = self._rng.choice(len(self._pool), len(self.states), p=self._pool_chances)
        self.states = [self._pool[k] if s in self._in_pool else s for s, k in zip(self.states, drawn, strict=True)]

    def _add_or_drop(self) -> None:
        """Metropolis–Hastings: add a variant drawn by its merit, or drop one drawn at random."""
        adding, pick, accept = self._rng.random((3, len(self.states)))
        moves = [
            (chain, state, True)
            if adding[chain] < 0.5
            else (chain, _without(state, self._ranked(state)[int(pick[chain] * len(state))]), False)
            for chain, state in enumerate(self.states)
            if (len(state) < self._limit if adding[chain] < 0.5 else len(state) > 0)
        ]
        if not moves:
            return
        gains, chances = self._additions([base for _, base, _ in moves])
        for (chain, base, adds), gain, added in zip(moves, gains, self._draw(chances), strict=True):
            log_ratio = gain - np.log(len(base) + 1)
            if np.log1p(-accept[chain]) < (log_ratio if adds else -log_ratio):
                self.states[chain] = tuple(sorted((*base, added))) if adds else base

    def _additions(self, bases: list[Configuration]) -> tuple[list[float], Floats]:
        """For each base: the log odds of having one more member, and each variant's chance of being it."""
        if len(self._known) * self._scorer.size > _MEMORY:
            self._known.clear()
        new = [base for base in dict.fromkeys(bases) if base not in self._known]
        for size in {len(base) for base in new}:
            group = [base for base in new if len(base) == size]
            own, extended = self._scorer.extend(np.array(group, dtype=np.int64).reshape(len(group), size))
            total = log_sum(extended)
            self._known.update(zip(group, zip(total - own, exp(extended - total[:, None]), strict=True), strict=True))
            self.scored += extended.size
        return [self._known[base][0] for base in bases], np.array([self._known[base][1] for base in bases])

    def _ranked(self, state: Configuration) -> list[int]:
        return sorted(state, key=self._rank.__getitem__)

    def _draw(self, chances: Floats) -> list[int]:
        reach = chances[:, self._order].cumsum(axis=1)
        places = (reach > self._rng.random((len(reach), 1)) * reach[:, -1:]).argmax(axis=1)
        drawn: list[int] = self._order[places].tolist()
        return drawn


def _without(state: Configuration, member: int) -> Configuration:
    return tuple(variant for variant in state if variant != member)
