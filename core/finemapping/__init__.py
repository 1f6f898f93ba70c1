"""One module a method, and what is made of their posteriors: signals, credible sets and trust."""

from locuslens.core.finemapping.changes import SetChange, pip_changes, set_changes
from locuslens.core.finemapping.compare import agreement, leading_variants
from locuslens.core.finemapping.fit import Infer
from locuslens.core.finemapping.infer import Model
from locuslens.core.finemapping.methods import DEFAULT_METHOD, METHODS, usual_method
from locuslens.core.finemapping.problem import Posterior
from locuslens.core.finemapping.sets import CredibleSet, closeness
from locuslens.core.finemapping.table import fit_table
from locuslens.core.finemapping.trust import Trust

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "CredibleSet",
    "Infer",
    "Model",
    "Posterior",
    "SetChange",
    "Trust",
    "agreement",
    "closeness",
    "fit_table",
    "leading_variants",
    "pip_changes",
    "set_changes",
    "usual_method",
]
