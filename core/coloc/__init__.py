"""Whether two traits share a causal variant: one module a method, a verdict for each pair, and clusters."""

from locuslens.core.coloc.clusters import Cluster
from locuslens.core.coloc.colocalize import COLOC_METHODS, clustered, coloc_records
from locuslens.core.coloc.effects import effects_at
from locuslens.core.coloc.hypotheses import Hypotheses
from locuslens.core.coloc.jlim import Jlim, false_discovery_rates
from locuslens.core.coloc.pair import MOST_DRAWS, Call, overlap
from locuslens.core.coloc.signals import Signal
from locuslens.core.coloc.verdict import P12_RANGE, Judge, Kind, Verdict

__all__ = [
    "COLOC_METHODS",
    "MOST_DRAWS",
    "P12_RANGE",
    "Call",
    "Cluster",
    "Hypotheses",
    "Jlim",
    "Judge",
    "Kind",
    "Signal",
    "Verdict",
    "clustered",
    "coloc_records",
    "effects_at",
    "false_discovery_rates",
    "overlap",
]
