"""People to study: mosaics of a few founders, who are either invented or real."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.data.ld import LD
from locuslens.core.io.people import People
from locuslens.core.io.plink import read_bed_file, read_bim

SYNTHETIC = {"long": 7, "medium": 16, "short": 60}
"""Kinds of invented LD, and how many founders each has. Fewer founders leave longer blocks."""
REAL = ("SYNGR1", "CSF2RB", "C1QTNF6", "TYMP", "MAPK1")
"""Bundled loci whose genotypes can be the founders."""
_PEOPLE, _ANCESTORS, _REAL_FOUNDERS = 2_000, 128, 24
_HOTSPOT_EVERY, _HOTSPOT_CROSSOVER = 30, 0.1
_REAL_SEGMENT = 400_000


@dataclass(frozen=True, eq=False)
class Population:
    founders: Indices
    """Haplotypes × variants, or for real LD people × variants."""
    crossover: Floats
    """The chance of passing to another founder just before each variant."""
    mutation: Floats
    position: Indices | None
    """On chromosome 22, for real LD."""

    @property
    def size(self) -> int:
        return len(self.crossover)

    def chromosomes(self, count: int, rng: np.random.Generator) -> Indices:
        drawn = _mosaics(self.founders, self.crossover, count, rng)
        return drawn if self.position is not None else drawn ^ (rng.random(drawn.shape, np.float32) < self.mutation)

    def people(self, count: int, rng: np.random.Generator) -> Indices:
        """People × variants."""
        if self.position is not None:
            return self.chromosomes(count, rng)
        both: Indices = self.chromosomes(2 * count, rng).reshape(count, 2, -1).sum(axis=1, dtype=np.int8)
        return both

    @cached_property
    def study(self) -> Indices:
        """Enough people that their LD stands for that of a study of any size."""
        return self.people(_PEOPLE, np.random.default_rng(0))

    @cached_property
    def frequency(self) -> Floats:
        frequency: Floats = self.study.mean(axis=0) / 2
        return frequency

    @cached_property
    def unit(self) -> Floats:
        """Variants × people, with R = unit · unitᵀ."""
        return LD.from_genotypes(self.study).values

    @cached_property
    def ld(self) -> LD:
        return LD.from_matrix(self.unit @ self.unit.T, in_sample=True)

    @cached_property
    def r2(self) -> Floats:
        return self.ld.r_or_zero(slice(None)) ** 2

    def variant_with(self, proxies: int, r2: float) -> int:
        """A common variant near the middle that has about so many others in at least this LD."""
        off_centre = np.abs(np.arange(self.size) / self.size - 0.5)
        misfit = np.abs((self.r2 >= r2).sum(axis=1) - 1 - proxies) + 8 * off_centre
        return int(np.where(np.abs(self.frequency - 0.5) < 0.3, misfit, np.inf).argmin())

    def partner(self, variant: int, r2: float) -> int:
        """The variant whose r² with this one is nearest to that. For 1, it is the variant itself."""
        misfit = np.abs(self.r2[variant] - r2) + 0.02 * np.abs(np.arange(self.size) - variant) / self.size
        return (
            variant
            if r2 >= 1
            else int(
                np.where(
                    np.arange(self.size) == variant, np.inf, misfit + (np.abs(self.frequency - 0.5) > 0.4)
                ).argmin()
            )
        )


@lru_cache(maxsize=16)
def population(ld: str, variants: int, ancestry: int = 0) -> Population:
    """Ancestries have the same variants. Each descends from other founders, and so has LD of its own."""
    rng = np.random.default_rng([ancestry, variants])
    if ld in REAL:
        bed = Path(str(files("locuslens.data_samples") / "loci" / ld / "genotypes.bed"))
        listed = read_bim(bed.with_suffix(".bim"))
        listed = listed.iloc[max((len(listed) - variants) // 2, 0) :][:variants]
        real, position = read_bed_file(bed, listed, People()).counts.T.astype(np.int8), listed["position"].to_numpy(int)
        crossover = np.diff(position, prepend=position[0]) / _REAL_SEGMENT
        founders = _mosaics(real, 8 * crossover, _REAL_FOUNDERS, rng) if ancestry else real
        return Population(founders, crossover, np.zeros(len(position)), position)
    ancestors, hotspots, mutation = _ancestry(ld, variants)
    return Population(
        ancestors[0] if not ancestry else _mosaics(ancestors[1], np.full(variants, 0.15), SYNTHETIC[ld], rng),
        hotspots,
        mutation,
        None,
    )


def _ancestry(ld: str, variants: int) -> tuple[tuple[Indices, Indices], Floats, Floats]:
    """The first ancestry's founders, among whom every variant is common, and the older pool that all come from."""
    rng, candidates = np.random.default_rng([SYNTHETIC[ld], variants]), 10 * variants
    clades, branches = [np.eye(1, _ANCESTORS, at, dtype=np.int8)[0] for at in range(_ANCESTORS)], []
    while len(clades) > 1:  # a coalescent tree: each variant arises on one branch, and all below it carry it
        branches += [(clade, 1 / len(clades) ** 2) for clade in clades]
        first, second = sorted(rng.choice(len(clades), 2, replace=False))
        clades[first] = clades[first] | clades.pop(second)
    lengths = np.array([length for _, length in branches])
    pool = np.array([branches[at][0] for at in rng.choice(len(branches), candidates, p=lengths / lengths.sum())]).T
    founders = _mosaics(pool, np.full(candidates, 0.003), SYNTHETIC[ld], rng)
    common = np.flatnonzero(np.abs(founders.mean(axis=0) - 0.5) < 0.42)[:variants]
    crossover = (rng.random(variants) < 1 / _HOTSPOT_EVERY) * _HOTSPOT_CROSSOVER * SYNTHETIC[ld] ** 0.5 / 2
    mutation = rng.choice([0, 0.004, 0.015, 0.04], variants)
    return (founders[:, common], pool[:, common]), crossover, mutation


def _mosaics(founders: Indices, crossover: Floats, count: int, rng: np.random.Generator) -> Indices:
    stretch = (rng.random((count, len(crossover)), np.float32) < crossover).cumsum(axis=1)
    source = np.take_along_axis(rng.integers(len(founders), size=(count, stretch.max() + 1)), stretch, axis=1)
    return np.take_along_axis(founders, source, axis=0)
