"""Tables out."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from locuslens.core.data.statistics import p_text


def as_gwas_ssf(variants: pd.DataFrame, *, signed: bool) -> pd.DataFrame:
    """The variant table under the GWAS Catalog's standard column names."""
    return pd.DataFrame(
        {
            "chromosome": variants["chromosome"],
            "base_pair_location": variants["position"].where(variants["chromosome"] != "").astype("Int64"),
            "effect_allele": variants["effect_allele"],
            "other_allele": variants["other_allele"],
            "beta": variants["beta"],
            "standard_error": variants["se"],
            "effect_allele_frequency": variants["frequency"],
            "p_value": [p_text(value, 6) for value in variants["log10p"]],
            "neg_log_10_p_value": variants["log10p"],
            "variant_id": variants["id"],
            "n": variants["n"],
            "z": variants["z"] if signed else None,
        }
    )


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.astype(object).replace({np.nan: None}).to_dict("records")


def tsv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.copy()
    for name in table.columns[table.dtypes == "str"]:
        text = table[name]
        safe[name] = text.mask(text.str.match(r"[=+\-@\t\r]"), "'" + text).replace("", "NA")
    return safe.to_csv(sep="\t", index=False, na_rep="NA", float_format="%.9g", lineterminator="\n")


def xlsx(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """Text is stored as text, whatever it starts with."""
    with pd.ExcelWriter(out := io.BytesIO(), engine="xlsxwriter") as writer:
        for name, table in sheets.items():
            sheet = writer.book.add_worksheet(name)
            sheet.add_write_handler(str, lambda on, *cell: on.write_string(*cell) if cell[2] else None)
            table.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
    return out.getvalue()
