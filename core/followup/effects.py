"""How large each signal's effect is: alone, and with the trait's other signals held fixed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import Locus
from locuslens.core.data.statistics import log10p_from_z
from locuslens.core.finemapping.fit import Fit
from locuslens.core.finemapping.sets import CredibleSet

_SMALLEST_EIGENVALUE = 0.01


@dataclass(frozen=True)
class Estimate:
    """An odds ratio for a disease, and otherwise in the file's own units. The interval is of 95%."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, beta: float, se: float, *, is_binary: bool) -> Estimate:
        ends = beta + np.array([0, -1.96, 1.96]) * se
        return cls(*(np.exp(ends.clip(max=700)) if is_binary else ends).tolist())


@dataclass(frozen=True)
class SignalEffect:
    row: int
    log10p: float
    raising: str = ""
    """The allele that raises the trait, or the risk of it. Empty if the file does not tell."""
    other: str = ""
    frequency: float | None = None
    """Of that allele."""
    marginal: Estimate | None = None
    joint: Estimate | None = None
    conditional_z: float | None = None

    @property
    def conditional_log10p(self) -> float | None:
        return None if self.conditional_z is None else float(log10p_from_z(np.array([self.conditional_z]))[0])


def effect_of(locus: Locus, row: int, joint_z: float | None = None, inflation: float = 1.0) -> SignalEffect:
    """`joint_z` is its z beside other variants, and `inflation` how much those widen its standard error."""
    trait, z = locus.trait, float(locus.z[row])
    effect = SignalEffect(row, float(locus.column("log10p")[row]), conditional_z=joint_z)
    if not trait.signed or trait.effect_allele.basis == "disputed":
        return effect
    turn = 1 if (z if joint_z is None else joint_z) >= 0 else -1
    raising, other = (locus.variants[name].iloc[row] for name in ("effect_allele", "other_allele")[::turn])
    frequencies = [locus.column(name)[row] for name in ("frequency", "panel_frequency")]
    frequencies = [value for value in frequencies if not np.isnan(value)]
    frequency = None if not frequencies else float(frequencies[0] if turn > 0 else 1 - frequencies[0])
    effect = replace(effect, raising=raising, other=other, frequency=frequency)
    with suppress(Refusal):  # it has no standard errors
        se, is_binary = float(locus.se[row]), trait.type == "binary"
        effect = replace(effect, marginal=Estimate.of(turn * z * se, se, is_binary=is_binary))
        if joint_z is not None:
            joint = Estimate.of(turn * joint_z * se * inflation, se * inflation, is_binary=is_binary)
            effect = replace(effect, joint=joint)
    return effect


def signal_effects(fit: Fit) -> dict[CredibleSet, SignalEffect]:
    """At each set's lead. The joint effects are those of one regression on all the leads, from their z and LD."""
    locus, sets = fit.locus, fit.credible_sets
    if len(sets) == 1:
        return {sets[0]: effect_of(locus, sets[0].lead, float(locus.z[sets[0].lead]))}
    effects = {found: effect_of(locus, found.lead) for found in sets}
    # A lead without LD is taken for a perfect proxy of its set's likeliest member that has some.
    stand_ins = {found: rows[0] for found in sets if (rows := [v for v in found.variants if locus.has_ld[v]])}
    if locus.ld is None or not stand_ins or len(stand_ins) < len(sets):
        return effects
    leads, rows = np.array([found.lead for found in sets]), np.array([*stand_ins.values()])
    signs = np.where(locus.z[leads] * locus.z[rows] < 0, -1, 1)
    r = locus.ld.r(rows, rows) * np.outer(signs, signs)
    if not np.linalg.eigvalsh(r)[0] > _SMALLEST_EIGENVALUE:
        return effects
    inverse = np.linalg.inv(r)
    inflation = np.sqrt(inverse.diagonal())
    joint_z = inverse @ locus.z[leads] / inflation
    return {found: effect_of(locus, found.lead, joint_z[at], inflation[at]) for at, found in enumerate(sets)}


def signal_table(fit: Fit, signals: Mapping[int, CredibleSet], genes: Mapping[int, Sequence[str]]) -> pd.DataFrame:
    """One row for each of these signals, under its number."""
    locus, effects, rows = fit.locus, signal_effects(fit), []
    unit = "odds_ratio" if locus.trait.type == "binary" else "beta"
    for number, found in signals.items():
        effect, row = effects[found], dict[str, object](signal=number, lead=locus.labels[found.lead])
        if locus.region.chromosome:
            row |= {"chromosome": locus.region.chromosome, "position": int(locus.position[found.lead])}
        row |= {
            "risk_allele" if locus.trait.type == "binary" else "raising_allele": effect.raising or None,
            "other_allele": effect.other or None,
            "frequency": effect.frequency,
        }
        for name, estimate in ((unit, effect.marginal), (f"joint_{unit}", effect.joint)):
            for suffix, part in (("", "value"), ("_low", "low"), ("_high", "high")):
                row[name + suffix] = getattr(estimate, part, None)
        row |= {"neg_log_10_p_value": effect.log10p, "conditional_neg_log_10_p_value": effect.conditional_log10p}
        row |= {"lead_pip": fit.pip[found.lead], "set_size": len(found), "genes": ", ".join(genes[number]) or None}
        rows.append(row)
    return pd.DataFrame(rows)
