"""What a file says of its alleles and its build, held against a panel and against what is known of the genome."""

from dataclasses import replace

import numpy as np

from locuslens.core.data.alignment import Match, frequency_relation
from locuslens.core.data.findings import Finding, Refusal
from locuslens.core.data.landmarks import build_of
from locuslens.core.data.locus import Locus
from locuslens.core.data.region import Build


def with_checked_build(locus: Locus) -> Locus:
    """A build that the positions disprove is put right. One that nobody gave is left open."""
    shown = locus.build and build_of(locus.region.chromosome, locus.position)
    if not shown or shown == locus.build:
        return locus
    message = (
        f"{locus.trait.name} is marked {locus.build}, but its positions are those of known variants in {shown}, so "
        f"{shown} was used."
    )
    remedy = "Check that the region and any tracks are in that build too."
    return replace(
        locus, build=shown, findings=(*locus.findings, Finding("wrong_build", "warning", message, (), remedy))
    )


def build_findings(locus: Locus, panel: str, build: Build | None, matched: Match) -> tuple[Finding, ...]:
    """Positions cannot match between two builds."""
    if matched.by_id or not build or not locus.build or build == locus.build:
        return ()
    if build_of(locus.region.chromosome, locus.position):
        return ()  # the statistics are right, and the panel's label does no harm
    message = (
        f"{locus.trait.name} is marked {locus.build} and {panel} {build}, yet their positions match, so one of the "
        "two is marked wrongly. Genes and gene priors go by the first."
    )
    return (Finding("wrong_build", "warning", message, remedy="Check its build (--build)."),)


def with_checked_alleles(locus: Locus, *, ask: bool) -> Locus:
    """The file's frequencies should be the effect allele's, and the panel's show whose they are."""
    said, name = locus.trait.effect_allele, locus.trait.name
    relation = frequency_relation(locus.column("frequency"), locus.column("panel_frequency"))
    column = said.frequency or "its frequency column"

    def told(locus: Locus, finding: Finding | None = None, **changes: str) -> Locus:
        trait = replace(locus.trait, effect_allele=replace(said, **changes))  # type: ignore[arg-type]
        return replace(locus, trait=trait, findings=locus.findings + ((finding,) if finding else ()))

    if relation is None:
        return locus
    if relation == "same":
        return told(locus, basis="header") if said.is_assumed else locus
    if relation == "minor":
        message = f"{name}: {column} holds the minor allele's frequency, not the effect allele's, and was read so."
        variants = locus.variants.assign(frequency=np.nan)
        return told(replace(locus, variants=variants), Finding("frequency_is_minor", "note", message))

    mirror = f"{name}: {column} mirrors the panel's frequency of {said.column or 'the effect allele'}"
    other = said.other or "the other allele"
    if said.basis == "frequency":
        message = (
            f"{mirror}, and the file is laid out as MungeSumstats writes it. So {other} was taken as the effect allele."
        )
        swapped = locus.variants.assign(
            effect_allele=locus.variants["other_allele"],
            other_allele=locus.variants["effect_allele"],
            panel_frequency=1 - locus.variants["panel_frequency"],
        )
        finding = Finding("effect_allele_swapped", "warning", message)
        return told(replace(locus, variants=swapped), finding, column=other, other=said.column, basis="header")
    mended = replace(locus, variants=locus.variants.assign(frequency=1 - locus.variants["frequency"]))
    if said.basis == "user":
        return told(mended, Finding("frequency_mirrored", "note", f"{mirror}, so it was read as that of {other}."))
    if ask:
        raise Refusal(
            f"{mirror}, so it is that of {other}. If the effects are that allele's too, mark {other} as the effect "
            f"allele (--column effect_allele={said.other or 'NAME'}). If the header is right, mark {column} as the MAF "
            f"(--column maf={said.frequency or 'NAME'})."
        )
    message = f"{mirror}, so the effects may be those of {other}. No direction of effect is stated."
    finding = Finding("effect_allele_disputed", "warning", message, remedy="Read it again, naming the effect allele.")
    return told(mended, finding, basis="disputed")
