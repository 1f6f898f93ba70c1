"""Priors that favour the regulatory elements of one cell type."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from locuslens.core.annotation.regulation import CELL_TYPES, Regulation
from locuslens.core.data.arrays import Floats, inside
from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import Locus
from locuslens.core.priors.annotations import Annotation

_WITH_PEAKS = ("T", "B", "NK", "Monocyte", "Dendritic")


@dataclass(frozen=True, eq=False)
class CellType(Annotation):
    cells: str
    regulation: Regulation = field(default_factory=Regulation)
    """With downloaded data it uses the peaks of open chromatin, and otherwise the bundled elements."""

    about = "Favours variants in a cell type's regulatory elements. ATAC stands for its peaks of open chromatin."

    def score(self, locus: Locus) -> Floats:
        if not locus.build or not locus.region.chromosome:
            raise Refusal("Cell types need the variants' positions and their genome build. Give the build (--build).")
        regulation = self.regulation
        intervals = regulation.peaks(locus) if regulation.downloaded else regulation.elements(locus)
        return inside(locus.position, intervals[self.cells]).astype(np.float64)


@cache
def cell_annotations(regulation: Regulation | None = None) -> dict[str, Annotation]:
    """The bundled elements of each cell type, and its peaks if `regulation` has them."""
    priors: dict[str, Annotation] = {cells.lower(): CellType(f"{cells} elements", cells) for cells in CELL_TYPES}
    if regulation and regulation.downloaded:
        priors |= {f"{cells.lower()}-atac": CellType(f"{cells} ATAC", cells, regulation) for cells in _WITH_PEAKS}
    return priors
