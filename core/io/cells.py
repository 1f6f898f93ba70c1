"""Columns of text into words and numbers, however they were typed."""

import numpy as np
import pandas as pd
import pyarrow

from locuslens.core.data.arrays import Mask
from locuslens.core.data.findings import Refusal
from locuslens.core.data.region import chromosome_name

MISSING = ("", ".", "-", "--", "?", "na", "n/a", "#na", "#n/a", "n.a.", "nan", "-nan", "null", "none", "<na>", "\\n")
_USUALLY_MISSING = ("", ".", "NA", "#NA")


def chromosome_names(column: pd.Series[str]) -> pd.Series[str]:
    codes, written = column.factorize()
    return pd.Series(pd.array([chromosome_name(name) for name in written], dtype="str").take(codes), index=column.index)


def words(column: pd.Series[str]) -> pd.Series[str]:
    text = column.str.strip()
    return text.mask(text.str.lower().isin(MISSING), "")


def is_number(text: str) -> bool:
    try:
        float(text.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return text.lower() in MISSING
    return True


def numbers(column: pd.Series[str], name: str, *, whole: bool = False) -> pd.Series[float]:
    """Floats, NaN where missing. Commas are decimal marks, except in `whole` numbers, which may group their digits."""
    if (clean := _clean_numbers(column, whole)) is not None:
        return clean
    text = words(column)
    if whole:
        text = text.str.replace(r"[.,]00?$", "", regex=True)  # as in 60,000.0
        grouped = text.str.fullmatch("[1-9][0-9]{0,2}([,.' \u00a0\u202f][0-9]{3})+")
        # A column of 358.000 and 358.000 is more likely padded than grouped; 358.000 and 357.120 the reverse.
        padded = text.str.fullmatch(r"(\d+\.000)?").all() and text.str.contains(r"^\d{3,}\.").any()
        text = text.mask(grouped & (not padded), text.str.replace(r"\D", "", regex=True))
    text = text.str.replace(",", ".").str.replace("\u2212", "-")
    values = pd.to_numeric(text, errors="coerce").astype(np.float64)
    wrong = values.isna() & (text != "")
    if wrong.any():
        line = int(column.index[wrong][0])
        raise Refusal(f"line {line} has {column[wrong].iloc[0][:40]!r} for {name}, which is not a number.")
    return values


def positions(column: pd.Series[str], name: str = "the position") -> pd.Series[float]:
    """As `numbers`, for base pairs. A spreadsheet's 3.95E+07 has lost its last digits; R's 1e+05 has not."""
    if (values := _clean_numbers(column, whole=True)) is None:
        values = numbers(column, name, whole=True)
        refuse_any(column, name, ((values % 1 > 0) | column.str.contains(r"[.,]\d+E\+")).to_numpy())
    refuse_any(column, name, (values.to_numpy() < 0) | (values.to_numpy() >= 2**31))
    return values


def refuse_any(column: pd.Series[str], name: str, wrong: Mask) -> None:
    if wrong.any():
        raise Refusal(f"line {column.index[wrong][0]} has {column[wrong].iloc[0]!r} for {name}, which cannot be right.")


def _clean_numbers(column: pd.Series[str], whole: bool) -> pd.Series[float] | None:
    """Most columns need no tidying, and are then read twenty times faster."""
    missing = column.isin(_USUALLY_MISSING)
    try:
        values = pyarrow.array(column.mask(missing) if missing.any() else column).cast("int64" if whole else "float64")
    except pyarrow.ArrowInvalid:
        return None
    return pd.Series(values.to_numpy(zero_copy_only=False), index=column.index, dtype=np.float64)
