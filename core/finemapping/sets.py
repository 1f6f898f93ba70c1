"""Credible sets: the fewest variants that hold a signal's causal one with the probability asked for."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, largest
from locuslens.core.data.constants import SIGNAL_R2
from locuslens.core.data.ld import EXACT_PROXY, LD
from locuslens.core.data.locus import Locus

MIN_PURITY = SIGNAL_R2**0.5
PurityRule = Literal["least", "median", "none"]
"""Which |r| of a set must reach `MIN_PURITY`: the least between two members, or the median with the first.

A method that cannot say whether a signal exists has only the strict one to tell a signal from noise.
"""
_BLOCK = 500
_NOTHING = 1e-18


@dataclass(frozen=True, eq=False)
class CredibleSet:
    variants: list[int]
    """Indices into the locus, most probable first."""
    probability: Floats
    """Of each variant being this signal's causal one."""
    purity: float | None
    """The smallest |r| between two members. None where no member has LD."""
    signal: int
    """The row of the posterior that it comes from."""
    exists: float
    """The probability that the signal is there at all."""
    rejection: str | None = None

    @property
    def lead(self) -> int:
        return self.variants[0]

    @property
    def coverage(self) -> float:
        return float(self.probability.sum())

    def __len__(self) -> int:
        return len(self.variants)


def credible_sets(locus: Locus, alpha: Floats, coverage: float, purity_rule: PurityRule = "least") -> list[CredibleSet]:
    """One set for each row of `alpha`, rejected ones included, strongest association first."""
    sets: list[CredibleSet] = []
    for signal, probability in enumerate(alpha):
        exists = float(probability.sum())
        if locus.ld and purity_rule == "median":
            # The last few percent may be scattered over the locus. The set does without them if it can.
            is_linked = ~(np.abs(locus.ld.r_with(int(probability.argmax()))) < MIN_PURITY)
            probability = probability * is_linked if probability @ is_linked >= coverage else probability
        members = _members(probability, coverage, locus.ld)
        if any(set(members.tolist()) == set(other.variants) for other in sets):
            continue
        with_ld = members[locus.has_ld[members]]
        purity, rejection = _purity(with_ld, locus.ld, MIN_PURITY if purity_rule == "least" else 0), None
        if exists < coverage - 1e-9:
            rejection = f"it is only {exists:.0%} likely to be a signal, short of the {coverage:.0%} asked for"
        elif locus.ld and purity is not None and purity < MIN_PURITY:
            if purity_rule == "least":
                rejection = (
                    f"its variants are not one block of LD (|r| falls to {min(purity, 0.49):.2f}, under {MIN_PURITY})"
                )
            elif (
                purity_rule == "median"
                and (typical := np.median(np.abs(locus.ld.r(with_ld[:1], with_ld)))) < MIN_PURITY
            ):
                rejection = f"most of its variants are in loose LD with its likeliest (the median |r| is {typical:.2f})"
        sets.append(CredibleSet(members.tolist(), probability[members], purity, signal, exists, rejection))
    return sorted(sets, key=lambda found: -abs(locus.z[found.lead]))


def closeness(locus: Locus, ours: list[int], theirs: list[int]) -> float:
    """How far two sets stand for one signal: 1 if they share a variant, else the largest r² between their leaders."""
    if set(ours) & set(theirs):
        return 1.0
    if locus.ld is None:
        return 0.0
    return float(np.nanmax(locus.ld.r(np.array(ours[:5]), np.array(theirs[:5])) ** 2, initial=0))


def _members(probability: Floats, coverage: float, ld: LD | None) -> Indices:
    order = largest(probability, int((probability > _NOTHING).sum()))
    reach = np.cumsum(probability[order])
    last = int(np.searchsorted(reach, coverage * (1 if reach[-1] >= coverage else reach[-1]) - 1e-12))
    edge, rest = order[last], order[last + 1 :]
    # Variants that the data cannot tell from the last one go in with it, whatever the order of the file.
    near = rest[probability[rest] > 0.99 * probability[edge]]
    tied = probability[near] > (1 - 1e-6) * probability[edge]
    if ld is not None and len(near):
        tied |= np.abs(ld.r(np.array([edge]), near)[0]) > EXACT_PROXY
    return np.concatenate([order[: last + 1], near[tied]])


def _purity(members: Indices, ld: LD | None, min_purity: float) -> float | None:
    """Exact down to `min_purity`. Below it the search stops at the first block that shows as much."""
    if ld is None or not len(members):
        return None
    purity = 1.0
    edges = [0, *range(1, len(members), _BLOCK), len(members)]
    for start, stop in pairwise(edges):
        purity = min(purity, float(np.nanmin(np.abs(ld.r(members[start:stop], members[start:])), initial=1)))
        if purity < max(min_purity, 0.1):
            break
    return purity
