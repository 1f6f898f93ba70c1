"""From a reference genome: the coding sequences of a locus's genes, and which of each variant's alleles it has."""

from dataclasses import replace
from pathlib import Path

from locuslens.core.annotation.protein import is_spelled, reverse_complement
from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import Locus
from locuslens.core.data.region import chromosome_name
from locuslens.core.io.files import reading, refusing
from locuslens.core.io.genotypes import unix_library

_MOST_MISMATCHED = 0.25
"""In the wrong build, half of the SNVs have neither allele."""


def with_genome(locus: Locus, path: Path) -> Locus:
    pysam, region = unix_library("pysam"), locus.region
    if (genes := locus.genes(region)) is None:
        raise Refusal("A FASTA file needs the variants' positions and gene models. Give the build (--build).")
    pysam.set_verbosity(0)
    unreadable = (
        "this is not FASTA, plain or packed by bgzip, with a .fai index or a folder that one can be written to."
    )
    with reading(path):
        path.stat()
        # The path is absolute, or htslib could take it for an address.
        with refusing(unreadable), pysam.FastaFile(str(path.absolute())) as genome:
            contig = next((name for name in genome.references if chromosome_name(name) == region.chromosome), None)
            if contig is None or genome.get_reference_length(contig) < region.end:
                raise Refusal(f"it does not reach {region}.")

            def bases(start: int, end: int) -> str:
                return str(genome.fetch(contig, start - 1, end)).upper()

            sequences = {}
            for transcript in (gene.transcript for gene in genes):
                forward = "".join(bases(start, end) for start, end in transcript.coding.tolist())
                sequences[transcript.name] = forward if transcript.is_forward else reverse_complement(forward)
            stretch = bases(region.start, region.end)
        return replace(locus, sequences=sequences, reference_alleles=_reference_alleles(locus, stretch))


def _reference_alleles(locus: Locus, stretch: str) -> dict[str, str]:
    """Of the variants that have just one allele that fits. An indel's shorter allele always does."""
    known, tested, mismatched = {}, 0, 0
    columns = locus.position - locus.region.start, locus.variants["effect_allele"], locus.variants["other_allele"]
    for name, at, *alleles in zip(locus.ids, *(column.tolist() for column in columns), strict=True):
        if is_spelled(*alleles, stretch[at]):
            fitting = [allele for allele in alleles if stretch.startswith(allele, at)]
            tested, mismatched = tested + 1, mismatched + (not fitting)
            if len(fitting) == 1:
                known[name] = fitting[0]
    if mismatched > max(_MOST_MISMATCHED * tested, 2):
        raise Refusal(
            f"it has neither allele of {mismatched:,} of the {tested:,} variants of {locus.trait.name}. "
            "It is probably of another genome build, or the alleles are not those of the forward strand."
        )
    return known
