"""The science of LocusLens: files → `Locus` → (prior, method) → result."""

from locuslens.core.cache import Cache
from locuslens.core.checks import decide
from locuslens.core.cohorts import combine, heterogeneity
from locuslens.core.coloc.colocalize import Colocalization, colocalize
from locuslens.core.coloc.pair import ColocPriors, JlimOptions
from locuslens.core.findings import Finding, Refusal
from locuslens.core.finemap.conditioning import condition, narrowed
from locuslens.core.finemap.fit import Fit, finemap
from locuslens.core.finemap.trust import assess
from locuslens.core.io.load import load_locus
from locuslens.core.io.tracks import read_bed, read_weights
from locuslens.core.ld import LD
from locuslens.core.library import open_dataset
from locuslens.core.locus import Locus
from locuslens.core.priors.annotations import GENE_ANNOTATIONS, prior_weights
from locuslens.core.priors.effect_size import EffectPrior
from locuslens.core.region import Region

__all__ = [
    "GENE_ANNOTATIONS",
    "LD",
    "Cache",
    "ColocPriors",
    "Colocalization",
    "EffectPrior",
    "Finding",
    "Fit",
    "JlimOptions",
    "Locus",
    "Refusal",
    "Region",
    "assess",
    "colocalize",
    "combine",
    "condition",
    "decide",
    "finemap",
    "heterogeneity",
    "load_locus",
    "narrowed",
    "open_dataset",
    "prior_weights",
    "read_bed",
    "read_weights",
]
