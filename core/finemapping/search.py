"""A search through configurations that scores each once. The methods differ in where they look next."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations, islice, product
from math import prod

import numpy as np

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.finemapping.configurations import SHOWN, Tally
from locuslens.core.finemapping.model import Posterior
from locuslens.core.finemapping.sets import EXACT_PROXY
from locuslens.core.model.bayes_factor import Scorer

Configuration = tuple[int, ...]
Choose = Callable[[Floats, int], Indices]
"""Given candidates' scores and how many are wanted, says which to visit next."""

_BLOCK = 40_000
_BUDGET = 40_000_000
_PAIR_SCORES, _LEAST_PAIR_FIRSTS = 30_000, 40
_PER_SIZE = 6
# Shares of the posterior, times the coarseness: few variants or a low limit are cheap, and so searched more finely.
_WORTH_GROWING, _WORTH_A_VISIT, _SETTLED = 3e-6, 2e-7, 2e-5
_UNSETTLED = 0.1


class Search:
    def __init__(self, scorer: Scorer, max_causal: int) -> None:
        self.scorer, self.limit = scorer, min(max_causal, scorer.size)
        self.tally = Tally(scorer.size, self.limit)
        self._coarseness = min(scorer.size, 1_000 if self.limit > 3 else 100)
        self._extended: set[Configuration] = set()
        self._grown_by: dict[Configuration, list[int]] = defaultdict(list)
        """For a configuration, the variants whose addition gives one that has been extended."""
        self._waiting = {size: (np.empty((0, size), dtype=np.int64), np.empty(0)) for size in range(1, self.limit + 1)}
        self._best = np.append(0, np.full(self.limit, -np.inf))
        self._leader: Configuration = ()

    def run(self, choose: Choose) -> Posterior:
        """Visit more configurations each round, until the rounds stop adding probability."""
        self._extend([()])
        self._try_pairs([()])
        wanted, calm_rounds, tried, gain = 2 * _PER_SIZE, 0, set[Configuration](), 0.0
        while calm_rounds < 2 and len(self._extended) * self.scorer.size < _BUDGET:
            before = self.tally.log_total
            for size in range(1, self.limit + 1):
                # The best few of each size are visited however poor, since a better one may be a swap away.
                chosen = self._take(
                    size, choose, _PER_SIZE * (size <= len(self._leader) + 1 and not calm_rounds), -np.inf
                )
                chosen += self._take(size, choose, wanted, before + np.log(_WORTH_GROWING * self._coarseness))
                self._extend([c for c in chosen if size < self.limit])
                chosen += self._take(size, choose, wanted, before + np.log(_WORTH_A_VISIT * self._coarseness))
                self._extend([c[:k] + c[k + 1 :] for c in chosen for k in range(size)])  # a swap extends the rest
            if self.tally.log_total - before < 1 and (leader := self._leader) not in tried:
                tried.add(leader)
                for kept in range(max(len(leader) - 2, 1), min(len(leader), self.limit - 1)):
                    self._try_pairs(list(islice(combinations(leader, kept), 10)))
            gain = self.tally.log_total - before
            calm_rounds = calm_rounds + 1 if gain < _SETTLED * self._coarseness else 0
            wanted = min(2 * wanted, 2_000) if gain < 1 else wanted
        return self.tally.posterior(self.scorer, converged=gain < _UNSETTLED)

    def _try_pairs(self, bases: list[Configuration]) -> None:
        """Add two variants at once: a pair can be good where neither member is, and no swap leads to it."""
        if len(bases[0]) + 2 > self.limit:
            return
        _, scores = self.scorer.extend(np.array(bases, dtype=np.int64))
        count = min(max(_PAIR_SCORES // self._coarseness, _LEAST_PAIR_FIRSTS), self.scorer.size - len(bases[0]))
        firsts = np.argpartition(-scores, count - 1)[:, :count].tolist()
        self._extend([tuple(sorted((*base, first))) for base, row in zip(bases, firsts, strict=True) for first in row])

    def _take(self, size: int, choose: Choose, wanted: int, least: float) -> list[Configuration]:
        members, scores = self._waiting[size]
        worthy = np.flatnonzero(scores > least)
        if not wanted or not len(worthy):
            return []
        chosen = worthy if len(worthy) <= wanted else worthy[choose(scores[worthy], wanted)]
        scores[chosen] = -np.inf
        return [tuple(row) for row in np.sort(members[chosen]).tolist()]

    def _extend(self, wanted: list[Configuration]) -> None:
        bases = [base for base in dict.fromkeys(wanted) if base not in self._extended]
        self._extended.update(bases)
        step = max(1, _BLOCK // (self.scorer.size * self.scorer.components))
        for block in (bases[start : start + step] for start in range(0, len(bases), step)):
            members = np.array(block, dtype=np.int64).reshape(len(block), len(block[0]))
            _, scores = self.scorer.extend(members)
            for row, base in enumerate(block):
                for k, member in enumerate(base):
                    siblings = self._grown_by[base[:k] + base[k + 1 :]]
                    scores[row, siblings] = -np.inf  # already scored, as an extension of that sibling
                    siblings.append(member)
            self.tally.add(members, scores)
            self._queue(members, scores)

    def _queue(self, bases: Indices, scores: Floats) -> None:
        size = bases.shape[1] + 1
        row, column = divmod(int(scores.argmax()), scores.shape[1])
        if scores[row, column] > self._best.max():
            self._leader = tuple(sorted((*bases[row].tolist(), column)))
        self._best[size] = max(self._best[size], scores[row, column])
        least = (
            min(self.tally.log_total + np.log(_WORTH_A_VISIT * self._coarseness), self._best[size] - 5)
            if size > 1
            else -np.inf
        )
        base, added = np.divmod(np.flatnonzero(scores > least), scores.shape[1])
        members, waiting = self._waiting[size]
        keep = waiting > least
        members = np.concatenate([members[keep], np.column_stack([bases[base], added])])
        waiting = np.concatenate([waiting[keep], scores[base, added]])
        if len(waiting) > 8_000:
            best = np.argpartition(-waiting, 4_000)[:4_000]
            members, waiting = members[best], waiting[best]
        self._waiting[size] = members, waiting


def on_distinct_variants(scorer: Scorer, fit: Callable[[Scorer], Posterior]) -> Posterior:
    """Fit one variant of each group of exact proxies, in an order that owes nothing to the file's, and share out."""
    size = np.abs(scorer.z)
    company = np.abs(scorer.ld.times(scorer.z)).round(2)
    order = np.lexsort((-scorer.log_odds, -company, -size.round(9)))
    alike = np.flatnonzero(np.abs(np.diff(size[order])) < 1e-9)
    first, second = order[alike], order[alike + 1]
    r = scorer.ld.r_pairwise(first, second)
    variances = np.broadcast_to(scorer.prior.variances[0], scorer.size)
    same = (np.abs(r) > EXACT_PROXY) & (r * scorer.z[first] * scorer.z[second] >= 0)
    starts = np.ones(scorer.size, dtype=bool)
    starts[alike[same & np.isclose(variances[first], variances[second], rtol=1e-3)] + 1] = False
    group = np.empty(scorer.size, dtype=np.int64)
    group[order] = np.cumsum(starts) - 1

    odds = np.exp(scorer.log_odds)
    group_odds = np.bincount(group, odds)
    posterior = fit(scorer.among(order[starts], np.log(group_odds)))
    share = odds / group_odds[group]
    shares = [*share.tolist(), 1.0]
    named = [
        (probability * prod(shares[v] for v in members), members)
        for probability, groups in zip(posterior.configuration_probability, posterior.configurations, strict=True)
        for members in islice(product(*(order[group[order] == g].tolist() if g >= 0 else [-1] for g in groups)), SHOWN)
    ]
    probabilities, configurations = zip(*sorted(named, reverse=True)[:SHOWN], strict=True)
    return replace(
        posterior,
        pip=posterior.pip[group] * share,
        alpha=posterior.alpha[:, group] * share,
        log_bf=posterior.log_bf[:, group],
        configurations=np.array(configurations),
        configuration_probability=np.array(probabilities),
    )
