"""eCAVIAR (Hormozdiari et al. 2016): the probability that a variant is causal for both traits, fine-mapped apart."""

from dataclasses import dataclass

import numpy as np

from locuslens.core.coloc.pair import Call, Pair

THRESHOLD = 0.01


@dataclass(frozen=True)
class Ecaviar:
    variant: str
    clpp: float
    """At that variant, which has the largest."""
    total: float

    @property
    def call(self) -> Call:
        """A small CLPP is no evidence of distinct variants: many proxies give one too."""
        return "shared" if self.clpp >= THRESHOLD else "cannot_tell"

    def record(self) -> dict[str, object]:
        return {"lead_1": self.variant, "clpp": self.clpp, "clpp_sum": self.total}


def ecaviar(pair: Pair) -> list[Ecaviar]:
    rows = pair.overlap.rows
    first, second = (np.nan_to_num(pair.best_fit(side).pip[rows[side]]) for side in (0, 1))
    clpp = first * second
    return [Ecaviar(pair.loci[0].ids[rows[0][clpp.argmax()]], float(clpp.max()), float(clpp.sum()))]
