"""What is left of each association once some variants are held fixed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from locuslens.core.data.arrays import Floats
from locuslens.core.data.cohorts import combine
from locuslens.core.data.findings import Finding, Refusal, count, some
from locuslens.core.data.locus import Locus
from locuslens.core.data.region import Region
from locuslens.core.data.statistics import log10p_from_z
from locuslens.core.model.checks import checked
from locuslens.core.model.evidence import Evidence, evidence_of, score_statistics

COLLINEAR_R2 = 0.9


def conditional_z(evidence: Evidence, given: list[int]) -> tuple[Floats, Floats]:
    """Each variant's z given these, and the share of its variance that they leave. Collinear variants get z = 0."""
    if not given:
        return evidence.z, np.ones(len(evidence.z))
    rows = evidence.ld.r_or_zero(np.array(given))
    inverse = np.linalg.pinv(rows[:, given], hermitian=True, rtol=1e-6)
    effects = inverse @ evidence.z[given]
    predicted, left = effects @ rows, 1 - (rows * (inverse @ rows)).sum(axis=0)
    left = np.where(left < 1 - COLLINEAR_R2, 0, left)
    variance = left + evidence.subtraction_error(float(effects @ evidence.z[given]), predicted**2)
    return np.divide(evidence.z - predicted, np.sqrt(variance), out=np.zeros(len(left)), where=left > 0), left


def each_given_the_rest(evidence: Evidence, selected: list[int]) -> list[tuple[Floats, Floats]]:
    """`conditional_z` for each selected variant's signal in turn, with the other selected variants held fixed."""
    return [conditional_z(evidence, [other for other in selected if other != variant]) for variant in selected]


def left_over(locus: Locus, given: list[int]) -> Floats:
    """Each variant's z given these, with the LD taken at its word. A variant without LD keeps its own."""
    assert locus.ld is not None
    exact = Evidence(score_statistics(locus), replace(locus.ld, in_sample=True), 0.0, np.empty(0, int), np.empty(0))
    given = [variant for variant in given if locus.has_ld[variant]]
    return _as_t(conditional_z(exact, given)[0], exact, given, locus.n)


def _as_t(score: Floats, evidence: Evidence, given: list[int], n: float | None) -> Floats:
    """Back to a t statistic, against the variance that the whole model leaves."""
    if n is None:
        return score
    held = np.array(given, dtype=np.int64)
    explained = evidence.z[held] @ np.linalg.pinv(evidence.ld.r(held, held), rtol=1e-6) @ evidence.z[held]
    t: Floats = score * np.sqrt((n - 2) / np.maximum(n - 1 - explained - score**2, 0.1 * n))
    return t


def narrowed(locus: Locus, window: Region) -> Locus:
    """The part of the locus in the window, with a finding if a signal outside it casts its shadow in."""
    part, usable = locus.within(window), checked(locus)
    if not usable.has_signed_ld:
        return part
    usable = usable.with_ld
    known, inside = evidence_of(usable), (usable.position >= window.start) & (usable.position <= window.end)
    shadows = np.abs(known.anchor_effects[:, None] * known.ld.r_or_zero(known.anchors))[:, inside].max(
        axis=1, initial=0
    )
    if not (names := usable.names(known.anchors[~inside[known.anchors] & (shadows > 4)])):
        return part
    message = (
        f"The window leaves out a signal of {locus.trait.label} at {some(names)}, whose tags inside it look causal."
    )
    return replace(
        part, findings=(*part.findings, Finding("signal_outside", "warning", message, names, "Widen the window."))
    )


def condition(locus: Locus, ids: Sequence[str]) -> Locus:
    """The locus with these variants held fixed. It loses them, their close proxies, and variants without LD."""
    ids = [ids] if isinstance(ids, str) else ids
    if locus.cohorts:
        own = (cohort.locus.take(cohort.present) for cohort in locus.cohorts)
        joint = combine([condition(part, ids) for part in own], locus.trait.name)
        return replace(joint, trait=locus.trait, findings=tuple(dict.fromkeys(locus.findings + joint.findings)))
    locus = checked(locus)
    if not locus.has_signed_ld:
        raise Refusal(f"Conditioning needs LD and signed effects, which {locus.trait.label} lacks.")
    usable = locus.with_ld
    if lacking := [name for name in ids if name not in usable.ids]:
        raise Refusal(f"{locus.trait.label} has no LD for {some(lacking)}, so it cannot be conditioned on.")
    assert usable.ld is not None
    given = [usable.ids.index(name) for name in ids]
    score, left = conditional_z(evidence_of(usable), given)
    if not left.any():
        raise Refusal(f"Conditioning on {some(ids)} leaves no variant to test.")
    z = _as_t(score, evidence_of(usable), given, locus.n)
    se = usable.column("se") / np.sqrt(np.maximum(left, 1e-9))
    lost = len(locus) - int((left > 0).sum()) - len(ids)
    message = (
        f"Conditioned on {some(ids)}. {count(lost, 'other variant')} had r² above {COLLINEAR_R2} or no LD, and left."
    )
    return replace(
        usable,
        variants=usable.variants.assign(z=z, se=se, beta=z * se, log10p=log10p_from_z(z)),
        trait=replace(locus.trait, sd=locus.sd),
        is_evened=True,
        phenotype=None,
        ld=usable.ld.given(np.array(given)),
        findings=(*locus.findings, Finding("conditioned", "note", message, tuple(ids))),
    ).take(left > 0)
