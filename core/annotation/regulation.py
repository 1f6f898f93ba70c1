"""Regulatory elements by cell type: the bundled ones, and the peaks and enhancer links that can be downloaded."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.data.arrays import Indices, Mask, inside
from locuslens.core.data.genome import bundled, overlapping
from locuslens.core.data.locus import Locus
from locuslens.core.data.region import Build, Region

CELL_TYPES = {
    "T": "T cells",
    "Treg": "regulatory T cells",
    "B": "B cells",
    "NK": "NK cells",
    "Monocyte": "monocytes",
    "Dendritic": "dendritic cells",
    "Gut": "the colon's epithelium",
    "Skin": "keratinocytes",
}

ByCellType = dict[str, Indices]
"""Rows of (start, end)."""


@dataclass(frozen=True)
class Regulation:
    """Everything is empty for a locus whose build is unknown."""

    downloaded: Path | None = None
    """The folder of the peaks and links, once they are there."""

    def elements(self, locus: Locus) -> ByCellType:
        """REMO's. A label says that an element is specific to a cell type, not that it is open in no other."""
        return _intervals(bundled(locus.build, "elements"), locus.region) if locus.build else {}

    def peaks(self, locus: Locus) -> ByCellType:
        """Of open chromatin."""
        return _intervals(self.path(locus.build, "peaks"), locus.region) if self.downloaded and locus.build else {}

    def links(self, locus: Locus) -> pd.DataFrame | None:
        """Enhancers from `start` to `end`, each with a `gene` and its `cells`. None if there is no data."""
        return _links(self.path(locus.build, "links"), locus.region) if self.downloaded and locus.build else None

    def path(self, build: Build, name: str) -> Path:
        assert self.downloaded is not None
        return self.downloaded / f"{build}_{name}.parquet"


def membership(position: Indices, intervals: ByCellType) -> dict[str, Mask]:
    return {cells: inside(position, own) for cells, own in intervals.items()}


@lru_cache(maxsize=64)
def _intervals(path: Path, region: Region) -> ByCellType:
    table = overlapping(path, region)
    spans = np.column_stack([table["start"].to_numpy(), table["end"].to_numpy()])
    return {cells: spans[table[cells].to_numpy()] for cells in CELL_TYPES if cells in table.column_names}


@lru_cache(maxsize=32)
def _links(path: Path, region: Region) -> pd.DataFrame:
    table: pd.DataFrame = overlapping(path, region).to_pandas()
    return table
