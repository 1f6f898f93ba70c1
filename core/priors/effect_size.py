"""How large a causal variant's effect is expected to be."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from locuslens.core.data.arrays import Floats, log_sum
from locuslens.core.data.constants import EFFECT_VARIANCE
from locuslens.core.data.findings import Refusal, look_up
from locuslens.core.data.locus import Locus

Shape = Literal["auto", "normal", "laplace", "original"]
SHAPES: dict[Shape, str] = {
    "auto": "Fitted to the data",
    "normal": "Normal, with a set SD",
    "laplace": "Laplace, with a set SD",
    "original": "As the method's own program",
}
_USUAL_SD = {"binary": 0.2, "quantitative": 0.15}


@dataclass(frozen=True)
class Mixture:
    """A prior on the z scale, as a mixture of normals centred on 0."""

    variances: Floats
    """Components × variants, or components × 1 where all variants are alike."""
    log_weights: Floats

    @classmethod
    def of(cls, *variances: float) -> Mixture:
        return cls(np.array(variances, dtype=np.float64)[:, None], np.full(len(variances), -np.log(len(variances))))

    @classmethod
    def reaching(cls, z: Floats) -> Mixture:
        """Wide enough for each variant's own z, since too small a variance splits one strong signal into several."""
        return cls(EFFECT_VARIANCE + z[None] ** 2, np.zeros(1))


@dataclass(frozen=True)
class EffectPrior:
    shape: Shape = "auto"
    sd: float | None = None
    """Per allele: a log odds ratio, or trait SDs. By default 0.2 and 0.15."""

    def __post_init__(self) -> None:
        look_up({str(shape): label for shape, label in SHAPES.items()}, self.shape, "effect prior")
        if self.sd is not None and not 0 < self.sd <= 100:
            raise Refusal(f"The effect-size prior's SD must be above 0 and at most 100; got {self.sd:g}.")

    @property
    def is_fixed(self) -> bool:
        return self.shape in ("normal", "laplace") or (self.shape == "auto" and self.sd is not None)

    def fixed_in_words(self, locus: Locus) -> str:
        unit = "trait SDs" if locus.trait.type == "quantitative" else "log odds"
        shape = "Laplace" if self.shape == "laplace" else "normal"
        return f"{shape}, SD {self.sd or _USUAL_SD[locus.trait.type]:g} ({unit})"

    def fixed(self, locus: Locus) -> Mixture:
        scale = locus.sd if locus.trait.type == "quantitative" else 1.0
        variance = ((self.sd or _USUAL_SD[locus.trait.type]) * scale / locus.se) ** 2
        if self.sd is None and variance.max() < 0.05 and abs(locus.z[locus.lead]) > 5:
            raise Refusal(
                f"The effects of {locus.trait.label} are far too large to be log odds ratios or trait SDs. "
                "Give its type as quantitative, and its SD (--type and --sd; --type2 and --sd2 for a second trait)."
            )
        if self.shape != "laplace":
            return Mixture(variance[None], np.zeros(1))
        # A Laplace distribution is a normal one whose variance is exponentially distributed.
        multiples = 2.0 ** np.arange(-6, 6)
        log_weights = np.log(multiples) - multiples
        log_weights[0] += np.log(2)  # stands in for all the smaller ones too
        return Mixture(multiples[:, None] * variance, log_weights - log_sum(log_weights))
