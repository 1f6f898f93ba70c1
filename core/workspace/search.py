"""Finding the loci that hold a gene, a variant or a region."""

from contextlib import suppress

from locuslens.core.data.findings import Refusal
from locuslens.core.data.genes import find_gene
from locuslens.core.data.locus import Locus
from locuslens.core.data.places import coordinates
from locuslens.core.io.dataset import Dataset


def mentions(text: str, *names: str) -> bool:
    return any(text.strip().lower() in name.lower() for name in names)


def holds(dataset: Dataset, text: str) -> bool:
    if mentions(text, dataset.title, *(entry.label for entry in dataset.traits.values())):
        return True
    with suppress(Refusal):
        locus = dataset.first.load()
        region = coordinates(text) or (find_gene(text.strip(), locus.build) if locus.build else None)
        return region.overlaps(locus.region) if region else variant_called(locus, text) is not None
    return False


def variant_called(locus: Locus, text: str) -> str | None:
    """Its id as the locus spells it, given that or its rsID."""
    sought = text.strip().lower()
    return next(
        (name for name, rsid in zip(locus.ids, locus.rsids, strict=True) if sought in (name.lower(), rsid or None)),
        None,
    )
