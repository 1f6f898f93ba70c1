"""A quick climb to one good configuration. It can split a tag into the two variants that it stands between."""

import numpy as np

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.data.ld import LD
from locuslens.core.model.bayes_factor import Scorer
from locuslens.core.priors.effect_size import Mixture

_MOST_MEMBERS = 12
_PAIR_CANDIDATES = 100


def climb(z: Floats, ld: LD, ld_error: float) -> tuple[Indices, Floats]:
    """The variants of a configuration that no single move improves, strongest first, and their joint effects."""
    variance = max(float((z**2).max()), 50)
    scorer = Scorer(z, ld, Mixture.of(variance), np.full(len(z), -np.log(max(len(z), 100))), ld_error)
    score, members = 0.0, list[int]()
    for moves in (_simple_moves, _splits) * _MOST_MEMBERS:
        before = score
        while (best := max(moves(scorer, members), default=(score, members)))[0] > score + 0.01:
            score, members = best
        if moves is _splits and score == before:
            break
    variants = np.array(sorted(members, key=lambda variant: -abs(z[variant])), dtype=np.int64)
    inner = ld.r(variants, variants) + np.eye(len(variants)) / variance
    return variants, np.linalg.solve(inner, z[variants])


def _simple_moves(scorer: Scorer, members: list[int]) -> list[tuple[float, list[int]]]:
    """Add a variant, drop one, or swap one."""
    moves = []
    for bases in ([members] * (len(members) < _MOST_MEMBERS), _less_one(members)):
        if bases:
            own, extended = scorer.extend(np.array(bases, dtype=np.int64))
            for base, score, scores in zip(bases, own, extended, strict=True):
                moves += [(float(score), base), (float(scores.max()), [*base, int(scores.argmax())])]
    return moves


def _splits(scorer: Scorer, members: list[int]) -> list[tuple[float, list[int]]]:
    """Replace one variant with the best pair among its likeliest stand-ins."""
    bases = _less_one(members) if len(members) < min(_MOST_MEMBERS, scorer.size) else []
    moves = []
    for base, scores in zip(bases, scorer.extend(np.array(bases, dtype=np.int64))[1] if bases else [], strict=True):
        wanted = min(_PAIR_CANDIDATES, scorer.size - len(base))
        variants = np.concatenate([base, np.argpartition(-scores, wanted - 1)[:wanted]]).astype(np.int64)
        firsts = np.column_stack([np.tile(np.arange(len(base)), (wanted, 1)), np.arange(len(base), len(variants))])
        _, pairs = scorer.among(variants, scorer.log_odds[variants]).extend(firsts)
        first, second = np.unravel_index(pairs.argmax(), pairs.shape)
        moves.append((float(pairs.max()), [*variants[firsts[first]].tolist(), int(variants[second])]))
    return moves


def _less_one(members: list[int]) -> list[list[int]]:
    return [members[:k] + members[k + 1 :] for k in range(len(members))]
