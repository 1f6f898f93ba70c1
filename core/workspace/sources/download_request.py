"""Any locus on request, from the public services. A download request is sized first, and only then fetched."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from typing import Self

from locuslens.core.data.findings import Refusal, look_up
from locuslens.core.data.places import find_region
from locuslens.core.data.region import Build, Region
from locuslens.core.io import tabix
from locuslens.core.io.files import Damaged, reading
from locuslens.core.io.indexed import build_index
from locuslens.core.io.source import Source
from locuslens.core.runtime.jobs import stage
from locuslens.core.workspace import atlas
from locuslens.core.workspace.folder import Workspace, scratch_folder
from locuslens.core.workspace.saving import LocusPlan, PanelFile, TraitFile, write_locus
from locuslens.core.workspace.sources import services
from locuslens.core.workspace.sources.services import CatalogStudy, EqtlSet
from locuslens.core.workspace.sources.web import Absent, Remote, checksum

BUILD: Build = "GRCh38"
_WIDEST = 3_000_000
_HEADER_BYTES = 2**17
_MOST_GENES, _EQTL_Z = 6, 3.9  # p < 1e-4


@dataclass(frozen=True)
class Part:
    """What is needed of one file: its header and a span, or all of it where it has no index."""

    remote: Remote
    span: tabix.Span | None

    @classmethod
    def of(cls, remote: Remote, region: Region, what: str, *, needs_index: bool = True) -> Self:
        try:
            index = Remote.find(f"{remote.url}.tbi").download()
        except Absent:
            if needs_index:
                raise
            return cls(remote, None)
        with reading(Path(remote.name)):
            span = tabix.locate(index.read_bytes(), region)
        if span is None:
            raise Refusal(f"{what} has no variants in {region}.")
        return cls(remote, span)

    @property
    def size(self) -> int:
        return (
            self.remote.bytes_to_go
            if self.span is None
            else min(_HEADER_BYTES + self.span.size, self.remote.size or 2**62)
        )

    def fetch(self, target: Path) -> Path:
        if self.span is None:
            return self.remote.download()
        head = self.remote.read(0, _HEADER_BYTES)
        with tempfile.TemporaryFile(dir=target.parent) as packed:
            self.remote.copy(packed, self.span.start, self.span.size)
            packed.seek(0)
            with reading(Path(self.remote.name)), target.open("wb") as file:
                file.write(tabix.header(head))
                file.writelines(self.span.text(packed.read))
        return target


@dataclass(frozen=True)
class DownloadRequest:
    where: str
    """A gene, an rsID or coordinates."""
    disease: str
    flank: int = 250_000
    population: str = "EUR"
    eqtls: tuple[str, ...] = ()

    def quote(self) -> Quote:
        """Fetches the files' indexes, and nothing more."""
        study = look_up(services.studies(), self.disease, "disease")
        look_up(services.populations(), self.population, "population")
        sets = [look_up(services.eqtl_sets(), key, "eQTL set") for key in dict.fromkeys(self.eqtls)]
        region = find_region(self.where, self.flank, BUILD, [atlas.find_variant, services.find_variant])
        if region.end - region.start > _WIDEST:
            raise Refusal(f"{region} is wider than the {_WIDEST // 10**6} Mb that can be fetched at once.")
        gwas = Part.of(study.find(), region, f"The study of {study.name}", needs_index=False)
        panel = Part.of(services.find_genotypes(region.chromosome), region, "The 1000 Genomes panel")
        eqtls = {one: Part.of(one.find(), region, f"The eQTL set of {one.label}") for one in sets}
        return Quote(self, region, study, gwas, panel, services.find_samples(), eqtls)


@dataclass(frozen=True)
class Quote:
    request: DownloadRequest
    region: Region
    study: CatalogStudy
    gwas: Part
    panel: Part
    samples: Remote
    eqtls: dict[EqtlSet, Part]

    @property
    def sizes(self) -> dict[str, int]:
        """In bytes, less what has been downloaded before."""
        whole = "" if self.gwas.span else ", the whole study (once)"
        sizes = {self.study.name + whole: self.gwas.size, "1000 Genomes": self.panel.size + self.samples.bytes_to_go}
        return sizes | {one.label: part.size for one, part in self.eqtls.items()}

    def fill(self, workspace: Workspace) -> str:
        """Gives the new locus's key."""
        study, parts = self.study, [self.gwas, self.panel, *self.eqtls.values()]
        names = [f"{study.accession}.tsv", "genotypes.vcf", *(f"{one.key}.tsv" for one in self.eqtls)]
        with tempfile.TemporaryDirectory(dir=scratch_folder()) as scratch:
            paths = []
            for number, (label, part, name) in enumerate(zip(self.sizes, parts, names, strict=True)):
                with stage(label, number, len(parts) + 1):
                    paths.append(part.fetch(Path(scratch, name)))
            with stage("Building the locus", len(parts), len(parts) + 1):
                ld = PanelFile(paths[1], self.samples.download(), self.request.population)
                size = study.cases + study.controls
                traits = [TraitFile(paths[0], study.name, BUILD, n=size, cases=study.cases, type="binary", ld=ld)]
                for one, path in zip(self.eqtls, paths[2:], strict=True):
                    traits += self._genes(one, path, ld)
                sources = [
                    {"address": part.remote.url, "sha256": checksum(path)}
                    for part, path in zip(parts, paths, strict=True)
                ]
                title = f"{self.request.where.strip()}: {study.name}"
                plan = LocusPlan(
                    title, traits, self.region, more={"story": self._story, "credit": self._credit, "sources": sources}
                )
                try:
                    with workspace.new_locus(title) as (key, folder):
                        write_locus(plan, folder)
                except Refusal as refusal:
                    if isinstance(refusal, Damaged):  # the Catalog pins no checksum, so this is the first sign
                        self.gwas.remote.path.unlink(missing_ok=True)
                    raise Refusal(_without_folders(str(refusal), paths)) from None
        return key

    def _genes(self, eqtls: EqtlSet, path: Path, ld: PanelFile) -> list[TraitFile]:
        """Those with an eQTL in the region, or failing any the nearest to having one."""
        index = build_index(Source.open(path), path.with_suffix(".parquet"))
        if not (strengths := index.genes(self.region)):
            raise Refusal(f"The eQTL set of {eqtls.label} has no variants in {self.region}.")
        genes = [*takewhile(lambda gene: strengths[gene] > _EQTL_Z, strengths)][:_MOST_GENES] or [*strengths][:1]
        symbols = {gene: gene for gene in genes}
        with suppress(Refusal):  # a name is not worth losing the downloads for
            for gene in genes:
                with suppress(Absent):
                    symbols[gene] = services.gene_symbol(gene)
        return [
            TraitFile(
                index.path,
                f"{symbol} in {eqtls.label}",
                BUILD,
                gene=gene,
                n=eqtls.n,
                type="quantitative",
                ld=ld,
                more={"gene": symbol, "cells": eqtls.cells, "sd": 1},
            )
            for gene, symbol in symbols.items()
        ]

    @property
    def _story(self) -> str:
        ancestry = services.populations()[self.request.population]
        story = f"Built from public data on {datetime.now(UTC):%Y-%m-%d}, with the LD of {ancestry} people."
        if self.eqtls:
            story += f" Of each eQTL set it holds up to {_MOST_GENES} genes with p < 1e-4 here, or else the strongest."
        return story

    @property
    def _credit(self) -> str:
        eqtls = (f" {one.name}, through the eQTL Catalogue ({one.key})." for one in self.eqtls)
        return f"NHGRI-EBI GWAS Catalog, {self.study.accession}.{''.join(eqtls)} LD: the 1000 Genomes Project."


def _without_folders(message: str, paths: list[Path]) -> str:
    for path in paths:
        message = message.replace(str(path), path.name)
    return message
