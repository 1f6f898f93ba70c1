"""What each variant does: its place in a gene, its change to the protein, and the regulatory elements that it is in."""

from locuslens.core.annotation.consequences import Consequences, consequences_of, distance_text
from locuslens.core.annotation.regulation import CELL_TYPES, Regulation, membership
from locuslens.core.annotation.table import annotation_table

__all__ = [
    "CELL_TYPES",
    "Consequences",
    "Regulation",
    "annotation_table",
    "consequences_of",
    "distance_text",
    "membership",
]
