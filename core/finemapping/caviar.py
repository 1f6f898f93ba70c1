"""Exact enumeration of every configuration up to the causal limit, as CAVIAR, CAVIARBF and BIMBAM do."""

from collections.abc import Iterator
from dataclasses import replace
from math import comb

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, exp, largest
from locuslens.core.data.constants import NEGLIGIBLE
from locuslens.core.data.findings import Refusal, count
from locuslens.core.data.ld import IMPOSSIBLE
from locuslens.core.finemapping.configurations import SHOWN, averaged, padded, scorer_for, visit
from locuslens.core.finemapping.problem import Posterior, Problem
from locuslens.core.priors.effect_size import Mixture

BUDGET = 60_000_000
"""Bayes factors, one for each configuration and prior component: a few seconds' work."""
_BLOCK = 50_000
_KEPT = 200


def caviar(problem: Problem) -> Posterior:
    scorer = scorer_for(problem, original=Mixture.of(5.2), original_probability=0.01)
    size, components = scorer.size, scorer.components
    limit = min(problem.max_causal, size)
    _check_budget(size, limit, components)
    totals = _Totals(size, limit)
    for depth in range(limit):
        for bases in _bases(size, depth, _BLOCK // components):
            last = bases.max(axis=1, initial=-1)
            start = int(last[0]) + 1
            _, scores = scorer.extend(bases, start)
            # Adding only variants past a base's last one meets each configuration once.
            scores[np.arange(start, size) <= last[:, None]] = -np.inf
            totals.add(bases, scores, start)

    # The PIPs are exact. The best configurations are enough to group them into signals.
    best = [members for members, _ in totals.best.values() if len(members)]
    grouped = averaged(problem, [visit(scorer, members) for members in best])
    total = totals.by_count.sum()
    members = padded(best, limit)
    scores = np.concatenate([[0], *(scores for _, scores in totals.best.values())])
    shown = largest(scores, SHOWN)
    return replace(
        grouped,
        pip=(totals.by_variant / total).clip(max=1),
        causal_count=totals.by_count / total,
        configurations=members[shown],
        configuration_probability=np.exp(scores[shown] - totals.top) / total,
    )


class _Totals:
    """Adds up configurations as they are scored, in bounded memory. The empty one is counted from the start."""

    def __init__(self, size: int, limit: int) -> None:
        self.top, self.by_variant, self.by_count = 0.0, np.zeros(size), np.append(1.0, np.zeros(limit))
        self.best = {k: (np.empty((0, k), dtype=np.int64), np.empty(0)) for k in range(1, limit + 1)}

    def add(self, bases: Indices, scores: Floats, start: int) -> None:
        if not (top := float(scores.max())) < np.inf:
            raise Refusal(IMPOSSIBLE)
        if top > self.top:
            for total in (self.by_variant, self.by_count):
                total *= np.exp(self.top - top)
            self.top = top
        weights, size = exp(scores - self.top), bases.shape[1] + 1
        by_base = weights.sum(axis=1)
        self.by_variant[start:] += weights.sum(axis=0)
        self.by_variant += np.bincount(bases.ravel(), by_base.repeat(size - 1), len(self.by_variant))
        self.by_count[size] += by_base.sum()

        members, known = self.best[size]
        least = max(self.top - NEGLIGIBLE, known[-1] if len(known) == _KEPT else -np.inf)
        if top > least:
            base, added = np.nonzero(scores > least)
            members = np.concatenate([members, np.column_stack([bases[base], added + start])])
            known = np.concatenate([known, scores[base, added]])
            order = largest(known, _KEPT)
            self.best[size] = members[order], known[order]


def _bases(size: int, depth: int, block: int) -> Iterator[Indices]:
    """Every set of `depth` variants that leaves one to add, in blocks, ordered by their last member."""
    ranks = [np.array([comb(n, k) for n in range(size)]) for k in range(depth + 1)]
    done, total = 0, comb(size - 1, depth)
    while done < total:
        last = int(np.searchsorted(ranks[depth], done, side="right"))
        rank = np.arange(done, min(total, done + max(1, block // (size - last + depth + 1))))
        done += len(rank)
        bases = np.empty((len(rank), depth), dtype=np.int64)
        for k in range(depth, 0, -1):
            bases[:, k - 1] = np.searchsorted(ranks[k], rank, side="right") - 1
            rank = rank - ranks[k][bases[:, k - 1]]
        yield bases


def _check_budget(size: int, limit: int, components: int) -> None:
    def work(k: int) -> int:  # with few variants and a high limit, factorising the bases is most of it
        return components * sum(comb(size, depth + 1) + comb(size - 1, depth) * depth**2 // 2 for depth in range(k))

    if work(limit) <= BUDGET:
        return
    fits = max(k for k in range(1, limit) if work(k) <= BUDGET)
    needed = sum(comb(size, k) for k in range(limit + 1))
    spelled = f"{needed:,}" if needed < 10**12 else f"about 10^{len(str(needed)) - 1}"
    raise Refusal(
        f"Exact enumeration of up to {limit} causal variants among {size:,} needs {spelled} configurations, "
        f"too many to answer live. Allow {count(fits, 'causal variant')}, narrow the window, "
        "or use the shotgun search, which weighs the same model.",
        {
            f"Allow {count(fits, 'causal variant')}": {"max_causal": fits},
            "Use the shotgun search": {"method": "finemap"},
        },
    )
