"""Whether two traits share a causal variant: one module a method, and one verdict over them all."""

from locuslens.core.coloc.colocalize import COLOC_METHODS, coloc_records
from locuslens.core.coloc.hypotheses import CONVINCING, SignalPair
from locuslens.core.coloc.jlim import Jlim, false_discovery_rates
from locuslens.core.coloc.pair import MOST_DRAWS, Call, overlap
from locuslens.core.coloc.verdict import P12_RANGE

__all__ = [
    "COLOC_METHODS",
    "CONVINCING",
    "MOST_DRAWS",
    "P12_RANGE",
    "Call",
    "Jlim",
    "SignalPair",
    "coloc_records",
    "false_discovery_rates",
    "overlap",
]
