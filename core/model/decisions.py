"""The user's means to overrule the error model."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from locuslens.core.data.findings import Finding, Refusal, some
from locuslens.core.data.locus import Cohort, Locus
from locuslens.core.model.conditioning import conditioned_again
from locuslens.core.model.prepared import Conditional


def decide(
    locus: Locus, *, flip: Collection[str] = (), drop: Collection[str] = (), keep: Collection[str] = ()
) -> Locus:
    """Overrule the checks: negate these variants' effects, remove these, and use these as the file has them."""
    if not (flip or drop or keep):
        return locus
    flip, drop, keep = (locus.ids_of(names) for names in (flip, drop, keep))
    if unknown := sorted({*flip, *drop, *keep} - set(locus.ids)):
        raise Refusal(f"{locus.trait.label} has no variant called {some(unknown)}.")
    if isinstance(locus, Conditional):
        return conditioned_again(locus, decide(locus.original, flip=flip, drop=drop, keep=keep))
    sign = np.where(locus.variants["id"].isin(flip), -1, 1)
    done = [f"{verb} {some(list(ids))}" for verb, ids in (("flipped", flip), ("dropped", drop), ("kept", keep)) if ids]

    def decided(part: Locus) -> Locus:
        variants = part.variants.assign(z=part.z * sign, beta=part.column("beta") * sign)
        cohorts = tuple(Cohort(decided(cohort.locus), cohort.present) for cohort in part.cohorts)
        return replace(part, variants=variants, cohorts=cohorts, trusted=part.trusted | set(keep))

    finding = Finding("overruled", "note", f"You {some(done)}.", (*flip, *drop, *keep))
    return replace(decided(locus), findings=(*locus.findings, finding)).take(
        ~locus.variants["id"].isin(drop).to_numpy()
    )
