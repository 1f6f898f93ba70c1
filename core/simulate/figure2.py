"""The two toy studies of the review's Figure 2, person by person."""

from dataclasses import dataclass

import numpy as np

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.data.ld import LD
from locuslens.core.data.locus import Locus

EFFECT = 10


@dataclass(frozen=True, eq=False)
class Toy:
    carriers: Indices
    """People × variants: 1 where the person has the variant."""
    effects: Floats
    trait: Floats

    @classmethod
    def drawn(cls, groups: dict[tuple[int, ...], int], effects: list[int], noise: float, seed: int) -> Toy:
        carriers = np.repeat(list(groups), list(groups.values()), axis=0)
        return cls(
            carriers,
            np.array(effects, float),
            carriers @ effects + np.random.default_rng(seed).normal(0, noise, len(carriers)),
        )

    @property
    def locus(self) -> Locus:
        """Each variant tested alone, as a GWAS does."""
        tests = np.array([self.regression([at]) for at in range(len(self.effects))])[..., 0]
        return Locus.from_arrays(
            beta=tests[:, 0],
            se=tests[:, 1],
            ld=LD.from_genotypes(self.carriers, in_sample=True),
            n=len(self.trait),
            frequency=self.carriers.mean(axis=0) / 2,
            sd=float(self.trait.std(ddof=1)),
        )

    def regression(self, variants: list[int]) -> tuple[Floats, Floats]:
        """The effects of these variants fitted together, and their standard errors."""
        design = np.column_stack([np.ones(len(self.trait)), self.carriers[:, variants]])
        inverse = np.linalg.inv(design.T @ design)
        beta = inverse @ design.T @ self.trait
        variance = ((self.trait - design @ beta) ** 2).sum() / (len(design) - len(beta))
        return beta[1:], np.sqrt(variance * inverse.diagonal()[1:])


def tag_between(paired: int = 85, noise: float = 5, seed: int = 1) -> Toy:
    """Figure 2a: variants 1 and 3 act, and variant 2 travels with each of them."""
    groups: dict[tuple[int, ...], int] = {(0, 0, 0): 100, (1, 0, 0): 95 - paired, (0, 1, 0): 10, (0, 0, 1): 95 - paired}
    return Toy.drawn(groups | {(1, 1, 0): paired, (0, 1, 1): paired}, [EFFECT, 0, EFFECT], noise, seed)


def masking(paired: int = 80, noise: float = 5, seed: int = 1) -> Toy:
    """Figure 2b: two variants of opposite effect that mostly travel together."""
    groups: dict[tuple[int, ...], int] = {(0, 0): 100, (1, 0): 90 - paired, (0, 1): 90 - paired, (1, 1): paired}
    return Toy.drawn(groups, [EFFECT, -EFFECT], noise, seed)
