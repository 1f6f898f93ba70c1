"""How far each credible set can be relied on, and why."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from locuslens.core.data.findings import Refusal, count, some
from locuslens.core.data.locus import Locus
from locuslens.core.finemapping.conditioning import conditional_z
from locuslens.core.finemapping.fit import Fit, Infer
from locuslens.core.finemapping.infer import Model, infer
from locuslens.core.finemapping.methods import METHODS
from locuslens.core.finemapping.sets import MIN_PURITY, SAME_SIGNAL, CredibleSet, closeness
from locuslens.core.model.evidence import evidence_of

Level = Literal["solid", "fair", "shaky"]
_LEVELS: tuple[Level, ...] = ("solid", "fair", "shaky")
_SECOND_OPINIONS = ("susie", "dap", "cojo")
_TIGHT = 0.7
_LIKELIEST = 1_000


@dataclass(frozen=True)
class Reason:
    level: Level
    text: str


@dataclass(frozen=True)
class Trust:
    reasons: tuple[Reason, ...]
    """Worst first."""

    @property
    def level(self) -> Level:
        return self.reasons[0].level


def assess(fit: Fit, found: CredibleSet, infer: Infer = infer) -> Trust:
    """The comparisons use each method's default settings, so that they are fitted once for a locus."""
    reasons = [*_from_the_fit(fit, found)]
    if not fit.locus.has_signed_ld:
        reasons.append(Reason("fair", "Without LD and signed effects, a second causal variant cannot be ruled out."))
    else:
        reasons += [_from_the_ld(fit, found, infer), _from_other_methods(fit, found, infer)]
    return Trust(tuple(sorted(reasons, key=lambda reason: -_LEVELS.index(reason.level))))


def _from_the_fit(fit: Fit, found: CredibleSet) -> Iterator[Reason]:
    if found.purity is not None and len(found) > 1:
        level: Level = "solid" if found.purity >= _TIGHT else "fair" if found.purity >= MIN_PURITY else "shaky"
        yield Reason(
            level, f"Its variants are in {'tight' if level == 'solid' else 'loose'} LD (|r| ≥ {found.purity:.2f})."
        )
    if fit.clear_signals > fit.model.max_causal:
        yield Reason("shaky", "The causal limit is too low, so a signal that was left out may have pulled this one.")
    elif len(fit.credible_sets) == fit.model.max_causal > 1:
        yield Reason("fair", "The causal limit was reached.")
    if not fit.posterior.converged:
        yield Reason("shaky", "The fit had not settled when it stopped.")
    for finding in fit.findings:
        if finding.code == "signal_outside":
            yield Reason("shaky", finding.message)
        if finding.code in ("long_range_ld", "ld_mismatch", "missing_in_cohorts"):
            yield Reason("fair", finding.message.split(". ")[0].rstrip(".") + ".")


def _from_the_ld(fit: Fit, found: CredibleSet, infer: Infer) -> Reason:
    locus, usable = fit.locus, fit.locus.with_ld
    assert locus.ld is not None
    if locus.ld.in_sample:
        return Reason("solid", "The LD is the study's own, so it needs no correction.")
    anchors = [locus.ids.index(usable.ids[anchor]) for anchor in evidence_of(usable).anchors]
    leads = closeness(locus, found.variants, [locus.lead]) >= SAME_SIGNAL
    if not leads and not any(closeness(locus, found.variants, [anchor]) >= SAME_SIGNAL for anchor in anchors):
        return Reason("fair", "It would vanish under a stricter allowance for panel error.")
    if _members(locus, found) & (_opinion(locus, "susie", infer, exact=True) or set()):
        return Reason("solid", "It stands with or without the correction for panel error.")
    return Reason("fair", "It depends on the correction for panel error: taken as exact, the panel points elsewhere.")


def _from_other_methods(fit: Fit, found: CredibleSet, infer: Infer) -> Reason:
    if fit.locus.cohorts:
        return Reason("solid", f"It draws on {count(len(fit.locus.cohorts), 'cohort')}, each with its own LD.")
    agree, differ = list[str](), list[str]()
    for name in _SECOND_OPINIONS:
        if name != fit.model.method and (theirs := _opinion(fit.locus, name, infer)) is not None:
            (agree if theirs & _members(fit.locus, found) else differ).append(METHODS[name].label)
    if not differ:
        return Reason("solid", f"It is also found by {some(agree)}.")
    return Reason("fair" if agree else "shaky", f"It is not among the sets of {some(differ).replace(' and ', ' or ')}.")


def _members(locus: Locus, found: CredibleSet) -> set[str]:
    return {locus.ids[variant] for variant in found.variants}


@lru_cache(maxsize=16)
def _opinion(locus: Locus, method: str, infer: Infer, *, exact: bool = False) -> set[str] | None:
    """The variants in any of this method's sets at a checked locus, or None where it cannot run."""
    locus = _likeliest(locus)
    assert locus.ld is not None
    if exact:
        locus = replace(locus, ld=replace(locus.ld, in_sample=True), cohorts=())
    model = Model(method, METHODS[method].max_causal)
    try:
        fit = Fit(locus, model, infer(locus, model))
    except Refusal:
        return None
    return {name for found in fit.credible_sets for name in _members(fit.locus, found)}


@lru_cache(maxsize=4)
def _likeliest(locus: Locus) -> Locus:
    """Of a large locus, the variants that are strongest alone or given the anchors: enough for a second opinion."""
    if len(locus) <= 2 * _LIKELIEST:
        return locus
    known = evidence_of(locus.with_ld)
    left = np.zeros(len(locus))
    left[locus.has_ld] = conditional_z(known, known.anchors.tolist())[0]
    sizes = np.abs([locus.z * locus.covered, left])
    return locus.take(np.asarray((sizes > np.sort(sizes)[:, [-_LIKELIEST]]).any(axis=0)))
