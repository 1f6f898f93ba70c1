"""One answer from all the methods: shared, distinct, or cannot tell."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from locuslens.core.coloc.hypotheses import CONVINCING, SignalPair, signal_pairs
from locuslens.core.coloc.jlim import Jlim, jlim
from locuslens.core.coloc.pair import Call, JlimOptions, Pair
from locuslens.core.data.arrays import Mask
from locuslens.core.data.findings import Refusal, count, some
from locuslens.core.data.locus import Locus
from locuslens.core.data.statistics import GENOME_WIDE, p_text
from locuslens.core.model.conditioning import left_over
from locuslens.core.model.prepared import Prepared

P12_RANGE = (1e-8, 1e-3)
# JLIM's Λ is a log likelihood ratio, so this is odds of about 20 to 1 against.
_JLIM_DISSENT = -3
# Only the other trait's leads are looked at, so far less than genome-wide significance will do.
_LEFT_OVER_Z = 3.5
# A signal that shows only once a stronger one is subtracted is placed no better than the LD is known.
_RIVAL = 0.8
_NARROW = 0.7


@dataclass(frozen=True)
class Verdict:
    call: Call
    summary: str
    reasons: tuple[str, ...]
    deciding: SignalPair | None
    """The pair of signals that the call rests on. None where only JLIM could run."""

    @property
    def score(self) -> float:
        """The log odds of a shared variant, on which the call rests."""
        return self.deciding.log_odds if self.deciding else np.nan


@dataclass(frozen=True, eq=False)
class Judge:
    """Holds what does not depend on p12, so that the verdict can be given for any."""

    pair: Pair
    objections: tuple[str, ...]
    """Why no call can be made, whatever the numbers say."""

    def verdict(self, p12: float) -> Verdict:
        found = self._weighed(p12)
        given = [
            f"This is about what is left of {one.locus.trait.label} given {some(one.given)}."
            for one in self.pair.prepared
            if one.given
        ]
        return replace(found, reasons=(*given, *found.reasons))

    def _weighed(self, p12: float) -> Verdict:
        if any(np.isnan(locus.column("se")).all() and locus.n is None for locus in self.pair.loci) and self._jlim:
            return self._by_jlim_alone(self._jlim)
        first, second = self.pair.loci
        pairs = [replace(found, priors=replace(found.priors, p12=p12)) for found in self.pairs]
        comparable = [found for found in pairs if found.is_comparable]
        best = max(comparable or pairs, key=lambda found: (found.is_shared, found.log_odds))
        h3, h4 = best.posterior["H3"], best.posterior["H4"]
        basis = (
            f"the best of {count(len(comparable), 'pair')} of signals"
            if len(comparable) > 1
            else "their one pair of signals"
        )
        basis = "one causal variant assumed for each" if best.method == "abf" else basis

        def cannot_tell(*reasons: str) -> Verdict:
            return Verdict("cannot_tell", f"Cannot tell if shared with {second.trait.label}.", reasons, best)

        if self.objections:
            return cannot_tell(*self.objections)
        if self._silent and not best.is_shared:
            return cannot_tell(*map(_no_signal, self._silent))
        if not best.is_comparable:
            return cannot_tell(self._lost(best))
        if h4 >= CONVINCING:
            stated = f"H4, one shared variant, is {h4:.3f} ({basis})."
            if not best.is_shared:
                doubt = "But two different variants in LD would look much the same. Allowing for that leaves"
                return cannot_tell(stated, f"{doubt} {best.probability:.2f}, which is less likely than not.")
            objects, remark = self._dissent(best)
            if objects:
                return cannot_tell(stated, *remark)
            allowed = []
            if best.weighs_ld:
                allowed.append(f"Allowing for two different variants in LD leaves {best.probability:.3f}.")
            sharing = len({found.leads[0] for found in comparable if found.is_shared})
            several = len({found.leads[0] for found in pairs}) > 1
            opening = "Shared" if not several else "One is shared" if sharing == 1 else f"{sharing} are shared"
            if best.probability < _NARROW:
                opening += ", narrowly,"
            reasons = (stated, *allowed, *remark, *_direction(first, second, best.direction))
            reasons += (self.pair.overlap.caveat,) if self.pair.overlap.caveat else ()
            return Verdict("shared", f"{opening} with {second.trait.label}.", reasons, best)
        if skipped := [found for found in pairs if not found.is_comparable]:
            return cannot_tell(self._lost(skipped[0]))
        if all(found.posterior["H3"] >= CONVINCING for found in pairs):
            if self._unfitted:
                return cannot_tell(*self._unfitted)
            reason = f"H3, two different variants, is {h3:.3f} ({basis})."
            return Verdict("distinct", f"Distinct from {second.trait.label}.", (reason,), best)
        weak = [
            f"The signal of {self.pair.loci[side].trait.label} is too weak to place."
            for side in (0, 1)
            if best.posterior[f"H{2 - side}"] > 1 - CONVINCING
        ]
        if h3 >= CONVINCING:
            return cannot_tell(
                f"H3 is {h3:.2f} for the likeliest pair of signals, but another pair is too weak to judge."
            )
        return cannot_tell(f"H4 is {h4:.2f} and H3 is {h3:.2f} ({basis}); a call needs {CONVINCING}.", *weak)

    @cached_property
    def tipping_points(self) -> list[tuple[float, Call]]:
        """The verdict from the lowest p12 on, then each p12 at which it changes, with the verdict from there on."""
        grid = np.geomspace(*P12_RANGE, 21).tolist()
        points = [(grid[0], self.verdict(grid[0]).call)]
        for low, high in pairwise(grid):
            while self.verdict(end := high).call != points[-1][1]:
                while end / low > 1.01:
                    middle = (low * end) ** 0.5
                    low, end = (middle, end) if self.verdict(middle).call == points[-1][1] else (low, middle)
                points.append((low := end, self.verdict(end).call))
        return points

    @property
    def sensitivity(self) -> str:
        """How the verdict depends on p12, in a sentence."""
        points, words = self.tipping_points, {"shared": "shared", "distinct": "distinct", "cannot_tell": "undecided"}
        if len(points) == 1:
            return f"The verdict is the same for any p12 from {p_text(-np.log10(P12_RANGE[0]), 1)} to {P12_RANGE[1]:g}."
        changes = ", then ".join(f"{words[call]} from {p_text(-np.log10(p12))}" for p12, call in points[1:])
        return f"As p12 rises the verdict is {words[points[0][1]]}, then {changes}."

    @cached_property
    def pairs(self) -> list[SignalPair]:
        """Each signal of the first trait with each of the second."""
        return signal_pairs(self.pair)

    @cached_property
    def _silent(self) -> list[Locus]:
        fits = ((self.pair.best_fit(side), self.pair.fit(side, "abf")) for side in (0, 1))
        return [best.locus for best, single in fits if not best.credible_sets and not len(single.posterior.alpha)]

    @cached_property
    def _jlim(self) -> Jlim | None:
        """With its usual settings, so that exploring them does not move the verdict."""
        with suppress(Refusal):
            return jlim(replace(self.pair, options=JlimOptions(draws=10_000)))[0]
        return None

    def _dissent(self, best: SignalPair) -> tuple[bool, list[str]]:
        """Whether JLIM's disagreement stands, and what to say of it. It allows for one lead and one signal only."""
        if not (test := self._jlim) or test.statistic >= _JLIM_DISSENT:
            return False, []
        first, said = self.pair.loci[0], f"JLIM disagrees (Λ = {test.statistic:.1f})"
        chosen = self.pair.options
        if chosen != JlimOptions(draws=chosen.draws, seed=chosen.seed):
            said += " at its usual settings"
        if len({found.leads[1] for found in self.pairs}) > 1:
            return False, [f"{said}, but it allows the second trait only one signal."]
        if (name := best.likeliest[0][0]) not in first.names(test.neighbourhoods[0]):
            lead = first.ids[test.rows[0][test.lead]]
            return False, [f"{said}, but it asks only about {lead} and its proxies, which {name} is not among."]
        return True, [f"But {said}: the second trait peaks outside the lead's block of LD."]

    def _by_jlim_alone(self, test: Jlim) -> Verdict:
        first, second = self.pair.loci
        doubts = [
            *self.objections,
            *(_no_signal(locus) for locus in self.pair.loci if locus.column("log10p").max() < GENOME_WIDE - 2),
        ]
        if abs(first.z[test.rows[0][test.lead]]) < 0.9 * abs(first.z[first.lead]):
            doubts.append(f"The strongest variants of {first.trait.label} are not among those that can be compared.")
        call = "cannot_tell" if doubts or abs(test.statistic) < -_JLIM_DISSENT else test.call
        opening = {"shared": "Shared with", "distinct": "Distinct from", "cannot_tell": "Cannot tell if shared with"}
        reason = (
            f"JLIM's Λ is {test.statistic:.1f}, with p {'<' if test.is_bound else '='} {test.p_value:.1g}. "
            "It decides alone, since coloc needs a sample size or standard errors for both traits."
        )
        return Verdict(call, f"{opening[call]} {second.trait.label}.", (reason, *doubts), None)

    def _lost(self, found: SignalPair) -> str:
        side = int(np.argmin(found.kept))
        gone = "lacks, or lost in conditioning" if self.pair.prepared[1 - side].given else "lacks"
        return (
            f"{1 - found.kept[side]:.0%} of the signal of {self.pair.loci[side].trait.label} lies on variants that "
            f"the other trait {gone}, so the two cannot be compared there."
        )

    @cached_property
    def _unfitted(self) -> list[str]:
        """The signals that were fitted may be distinct while one that was not is shared."""
        return [doubt for ours in (0, 1) for doubt in self._unexplained(ours)]

    def _unexplained(self, ours: int) -> Iterator[str]:
        locus, rows = self.pair.loci[ours], self.pair.overlap.rows
        if locus.has_signed_ld:
            their_leads = rows[ours][np.isin(rows[1 - ours], [found.leads[1 - ours] for found in self.pairs])]
            suspect = _could_be_causal(self.pair.prepared[ours], list({found.leads[ours] for found in self.pairs}))
            if names := locus.names(their_leads[suspect[their_leads]]):
                yield (
                    f"{locus.trait.label} may have a signal of its own at the other trait's lead, {names[0]}, "
                    "which the fit missed or misplaced."
                )


def _could_be_causal(prepared: Prepared, leads: list[int]) -> Mask:
    """Variants that these leads leave unexplained, or that rival one of them once the rest are subtracted."""
    suspect = (np.abs(left_over(prepared, leads)) > _LEFT_OVER_Z) & prepared.locus.has_ld
    for lead in leads if len(leads) > 1 else ():
        own = left_over(prepared, [other for other in leads if other != lead])
        suspect |= (np.abs(own) > _RIVAL * abs(own[lead])) & (np.abs(own - prepared.z) > _LEFT_OVER_Z)
    # A cause that nearly cancels a neighbour's looks just like a badly imputed variant.
    suspect[prepared.outliers] = True
    return suspect


def _no_signal(locus: Locus) -> str:
    best = p_text(locus.column("log10p")[locus.lead])
    return f"{locus.trait.label} has no clear signal here (its best p is {best})."


def _direction(first: Locus, second: Locus, direction: int) -> tuple[str, ...]:
    if not direction:
        return ()
    trait = second.trait
    allele = "The risk allele" if first.trait.type == "binary" else f"The allele that raises {first.trait.label}"
    outcome = f"the risk of {trait.label}" if trait.type == "binary" else trait.label
    if trait.gene and "_" not in trait.gene:  # a peak or a junction is no gene
        outcome = f"{trait.gene} in {trait.cells}" if trait.cells else f"{trait.gene} expression"
    return (f"{allele} {'raises' if direction > 0 else 'lowers'} {outcome}.",)
