"""Exact enumeration of every configuration up to the causal limit, as CAVIAR, CAVIARBF and BIMBAM do."""

from collections.abc import Iterator
from math import comb

import numpy as np

from locuslens.core.data.arrays import Indices
from locuslens.core.data.findings import Refusal, count
from locuslens.core.finemapping.configurations import Tally, scorer_for
from locuslens.core.finemapping.model import Posterior, Problem
from locuslens.core.priors.effect_size import Mixture

BUDGET = 60_000_000
"""Bayes factors, one for each configuration and prior component: a few seconds' work."""
_BLOCK = 100_000


def caviar(problem: Problem) -> Posterior:
    scorer = scorer_for(problem, original=Mixture.of(5.2), original_probability=0.01)
    size, components = scorer.size, scorer.components
    limit = min(problem.max_causal, size)
    _check_budget(size, limit, components)
    if limit > 1:
        for rows in np.array_split(np.arange(size), -(-size // 500)):
            scorer.load(rows)

    tally = Tally(size, limit)
    for depth in range(limit):
        for bases in _bases(size, depth, _BLOCK // components):
            last = bases.max(axis=1, initial=-1)
            start = int(last[0]) + 1
            _, scores = scorer.extend(bases, start)
            # Adding only variants past a base's last one meets each configuration once.
            scores[np.arange(start, size) <= last[:, None]] = -np.inf
            tally.add(bases, scores, start)
    return tally.posterior(scorer)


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
