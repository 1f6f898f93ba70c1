"""Many loci at once."""

from locuslens.core.study import summary
from locuslens.core.study.cautions import cautions_of
from locuslens.core.study.folder import Study, trait_key
from locuslens.core.study.loading import pair_name
from locuslens.core.study.outline import in_order
from locuslens.core.study.priors.learn import PRIOR_LABELS, rank_cell_types
from locuslens.core.study.records import Effect, LocusResult, Outline, ScanPlan
from locuslens.core.study.scan import run
from locuslens.core.study.setting_up import set_up, study_of
from locuslens.core.study.summary import locus_table, pair_table

__all__ = [
    "PRIOR_LABELS",
    "Effect",
    "LocusResult",
    "Outline",
    "ScanPlan",
    "Study",
    "cautions_of",
    "in_order",
    "locus_table",
    "pair_name",
    "pair_table",
    "rank_cell_types",
    "run",
    "set_up",
    "study_of",
    "summary",
    "trait_key",
]
