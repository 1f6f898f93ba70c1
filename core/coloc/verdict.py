"""One answer from all the methods: shared, distinct, or cannot tell."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from locuslens.core.coloc.hypotheses import SignalPair
from locuslens.core.coloc.pair import Pair
from locuslens.core.findings import count
from locuslens.core.finemap.conditioning import unexplained
from locuslens.core.locus import Locus
from locuslens.core.statistics import p_text

CONVINCING = 0.8
Call = Literal["shared", "distinct", "cannot_tell"]


@dataclass(frozen=True)
class Verdict:
    call: Call
    summary: str
    reasons: tuple[str, ...]
    deciding: SignalPair
    """The pair of signals that the call rests on."""


def decide(pair: Pair, whole: SignalPair, by_signal: list[SignalPair], objections: list[str]) -> Verdict:
    """Signal by signal where both traits have credible sets to compare, and otherwise by ABF."""
    first, second = pair.loci
    comparable = [result for result in by_signal if result.is_comparable]
    best = max(comparable or [whole], key=lambda result: result.posterior["H4"])
    h3, h4 = best.posterior["H3"], best.posterior["H4"]
    basis = (
        f"the best of {count(len(comparable), 'pair')} of signals"
        if len(comparable) > 1
        else "their one pair of signals"
        if comparable
        else "one causal variant assumed for each"
    )

    def cannot_tell(*reasons: str) -> Verdict:
        return Verdict("cannot_tell", f"Cannot tell if shared with {second.trait.label}.", reasons, best)

    def lost(result: SignalPair) -> str:
        side = int(np.argmin(result.kept))
        return (
            f"{1 - result.kept[side]:.0%} of the signal of {pair.loci[side].trait.label} lies on variants that "
            "the other trait lacks, so the two cannot be compared there."
        )

    if objections:
        return cannot_tell(*objections)
    silent = [locus for side, locus in enumerate(pair.loci) if not len(pair.fit(side, "abf").posterior.alpha)]
    if silent and not comparable:
        return cannot_tell(*map(_no_signal, silent))
    if not best.is_comparable:
        return cannot_tell(lost(best))
    if h4 >= CONVINCING:
        reasons = (f"H4, one shared variant, is {h4:.3f} ({basis}).", *_direction(first, second, best.direction))
        sharing = len({result.leads[0] for result in comparable if result.posterior["H4"] >= CONVINCING})
        several = len({result.leads[0] for result in by_signal}) > 1
        opening = "Shared" if not several else "One is shared" if sharing == 1 else f"{sharing} are shared"
        return Verdict("shared", f"{opening} with {second.trait.label}.", reasons, best)
    if skipped := [result for result in by_signal if not result.is_comparable]:
        return cannot_tell(lost(skipped[0]))
    if all(result.posterior["H3"] >= CONVINCING for result in comparable or [whole]):
        if doubts := list(_unfitted(pair) if by_signal else ()):
            return cannot_tell(*doubts)
        reason = f"H3, two different variants, is {h3:.3f} ({basis})."
        return Verdict("distinct", f"Distinct from {second.trait.label}.", (reason,), best)
    weak = [_no_signal(pair.loci[side]) for side in (0, 1) if best.posterior[f"H{2 - side}"] > 1 - CONVINCING]
    return cannot_tell(f"H4 is {h4:.2f} and H3 is {h3:.2f} ({basis}); a call needs {CONVINCING}.", *weak)


def _unfitted(pair: Pair) -> Iterator[str]:
    """The signals that were fitted may be distinct while one that was not is shared."""
    fits, rows = (pair.fit(0, "susie"), pair.fit(1, "susie")), pair.overlap.rows
    for ours, theirs in ((0, 1), (1, 0)):
        fit, locus = fits[ours], fits[ours].locus
        their_leads = rows[ours][np.isin(rows[theirs], [found.lead for found in fits[theirs].credible_sets])]
        left = unexplained(locus, [found.lead for found in fit.credible_sets])[their_leads]
        if names := locus.names(their_leads[left]):
            yield (
                f"{locus.trait.label} is still significant at the other trait's lead, {names[0]}, once its own signals "
                "are allowed for. That may be a shared signal that was not fitted."
            )


def _no_signal(locus: Locus) -> str:
    best = p_text(locus.column("log10p")[locus.lead])
    return f"{locus.trait.label} has no clear signal here (its best p is {best})."


def _direction(first: Locus, second: Locus, direction: int) -> tuple[str, ...]:
    if not direction:
        return ()
    allele = "The risk allele" if first.trait.type == "binary" else f"The allele that raises {first.trait.label}"
    outcome = (
        f"the risk of {second.trait.label}"
        if second.trait.type == "binary"
        else f"{second.trait.gene} expression"
        if second.trait.gene and "_" not in second.trait.gene  # a peak or a junction is no gene
        else second.trait.label
    )
    return (f"{allele} {'raises' if direction > 0 else 'lowers'} {outcome}.",)
