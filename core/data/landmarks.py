"""Which build a set of positions is in, by how many fall on known common variants."""

from functools import cache
from importlib.resources import files

import numpy as np
from scipy import special

from locuslens.core.data.arrays import Indices
from locuslens.core.data.region import BUILDS, Build

_PROOF, _CHANCE = 1e-7, 1e-3


def build_of(chromosome: str, positions: Indices) -> Build | None:
    """None unless far more of them fall on one build's landmarks than chance would put there, and not the other's."""
    positions = np.unique(positions)
    chances = {build: _chance(positions, _landmarks(build, chromosome)) for build in BUILDS}
    best, other = sorted(chances, key=chances.__getitem__)
    return best if chances[best] < _PROOF and chances[other] > _CHANCE else None


def _chance(positions: Indices, landmarks: Indices) -> float:
    """Of so many coincidences. Each landmark is judged by how densely the positions lie around it."""
    landmarks = landmarks[(landmarks >= positions[0]) & (landmarks <= positions[-1])]
    nearby = np.searchsorted(positions, landmarks + 5_000) - np.searchsorted(positions, landmarks - 5_000)
    hits = int(np.isin(landmarks, positions).sum())
    return float(special.pdtrc(hits - 1, nearby.sum() / 10_000)) if hits else 1.0


@cache
def _landmarks(build: Build, chromosome: str) -> Indices:
    with (files("locuslens.data_samples") / "genes" / f"{build}_landmarks.npz").open("rb") as file:
        steps = np.load(file)
        return np.cumsum(steps[chromosome], dtype=np.int64) if chromosome in steps else np.empty(0, dtype=np.int64)
