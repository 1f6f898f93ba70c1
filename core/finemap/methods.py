"""The fine-mapping methods. Menus and `--help` follow from this table."""

from collections.abc import Callable
from dataclasses import dataclass

from locuslens.core.finemap.abf import abf
from locuslens.core.finemap.caviar import caviar
from locuslens.core.finemap.model import Posterior, Problem
from locuslens.core.finemap.susie import susie
from locuslens.core.locus import Locus


@dataclass(frozen=True)
class Method:
    label: str
    about: str
    fit: Callable[[Problem], Posterior]
    max_causal: int = 10
    """The limit when none is given."""
    single_signal: bool = False
    """Assumes one causal variant, and so needs neither LD nor signs."""

    def lacks(self, locus: Locus) -> str | None:
        """What this locus would need for the method to run."""
        if self.single_signal:
            return None
        if not locus.has_ld.any():
            return "LD"
        return None if locus.trait.signed else "the direction and allele of each effect"


METHODS = {
    "susie": Method("SuSiE", "Fits several signals, each allowing for the others.", susie),
    "abf": Method("ABF", "Assumes exactly one causal variant. Needs no LD.", abf, max_causal=1, single_signal=True),
    "caviar": Method("Exact (CAVIAR)", "Scores every set of causal variants up to the limit.", caviar, max_causal=2),
}


def usual_method(locus: Locus) -> str:
    return "abf" if METHODS["susie"].lacks(locus) else "susie"
