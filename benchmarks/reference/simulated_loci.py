"""Loci with a known answer, on real chr22 haplotypes, for calibration and speed checks.

The study population and the LD panel are separate mosaics of 716 European 1000 Genomes
haplotypes, so the panel's LD differs from the study's the way a real panel's does.
Needs NumPy only. The same arguments always give the same locus.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

STUDY_SIZE = 50_000
POPULATION_HAPLOTYPES = 10_000
MEAN_SEGMENT_BP = 200_000
MUTATION_RATE = 0.001
# How evenly a panel descends from the founders. These leave it at an F_ST of about 0.002 and 0.015 from the study.
NEIGHBOURING, DISTANT = 0.4, 0.047


@dataclass(frozen=True)
class SimulatedLocus:
    position: np.ndarray
    z: np.ndarray
    n: int
    causal: np.ndarray
    study_haplotypes: np.ndarray
    panel_genotypes: np.ndarray

    def study_ld(self) -> np.ndarray:
        return np.corrcoef(self.study_haplotypes, rowvar=False)

    def panel_ld(self) -> np.ndarray:
        return np.corrcoef(self.panel_genotypes, rowvar=False)


@cache
def _founders() -> tuple[np.ndarray, np.ndarray]:
    with np.load(Path(__file__).with_name("chr22_haplotypes.npz")) as data:
        return data["position"], np.unpackbits(data["bits"], axis=1, count=int(data["n_haplotypes"]))


def _mosaics(rng, founders, position, count, weights=None) -> np.ndarray:
    switch = np.r_[1.0, -np.expm1(-np.diff(position) / MEAN_SEGMENT_BP)]
    source = np.zeros(count, dtype=int)
    out = np.empty((len(position), count), dtype=np.uint8)
    for j, alleles in enumerate(founders):
        moved = rng.random(count) < switch[j]
        source[moved] = rng.choice(len(alleles), moved.sum(), p=weights)
        out[j] = alleles[source] ^ (rng.random(count) < MUTATION_RATE)
    return out.T


def simulate(seed: int, n_variants: int = 1000, panel_size: int = 500, drift: float = 0) -> SimulatedLocus:
    """One to three causal variants: the first with a true z of 6 to 30, the others 5 to 12.

    With `drift`, the panel comes from a `NEIGHBOURING` or `DISTANT` population instead of the study's own.
    """
    rng = np.random.default_rng(seed)
    all_positions, all_founders = _founders()
    start = rng.integers(len(all_positions) - n_variants)
    position, founders = all_positions[start : start + n_variants], all_founders[start : start + n_variants]

    study = _mosaics(rng, founders, position, POPULATION_HAPLOTYPES)
    causal = rng.choice(n_variants, rng.integers(1, 4), replace=False)
    strength = np.r_[np.exp(rng.uniform(np.log(6), np.log(30))), rng.uniform(5, 12, len(causal) - 1)]
    scaled = study - study.mean(0, dtype=np.float32)
    scaled /= np.linalg.norm(scaled, axis=0)
    signal = scaled[:, causal] @ (strength * rng.choice([-1, 1], len(causal)))
    score = (signal + rng.standard_normal(len(study))).astype(np.float32) @ scaled
    score = np.round(score.astype(float), 3)
    z = score * np.sqrt((STUDY_SIZE - 2) / (STUDY_SIZE - 1 - score**2))

    weights = rng.dirichlet(np.full(founders.shape[1], drift)) if drift else None
    panel = _mosaics(rng, founders, position, 2 * panel_size, weights)
    genotypes = panel[::2] + panel[1::2]
    genotypes[0, genotypes.std(0) == 0] ^= 1
    return SimulatedLocus(position, z, STUDY_SIZE, causal, study, genotypes)


def score_sets(loci: list[SimulatedLocus], credible_sets: list[list[list[int]]]) -> dict[str, float]:
    """Coverage: sets that hold a causal variant. Power: causal variants inside some set."""
    hits = [bool(set(s) & set(locus.causal)) for locus, sets in zip(loci, credible_sets, strict=True) for s in sets]
    found = [any(c in s for s in sets) for locus, sets in zip(loci, credible_sets, strict=True) for c in locus.causal]
    sizes = [len(s) for sets in credible_sets for s in sets]
    return {
        "sets": len(hits),
        "false_sets": len(hits) - sum(hits),
        "coverage": float(np.mean(hits)),
        "power": float(np.mean(found)),
        "mean_size": float(np.mean(sizes)),
    }
