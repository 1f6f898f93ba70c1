"""Statistics that contradict their LD: finding them, and keeping them from producing false signals.

A doubtful variant is set aside: it loses its LD, so it cannot pose as a signal of its own, and stays a candidate.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, Mask, largest
from locuslens.core.data.cohorts import pooled
from locuslens.core.data.findings import Finding, Refusal, count, some
from locuslens.core.data.ld import IMPOSSIBLE
from locuslens.core.data.locus import Cohort, Locus
from locuslens.core.model.evidence import evidence_of, score_statistics
from locuslens.core.model.guests import excess
from locuslens.core.model.uneven import evened, shares, shares_by_n

_EXAMINED = 300
_MOST_FLIPS = 30
_UNDER_SAMPLED = 0.6
_NOTABLE_SHIFT = 0.5
_ERROR_PER_EXCESS, _NOTABLE_ERROR = 0.02, 0.004
# Two decimals, or a tenth of the calls missing, leave up to 0.25. Setting weak or distant pairs to 0 leaves 1 or more.
_GREATEST_DEFICIT = 0.5
_MOST_LAGGARDS, _LAGGING_SDS, _NEIGHBOURS = 10, 5, 60
_SET_ASIDE = "Set aside: still a candidate for the strongest signal, but not used to find others."


@dataclass(frozen=True, eq=False)
class Prediction:
    """What LD and the other variants' z-scores say each z should be."""

    variants: Indices
    observed: Floats
    expected: Floats
    sd: Floats


def decide(
    locus: Locus, *, flip: Collection[str] = (), drop: Collection[str] = (), keep: Collection[str] = ()
) -> Locus:
    """Overrule the checks: negate these variants' effects, remove these, and use these as the file has them."""
    if not (flip or drop or keep):
        return locus
    if unknown := sorted({*flip, *drop, *keep} - set(locus.ids)):
        raise Refusal(f"{locus.trait.label} has no variant called {some(unknown)}.")
    sign = np.where(locus.variants["id"].isin(flip), -1, 1)
    done = [f"{verb} {some(list(ids))}" for verb, ids in (("flipped", flip), ("dropped", drop), ("kept", keep)) if ids]

    def decided(part: Locus) -> Locus:
        variants = part.variants.assign(z=part.z * sign, beta=part.column("beta") * sign)
        cohorts = tuple(Cohort(decided(cohort.locus), cohort.present) for cohort in part.cohorts)
        return replace(part, variants=variants, cohorts=cohorts, trusted=frozenset({*flip, *keep}))

    finding = Finding("overruled", "note", f"You {some(done)}.", (*flip, *drop, *keep))
    return replace(decided(locus), findings=(*locus.findings, finding)).take(
        ~locus.variants["id"].isin(drop).to_numpy()
    )


# None stands for "no change", since a value that referred to its own key would never be freed.
_checked: WeakKeyDictionary[Locus, Locus | None] = WeakKeyDictionary()


def checked(locus: Locus) -> Locus:
    """The locus as it is fitted: the same variants in the same order, with the doubtful ones set aside."""
    if locus not in _checked:
        result = _check(locus)
        if result.has_signed_ld and not result.cohorts:
            result = _allowing_for_guests(_without_laggards(result))
        _checked[result] = None
        _checked[locus] = None if result is locus else result
    return _checked[locus] or locus


def predict(locus: Locus, usable: Mask | None = None) -> Prediction:
    """For the strongest variants with LD. Weaker ones cannot mislead a fit."""
    return _predicted(locus, _strongest(locus, locus.has_ld if usable is None else usable))


def _predicted(locus: Locus, rows: Indices) -> Prediction:
    assert locus.ld is not None
    z = score_statistics(locus)
    # The ridge keeps singular LD invertible, and stands for the panel's error between close proxies.
    error = locus.ld.sampling_error + locus.drift
    ridge = 0.02 + 0.1 * error * float((z[rows] ** 2).max(initial=0)) + 2 * locus.ld.deficit(rows)
    precision = np.linalg.inv(locus.ld.r(rows, rows) + ridge * np.eye(len(rows)))
    variance = 1 / np.maximum(precision.diagonal(), 1 / (1 + ridge))
    return Prediction(rows, z[rows], z[rows] - variance * (precision @ z[rows]), np.sqrt(variance))


def _strongest(locus: Locus, among: Mask) -> Indices:
    rows = np.flatnonzero(among)
    return rows[largest(np.abs(locus.z[rows]), _EXAMINED)]


def _check(locus: Locus) -> Locus:
    if locus.cohorts:
        cohorts = tuple(Cohort(checked(cohort.locus), cohort.present) for cohort in locus.cohorts)
        doubtful = np.any(
            [old.locus.has_ld & ~new.locus.has_ld for old, new in zip(locus.cohorts, cohorts, strict=True)], axis=0
        )
        findings = [finding for cohort in cohorts for finding in cohort.locus.findings]
        problem = next((cohort.locus.ld_problem for cohort in cohorts if cohort.locus.ld_problem), None)
        variants = locus.variants.assign(z=pooled(cohorts)[0])
        return _set_aside(locus, doubtful, findings, variants=variants, cohorts=cohorts, ld_problem=problem)
    if locus.ld is None or not locus.has_ld.any() or locus.ld_problem:
        return locus
    if locus.ld.deficit(_strongest(locus, locus.has_ld)) > _GREATEST_DEFICIT:
        return replace(locus, ld_problem=IMPOSSIBLE)
    open_to_doubt = np.ones(len(locus), bool) if not locus.trusted else ~np.isin(locus.ids, list(locus.trusted))
    share = np.where(open_to_doubt, shares(locus), 1)
    flipped = np.zeros(len(locus), dtype=bool)
    if locus.trait.signed:
        if problem := _sign_problem(locus):
            return replace(locus, ld_problem=problem)
        flipped = _flipped(locus, locus.has_ld & ~_thin(share), open_to_doubt)
    return _evened_out(_set_aside(locus, flipped, _flip_findings(locus, flipped)), share)


def _evened_out(locus: Locus, share: Floats) -> Locus:
    assert locus.ld is not None
    even, findings, changes = evened(locus, share), [], dict[str, Any]()
    if even.z is not locus.z:
        ld = replace(locus.ld, added_error=even.ld_error)
        changes = {"variants": locus.variants.assign(z=even.z), "ld": ld, "is_evened": True}
    if names := locus.names(np.abs(even.z - locus.z) > _NOTABLE_SHIFT):
        message = (
            f"{count(len(names), 'strong variant')} ({some(names)}) had fewer samples than their proxies, or were "
            "imputed worse. The fit takes their z from those proxies as well."
        )
        findings.append(Finding("under_sampled", "note", message, names))
    if names := locus.names(thin := _thin(even.share) & _thin(shares_by_n(locus)) & locus.has_ld):
        message = (
            f"{count(len(names), 'variant')} ({some(names)}) had far fewer samples than the rest, and were set aside."
        )
        findings.append(Finding("too_few_samples", "note", message, names))
    return _set_aside(locus, thin, findings, **changes)


def _flip_findings(locus: Locus, flipped: Mask) -> list[Finding]:
    if not (names := locus.names(flipped)):
        return []
    message = f"The sign of {some(names)} is the opposite of what LD implies, as when alleles are mixed up."
    return [Finding("allele_flip", "warning", message, names, _SET_ASIDE)]


def _set_aside(locus: Locus, doubtful: Mask, findings: list[Finding], **changes: Any) -> Locus:
    if doubtful.any():
        assert locus.ld is not None
        changes["ld"] = changes.get("ld", locus.ld).scaled(1.0 - doubtful)
    if findings:
        changes["findings"] = tuple(dict.fromkeys((*locus.findings, *findings)))
    return replace(locus, **changes) if changes else locus


def _thin(share: Floats) -> Mask:
    thin: Mask = share < _UNDER_SAMPLED * (np.quantile(share, 0.75) if share.min() < _UNDER_SAMPLED else 1)
    return thin


def _sign_problem(locus: Locus) -> str | None:
    """Strong variants in tight LD must point the same way. A few that do not are slips; many are a broken input."""
    assert locus.ld is not None
    rows = _strongest(locus, locus.has_ld & (np.abs(locus.z) > 3))
    r, sign = locus.ld.r(rows, rows), np.sign(locus.z[rows])
    tight = np.triu(np.abs(r) > 0.7, 1)
    against = tight & (r * np.outer(sign, sign) < 0)
    if tight.sum() < 20 or against.sum() < 0.3 * tight.sum():
        return None
    cause = (
        "The LD has no negative values, so it is probably r², not r."
        if r.min() >= 0
        else "The LD may count other alleles than the statistics do, be in another order, or be of another ancestry."
    )
    return f"{against.sum() / tight.sum():.0%} of strong variants in tight LD point against each other. {cause}"


def _without_laggards(locus: Locus) -> Locus:
    """A variant that falls far short of its proxies looks like a cause that cancels theirs, and brings more with it.

    Two true causes could cancel so nearly, but a panel cannot be trusted to show that.
    """
    assert locus.ld is not None
    sound, lagging = locus, np.zeros(len(locus), dtype=bool)
    while not locus.ld.in_sample and lagging.sum() < _MOST_LAGGARDS:
        shortfalls = {variant: _shortfall(sound, variant) for variant in _signal_leads(sound)}
        if max(shortfalls.values(), default=0) < _LAGGING_SDS:
            break
        lagging[max(shortfalls, key=shortfalls.__getitem__)] = True
        sound = replace(locus, ld=locus.ld.scaled(1.0 - lagging))
    if not lagging.any():
        return locus
    against = lagging & (np.abs(locus.z) > 1)
    against[against] = [_by_neighbours(locus, variant)[0] < 0 for variant in np.flatnonzero(against).tolist()]
    findings = _flip_findings(locus, against)
    if names := locus.names(lagging & ~against):
        message = f"The association of {some(names)} is far weaker than LD implies, as when a variant is badly imputed."
        findings.append(Finding("too_weak", "warning", message, names, _SET_ASIDE))
    return replace(sound, findings=(*locus.findings, *findings))


def _allowing_for_guests(locus: Locus) -> Locus:
    """What a variant without LD explains beyond its best tag would be pieced together from further, false signals."""
    assert locus.ld is not None
    error = _ERROR_PER_EXCESS * min(excess(locus), 1)
    if locus.ld.in_sample or error <= locus.ld.added_error:
        return locus
    findings = locus.findings
    if error > _NOTABLE_ERROR:
        message = (
            f"{locus.ids[locus.lead]} has no LD, and is stronger than any variant that has. Other signals could be its "
            "shadows, so the fit is wary of them, and may miss true ones."
        )
        findings += (Finding("lead_without_ld", "warning", message, remedy="Use a panel that has it."),)
    return replace(locus, ld=replace(locus.ld, added_error=error), findings=findings)


def _signal_leads(locus: Locus) -> list[int]:
    """The anchors, and the variant that they explain worst, less any that the user has vouched for."""
    known = evidence_of(locus.with_ld)
    left = known.z - known.anchor_effects @ known.ld.r_or_zero(known.anchors)
    leads = np.flatnonzero(locus.has_ld)[[*known.anchors, np.abs(left).argmax()]].tolist()
    return [lead for lead in leads if not locus.trusted or locus.ids[lead] not in locus.trusted]


def _shortfall(locus: Locus, variant: int) -> float:
    """By how many SDs a variant falls short of its prediction, if by a fifth or more."""
    share, gap = _by_neighbours(locus, variant)
    return gap if share < 0.8 else 0.0


def _by_neighbours(locus: Locus, variant: int) -> tuple[float, float]:
    """Its z as a share of what its neighbours in LD predict, and the gap in SDs. Without a proxy, there is no gap."""
    assert locus.ld is not None
    r2 = locus.ld.r_or_zero(np.array([variant]))[0] ** 2
    r2[variant] = 0
    rows = np.flatnonzero(r2 >= 0.2)
    if r2.max() < 0.6:
        return 1.0, 0.0
    told = _predicted(locus, np.append(variant, rows[largest(r2[rows], _NEIGHBOURS)]))
    observed, expected = told.observed[0], told.expected[0]
    return float(observed / expected) if expected else 1.0, float(abs(expected - observed) / told.sd[0])


def _flipped(locus: Locus, usable: Mask, open_to_doubt: Mask) -> Mask:
    """One at a time, since a flipped variant spoils its neighbours' predictions. A mere outlier may be the cause."""
    flipped = np.zeros(len(locus), dtype=bool)
    for _ in range(_MOST_FLIPS):
        told = predict(locus, usable & ~flipped)
        as_given, negated = (np.abs(told.expected - sign * told.observed) for sign in (1, -1))
        suspect = open_to_doubt[told.variants] & (np.abs(told.observed) > 2) & (as_given > 6 * told.sd)
        suspect &= negated < 0.2 * as_given
        if not suspect.any():
            break
        flipped[told.variants[np.where(suspect, (as_given**2 - negated**2) / told.sd**2, 0).argmax()]] = True
    return flipped
