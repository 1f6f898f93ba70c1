"""Two traits at one locus, lined up variant by variant."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from locuslens.core.coloc.constants import BANDS
from locuslens.core.data.alignment import frequency_relation, match, on_our_allele
from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import Locus, is_blank
from locuslens.core.finemapping.fit import Fit
from locuslens.core.finemapping.methods import usual_method
from locuslens.core.model.prepared import Prepared

MOST_DRAWS = 1_000_000
Call = Literal["shared", "distinct", "cannot_tell"]


@dataclass(frozen=True)
class ColocPriors:
    """The chance that a given variant is causal for the first trait alone, the second alone, or both."""

    p1: float = 1e-4
    p2: float = 1e-4
    p12: float = 1e-5

    def __post_init__(self) -> None:
        if not all(0 < p < 1 for p in (self.p1, self.p2, self.p12)):
            raise Refusal(f"p1, p2 and p12 must lie between 0 and 1; got {self.p1:g}, {self.p2:g} and {self.p12:g}.")


@dataclass(frozen=True)
class JlimOptions:
    resolution: float = 0.8
    """Variants with at least this r² count as the same."""
    lead: str | None = None
    """By default, the first trait's strongest variant among those tested."""
    draws: int = MOST_DRAWS
    """At most. Drawing stops as soon as p is clearly not small."""
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.resolution <= 1:
            raise Refusal(f"JLIM's resolution is an r² above 0 and up to 1; got {self.resolution:g}.")
        if not 100 <= self.draws <= MOST_DRAWS or self.seed < 0:
            raise Refusal("JLIM takes 100 to 1,000,000 draws, and a seed of 0 or more.")


@dataclass(frozen=True, eq=False)
class Overlap:
    """The variants that both traits have: their rows in each, and the sign that aligns the second's allele."""

    rows: tuple[Indices, Indices]
    sign: Floats
    """0 where that is unknown."""
    caveat: str = ""
    """What the signs assume, or why there are none."""


@lru_cache(maxsize=128)
def overlap(first: Locus, second: Locus) -> Overlap:
    matched = match(first.variants, second.variants)
    if not matched.found.any():
        raise Refusal(
            f"{first.trait.label} ({first.region}) and {second.trait.label} ({second.region}) share no variant. "
            "Check that both cover the same region in the same genome build."
        )
    rows, sign = (np.flatnonzero(matched.found), matched.row[matched.found]), matched.sign[matched.found]
    if unsigned := [locus.trait.label for locus in (first, second) if not locus.trait.signed]:
        return Overlap(rows, 0 * sign, f"No direction can be given, since {unsigned[0]} has no signs tied to alleles.")
    # Files without alleles give no direction, unless neither has them and both follow the one LD matrix.
    blank = [locus.trait.label for locus in (first, second) if is_blank(locus.variants, "effect_allele")]
    if blank and not (len(blank) == 2 and first.ld and second.ld):
        return Overlap(rows, 0 * sign, f"No direction can be given, since {blank[0]} does not name its alleles.")

    theirs = on_our_allele(second.column("frequency")[rows[1]], sign)
    relation = frequency_relation(first.column("frequency")[rows[0]], theirs)
    doubtful = [locus.trait for locus in (first, second) if locus.trait.effect_allele.is_assumed]
    bases = [trait.effect_allele.basis for trait in doubtful]
    if relation == "mirrored" and bases == ["frequency"]:
        allele = doubtful[0].effect_allele
        return Overlap(
            rows,
            -sign,
            f"This takes {allele.other} as the effect allele of {doubtful[0].label}, as its frequencies show.",
        )
    is_vouched_for = not doubtful and any(locus.trait.effect_allele.basis == "user" for locus in (first, second))
    if "disputed" in bases or (relation == "mirrored" and not is_vouched_for):
        suspect = " or ".join(trait.label for trait in doubtful or (first.trait, second.trait))
        reason = f"the frequencies of {suspect} are not those of what its header calls the effect allele"
        return Overlap(rows, 0 * sign, f"No direction can be given, since {reason}. Say which allele that is.")
    if relation == "same" or not doubtful:
        return Overlap(rows, sign)
    assumed = " and ".join(f"{trait.effect_allele.column} is the effect allele of {trait.label}" for trait in doubtful)
    return Overlap(rows, sign, f"This assumes that {assumed}.")


def represented(locus: Locus, probability: Floats, shared: Indices) -> float:
    """How much of a signal lies on the shared variants, or on near-perfect proxies of them."""
    held = np.zeros(len(locus), dtype=bool)
    held[shared] = True
    if locus.ld is not None and len(shared) and len(lost := np.flatnonzero(~held & (probability > 1e-3))):
        held[lost] = (locus.ld.r(lost, shared) ** 2 >= BANDS[-1]).any(axis=1)
    return float(probability[held].sum())


@dataclass(frozen=True, eq=False)
class Pair:
    prepared: tuple[Prepared, Prepared]
    priors: ColocPriors
    options: JlimOptions
    fit: Callable[[int, str], Fit]
    """Fine-maps trait 0 or 1 with a named method."""

    @property
    def loci(self) -> tuple[Locus, Locus]:
        """With the z of outliers and under-sampled variants corrected."""
        return self.prepared[0].repaired, self.prepared[1].repaired

    @cached_property
    def overlap(self) -> Overlap:
        return overlap(*self.loci)

    def best_fit(self, side: int) -> Fit:
        """By the default method where the trait has what that needs, else by ABF."""
        return self.fit(side, usual_method(self.loci[side]))

    def ld_side(self, side: int) -> int:
        """Whose r² stands for this trait's: its own, unless it has none or both have the same reference panel."""
        first, second = (locus.ld if locus.has_ld.any() else None for locus in self.loci)
        if first is None or second is None:
            return int(first is None)
        return side if second.in_sample or second.panel_size != first.panel_size else 0
