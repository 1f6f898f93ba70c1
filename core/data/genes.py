"""Gene models, from the RefSeq tables that come with LocusLens."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
import pandas as pd

from locuslens.core.data.arrays import Indices
from locuslens.core.data.region import Build, Region


@dataclass(frozen=True, eq=False)
class Gene:
    """All of a gene's curated transcripts, merged. Intervals are rows of (start, end), from 1, both included."""

    name: str
    strand: str
    start: int
    end: int
    transcript_starts: Indices
    exons: Indices
    coding: Indices


@lru_cache(maxsize=64)
def genes_in(region: Region, build: Build) -> tuple[Gene, ...]:
    table = _gene_table(build)
    near = (table["chromosome"] == region.chromosome) & (table["end"] >= region.start) & (table["start"] <= region.end)
    return tuple(_gene(*row) for row in table[near].drop(columns="chromosome").itertuples(index=False))


def find_gene(name: str, build: Build) -> Region | None:
    table = _gene_table(build)
    found = table[table["name"].str.upper() == name.upper()]
    return (
        Region(found["chromosome"].iloc[0], int(found["start"].iloc[0]), int(found["end"].iloc[0]))
        if len(found)
        else None
    )


def nearest_gene(chromosome: str, position: int, build: Build) -> str | None:
    """Of those that code for a protein, within 500 kb."""
    coding = [
        gene for gene in genes_in(Region(chromosome, position, position).widened(500_000), build) if len(gene.coding)
    ]
    return min(coding, key=lambda gene: max(gene.start - position, position - gene.end)).name if coding else None


@cache
def _gene_table(build: Build) -> pd.DataFrame:
    with (files("locuslens.data_samples") / "genes" / f"{build}.tsv.gz").open("rb") as file:
        return pd.read_csv(file, sep="\t", compression="gzip", na_filter=False, dtype={"chromosome": str})


def _gene(name: str, strand: str, start: int, end: int, transcript_starts: str, exons: str, coding: str) -> Gene:
    def positions(steps: str) -> Indices:  # stored as steps from the gene's start, which halves the file
        return start + np.cumsum(np.array(steps.split(), dtype=np.int64))

    intervals = (positions(steps).reshape(-1, 2) for steps in (exons, coding))
    return Gene(name, strand, start, end, positions(transcript_starts), *intervals)
