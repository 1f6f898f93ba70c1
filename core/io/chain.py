"""Moving a locus to another genome build."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from liftover import ChainFile

from locuslens.core.findings import Finding, Refusal, count
from locuslens.core.io.table import reading
from locuslens.core.locus import Locus
from locuslens.core.region import build_named_in, chromosome_name

_COMPLEMENT = str.maketrans("ACGT", "TGCA")


def lifted(locus: Locus, chain: str | Path) -> Locus:
    """Through a UCSC chain file. Its name, such as hg19ToHg38, is what tells the two builds."""
    chain, chromosome = Path(chain), locus.region.chromosome
    source, target = (build_named_in(part) for part in [*re.split("_?[Tt]o_?", chain.name, maxsplit=1), ""][:2])
    with reading(chain):
        chain.stat()
        if source and locus.build and source != locus.build:
            raise Refusal(f"it lifts from {source}, but {locus.trait.name} is in {locus.build}.")
        try:
            blocks = ChainFile(str(chain), one_based=True)[chromosome]
        except ValueError:
            raise Refusal("this is not a chain file.") from None
        places = [blocks[position] for position in locus.position.tolist()]
        kept = np.array([len(found) == 1 and chromosome_name(found[0][0]) == chromosome for found in places])
        if not kept.any():
            raise Refusal(f"it lifts none of the variants of {locus.trait.name} ({locus.region}).")
    new = [found[0] if keep else ("", 0, "+") for found, keep in zip(places, kept, strict=True)]
    reversed_strand = np.array([strand == "-" for _, _, strand in new])
    alleles = {
        name: column.mask(reversed_strand, column.str.translate(_COMPLEMENT).str[::-1])
        for name, column in ((name, locus.variants[name]) for name in ("effect_allele", "other_allele"))
    }
    message = f"{locus.trait.name} was lifted with {chain.name}, which lost {count(int((~kept).sum()), 'variant')}."
    finding = Finding("lifted", "note", message, locus.names(~kept))
    variants = locus.variants.assign(position=[position for _, position, _ in new], **alleles)
    return replace(locus, variants=variants, build=target, findings=(*locus.findings, finding)).take(kept)
