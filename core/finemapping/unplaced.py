"""Signals that have no credible set. A reader must still hear of them."""

from dataclasses import dataclass

import numpy as np

from locuslens.core.data.constants import NEGLIGIBLE
from locuslens.core.data.findings import Finding, count
from locuslens.core.data.statistics import GENOME_WIDE_Z, log10p_from_z, p_text
from locuslens.core.finemapping.infer import Model
from locuslens.core.finemapping.methods import DEFAULT_METHOD, METHODS
from locuslens.core.finemapping.problem import Posterior
from locuslens.core.finemapping.sets import CredibleSet
from locuslens.core.model.conditioning import left_over
from locuslens.core.model.prepared import Prepared


@dataclass(frozen=True)
class Unplaced:
    variant: int
    """The one that shows it best."""
    is_certain: bool
    finding: Finding


def unplaced(prepared: Prepared, model: Model, posterior: Posterior, sets: list[CredibleSet]) -> list[Unplaced]:
    """The fit's own signals whose sets were rejected, and the strongest association that no signal explains."""
    if prepared.likelihood is None:
        return []
    fitted = [one.lead for one in sets]
    if len(posterior.configurations):
        fitted = [variant for variant in posterior.configurations[0].tolist() if variant >= 0]
    if len(fitted) >= model.max_causal:
        beyond = np.abs(prepared.whole.conditional(_with_ld(prepared, fitted))[0])
        if beyond.max() > GENOME_WIDE_Z:
            return [_beyond_the_limit(prepared, model, int(beyond.argmax()))]

    placed, found = [one.lead for one in sets if not one.rejection], []
    remaining = np.abs(left_over(prepared, _with_ld(prepared, placed)))
    for one in sets:
        # SuSiE's near-empty effects have rejected sets too, and are no signals.
        is_likely = model.entry.purity_rule == "median" and one.exists > 0.9
        if one.rejection and (is_likely or remaining[one.lead] > GENOME_WIDE_Z):
            found.append(_rejected(prepared, one))
    return found + _unexplained(prepared, [*placed, *(signal.variant for signal in found)])


def _with_ld(prepared: Prepared, leads: list[int]) -> list[int]:
    """A variant without LD cannot be subtracted, so its best tag stands in for it."""
    held = (lead if prepared.locus.has_ld[lead] else prepared.links.best_tag(lead) for lead in leads)
    return [variant for variant in dict.fromkeys(held) if variant >= 0]


def _rejected(prepared: Prepared, one: CredibleSet) -> Unplaced:
    name, is_certain = prepared.locus.ids[one.lead], one.exists > 0.95
    message = (
        f"There {'is' if is_certain else 'may be'} a signal that cannot be placed. Its likeliest variant is {name} "
        f"(probability {one.probability[0]:.2f}), but it has no credible set: {one.rejection}."
    )
    return Unplaced(one.lead, is_certain, Finding("unplaced_signal", "warning", message, (name,)))


def _unexplained(prepared: Prepared, leads: list[int]) -> list[Unplaced]:
    """With the LD in doubt, only an association that is significant alone, and mostly left standing, is named."""
    locus, size = prepared.locus, np.abs(prepared.z)
    remaining = np.abs(left_over(prepared, _with_ld(prepared, leads))) * locus.has_ld
    stands_alone = (size > GENOME_WIDE_Z) & (remaining > np.maximum(size * 2 / 3, np.sqrt(NEGLIGIBLE)))
    stands_alone[prepared.outliers] = False
    if not stands_alone.any():
        return []
    variant = int((remaining * stands_alone).argmax())
    name, p = locus.ids[variant], p_text(log10p_from_z(remaining[[variant]])[0])
    own_p = p_text(locus.column("log10p")[variant])
    said = f"{name} (p = {own_p}) is not explained by the signals found: given them, its p is {p}."
    if not leads:
        said = f"{name} is associated (p = {own_p}), but no signal was found."
    message = f"{said} It may be a signal that cannot be placed, or an error of the LD or of the statistics."
    remedy = "" if prepared.whole.ld.in_sample else "The study's own LD would tell."
    return [Unplaced(variant, False, Finding("unplaced_signal", "warning", message, (name,), remedy))]


def _beyond_the_limit(prepared: Prepared, model: Model, variant: int) -> Unplaced:
    name, allowed = prepared.locus.ids[variant], count(model.max_causal, "causal variant")
    message = f"The data hold more than the {allowed} that {model.entry.label} was allowed: see {name}."
    if model.entry.single_signal:
        remedy = "Choose a method that allows several."
    elif model.max_causal < METHODS[DEFAULT_METHOD].max_causal:
        remedy = "Raise the maximum number of causal variants."
    else:
        remedy = "Condition on the strongest signals to see the rest."
    return Unplaced(variant, True, Finding("limit_too_low", "warning", message, (name,), remedy, trust="shaky"))
