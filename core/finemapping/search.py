"""A beam search through configurations. It looks for rival explanations as well as for the best one."""

from collections import defaultdict

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, largest
from locuslens.core.data.constants import BEAM, CANDIDATES, NEGLIGIBLE, PROXY_R2
from locuslens.core.finemapping.configurations import Visit, less_one, visit
from locuslens.core.model.bayes_factor import Scorer

_MOST_ROUNDS = 12
_BLOCK_R = PROXY_R2  # as an |r|, so that a block of LD holds looser proxies too
_MOST_OFFERED = 100 * BEAM


class Search:
    """To visit a configuration is to score every way of adding, dropping or swapping one variant.

    Given `rng`, it picks where to go next at random, in proportion to posterior probability.
    """

    def __init__(self, scorer: Scorer, max_causal: int, rng: np.random.Generator | None = None) -> None:
        self._scorer, self._limit, self._rng = scorer, min(max_causal, scorer.size), rng
        # A few variants are cheap to search finely.
        self._beam = round(BEAM * np.clip(CANDIDATES[0] / scorer.size, 1, 3) ** 2)
        self.visits: list[Visit] = []
        self.converged = False
        # A configuration is known by the sum of its members' random keys, and its kind by those of their blocks of LD.
        self._keys = np.random.default_rng(0).integers(2**56, size=scorer.size)
        self._block_keys = self._keys[self._blocks()]
        self._seen: set[int] = set()
        self._seen_kinds: set[int] = set()
        self._waiting: dict[int, list[tuple[Indices, Floats]]] = defaultdict(list)
        self._best = np.append(0, np.full(self._limit, -np.inf))
        self.leader: Indices = np.empty(0, dtype=np.int64)

    def run(self) -> Search:
        """Each round goes up through the sizes, until one finds nothing better."""
        self._extend(self.leader[None])
        split = set[int]()
        for _ in range(_MOST_ROUNDS):
            before = self._best.max()
            for size in range(1, self._limit + 1):
                if len(chosen := self._next(size)):
                    self._visit(chosen)
            if (kind := int(self._block_keys[self.leader].sum())) not in split:
                split.add(kind)
                self._split(self.leader)
            if converged := self._best.max() == before:
                break
        self.converged = bool(converged)
        return self

    def _blocks(self) -> Indices:
        """Each variant's strongest proxy."""
        if self._limit == 1:
            return np.arange(self._scorer.size)
        order = np.argsort(-self._scorer.strength, kind="stable")
        close = np.all([np.abs(cohort.r) > _BLOCK_R for cohort in self._scorer.cohorts], axis=0)
        np.fill_diagonal(close, True)
        blocks: Indices = order[close[order].argmax(axis=0)]
        return blocks

    def _visit(self, members: Indices) -> None:
        found = visit(self._scorer, members)
        self.visits.append(found)
        size = members.shape[1]
        self._offer(found.rests, found.swap_scores)
        if size > 1:
            self._queue(found.rests, found.rest_scores)
        if size < self._limit:
            self._extend(members)

    def _extend(self, bases: Indices) -> None:
        self._offer(bases, self._scorer.extend(bases)[1])

    def _split(self, members: Indices) -> None:
        """A variant may be a tag between two causes. Try each of its likeliest stand-ins with a partner."""
        if not 0 < len(members) < self._limit:
            return
        rests, bases = less_one(members[None])[0], []
        for rest, scores in zip(rests, self._scorer.extend(rests)[1], strict=True):
            order = largest(scores, len(scores) - len(rest))
            stand_ins = order[_firsts(self._block_keys[order])][: 3 * BEAM]
            bases.append(np.column_stack([np.tile(rest, (len(stand_ins), 1)), stand_ins]))
        self._extend(np.concatenate(bases))

    def _offer(self, bases: Indices, scores: Floats) -> None:
        flat, size = scores.ravel(), bases.shape[1] + 1
        worthy = np.flatnonzero(flat > self._least(size, float(flat.max())))
        if len(worthy) > _MOST_OFFERED:
            worthy = worthy[largest(flat[worthy], _MOST_OFFERED)]
        base, added = np.divmod(worthy, scores.shape[1])
        self._queue(np.column_stack([bases[base], added]), flat[worthy])

    def _queue(self, members: Indices, scores: Floats) -> None:
        if not len(members):
            return
        size, top = members.shape[1], scores.argmax()
        if scores[top] > self._best.max() + 1e-6:
            self.leader = members[top]
        if scores[top] > self._best[size] + 1e-6:
            self._best[size] = scores[top]
        self._waiting[size].append((members, scores))

    def _least(self, size: int, offered: float = -np.inf) -> float:
        """A size that does poorly is still followed for a while, since a better configuration may be a step away."""
        return float(max(max(self._best[size], offered) - NEGLIGIBLE / 2, max(self._best.max(), offered) - NEGLIGIBLE))

    def _next(self, size: int) -> Indices:
        """The best configurations not yet visited, and the best of the kinds not yet visited."""
        if not (waiting := self._waiting.pop(size, None)):
            return np.empty((0, size), dtype=np.int64)
        members, scores = (np.concatenate(part) for part in zip(*waiting, strict=True))
        order = np.argsort(-scores, kind="stable")[: int((scores > self._least(size)).sum())]
        keys = self._keys[members[order]].sum(axis=1)
        order = order[_firsts(keys, self._seen)]
        if self._rng is not None:
            order = order[np.argsort(-scores[order] - self._rng.gumbel(size=len(order)))]
        members, scores = members[order], scores[order]
        kinds = self._block_keys[members].sum(axis=1)
        chosen = scores > self._best.max() - NEGLIGIBLE / 2
        chosen[self._beam :] = False
        chosen[_firsts(kinds, self._seen_kinds)[: self._beam]] = True
        self._waiting[size].append((members[~chosen], scores[~chosen]))
        self._seen.update(self._keys[members[chosen]].sum(axis=1).tolist())
        self._seen_kinds.update(kinds[chosen].tolist())
        picked: Indices = members[chosen]
        return picked


def _firsts(keys: Indices, seen: set[int] | None = None) -> Indices:
    """Where each key first occurs, if it has not been seen."""
    firsts = np.sort(np.unique(keys, return_index=True)[1])
    return firsts[[key not in seen for key in keys[firsts].tolist()]] if seen else firsts
