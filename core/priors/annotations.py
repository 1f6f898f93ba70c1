"""Which variant is causal: each annotation scores the variants, and weight = Π fold ^ score."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from locuslens.core.annotation.consequences import consequences_of
from locuslens.core.data.alignment import match
from locuslens.core.data.arrays import Floats, Indices, inside
from locuslens.core.data.constants import GENE_REACH, LEAST_WEIGHT, PROMOTER_REACH
from locuslens.core.data.findings import Finding, Refusal
from locuslens.core.data.genes import Gene
from locuslens.core.data.locus import Locus

_PROMOTER_DOWNSTREAM = 200
_TSS_HALF_DISTANCE = 20_000
_NO_INTERVALS = np.empty((0, 2), dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Annotation(ABC):
    label: str

    about: ClassVar[str]
    default_fold: ClassVar[float] = 5
    adjustable: ClassVar[bool] = True

    @abstractmethod
    def score(self, locus: Locus) -> Floats: ...

    def intervals(self, locus: Locus) -> Indices:
        """Where it lies, as rows of (start, end), for annotations that are stretches of the genome."""
        return _NO_INTERVALS

    def findings(self, locus: Locus) -> tuple[Finding, ...]:
        return ()


class _Stretches(Annotation):
    def score(self, locus: Locus) -> Floats:
        return inside(locus.position, self.intervals(locus)).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Track(_Stretches):
    table: pd.DataFrame
    about = "Favours variants inside this track's intervals."

    def score(self, locus: Locus) -> Floats:
        if not (self.table["chromosome"] == locus.region.chromosome).any():
            raise Refusal(f"{self.label} has no interval on the chromosome of {locus.trait.label} ({locus.region}).")
        return super().score(locus)

    def intervals(self, locus: Locus) -> Indices:
        region, table = locus.region, self.table
        near = (table["chromosome"] == region.chromosome) & (table["end"] >= region.start)
        return table.loc[near & (table["start"] <= region.end), ["start", "end"]].to_numpy()


@dataclass(frozen=True, eq=False)
class GivenWeights(Annotation):
    table: pd.DataFrame
    about = "Uses a column of per-variant weights as it is. Variants without one get the median."
    default_fold = math.e
    adjustable = False

    def given(self, locus: Locus) -> Floats:
        """NaN for a variant that has none."""
        matched = match(locus.variants, self.table)
        if not matched.found.any():
            raise Refusal(f"{self.label}: none of its variants, by id or by position, is in {locus.trait.label}.")
        return np.where(matched.found, self.table["value"].to_numpy()[matched.row], np.nan)

    def findings(self, locus: Locus) -> tuple[Finding, ...]:
        if (covered := int(np.isfinite(self.given(locus)).sum())) == len(locus):
            return ()
        message = (
            f"{self.label} has weights for {covered:,} of the {len(locus):,} variants of {locus.trait.label}. "
            "The rest get the median."
        )
        return (Finding("weights_matched", "warning" if 2 * covered < len(locus) else "note", message),)

    def score(self, locus: Locus) -> Floats:
        weights = self.given(locus)
        weights = np.nan_to_num(weights, nan=float(np.nanmedian(weights)))
        log_weights: Floats = np.log(np.maximum(weights, max(LEAST_WEIGHT * float(weights.max()), 1e-300)))
        return log_weights


class ProteinAltering(Annotation):
    about = (
        "Favours missense, nonsense, frameshift and splice-site variants. Where the sequence is unknown, a coding "
        "variant counts by the chance that its change of base alters a codon."
    )
    default_fold = 20

    def score(self, locus: Locus) -> Floats:
        if not locus.predictions:
            _genes(locus)  # which refuses a locus without gene models
        return consequences_of(locus).altering


class Coding(_Stretches):
    about = "Favours all variants in protein-coding sequence, synonymous ones too."
    default_fold = 20

    def intervals(self, locus: Locus) -> Indices:
        return _gather(locus, lambda gene: gene.coding)


class Untranslated(_Stretches):
    about = "Favours variants in the untranslated ends of protein-coding transcripts."

    def intervals(self, locus: Locus) -> Indices:
        return _gather(locus, _untranslated)


class Promoter(_Stretches):
    about = "Favours variants from 2 kb before a transcript's start to 200 bp after it."

    def intervals(self, locus: Locus) -> Indices:
        return _gather(locus, _promoters)


class NearTss(Annotation):
    about = "Favours variants near a transcription start site: the gene's own for an eQTL, else the nearest."
    default_fold = 20

    def score(self, locus: Locus) -> Floats:
        genes = _genes(locus)
        genes = tuple(gene for gene in genes if gene.name == locus.trait.gene) or genes
        starts = np.sort(np.concatenate([[-np.inf, np.inf], *(gene.transcript_starts for gene in genes)]))
        after = np.searchsorted(starts, locus.position)
        ahead, behind = starts[after] - locus.position, locus.position - starts[after - 1]
        distance = np.minimum(ahead, behind)
        nearness: Floats = 1 / (1 + distance / _TSS_HALF_DISTANCE)
        return nearness


GENE_ANNOTATIONS: dict[str, Annotation] = {
    "protein": ProteinAltering("Protein-altering"),
    "coding": Coding("Coding"),
    "utr": Untranslated("UTR"),
    "promoter": Promoter("Promoter"),
    "tss": NearTss("Near a TSS"),
}


def prior_weights(locus: Locus, folds: Mapping[Annotation, float]) -> Floats:
    """Each variant's prior weight, with a mean of 1."""
    log_weights = np.zeros(len(locus))
    for annotation, fold in folds.items():
        if not 0 < fold < np.inf:
            raise Refusal(f"The fold for {annotation.label} must be above 0; got {fold:g}.")
        log_weights += np.log(fold) * annotation.score(locus)
    weights = np.maximum(np.exp(log_weights - log_weights.max()), LEAST_WEIGHT)
    scaled: Floats = weights / weights.mean()
    return scaled


def _genes(locus: Locus) -> tuple[Gene, ...]:
    if (genes := locus.genes(locus.region.widened(GENE_REACH))) is None:
        raise Refusal(
            "Priors from genes need the variants' positions and their genome build. Give the build (--build)."
        )
    return genes


def _gather(locus: Locus, part: Callable[[Gene], Indices]) -> Indices:
    return np.concatenate([_NO_INTERVALS, *(part(gene) for gene in _genes(locus))])


def _promoters(gene: Gene) -> Indices:
    reach = (-PROMOTER_REACH, _PROMOTER_DOWNSTREAM)
    spans: Indices = gene.transcript_starts[:, None] + (reach if gene.strand == "+" else (-reach[1], -reach[0]))
    return spans


def _untranslated(gene: Gene) -> Indices:
    if not len(gene.coding):
        return _NO_INTERVALS
    # Coding stretches lie inside exons, so all their half-open edges, in order, pair up into what is left.
    edges: Indices = np.sort(np.concatenate([gene.exons, gene.coding]) + np.array([0, 1]), axis=None).reshape(-1, 2)
    edges[:, 1] -= 1
    return edges[np.flatnonzero(edges[:, 0] <= edges[:, 1])]
