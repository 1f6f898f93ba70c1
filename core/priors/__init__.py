"""What is believed before the data: which variants are likely causes, and how large their effects are."""

from locuslens.core.priors.annotations import GENE_ANNOTATIONS, Annotation, Track, prior_weights
from locuslens.core.priors.cell_types import CellType, cell_annotations
from locuslens.core.priors.effect_size import SHAPES, Shape

__all__ = [
    "GENE_ANNOTATIONS",
    "SHAPES",
    "Annotation",
    "CellType",
    "Shape",
    "Track",
    "cell_annotations",
    "prior_weights",
]
