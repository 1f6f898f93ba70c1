"""All that is known of a locus's variants, as columns."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from locuslens.core.annotation.consequences import consequences_of
from locuslens.core.annotation.regulation import ByCellType, Regulation, membership
from locuslens.core.data.locus import Locus


def annotation_table(locus: Locus, regulation: Regulation | None = None) -> pd.DataFrame:
    """One row a variant, in the order of the locus. What is unknown is missing."""
    return _table(locus, regulation or Regulation()).copy(deep=False)


@lru_cache(maxsize=16)
def _table(locus: Locus, regulation: Regulation) -> pd.DataFrame:
    found, rows = consequences_of(locus), pd.RangeIndex(len(locus))

    def text(values: Any) -> pd.Series[str]:
        column = pd.Series(values, rows, dtype="str")
        return column.mask(column == "")

    def cell_types(intervals: ByCellType) -> pd.Series[str]:
        names = np.full(len(locus), "", dtype=object)
        for cells, is_inside in membership(locus.position, intervals).items():
            names[is_inside] += f"{cells},"
        return text(names).str.rstrip(",")

    consequence = found.place.copy()
    consequence[list(found.changes)] = [change.consequence for change in found.changes.values()]
    columns = {
        "rsid": text(locus.rsids),
        "gene": text(found.gene),
        "consequence": text(consequence),
        "codon": pd.Series({row: change.codon for row, change in found.changes.items()}, rows, dtype="Int64"),
        "protein_change": text({row: change.protein_change for row, change in found.changes.items()}),
        "gene_distance": pd.Series(found.distance, dtype="Int64").mask(found.gene == ""),
        "elements": cell_types(regulation.elements(locus)),
    }
    return pd.DataFrame(
        columns | ({"open_chromatin": cell_types(regulation.peaks(locus))} if regulation.downloaded else {})
    )
