"""From a genome-wide file to its loci, by distance and LD."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

from locuslens.core.data.findings import Refusal
from locuslens.core.data.region import Region
from locuslens.core.data.statistics import log10p_from_z
from locuslens.core.io.cells import words
from locuslens.core.io.files import reading
from locuslens.core.io.indexed import Index
from locuslens.core.io.interpret import place, strength, telling
from locuslens.core.io.source import Source
from locuslens.core.runtime.jobs import progress
from locuslens.core.study.loading import load_traits
from locuslens.core.study.records import Outline, ScanPlan, Site

TILE = 1_000_000
_FLANK = 250_000
_LD_REACH = 2_000_000
_LEAST_RETESTED = 0.01
_LINKED_R2 = 0.05
_SKYLINE_COLUMNS = 1_500


def outline(plan: ScanPlan) -> Outline:
    index, least = Index.open(plan.gwas), -special.ndtri(plan.threshold / 2)
    step = max(sum(span.end - span.start for span in index.spans) // _SKYLINE_COLUMNS, 1)
    peaks, ends, skyline, tiles, retested = [], [], [], set[tuple[str, int]](), 0
    for rows in _strongest_first(index):
        peaks.append(_best(rows[rows["z"] >= least], _FLANK // 25, "gene"))
        # The levels shift from one column to the next, or the points that are kept would form stripes.
        level = (4 * rows["z"] + rows["position"] // step * 0.618 % 1).astype(int)
        skyline.append(_best(rows.assign(level=level), step, "level"))
        firsts = _best(rows, TILE)
        tiles |= {*zip(firsts["chromosome"], firsts["position"] // TILE, strict=True)}
        ends.append(rows.groupby(["gene", "chromosome"], observed=True)["position"].agg(["min", "max"]))
        if rows["gene"].nunique() > 1:  # a row that is only repeated under a second gene does not count
            tests = rows.drop_duplicates(["chromosome", "position", "z"])
            retested += len(_best(tests, 1, "gene")) - len(_best(tests, 1))
    genes_overlap = retested > _LEAST_RETESTED * index.rows
    hits, drawn = (pd.concat(parts).sort_values("z", ascending=False) for parts in (peaks, skyline))
    spans = pd.concat(ends).groupby(level=[0, 1]).agg({"min": "min", "max": "max"})
    if len(spans.index.unique(0)) > 1 and not genes_overlap:
        raise Refusal(
            f"{index.name} has a column of genes, but hardly a variant is tested for two, "
            "so it may only name the nearest. If this is one trait's GWAS, rename that column, as to nearest_gene."
        )
    sites = _by_gene(hits, spans) if genes_overlap else _by_distance_and_ld(hits, plan)
    drawn = _best(drawn, step, "level")
    return Outline(
        sites=[
            _outside_the_mhc(site, plan)
            for site in sorted(sites, key=lambda site: (in_order(site.region.chromosome), site.position))
        ],
        tiles=[Region(name, max(tile * TILE, 1), (tile + 1) * TILE - 1) for name, tile in sorted(tiles)],
        skyline=list(
            zip(drawn["chromosome"], drawn["position"], log10p_from_z(drawn["z"].to_numpy()).round(2), strict=True)
        ),
    )


def _strongest_first(index: Index) -> Iterator[pd.DataFrame]:
    """The file in parts, each row with its chromosome, position, |z| and gene."""
    source, done = Source.open(index.path), 0
    wanted = [source.places[meaning] for meaning in {*telling(source.places), "gene"} & {*source.places}]
    with reading(Path(index.name)):
        for text in map(source.by_meaning, source.table.chunks(None, wanted)):
            progress("Finding the loci", (done := done + len(text)) / index.rows)
            (chromosome, position), z = place(text, source.titles), strength(text, source.titles, 1)
            gene = words(text["gene"]) if "gene" in text else ""
            rows = pd.DataFrame({"chromosome": chromosome, "position": position, "z": z, "gene": gene})
            rows = rows[np.isfinite(z) & position.notna() & (chromosome != "")]
            yield rows.astype({"position": int}).sort_values("z", ascending=False)


def in_order(chromosome: str) -> str:
    return chromosome.zfill(3) if chromosome.isdigit() else chromosome


def _best(rows: pd.DataFrame, step: int, *also: str) -> pd.DataFrame:
    """Of rows that come strongest first, the first in each stretch."""
    return rows[~rows[["chromosome", *also]].assign(stretch=rows["position"] // step).duplicated()]


def _site(region: Region, position: int, z: float, gene: str = "") -> Site:
    return Site(region=region, position=position, log10p=float(log10p_from_z(np.array([z]))[0]), gene=gene)


def _by_gene(hits: pd.DataFrame, spans: pd.DataFrame) -> list[Site]:
    return [
        _site(Region(chromosome, *map(int, spans.loc[gene, chromosome])), position, z, gene)
        for chromosome, position, z, gene in hits.drop_duplicates("gene").itertuples(index=False)
    ]


def _by_distance_and_ld(hits: pd.DataFrame, plan: ScanPlan) -> list[Site]:
    leads: dict[str, list[Site]] = {}
    for chromosome, position, z, _ in hits.itertuples(index=False):
        known = leads.setdefault(chromosome, [])
        if all(abs(position - site.position) > _FLANK for site in known):
            known.append(_site(Region(chromosome, position, position).widened(_FLANK), position, z))
    sites: list[Site] = []
    for site in (site for known in leads.values() for site in sorted(known, key=lambda site: site.position)):
        if sites and (sites[-1].region.overlaps(site.region) or _are_linked(sites[-1], site, plan)):
            region = Region(site.region.chromosome, sites[-1].region.start, site.region.end)
            site = max(sites.pop(), site, key=lambda one: one.log10p).model_copy(update={"region": region})
        sites.append(site)
    return sites


def _are_linked(first: Site, second: Site, plan: ScanPlan) -> bool:
    """Apart, the weaker would be fine-mapped as a signal of its own."""
    chromosome = first.region.chromosome
    if chromosome == second.region.chromosome and second.position - first.position <= _LD_REACH:
        progress(f"Finding the loci on chromosome {chromosome}")
        between = first.model_copy(update={"region": Region(chromosome, first.position, second.position)})
        with suppress(Refusal):
            locus = load_traits(plan.model_copy(update={"qtls": ()}), between).first
            assert locus.ld is not None
            one, other = (np.flatnonzero(locus.position == site.position) for site in (first, second))
            return bool((locus.ld.r_or_zero(one, other) ** 2 >= _LINKED_R2).any())
    return False


def _outside_the_mhc(site: Site, plan: ScanPlan) -> Site:
    if plan.mhc or site.region.long_range_ld(plan.build) != "the MHC":
        return site
    return site.model_copy(
        update={"set_aside": "It lies in the MHC, whose LD defeats fine-mapping (--mhc includes it)."}
    )
