"""Three algorithms at work, one step at a time."""

from dataclasses import dataclass
from math import comb

import numpy as np

from locuslens.core.data.arrays import Floats, normalise
from locuslens.core.data.findings import some
from locuslens.core.data.locus import Locus
from locuslens.core.data.statistics import log10p_from_z
from locuslens.core.finemapping.cojo import select
from locuslens.core.finemapping.infer import log_shares
from locuslens.core.finemapping.problem import Problem
from locuslens.core.finemapping.susie import settle
from locuslens.core.model.bayes_factor import Scorer
from locuslens.core.model.prepared import prepare
from locuslens.core.priors.effect_size import EffectPrior, Mixture

_MOST_STEPS = 10


@dataclass(frozen=True, eq=False)
class Step:
    said: str
    heights: Floats
    """Rows × variants: −log10 p in conditioning, and otherwise probabilities."""
    chosen: list[int]


def configurations(variants: int, limit: int) -> int:
    """How many sets of up to so many causal variants there are."""
    return sum(comb(variants, size) for size in range(1, limit + 1))


def conditioning(locus: Locus, limit: int) -> list[Step]:
    likelihood = prepare(locus).whole
    steps = [Step("Test each variant alone. The strongest will be held fixed.", log10p_from_z(likelihood.z)[None], [])]
    for row in select(likelihood, limit)[1]:
        held = row[row >= 0].tolist()
        left = log10p_from_z(likelihood.conditional(held)[0])
        steps.append(Step(f"Hold {_named(locus, held)} fixed, and test the rest again.", left[None], held))
    last = steps[-1]
    reason = "The limit is reached" if len(last.chosen) == limit else "Nothing significant is left"
    return [*steps[:-1], Step(f"{last.said} {reason}, so the search stops.", last.heights, last.chosen)]


def susie(locus: Locus, limit: int) -> list[Step]:
    """From no effects at all, as first described. The explorer starts from a good guess instead."""
    steps: list[Step] = []

    def watch(sweep: int, slot: int, alpha: Floats) -> None:
        others = " against what the others leave" * (len(alpha) > 1)
        said = f"Round {sweep + 1}: fit effect {slot + 1}{others}. Its best guess is {locus.ids[alpha[slot].argmax()]}."
        steps.append(Step(said, alpha, alpha.argmax(axis=1).tolist()))

    settle(_problem(locus, limit), [], watch)
    return steps if len(steps) <= _MOST_STEPS else [*steps[: _MOST_STEPS - 1], steps[-1]]


def shotgun(locus: Locus, limit: int, seed: int = 0) -> list[Step]:
    """From a random variant. Each step scores every way to add, drop or swap one, and picks by probability."""
    problem, rng = _problem(locus, limit), np.random.default_rng(seed)
    scorer = Scorer([problem.likelihood], [Mixture.reaching(locus.z)], problem.log_prior, detectable=False)
    held, seen, steps = [int(rng.integers(len(locus)))], dict[frozenset[int], float](), []
    for _ in range(_MOST_STEPS):
        bases = [[other for other in held if other != one] for one in held]
        if len(held) < limit:
            bases.append(held)
        moves: dict[frozenset[int], float] = {}
        for base in bases:
            own, extended = scorer.extend(np.array([base], dtype=np.int64))
            moves |= {frozenset([*base, at]): score for at, score in enumerate(extended[0]) if np.isfinite(score)}
            moves |= {frozenset(base): own[0]} if base else {}
        seen |= moves
        pip = np.zeros(len(locus))
        for members, probability in zip(seen, normalise(np.array([*seen.values()])), strict=True):
            pip[list(members)] += probability
        moves.pop(frozenset(held), None)
        after = sorted([*moves][rng.choice(len(moves), p=normalise(np.array([*moves.values()])))])
        said = f"At {_named(locus, held)}, score all {len(moves):,} neighbours, and move to {_named(locus, after)}."
        steps.append(Step(f"{said} {len(seen):,} scored so far.", pip[None], held := after))
    return steps


def _problem(locus: Locus, limit: int) -> Problem:
    return Problem(prepare(locus), np.arange(len(locus)), log_shares(None, len(locus)), limit, EffectPrior())


def _named(locus: Locus, variants: list[int]) -> str:
    return some([locus.ids[variant] for variant in variants], 6)
