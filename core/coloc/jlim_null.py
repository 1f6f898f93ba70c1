"""JLIM's statistic, and its distribution where the second trait has no causal variant."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import scipy
from scipy import special

from locuslens.core.data.arrays import Floats, Indices, Mask
from locuslens.core.runtime.jobs import progress

KEPT_P = 0.1
_BLOCK = 2_500


@dataclass(frozen=True)
class NullDesign:
    """All that the null depends on. Genes tested on the same variants have equal designs, and so share their draws."""

    key: str
    z: Floats = field(compare=False)
    strong: Mask = field(compare=False)
    """The variants that the first trait's p keeps in every draw."""
    near: Indices = field(compare=False)
    """The lead's neighbourhood, in the first trait's LD."""
    r: Floats = field(compare=False)
    """Of the second trait."""
    resolution: float
    freedom: float
    genotypes: Floats | None = field(compare=False)
    phenotype: Floats | None = field(compare=False)

    @cached_property
    def blocks(self) -> Mask:
        """For each of the lead's neighbours, its own neighbourhood in the second trait's LD."""
        blocks: Mask = self.r[self.near] ** 2 >= self.resolution - 1e-6
        return blocks

    @cached_property
    def factor(self) -> Floats:
        """F with F Fᵀ = R, turned so that the lead's neighbours depend on its first few columns alone."""
        upper, order, rank, _ = scipy.linalg.lapack.dpstrf(self.r, tol=1e-5)  # quick, as a panel's R has a low rank
        root = np.triu(upper[:rank]).T[np.argsort(order)]
        if np.abs((root**2).sum(axis=1) - self.r.diagonal()).max() > 1e-3:  # a matrix that is not quite definite
            values, vectors = np.linalg.eigh(self.r)
            root = (vectors * np.sqrt(values.clip(0)))[:, values > 1e-5]
        factor: Floats = (root @ np.linalg.qr(root[self.near].T, mode="complete")[0]).astype(np.float32)
        return factor

    def tail_bound(self, statistic: float) -> float:
        """Λ is at most half the largest t² among the lead's neighbours, which bounds its p without any draws."""
        return len(self.near) * 2 * float(special.stdtr(self.freedom, -float(np.sqrt(2 * max(statistic, 0)))))

    def statistic(self, squares: Floats, threshold: float, *, drawn: bool) -> Floats:
        """Λ for each column of variants × draws. A weak variant counts only where its square passes the threshold."""
        kept = np.where(squares >= np.where(self.strong, -np.inf, threshold).astype(squares.dtype)[:, None], squares, 0)
        inside = self.blocks.any(axis=0)
        far, close = kept[~inside].max(axis=0, initial=0), kept[inside]
        rivals = np.array([np.maximum(far, close[~block[inside]].max(axis=0, initial=0)) for block in self.blocks])
        own = squares[self.near]
        gaps = self._as_t(own) - self._as_t(rivals) if drawn else own - rivals
        weights = np.exp((self.z[self.near] ** 2 - (self.z[self.near] ** 2).max()) / 2)[:, None]
        weights = weights * (self.strong[self.near, None] | (own >= threshold))
        statistic: Floats = (weights * gaps).sum(axis=0) / (2 * weights.sum(axis=0).clip(1e-300))
        return statistic

    def draw(self, count: int, rng: np.random.Generator, floor: float) -> Floats:
        """The lead's neighbours are drawn first, and the rest only where those are high enough to reach the floor."""
        noise: Floats
        if self.genotypes is None or self.phenotype is None:
            weights, threshold = self.factor, special.chdtri(1, KEPT_P)
            noise = rng.standard_normal((min(len(self.near), weights.shape[1]), count), dtype=np.float32)
        else:
            weights, threshold = self.genotypes, special.betainccinv(0.5, self.freedom / 2, KEPT_P)
            noise = rng.permuted(np.tile(self.phenotype, (count, 1)), axis=1).T
        if floor > 0:
            highest = np.square(weights[self.near, : len(noise)] @ noise).max(axis=0)
            noise = noise[:, self._as_t(highest) >= 2 * floor]
        rest = rng.standard_normal((weights.shape[1] - len(noise), noise.shape[1]), dtype=np.float32)
        values = weights @ np.concatenate([noise, rest])
        return self.statistic(np.square(values, out=values), float(threshold), drawn=True)

    def _as_t(self, squares: Floats) -> Floats:
        """A permutation gives r², and a normal draw z². What is observed is t², which has heavier tails."""
        freedom, squares = self.freedom, squares.astype(np.float64)
        if self.phenotype is not None:
            odds: Floats = squares / (1 - squares).clip(1e-9)
        else:
            odds = np.expm1(squares * (freedom - 1.5) / (freedom - 1) ** 2)  # Wallace 1959
        return freedom * odds


@lru_cache(maxsize=128)
def remembered(*_key: object) -> dict[str, Floats]:
    """A place for draws. Caching `drawn` itself would keep every design's matrix alive."""
    return {}


def drawn(design: NullDesign, seed: int, start: int, stop: int, floor: float = -np.inf) -> Floats:
    """Λ in the draws with these numbers, less those that could not reach the floor."""
    kept = remembered(design.key, design.resolution, design.freedom, seed, start, stop, floor)
    if kept:
        return kept["draws"]
    rng, parts = np.random.default_rng([seed, start]), []
    for done in range(start, stop, step := _BLOCK * (10 if floor > 0 and design.phenotype is None else 1)):
        progress("Drawing JLIM's null", done / stop)
        parts.append(design.draw(min(step, stop - done), rng, floor).astype(np.float32))
    return kept.setdefault("draws", np.concatenate(parts))
