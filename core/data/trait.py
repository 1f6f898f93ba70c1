"""What was measured: a disease or a molecular trait, and how its file names the effect allele."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from locuslens.core.data.findings import Finding, Refusal

TraitType = Literal["binary", "quantitative"]


@dataclass(frozen=True)
class EffectAllele:
    """How a file says which allele its effects count. The first three are the titles of its columns."""

    column: str = ""
    other: str = ""
    frequency: str = ""
    basis: Literal["user", "header", "custom", "frequency", "disputed"] = "user"
    """The user said so; the header does; it is only the custom; it is whichever allele the frequencies are of, and
    by custom until that is known; or the frequencies say otherwise."""

    @property
    def is_assumed(self) -> bool:
        return self.basis not in ("user", "header")


@dataclass(frozen=True)
class Trait:
    name: str = "trait"
    type: TraitType = "quantitative"
    sd: float | None = None
    case_fraction: float | None = None
    gene: str | None = None
    """The gene whose expression this is, for a QTL."""
    cells: str | None = None
    """The cell type or tissue that it was measured in."""
    signed: bool = True
    """False when only the size of each z is known, or its sign cannot be tied to the LD's alleles."""
    simulated: bool = False
    causal: tuple[str, ...] = ()
    """The ids of the true causal variants, where the trait was simulated."""
    effect_allele: EffectAllele = EffectAllele()

    def __post_init__(self) -> None:
        if self.type not in ("binary", "quantitative"):
            raise Refusal(f"A trait is 'binary' or 'quantitative', not {self.type!r}.")
        if self.sd is not None and not 0 < self.sd < np.inf:
            raise Refusal(f"A trait's SD must be above 0; got {self.sd}.")

    @property
    def label(self) -> str:
        return f"{self.name} (simulated)" if self.simulated else self.name

    @property
    def is_of_a_gene(self) -> bool:
        """A peak or a junction, such as chr2_100_200, stands in a QTL file's gene column too."""
        return self.gene is not None and re.fullmatch("[^_:]+", self.gene) is not None

    @property
    def assumptions(self) -> tuple[Finding, ...]:
        """What the direction of its effects rests on, where nothing confirms it."""
        allele = self.effect_allele
        if not self.signed or not allele.is_assumed or allele.basis == "disputed":
            return ()
        message = (
            f"{allele.column} is assumed to be the effect allele of {self.label}. If not, directions are reversed."
        )
        return (Finding("effect_allele_assumed", "note", message[0].upper() + message[1:]),)
