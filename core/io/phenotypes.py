"""A trait measured in the people of its own genotypes, which lets JLIM permute it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.data.findings import Refusal, some
from locuslens.core.data.locus import Locus
from locuslens.core.io.cells import is_number, numbers, words
from locuslens.core.io.files import reading
from locuslens.core.io.panel import Panel
from locuslens.core.io.table import column_key, find_layout

_LEAST_AGREEMENT = 0.7


def read_phenotype(path: Path, column: str | None) -> pd.Series[float]:
    """By person. The file has their ids, as PLINK's does or alone, then one column of values or one for each gene."""
    with reading(path):
        layout = find_layout(path, lambda fields: min(len(fields), 2), lines=20)
        layout = replace(layout, has_header=not is_number(layout.fields[-1]))
        keys = [column_key(field) for field in layout.fields]
        person = keys.index("iid") if "iid" in keys else int(not layout.has_header and len(keys) == 3)
        titles = layout.fields[person + 1 :]
        if len(titles) != 1 and column not in titles:
            raise Refusal(
                f"it needs one column of values, or one named {column or 'after the gene'}. It has "
                f"{some(titles or ['none'])}."
            )
        rows = layout.rows()
        values = numbers(rows[person + 1 + (titles.index(str(column)) if len(titles) > 1 else 0)], "the phenotype")
        values = values.set_axis(pd.Index(words(rows[person])))
        if values.index.has_duplicates:
            raise Refusal(f"it lists {values.index[values.index.duplicated()][0]} twice.")
    return values[values.abs().lt(np.inf) & values.ne(-9)]  # PLINK's mark for a missing value


def with_phenotype(locus: Locus, panel: Panel, measured: pd.Series[float]) -> Locus:
    assert panel.genotypes is not None
    assert locus.ld is not None
    values = measured[panel.genotypes.people].to_numpy()
    values = values - values.mean()
    unit = (values / (np.linalg.norm(values) or 1)).astype(np.float32)
    implied, given = np.abs(locus.ld.values @ unit)[locus.has_ld], np.abs(locus.z[locus.has_ld])
    if not implied.std() or not np.corrcoef(implied, given)[0, 1] >= _LEAST_AGREEMENT:
        raise Refusal(
            f"The phenotype and genotypes do not reproduce the statistics of {locus.trait.name}. "
            "Give the values that those were computed from, less any covariates."
        )
    return replace(locus, phenotype=unit)
