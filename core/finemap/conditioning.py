"""What is left of each association once some variants are held fixed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from locuslens.core.arrays import Floats
from locuslens.core.checks import checked
from locuslens.core.findings import Finding, Refusal, count, some
from locuslens.core.finemap.evidence import Evidence, evidence_of
from locuslens.core.locus import Locus
from locuslens.core.statistics import log10p_from_z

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


def condition(locus: Locus, ids: Sequence[str]) -> Locus:
    """The locus with these variants held fixed. It loses them, their close proxies, and variants without LD."""
    locus = checked(locus)
    if not locus.has_ld.any() or not locus.trait.signed or locus.ld_problem:
        raise Refusal(f"Conditioning needs LD and signed effects, which {locus.trait.label} lacks.")
    usable = locus.with_ld
    if lacking := [name for name in ids if name not in usable.ids]:
        raise Refusal(f"{locus.trait.label} has no LD for {some(lacking)}, so it cannot be conditioned on.")
    assert usable.ld is not None
    given = [usable.ids.index(name) for name in ids]
    score, left = conditional_z(evidence_of(usable), given)
    if not left.any():
        raise Refusal(f"Conditioning on {some(ids)} leaves no variant to test.")
    z = score
    if locus.n is not None:  # back to a t statistic, against the variance that the whole model leaves
        held = evidence_of(usable).z[given]
        explained = held @ np.linalg.pinv(usable.ld.r(np.array(given), np.array(given)), rtol=1e-6) @ held
        z = score * np.sqrt((locus.n - 2) / np.maximum(locus.n - 1 - explained - score**2, 0.1 * locus.n))
    se = usable.column("se") / np.sqrt(np.maximum(left, 1e-9))
    lost = len(locus) - int((left > 0).sum()) - len(ids)
    message = (
        f"Conditioned on {some(ids)}. {count(lost, 'other variant')} had r² above {COLLINEAR_R2} or no LD, and left."
    )
    return replace(
        usable,
        variants=usable.variants.assign(z=z, se=se, beta=z * se, log10p=log10p_from_z(z)),
        trait=replace(locus.trait, sd=locus.sd),
        ld=usable.ld.given(np.array(given)),
        findings=(*locus.findings, Finding("conditioned", "note", message, tuple(ids))),
        cohorts=(),
    ).take(left > 0)
