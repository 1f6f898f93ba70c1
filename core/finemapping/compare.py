"""Several fits of one locus, side by side."""

from collections.abc import Mapping

import numpy as np

from locuslens.core.data.arrays import largest
from locuslens.core.data.constants import SIGNAL_R2
from locuslens.core.data.findings import count, some
from locuslens.core.finemapping.fit import Fit
from locuslens.core.finemapping.sets import CredibleSet, closeness


def leading_variants(fits: list[Fit], most: int) -> list[int]:
    """Every set's lead, then the highest PIPs in any fit, in genomic order."""
    pip = np.nan_to_num([fit.pip for fit in fits]).max(axis=0)
    leads = sorted({found.lead for fit in fits for found in fit.credible_sets}, key=lambda variant: -pip[variant])
    likely = [variant for variant in largest(pip, most).tolist() if pip[variant] >= 0.01]
    chosen = list(dict.fromkeys([*leads, *likely, int(pip.argmax())]))[:most]
    return sorted(chosen, key=lambda variant: fits[0].locus.position[variant])


def agreement(fits: Mapping[str, Fit]) -> list[str]:
    """A sentence for each signal that any fit reports: who finds it, and whether they rank one variant first."""
    locus = next(iter(fits.values())).locus
    signals: list[dict[str, CredibleSet]] = []
    for name, fit in fits.items():
        for found in fit.credible_sets:
            open_signals = (signal for signal in signals if name not in signal)
            same = (
                s
                for s in open_signals
                if closeness(locus, found.variants, next(iter(s.values())).variants) >= SIGNAL_R2
            )
            if (signal := next(same, None)) is None:
                signals.append(signal := {})
            signal[name] = found
    if not signals:
        return ["No method finds a credible set."]
    return [_sentence(signal, list(fits), locus.ids) for signal in signals]


def _sentence(signal: dict[str, CredibleSet], names: list[str], ids: list[str]) -> str:
    def is_first(variant: int, found: CredibleSet) -> bool:  # exact proxies tie
        return (
            variant in found.variants and found.probability[found.variants.index(variant)] > 0.99 * found.probability[0]
        )

    lead = max((found.lead for found in signal.values()), key=lambda v: sum(is_first(v, s) for s in signal.values()))
    missing = [name for name in names if name not in signal]
    if not missing:
        who = f"All {count(len(names), 'method')} have"
    elif len(missing) < len(signal):
        who = f"All but {some(missing, 4)} have"
    else:
        who = f"Only {some(list(signal), 4)} {'has' if len(signal) == 1 else 'have'}"
    dissent = [name for name, found in signal.items() if not is_first(lead, found)]
    ranking = f"but another variant comes first in {some(dissent, 4)}" if dissent else "and rank that variant first"
    return f"{who} a set at {ids[lead]}" + (f", {ranking}." if len(signal) > 1 else ".")
