"""What follows from a signal: its effect, its likeliest genes, a shortlist to test, and what more data would do."""

from locuslens.core.followup.effects import Estimate, SignalEffect, effect_of, signal_effects, signal_table
from locuslens.core.followup.forecast import Forecast, forecast
from locuslens.core.followup.genes import RULE, GeneEvidence, Qtl, rank_genes
from locuslens.core.followup.shortlist import Shortlist, shortlist

__all__ = [
    "RULE",
    "Estimate",
    "Forecast",
    "GeneEvidence",
    "Qtl",
    "Shortlist",
    "SignalEffect",
    "effect_of",
    "forecast",
    "rank_genes",
    "shortlist",
    "signal_effects",
    "signal_table",
]
