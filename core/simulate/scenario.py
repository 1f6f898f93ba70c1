"""A simulated study, described fully by a few numbers that fit in a link."""

from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from locuslens.core.data.arrays import Floats
from locuslens.core.data.cohorts import combine
from locuslens.core.data.findings import Refusal, look_up
from locuslens.core.data.ld import LD
from locuslens.core.data.locus import Locus
from locuslens.core.data.trait import Trait
from locuslens.core.io.dataset import Dataset, TraitEntry
from locuslens.core.priors.annotations import Track
from locuslens.core.simulate import figure2
from locuslens.core.simulate.genomes import REAL, SYNTHETIC, Population, population

PREFIX = "simulated:"
MOST_CAUSAL = 5
Listed = BeforeValidator(lambda text: [part for part in text.split("_") if part] if isinstance(text, str) else text)
Variants = Annotated[tuple[Annotated[int, Field(ge=0)], ...], Listed, Field(max_length=MOST_CAUSAL)]


class Scenario(BaseModel):
    """Variants are numbered from 0 here, and called v1, v2 … in the data."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    ld: str = "medium"
    variants: int = Field(default=200, ge=50, le=1000)
    causal: Variants = ()
    odds: Annotated[tuple[Annotated[float, Field(ge=0.2, le=5)], ...], Listed] = ()
    """The odds ratio of each causal variant."""
    n: int = Field(default=20_000, ge=100, le=5_000_000)
    """Half are cases."""
    ancestries: int = Field(default=1, ge=1, le=3)
    """They share the sample equally."""
    eqtl: Variants = ()
    heritability: float = Field(default=0.1, ge=0, le=0.8)
    """The share of expression that each of its variants explains."""
    eqtl_n: int = Field(default=300, ge=50, le=100_000)
    panel: int = Field(default=0, ge=0, le=5_000)
    """How many people the LD is from, or 0 for the study's own."""
    foreign: bool = False
    """Whether the panel is of another ancestry."""
    flipped: Variants = ()
    credulous: bool = False
    """Whether the LD and the alleles are taken at their word."""
    enhancer: Variants = ()
    toy: Literal["", "2a", "2b"] = ""
    """One of the review's Figure 2, which uses only the three settings below."""
    paired: int = Field(default=80, ge=0, le=90)
    noise: float = Field(default=5, ge=1, le=50)
    seed: int = Field(default=1, ge=0, le=2**31)

    @field_validator("ld")
    @classmethod
    def _is_a_kind_of_ld(cls, name: str) -> str:
        look_up(dict.fromkeys([*SYNTHETIC, *REAL]), name, "kind of LD")
        return name

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        beyond = max([-1, *self.causal, *self.eqtl, *self.flipped, *self.enhancer]) >= self.population.size
        if (
            beyond
            or len(self.odds) != len(self.causal)
            or 0 < self.panel < 10
            or (self.toy == "2b" and self.paired > 89)
        ):
            raise ValueError("its parts do not fit together")
        return self

    @classmethod
    def parse(cls, key: str) -> Self:
        try:
            return cls.model_validate(
                dict(part.partition("~")[::2] for part in key.removeprefix(PREFIX).split("!") if part)
            )
        except ValidationError:
            raise Refusal("This link does not describe a simulation.") from None

    @property
    def key(self) -> str:
        """Names it as a locus of the explorer."""
        parts = self.model_dump(exclude_defaults=True).items()
        return PREFIX + "!".join(
            f"{name}~{'_'.join(map(str, value)) if isinstance(value, tuple) else value}" for name, value in parts
        )

    def but(self, **changes: Any) -> Self:
        return self.model_validate(self.model_dump() | changes)

    @property
    def population(self) -> Population:
        return population(self.ld, self.variants)

    @property
    def people(self) -> figure2.Toy:
        return (figure2.tag_between if self.toy == "2a" else figure2.masking)(self.paired, self.noise, self.seed)

    @property
    def dataset(self) -> Dataset:
        return _dataset(self)

    @property
    def disease(self) -> Locus:
        return self.dataset.first.load()

    def draw_disease(self) -> Locus:
        """As `disease`, but not remembered."""
        if self.toy:
            toy = self.people
            causal = tuple(f"v{at + 1}" for at in np.flatnonzero(toy.effects))
            locus = toy.locus  # from the people themselves, so no allele can have been mixed up
            return replace(
                locus,
                trait=replace(locus.trait, name="Trait", simulated=True, causal=causal),
                trusted=frozenset(locus.ids),
            )
        cohorts = [self._cohort(ancestry) for ancestry in range(self.ancestries)]
        return combine(cohorts, "Disease", complete=True) if len(cohorts) > 1 else cohorts[0]

    def draw_expression(self) -> Locus:
        source, n = self.population, self.eqtl_n
        shares = np.full(len(self.eqtl), min(self.heritability, 0.8 / max(len(self.eqtl), 1)))
        signal, rng = np.sqrt(n * shares) @ source.unit[list(self.eqtl)], np.random.default_rng([self.seed, 99])
        score = source.unit @ (signal + np.sqrt(1 - min(signal @ signal / n, 0.95)) * rng.standard_normal(len(signal)))
        r = (score / np.sqrt(n)).clip(-0.98, 0.98)
        se = np.sqrt((1 - r**2) / ((n - 2) * _variance(source)))
        trait = Trait("Expression", sd=1, simulated=True, causal=tuple(f"v{at + 1}" for at in self.eqtl))
        return self._locus(source, r * np.sqrt((n - 2) / (1 - r**2)), se, n, trait, self._ld(0))

    def draw_scores(self, ancestry: int, rng: np.random.Generator, times: int = 1) -> Floats:
        """Variants × studies of z ~ N(R b, R), which is what a GWAS of so many people gives."""
        source, causal = population(self.ld, self.variants, ancestry), list(self.causal)
        signal = (np.log(self.odds) / self._se(source)[causal]).astype(np.float32) @ source.unit[causal]
        drawn: Floats = source.unit @ (signal[:, None] + rng.standard_normal((len(signal), times), dtype=np.float32))
        return drawn

    def _se(self, source: Population) -> Floats:
        return (_variance(source) * (self.n // self.ancestries) / 4) ** -0.5

    def _cohort(self, ancestry: int) -> Locus:
        source, n = population(self.ld, self.variants, ancestry), self.n // self.ancestries
        se, score = self._se(source), self.draw_scores(ancestry, np.random.default_rng([self.seed, ancestry]))[:, 0]
        z = score * np.sqrt((n - 2) / np.maximum(n - 1 - score.astype(np.float64) ** 2, 0.05 * n))
        z[list(self.flipped)] *= -1
        name = "Disease" if self.ancestries == 1 else f"Ancestry {'ABC'[ancestry]}"
        trait = Trait(
            name, "binary", case_fraction=0.5, simulated=True, causal=tuple(f"v{at + 1}" for at in self.causal)
        )
        return self._locus(source, z, se, n, trait, self._ld(ancestry))

    def _ld(self, ancestry: int) -> LD:
        if not self.panel:
            return population(self.ld, self.variants, ancestry).ld
        source = population(self.ld, self.variants, ancestry + 3 * self.foreign)
        return LD.from_genotypes(
            source.people(self.panel, np.random.default_rng([self.seed, 50 + ancestry])), in_sample=self.credulous
        )

    def _locus(self, source: Population, z: Floats, se: Floats, n: int, trait: Trait, ld: LD) -> Locus:
        placed: dict[str, Any] = {} if source.position is None else {"chromosome": "22", "position": source.position}
        locus = Locus.from_arrays(z=z, se=se, n=n, ld=ld, frequency=source.frequency, **placed)
        trusted = frozenset(locus.ids if self.credulous else ())
        return replace(locus, trait=trait, build="GRCh37" if placed else None, trusted=trusted).take(source.ld.known)


def _variance(source: Population) -> Floats:
    return np.maximum(2 * source.frequency * (1 - source.frequency), 1e-4)


@lru_cache(maxsize=64)
def _dataset(scenario: Scenario) -> Dataset:
    disease = scenario.draw_disease()
    traits = {"disease": TraitEntry.of(disease)}
    if scenario.eqtl and not scenario.toy:
        traits["eqtl"] = TraitEntry.of(scenario.draw_expression())
    position = (
        np.arange(1, scenario.variants + 1) if scenario.population.position is None else scenario.population.position
    )
    at = position[list(scenario.enhancer)]
    track = Track(
        "Enhancers (simulated)", pd.DataFrame({"chromosome": disease.region.chromosome, "start": at, "end": at})
    )
    ld = "The LD is that of 358 Europeans of the 1000 Genomes Project." if scenario.ld in REAL else "So is the LD."
    story = "A simulation from a lesson or the sandbox, so the true causal variants are known."
    return Dataset(
        "Simulation", traits, {"enhancers": track} if len(at) else {}, story, f"The traits are simulated. {ld}"
    )
